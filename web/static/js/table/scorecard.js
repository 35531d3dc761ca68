// Every round of the game, live, where a tap on a turn corrects it.

import { get } from "../api.js";
import { openDialog } from "../dialog.js";
import { el, fill, icon, inlineForm, reporting } from "../dom.js";
import { number, requirePoints } from "../format.js";
import { actAsked } from "./ask-first.js";
import { follow, gameApi, state } from "./live.js";
import { tellMoments } from "./players.js";
import { cardRows, roundsTable } from "./scores.js";
import { inTurn } from "./taps.js";

/** The cell as the card has it now, or undefined once it is undone or too far back to be sent. */
const cellNow = ({ scorecard }, { turn }) =>
  scorecard.rounds.flatMap((round) => round.cells).find((cell) => cell?.turn === turn);

export function openCorrection(turn, name, round) {
  const earlier = turn.corrected ? ` Before it was corrected: ${number(turn.was)}.` : "";
  const shown = cellNow(state, turn);
  let tries = 0;
  const correct = async (points) => {
    if (shown && cellNow(state, turn)?.points !== shown.points) {
      throw new Error("That turn has changed on another screen. Close this and look again.");
    }
    if (await actAsked({ type: "correct", turn: turn.turn, points })) dialog.close();
  };
  const dialog = openDialog(`${name}, round ${round}`, () => [
    el("p", {}, `This turn scored ${number(turn.points)}.${earlier}`),
    inlineForm(
      "Points for this turn",
      "Correct",
      (text) => {
        const points = requirePoints(text);
        fill(dialog.querySelector(".problem"));
        // A second press before the answer would put the same question again.
        const before = tries;
        inTurn(() => dialog.open && tries === before && correct(points).finally(() => tries++));
      },
      { inputmode: "numeric", placeholder: "The right points" },
    ),
  ]);
  dialog.querySelector("input").focus();
}

export function openScorecard() {
  const sheet = el("div", { class: "sheet" });
  const print = el(
    "a",
    { class: "button", href: `/games/${state.id}/print` },
    icon("print"),
    "Print",
  );
  const news = el("p", { role: "status", hidden: true });
  const hint = el("p", { class: "hint" }, "Tap a turn to correct it.");
  const dialog = openDialog(
    "Scorecard",
    () => [news, sheet, el("div", { class: "spread" }, hint, print)],
    "wide",
  );
  let drawn = null;
  const draw = reporting(async (current) => {
    if (current.revision === drawn) return;
    const opening = drawn === null;
    drawn = current.revision;
    if (!opening) tellMoments(news, current);
    const { rounds, lines } = await get(`${gameApi}/scorecard`);
    if (current.revision !== drawn) return;
    fill(sheet, roundsTable(current, cardRows({ rounds, lines }), openCorrection));
    if (opening) sheet.scrollTop = sheet.scrollHeight;
  });
  dialog.addEventListener("close", follow(draw));
}

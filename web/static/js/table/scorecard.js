// Every round of the game, live, where a tap on a turn corrects it.

import { get } from "../api.js";
import { ask, openDialog } from "../dialog.js";
import { el, fill, icon, inlineForm, reporting } from "../dom.js";
import { number, requirePoints } from "../format.js";
import { follow, gameApi, state } from "./live.js";
import { roundsTable } from "./scores.js";
import { act, inTurn } from "./taps.js";

async function correct(action) {
  try {
    await act(action);
  } catch (error) {
    if (!error.choices) throw error;
    const choices = error.choices.map(({ label, id }) => [label, id]);
    const then = await ask("How does the game go on?", error.message, choices);
    if (then) await act({ ...action, then });
  }
}

export function openCorrection(turn, name, round) {
  const earlier = turn.corrected ? ` Before it was corrected: ${number(turn.was)}.` : "";
  const dialog = openDialog(`${name}, round ${round}`, (close) => [
    el("p", {}, `This turn scored ${number(turn.points)}.${earlier} No other turn will change.`),
    inlineForm(
      "Points for this turn",
      "Correct",
      (text) => {
        const action = { type: "correct", turn: turn.turn, points: requirePoints(text) };
        inTurn(() => correct(action).then(close));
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
  const hint = el("p", { class: "hint" }, "Tap a turn to correct it.");
  const dialog = openDialog(
    "Scorecard",
    () => [sheet, el("div", { class: "spread" }, hint, print)],
    "wide",
  );
  let drawn = null;
  const draw = reporting(async (current) => {
    if (current.revision === drawn) return;
    const opening = drawn === null;
    drawn = current.revision;
    const { rounds } = await get(`${gameApi}/scorecard`);
    if (current.revision !== drawn) return;
    fill(sheet, roundsTable(current, rounds, openCorrection));
    if (opening) sheet.scrollTop = sheet.scrollHeight;
  });
  dialog.addEventListener("close", follow(draw));
}

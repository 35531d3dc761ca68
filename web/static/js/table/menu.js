// Everything that is not needed on every turn.

import { awakeLink } from "../awake.js";
import { rulesSheet } from "../chart.js";
import { confirmed, openDialog } from "../dialog.js";
import { button, el, icon } from "../dom.js";
import { state } from "./live.js";
import { openAdjust, openRuleChange } from "./pencil.js";
import { openCoach, openPlayers } from "./players.js";
import { openScorecard } from "./scorecard.js";
import { canSpeak, setSpeaking, speaking } from "./speech.js";
import { act, check, inTurn } from "./taps.js";

export function openRules() {
  const dialog = openDialog(`Rules: ${state.rules.name}`, () => rulesSheet(state.rules), "wide");
  dialog.lastChild.tabIndex = 0; // it may scroll, and holds nothing else to focus
  if (state.phase === "over") return;
  const change = () => {
    dialog.close();
    openRuleChange();
  };
  const { roll, kept, picked_up } = state.turn;
  const offer =
    roll || kept.length || picked_up
      ? el("p", { class: "hint" }, "To change the rules, first finish this turn or undo it.")
      : button([icon("pencil"), "Change the rules"], change);
  dialog.append(el("footer", {}, offer));
}

async function endEarly() {
  const { query } = await check({ type: "end" });
  const text = "The leader wins. To play on another day, just leave: the game is saved.";
  const warning = [query, text].filter(Boolean).join(" ");
  if (await confirmed("End the game now?", warning, "End the game")) await act({ type: "end" });
}

function setDark(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  localStorage.setItem("theme", document.documentElement.dataset.theme);
}

function toggle(symbol, label, on, set) {
  const flip = ({ currentTarget }) => {
    const next = currentTarget.getAttribute("aria-pressed") !== "true";
    currentTarget.setAttribute("aria-pressed", next);
    set(next);
  };
  return button([icon(symbol), label], flip, { "aria-pressed": on, class: "toggle" });
}

const link = (symbol, label, href) => el("a", { class: "button", href }, icon(symbol), label);

export function openMenu() {
  const playing = state.phase !== "over";
  openDialog("Menu", (close) => {
    const item = (symbol, label, open) =>
      button([icon(symbol), label], () => {
        close();
        open();
      });
    return el(
      "div",
      { class: "menu" },
      item("card", "Scorecard", openScorecard),
      item("book", "Rules", openRules),
      item("people", "Players", openPlayers),
      playing && item("pencil", "Adjust a total", openAdjust),
      playing && item("bulb", "Coach", openCoach),
      canSpeak && toggle("speaker", "Spoken calls", speaking(), setSpeaking),
      toggle("moon", "Dark", document.documentElement.dataset.theme === "dark", setDark),
      awakeLink(),
      link("print", "Print the card", `/games/${state.id}/print`),
      link("eye", "TV view", "/watch"),
      link("camera", "Camera set-up", "/setup"),
      link("tablet", "Add a device", "/devices"),
      link("book", "Past games", "/history"),
      state.own_table && link("tablet", "This table’s link", `/tables/cards?game=${state.id}`),
      state.own_table && link("people", "Club night", "/tables"),
      link("plus", "New game", state.own_table ? `/new?table=${state.id}` : "/new"),
      playing && item("close", "End the game early", () => inTurn(endEarly)),
    );
  });
}

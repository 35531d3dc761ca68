// What a pencil can do: write points onto a total or off it, and change the rules.

import { get } from "../api.js";
import { openDialog } from "../dialog.js";
import { button, el, fill, reporting } from "../dom.js";
import { requirePoints } from "../format.js";
import { editRules } from "../house-rules.js";
import { actAsked } from "./ask-first.js";
import { state } from "./live.js";
import { inTurn } from "./taps.js";

const SIGN = /^\s*[-−–+]/;

const field = (label, control) => el("label", { class: "field" }, label, control);

/** Makes the action after any taps that are waiting, and closes the dialog if it went through. */
function actAndClose(dialog, action) {
  if (dialog.dataset.sending) return;
  dialog.dataset.sending = "true";
  const send = async () => {
    try {
      if (await actAsked(action)) dialog.close();
    } finally {
      delete dialog.dataset.sending;
    }
  };
  if (!inTurn(send)) delete dialog.dataset.sending;
}

export function openAdjust() {
  const { order, players, current } = state;
  const option = (index) =>
    el("option", { value: index, selected: index === current }, players[index].name);
  const player = el("select", {}, order.filter((at) => players[at].status !== "left").map(option));
  const points = el("input", { inputmode: "numeric", autocomplete: "off" });
  const note = el("input", {
    placeholder: "Head start, penalty…",
    autocomplete: "off",
    maxlength: 80,
  });
  const adjust = (direction) =>
    reporting(() => {
      fill(dialog.querySelector(".problem"));
      if (!points.value.trim()) throw new Error("Type the points first.");
      const minus = /^\s*[-−–]/.test(points.value);
      if (minus && direction > 0) throw new Error("That has a minus sign. Tap Take away.");
      actAndClose(dialog, {
        type: "adjust",
        player: Number(player.value),
        points: direction * requirePoints(points.value.replace(SIGN, "")),
        note: note.value,
      });
    });
  const dialog = openDialog("Adjust a total", () => [
    field("Player", player),
    field("Points", points),
    field("Note for the card", note),
    el(
      "div",
      { class: "menu" },
      button("Add", adjust(1), { "data-once": "" }),
      button("Take away", adjust(-1), { class: "danger", "data-once": "" }),
    ),
    el("p", { class: "hint" }, "It uses no turn, and Undo takes it back."),
  ]);
  points.focus();
}

export const openRuleChange = reporting(async () => {
  const { values } = state.rules;
  const play = (rules) => {
    if (Object.keys(rules).every((key) => rules[key] === values[key])) return true;
    actAndClose(document.querySelector("dialog.house-rules"), { type: "rules", rules });
    return false;
  };
  editRules(await get("/api/rules"), values, (finishing) => [
    el("p", { class: "hint" }, "Points already on the card stand."),
    button("Play these from now on", finishing(play), { class: "primary", "data-once": "" }),
  ]);
});

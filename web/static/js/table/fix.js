// Mending a roll that was misread or mistyped.

import { openDialog } from "../dialog.js";
import { die, faceKeys } from "../dice.js";
import { button, el, fill } from "../dom.js";
import { state } from "./live.js";
import { act, inTurn } from "./taps.js";

const MOST_DICE = 6;

/** Lets the player change `values`, starting at the die in `place`, and hands them to `onSave`. */
export function editDice(title, values, place, onSave) {
  const edited = [...values];
  let chosen = place;
  const row = el("div", { class: "faces editing", role: "group", "aria-label": "The roll" });
  const add = button("Add a die", () => choose(edited.push(1) - 1));
  const remove = button("Remove this die", () => {
    edited.splice(chosen, 1);
    choose(Math.min(chosen, edited.length - 1));
  });

  function choose(next) {
    chosen = next;
    add.disabled = edited.length >= MOST_DICE;
    remove.disabled = edited.length === 1;
    const key = (value, at) =>
      button(die(value), () => choose(at), {
        class: "die-button",
        "aria-label": `Die ${at + 1}: ${value}`,
        "aria-current": at === chosen,
      });
    fill(row, edited.map(key));
  }

  function setFace(value) {
    edited[chosen] = value;
    choose(chosen);
  }

  choose(place);
  openDialog(title, (close) => [
    el("p", {}, "Tap the die that is wrong…"),
    row,
    el("p", {}, "…then the face that it really shows."),
    faceKeys(setFace),
    el("div", { class: "row" }, add, remove),
    button(
      "Save the roll",
      () => {
        close();
        onSave(edited);
      },
      { class: "primary", "data-once": "" },
    ),
  ]);
}

export function fixLastRoll(place = 0) {
  const { last_roll, players, revision } = state;
  editDice(`Fix ${players[last_roll.player].name}’s roll`, last_roll.dice, place, (dice) =>
    inTurn(() => act({ type: "fix_roll", dice, revision })),
  );
}

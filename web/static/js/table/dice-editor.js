// The dialog in which a player says what the dice really show.

import { openDialog } from "../dialog.js";
import { die, faceKeys } from "../dice.js";
import { button, el, fill, icon, toast } from "../dom.js";
import { state } from "./live.js";
import { inTurn } from "./taps.js";

/** What the camera saw of one die. Pictures do not outlive a restart, so one may fail to come. */
export const diePicture = (address) =>
  el("img", {
    class: "die-picture",
    src: address,
    alt: "",
    onerror: (event) => event.target.classList.add("gone"),
  });

const askFace = ({ unknown_logo }) =>
  unknown_logo
    ? "What is the face with a picture worth?"
    : "Tap the face of the die that you added.";

/**
 * Lets the player change `dice`, each `{value, picture}`, starting at the one in `place`. The
 * dialog stays open until `save(values, dice)` has succeeded, so a refusal loses nothing.
 * `above` and `below(close)` add content. `advise(values)` gives a warning, or none. With
 * `tapAway`, each die has a button that leaves it out.
 */
export function editDice({ title, dice, place = 0, save, above, below, advise, tapAway, verb }) {
  const edited = dice.map((seen) => ({ ...seen }));
  const present = () => edited.filter((each) => !each.away);
  const counted = () => present().map((each) => each.value);
  let chosen = place;
  let close;
  const row = el("div", { class: "faces editing", role: "group", "aria-label": "The roll" });
  const hint = above
    ? "To change a die, tap it, then its face."
    : "…then the face that it really shows.";
  const advice = el("p", { class: "advice", role: "status" }, hint);
  const add = button("Add a die", () => choose(edited.push({ value: null }) - 1));
  const remove = button("Remove this die", () => {
    edited.splice(chosen, 1);
    choose(Math.min(chosen, edited.length - 1));
  });
  const saveNow = async (saved) => {
    await save(
      saved.map((each) => each.value),
      saved,
    );
    close();
  };
  const done = button(
    verb ?? "Save the roll",
    () => {
      const saved = structuredClone(present());
      inTurn(() => saveNow(saved));
    },
    { class: "primary", "data-once": "" },
  );

  function toggle(each) {
    each.away = !each.away;
    choose(chosen);
  }

  const column = (each, at) =>
    el(
      "div",
      { class: each.away ? "away" : null },
      button(
        [
          each.picture && diePicture(each.picture),
          each.value ? die(each.value) : el("span", { class: "slot" }),
        ],
        () => choose(at),
        {
          class: "die-button",
          "aria-label": `Die ${at + 1}: ${each.value ?? "no face yet"}`,
          "aria-current": at === chosen,
        },
      ),
      tapAway &&
        button(icon(each.away ? "plus" : "close"), () => toggle(each), {
          class: "quiet",
          "aria-label": `${each.away ? "Count" : "Leave out"} die ${at + 1}`,
        }),
    );

  async function warn(values) {
    const blank = present().find((each) => each.value === null);
    const warning = blank ? askFace(blank) : await advise?.(values);
    if (String(values) !== String(counted())) return;
    fill(advice, warning ? el("b", {}, warning) : hint);
  }

  function choose(next) {
    const values = counted();
    chosen = next;
    add.disabled = values.length >= state.rules.values.dice || values.includes(null);
    remove.disabled = edited.length === 1;
    done.disabled = !values.length || values.includes(null);
    fill(row, edited.map(column));
    toast(""); // A refusal was about the dice as they were.
    warn(values);
  }

  function setFace(value) {
    const { unknown_logo } = Object.assign(edited[chosen], { value, away: false });
    for (const each of edited) if (unknown_logo && each.unknown_logo) each.value ??= value;
    choose(chosen);
  }

  choose(place);
  openDialog(
    title,
    (closeDialog) => {
      close = closeDialog;
      return [
        above ?? el("p", {}, "Tap the die that is wrong…"),
        row,
        advice,
        faceKeys(setFace),
        tapAway
          ? el("div", { class: "row" }, add, done)
          : [el("div", { class: "row" }, add, remove), done],
        below?.(close),
      ];
    },
    "dice-editor",
  );
}

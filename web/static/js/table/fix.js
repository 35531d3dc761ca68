// Mending dice that were misread or mistyped.

import { knownFaces } from "../dice.js";
import { button, el } from "../dom.js";
import { editDice } from "./dice-editor.js";
import { state } from "./live.js";
import { act, answer, inTurn } from "./taps.js";

/** The tray shows so many offers. The rest are in Fix a die. */
export const offersInTray = ({ waiting }) => (waiting.length ? 1 : 2);

export const choose = (choice, dice) => inTurn(() => answer({ choice, dice }));

/** Says what the dice in question show, and answers nothing else. */
export function fixQuestionDie(place) {
  const { question, revision } = state;
  editDice({
    title: "What was thrown?",
    dice: knownFaces(question.dice).map((value, at) => ({ ...question.dice[at], value })),
    place,
    save: (dice) => answer({ choice: question.restate, dice, revision }),
  });
}

function otherFixes(offers, close) {
  const take = (offer) => () => {
    close();
    choose(offer.id);
  };
  const buttons = offers.map((offer) => button(offer.label, take(offer), { "data-once": "" }));
  return buttons.length > 0 && el("div", { class: "row" }, "Or:", buttons);
}

export function fixLastRoll(place = 0) {
  const { last_roll, last_keep, last_throw, offers, players, revision } = state;
  const { player, dice: values } = last_roll ?? last_keep;
  const what = last_roll ? "roll" : "keep";
  editDice({
    title: `Fix ${players[player].name}’s ${what}`,
    verb: `Save the ${what}`,
    dice: last_throw?.dice ?? values.map((value) => ({ value })),
    place,
    save: (dice) => String(dice) === String(values) || act({ type: `fix_${what}`, dice, revision }),
    below: (close) => otherFixes(offers.slice(offersInTray(state)), close),
  });
}

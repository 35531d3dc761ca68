// What has been typed but not yet entered. It belongs to its turn, and outlives a reload.

import { state } from "./live.js";
import { typingAhead } from "./taps.js";

const KEY = "draft";

const thisTurn = () => `${state.id} ${state.started} ${state.turn_key}`;

/** Typed dice belong to one throw: if that is entered some other way, they are stale. */
function thisThrow() {
  const { turn, roll_off } = state;
  return JSON.stringify([thisTurn(), turn.roll, turn.kept.length, roll_off?.throws.length]);
}

let draft = JSON.parse(localStorage.getItem(KEY)) ?? {};

function save(changes) {
  draft = { ...draft, ...changes };
  localStorage.setItem(KEY, JSON.stringify(draft));
}

const forThisThrow = () => (draft.throw === thisThrow() ? draft : {});

export const typedDice = () => forThisThrow().dice ?? [];

/** The roll just typed, if it went in by itself though it could have had more dice: `sizes`. */
export const shortRoll = () => forThisThrow().short ?? null;

export const setTypedDice = (dice, short = shortRoll()) =>
  save({ dice, short, throw: thisThrow() });

export const typedTotal = () => (draft.turn === thisTurn() ? draft.total : "");

export const setTypedTotal = (total) => save({ total, turn: thisTurn() });

/** At each state. Only a total typed straight after this screen's own Bank is the next player's. */
export function dropStaleDraft() {
  if (draft.total && draft.turn !== thisTurn()) setTypedTotal(typingAhead() ? draft.total : "");
  if (draft.dice?.length && draft.throw !== thisThrow()) setTypedDice([]);
}

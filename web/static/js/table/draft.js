// What has been typed but not yet entered. It outlives a reload.

import { state } from "./live.js";

const KEY = "draft";

/** Typed dice belong to one throw: if that is entered some other way, they are stale. */
function thisThrow() {
  const { id, started, round, current, turn, roll_off } = state;
  const progress = [turn.roll, turn.kept.length, roll_off?.throws.length];
  return JSON.stringify([id, started, round, current, progress]);
}

let draft = JSON.parse(localStorage.getItem(KEY)) ?? {};

function save(changes) {
  draft = { ...draft, ...changes };
  localStorage.setItem(KEY, JSON.stringify(draft));
}

export const typedDice = () => (draft.throw === thisThrow() ? draft.dice : []);

export const setTypedDice = (dice) => save({ dice, throw: thisThrow() });

export const typedTotal = () => (draft.game === state.started ? draft.total : "");

export const setTypedTotal = (total) => save({ total, game: state.started });

// When a roll that is being typed is whole. The keep on the table need not be the one on screen.

import { post } from "../api.js";
import { shortRoll, typedDice } from "./draft.js";
import { accept, gameApi, state } from "./live.js";
import { check } from "./taps.js";
import { diceDue } from "./tray.js";

const count = (dice, face) => dice.filter((value) => value === face).length;

/** The roll that the camera has just entered, if these dice may be the start of it typed again. */
function retyping(dice) {
  const seen = state.last_throw?.repeatable ? state.last_throw.dice.map((die) => die.value) : [];
  return dice.every((face) => count(dice, face) <= count(seen, face)) ? seen : [];
}

/** The most dice that a roll beginning with these can have. */
export const longestRoll = (dice) =>
  Math.max(diceDue(state), ...state.turn.roll_sizes, retyping(dice).length);

/** What is typed, joined to the roll before it, if the two may really be one throw. */
export function asOneRoll() {
  const short = shortRoll();
  if (!short || !typedDice().length) return null;
  const joined = [...short.dice, ...typedDice()];
  return short.sizes.includes(joined.length) ? joined : null;
}

/** Whether these dice go in with no tap on Enter. */
export async function isWhole(dice) {
  if (dice.length < retyping(dice).length) return false;
  const longest = dice.length === longestRoll(dice);
  if (!longest && dice.length !== diceDue(state)) return false;
  if (longest && !asOneRoll()) return true;
  return !(await check({ type: "roll", dice })).farkle;
}

let claimed = false;
let asking = false;

/** While a roll is half typed, the camera's throws wait, so that the turn stays as it is. */
export async function holdCamera(typing) {
  claimed ||= typing;
  if (asking || !claimed || state.followed !== state.id) return;
  if (typing === state.typing) {
    claimed = typing;
    return;
  }
  asking = true;
  // If this is lost, the state that comes with the connection leads here again.
  const next = await post(`${gameApi}/typing`, { typing }).catch(() => null);
  asking = false;
  if (!next) return;
  accept(next);
  if (typing && !typedDice().length) holdCamera(false);
}

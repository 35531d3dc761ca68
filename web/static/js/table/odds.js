// The odds of the turn under way, fetched only while the coach or the live chances want them.

import { get } from "../api.js";
import { gameApi, redraw } from "./live.js";

const RETRY_MS = 2000;

let askedAt = null;
let retry;
/** The latest answer, which may be for an earlier revision, or `{ revision, failure }`. */
let latest = null;

export const isCoached = (state) => state.phase === "playing" && state.players[state.current].coach;

async function ask(revision) {
  const asked = `${gameApi}/odds?goal=win&wait=no`;
  const answer = await get(asked).catch((error) => ({ revision, failure: error.message }));
  if (revision !== askedAt) return;
  if (!answer.winning) retry = setTimeout(() => ask(revision), RETRY_MS);
  latest = answer;
  redraw();
}

export function followOdds(state) {
  const wanted = isCoached(state) || (state.phase === "playing" && state.live_chances);
  const revision = wanted ? state.revision : null;
  if (revision === askedAt) return;
  askedAt = revision;
  clearTimeout(retry);
  if (wanted) ask(revision);
  else latest = null;
}

export const currentOdds = (state) => (latest?.revision === state.revision ? latest : null);

/** By player. They lag a move by a moment, which is better than flickering. */
export const liveChances = (state) =>
  state.live_chances && state.players.length > 1 ? latest?.winning : null;

export function coachsKeep(state) {
  const odds = isCoached(state) && currentOdds(state);
  const dice = (odds?.winning ?? odds?.coach)?.keep;
  return dice && state.turn.keeps.find((keep) => String(keep.dice) === String(dice));
}

/** The state with the coach's keep marked, unless the player has tapped one. */
export function withCoachsKeep(state) {
  const keep = coachsKeep(state);
  if (!keep || state.selection.tapped) return state;
  return { ...state, selection: { ...state.selection, ...keep } };
}

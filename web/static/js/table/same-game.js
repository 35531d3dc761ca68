// A screen that was playing a game goes on to the next one, also if it was away when that began.

import { post } from "../api.js";
import { openGame } from "../camera-and-tv.js";
import { gameApi, state } from "./live.js";
import { inTurn } from "./taps.js";

const PLAYING = "playing";

// Whoever opens an old game from Past games means to look at it.
const [visit] = performance.getEntriesByType("navigation");
if (visit?.type === "navigate" && /\/history\b/.test(document.referrer)) {
  localStorage.removeItem(PLAYING);
}

/** Another tab may be playing another table's game, and storage holds only one. */
let playedHere = false;

export function followRematch({ id, started, phase, followed, next_game, own_table }) {
  const game = `${id} ${started}`;
  if (next_game === null) {
    if (phase === "over" && followed !== id && !own_table) return;
    playedHere = true;
    localStorage.setItem(PLAYING, game);
  } else if (playedHere || localStorage.getItem(PLAYING) === game) {
    playedHere = false;
    localStorage.removeItem(PLAYING);
    location.replace(`/games/${next_game}`);
  }
}

// A table of its own plays on with or without the camera, as before, so there is nothing to ask.
export const startRematch = () =>
  inTurn(async () => {
    const open = state.own_table || state.rematch !== null ? post : openGame;
    const next = await open(`${gameApi}/rematch`);
    if (next) location.replace(`/games/${next.id}`);
  });

// A screen that was playing a game goes on to the next one, also if it was away when that began.

import { post } from "../api.js";
import { gameApi } from "./live.js";
import { inTurn } from "./taps.js";

const PLAYING = "playing";

// Whoever opens an old game from Past games means to look at it.
const [visit] = performance.getEntriesByType("navigation");
if (visit?.type === "navigate" && /\/history\b/.test(document.referrer)) {
  localStorage.removeItem(PLAYING);
}

export function followRematch({ id, started, phase, followed }) {
  const game = `${id} ${started}`;
  if (followed === id) localStorage.setItem(PLAYING, game);
  else if (phase === "over" && followed !== null && localStorage.getItem(PLAYING) === game) {
    localStorage.removeItem(PLAYING);
    location.replace(`/games/${followed}`);
  }
}

export const startRematch = () =>
  inTurn(async () => location.replace(`/games/${(await post(`${gameApi}/rematch`)).id}`));

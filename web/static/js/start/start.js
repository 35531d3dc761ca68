// The page that starts a game.

import { get } from "../api.js";
import { openGame } from "../camera-and-tv.js";
import { byId, pageData, reporting } from "../dom.js";
import { ignoreDoubleTaps } from "../double-tap.js";
import { chosenRules, wireRules } from "./rule-sets.js";
import { seating, wireSeats } from "./seats.js";

async function start() {
  const game = await openGame("/api/games", { ...(await seating()), rules: chosenRules() });
  if (game) location.assign(`/games/${game.id}`);
}

async function load() {
  const [players, ruleSets] = await Promise.all([get("/api/players"), get("/api/rules")]);
  wireSeats(players);
  wireRules(ruleSets, pageData());
  byId("start").onclick = reporting(start);
  byId("start").disabled = false;
}

ignoreDoubleTaps();
reporting(load)();

// The page that starts a game.

import { get } from "../api.js";
import { openGame } from "../camera-and-tv.js";
import { byId, pageData, reporting } from "../dom.js";
import { ignoreDoubleTaps } from "../double-tap.js";
import { chosenRules, wireRules } from "./rule-sets.js";
import { seating, shuffleSeats, wireSeats } from "./seats.js";
import { tableName, wireTable } from "./table.js";
import { byName } from "./teams.js";

async function start() {
  const wanted = { ...(await seating()), rules: chosenRules(), name: tableName() };
  const game = await openGame("/api/games", wanted);
  if (game) location.assign(`/games/${game.id}`);
}

async function load() {
  const [players, ruleSets] = await Promise.all([get("/api/players"), get("/api/rules")]);
  const table = await wireTable(shuffleSeats);
  const teams = table.teams ?? byName(players.last_teams, players.last_game);
  wireSeats({ ...players, last_game: table.players ?? players.last_game }, teams);
  wireRules(ruleSets, table.rules ?? pageData());
  byId("start").onclick = reporting(start);
  byId("start").disabled = false;
}

ignoreDoubleTaps();
reporting(load)().then(() => byId("new-game").removeAttribute("aria-busy"));

// What a club needs of New game: the table's name, and a shuffle. It is folded away until wanted.

import { get } from "../api.js";
import { byId } from "../dom.js";
import { draft, keepDraft } from "./draft.js";
import { byName } from "./teams.js";

/** `?table=ID` is the next game at that game's table, and `?table` a further table. */
const wanted = new URLSearchParams(location.search).get("table");

export const tableName = () => byId("table-name").value;

async function furtherTable() {
  const { tables } = await get("/api/tables");
  const taken = (number) => tables.some(({ name }) => name?.toLowerCase() === `table ${number}`);
  let number = tables.length + 1;
  while (taken(number)) number += 1;
  return { name: `Table ${number}`, players: [], teams: [] };
}

async function sameTable() {
  const { name, players, order, rules, teams } = await get(`/api/games/${Number(wanted)}`);
  const staying = order.map((index) => players[index]).filter(({ status }) => status !== "left");
  const names = (some) => some.map((player) => player.name);
  return { name, rules, players: names(staying), teams: byName(teams, names(players)) };
}

/** Resolves to the `players`, `teams` and `rules` to start from, where the address names a table. */
export async function wireTable(shuffle) {
  const table = wanted === null ? {} : await (wanted ? sameTable() : furtherTable());
  const input = byId("table-name");
  input.value = draft().table ?? table.name ?? "";
  input.oninput = () => keepDraft({ table: input.value });
  byId("club").open = wanted !== null || Boolean(input.value);
  byId("shuffle").onclick = shuffle;
  return table;
}

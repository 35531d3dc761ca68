// What a club needs of New game: the table's name, and a shuffle. It is folded away until wanted.

import { get } from "../api.js";
import { byId } from "../dom.js";
import { draft, keepDraft } from "./draft.js";

/** `?table=ID` is the next game at that game's table, and `?table` a further table. */
const wanted = new URLSearchParams(location.search).get("table");

export const tableName = () => byId("table-name").value;

async function furtherTable() {
  const { tables } = await get("/api/tables");
  const taken = (number) => tables.some(({ name }) => name?.toLowerCase() === `table ${number}`);
  let number = tables.length + 1;
  while (taken(number)) number += 1;
  return { name: `Table ${number}`, players: [] };
}

async function sameTable() {
  const { name, players, order, rules } = await get(`/api/games/${Number(wanted)}`);
  const staying = order.map((index) => players[index]).filter(({ status }) => status !== "left");
  return { name, rules, players: staying.map((player) => player.name) };
}

/** Resolves to the `players` and `rules` that this table starts from, where the address names one. */
export async function wireTable(shuffle) {
  const table = wanted === null ? {} : await (wanted ? sameTable() : furtherTable());
  const input = byId("table-name");
  input.value = draft().table ?? table.name ?? "";
  input.oninput = () => keepDraft({ table: input.value });
  byId("club").open = wanted !== null || Boolean(input.value);
  byId("shuffle").onclick = shuffle;
  return table;
}

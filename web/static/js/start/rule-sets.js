// Choosing the rules: a preset, a saved set, or either with changes.

import { post, send } from "../api.js";
import { rulesSheet } from "../chart.js";
import { confirmed } from "../dialog.js";
import { button, byId, fill, playerName, reporting } from "../dom.js";
import { editRules } from "./house-rules.js";

let catalogue;
let chosen;

export const chosenRules = () => chosen.values;

const sameRules = (a, b) => JSON.stringify(a.values) === JSON.stringify(b.values);

function choose(rules) {
  chosen = rules;
  const listed = [...catalogue.presets, ...catalogue.saved];
  if (!listed.some((each) => sameRules(each, chosen))) listed.push(chosen);
  const choice = (each) =>
    button(playerName(each.name), () => choose(each), { "aria-pressed": sameRules(each, chosen) });
  fill(byId("rule-sets"), listed.map(choice));
  fill(byId("rules-sheet"), rulesSheet(chosen));
  byId("forget").hidden = !catalogue.saved.some((each) => sameRules(each, chosen));
  const query = new URLSearchParams({ rules: JSON.stringify(chosen.values) });
  byId("blank-card").href = `/blank-card?${query}`;
}

const use = async (rules) => choose(await post("/api/rules/describe", { rules }));

async function save(name, rules) {
  catalogue = await post("/api/rules/saved", { name, rules });
  await use({ ...rules, name });
}

async function forget() {
  const { name } = chosen;
  if (!(await confirmed(`Delete “${name}”?`, "Games played with it keep their rules.", "Delete")))
    return;
  catalogue = await send("DELETE", `/api/rules/saved?${new URLSearchParams({ name })}`);
  choose(catalogue.presets[0]);
}

export function wireRules(sets, lastPlayed) {
  catalogue = sets;
  choose(lastPlayed ?? catalogue.presets[0]);
  byId("change-rules").onclick = () => editRules(catalogue.options, chosen, use, save);
  byId("forget").onclick = reporting(forget);
}

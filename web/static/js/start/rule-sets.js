// Choosing the rules: a preset, a saved set, or either with changes.

import { post, send } from "../api.js";
import { rulesSheet } from "../chart.js";
import { ask, confirmed } from "../dialog.js";
import { button, byId, el, fill, playerName, reporting } from "../dom.js";
import { draft, keepDraft } from "./draft.js";
import { editRules } from "./house-rules.js";

const CHANGES_BESIDE_START = 3;

let catalogue;
let chosen;
/** The last game's rules and the latest edit, which stay on offer while others are looked at. */
let lastPlayed;
let edited;

/** A name that is not shown, such as a preset's on a set saved long ago, stays behind. */
export function chosenRules() {
  const { name, ...unnamed } = chosen.values;
  return name === chosen.name ? chosen.values : unnamed;
}

const sameRules = (a, b) => JSON.stringify(a.values) === JSON.stringify(b.values);
const among = (sets, rules) => sets.some((each) => sameRules(each, rules));

/** Each set on offer, with a label that tells it from any other of its name. */
function onOffer() {
  const offered = [...catalogue.presets, ...catalogue.saved].map((rules) => [rules, rules.name]);
  for (const rules of [edited, lastPlayed].filter(Boolean)) {
    const sets = offered.map(([each]) => each);
    const namesake = sets.some((each) => each.name === rules.name);
    const note = rules === edited ? "not saved" : "last game";
    if (!among(sets, rules))
      offered.push([rules, namesake ? `${rules.name} (${note})` : rules.name]);
  }
  return offered;
}

function drawBesideStart({ name, changes }) {
  const more = changes.length - CHANGES_BESIDE_START;
  const shown = [...changes.slice(0, CHANGES_BESIDE_START), ...(more > 0 ? [`${more} more`] : [])];
  fill(
    byId("start-rules"),
    el("b", {}, "Rules: ", el("bdi", {}, name)),
    shown.length > 0 && el("small", {}, shown.join(" · ")),
  );
}

function choose(rules) {
  chosen = rules;
  keepDraft({ chosen, edited });
  const choice = ([each, label]) =>
    button(playerName(label), () => choose(each), { "aria-pressed": sameRules(each, chosen) });
  fill(byId("rule-sets"), onOffer().map(choice));
  fill(byId("rules-sheet"), rulesSheet(chosen));
  drawBesideStart(chosen);
  byId("forget").hidden = !among(catalogue.saved, chosen);
  const query = new URLSearchParams({ rules: JSON.stringify(chosenRules()) });
  byId("blank-card").href = `/blank-card?${query}`;
}

async function use(rules) {
  const described = await post("/api/rules/describe", { rules });
  if (!among([...catalogue.presets, ...catalogue.saved], described)) edited = described;
  choose(described);
  return true;
}

/** Resolves to false if the player would rather go on editing. */
async function save(name, rules, replace = false) {
  try {
    catalogue = await post("/api/rules/saved", { name, rules, replace });
  } catch (error) {
    if (!error.choices) throw error;
    const next = await ask("Replace the saved rules?", error.message, [
      ["Replace them", () => save(name, rules, true)],
      ["Play these without saving", () => use(rules)],
      ["Choose another name", null],
    ]);
    return next ? next() : false;
  }
  if (edited && sameRules(chosen, edited)) edited = null;
  return use({ ...rules, name });
}

async function forget() {
  const forgotten = chosen;
  const text = "Games played with it keep their rules.";
  if (!(await confirmed(`Delete “${forgotten.name}”?`, text, "Delete"))) return;
  const query = new URLSearchParams({ name: forgotten.values.name });
  catalogue = await send("DELETE", `/api/rules/saved?${query}`);
  if (lastPlayed && sameRules(lastPlayed, forgotten)) lastPlayed = null;
  choose(catalogue.presets[0]);
}

export function wireRules(sets, lastGames) {
  catalogue = sets;
  lastPlayed = lastGames;
  edited = draft().edited;
  choose(draft().chosen ?? lastPlayed ?? catalogue.presets[0]);
  byId("change-rules").onclick = () => editRules(catalogue.options, chosenRules(), use, save);
  byId("forget").onclick = reporting(forget);
}

// Choosing the rules: a preset, a saved set, or either with changes.

import { post, send } from "../api.js";
import { rulesSheet } from "../chart.js";
import { ask, confirmed } from "../dialog.js";
import { button, byId, el, fill, inlineForm, playerName, reporting } from "../dom.js";
import { editRules } from "../house-rules.js";
import { draft, keepDraft } from "./draft.js";

const CHANGES_SHOWN = 3;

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

const titleOf = ({ name, title = name }) => (title === name ? name : `${title} (${name})`);

/** Each set on offer, with a label that tells it from any other of its name. */
function onOffer() {
  const offered = [...catalogue.presets, ...catalogue.saved].map((rules) => [
    rules,
    titleOf(rules),
  ]);
  for (const rules of [edited, lastPlayed].filter(Boolean)) {
    const sets = offered.map(([each]) => each);
    const namesake = sets.some((each) => each.name === rules.name);
    const note = rules === edited ? "not saved" : "last game";
    if (!among(sets, rules))
      offered.push([rules, namesake ? `${rules.name} (${note})` : rules.name]);
  }
  return offered;
}

function fewChanges({ changes }) {
  const more = changes.length - CHANGES_SHOWN;
  return [...changes.slice(0, CHANGES_SHOWN), ...(more > 0 ? [`${more} more`] : [])].join(" · ");
}

function drawBesideStart(rules) {
  fill(
    byId("start-rules"),
    el("b", {}, "Rules: ", el("bdi", {}, rules.name)),
    rules.changes.length > 0 && el("small", {}, fewChanges(rules)),
  );
}

function choice([rules, label], place) {
  const about = el("small", { id: `about-${place}` }, rules.about ?? fewChanges(rules));
  return button([playerName(label), about], () => choose(rules), {
    "aria-label": label,
    "aria-describedby": about.id,
    "aria-pressed": sameRules(rules, chosen),
  });
}

function choose(rules) {
  chosen = rules;
  keepDraft({ chosen, edited });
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

/** The editor's buttons: the rules can be played as they are, or also kept under a name. */
function editorFooter(finishing) {
  const name = () => naming.querySelector("input").value.trim();
  const keep = (rules) => save(name(), rules);
  const play = (rules) => (name() ? keep(rules) : use(rules));
  const naming = inlineForm("Name for these rules", "Save", finishing(keep), {
    placeholder: "Keep them under a name",
    value: chosenRules().name,
  });
  return [
    naming,
    button("Play these rules", finishing(play), { class: "primary", "data-once": "" }),
  ];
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
  byId("change-rules").onclick = () => editRules(catalogue, chosenRules(), editorFooter);
  byId("forget").onclick = reporting(forget);
}

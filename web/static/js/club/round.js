// Shuffling the players over the tables, and starting every table's game.

import { get, post } from "../api.js";
import { postAsking } from "../camera-and-tv.js";
import { byId, el, fill, pageData, playerName, reporting } from "../dom.js";
import { ignoreDoubleTaps } from "../double-tap.js";
import { draft, keepDraft } from "../start/draft.js";

const USUAL_TABLE = 4;
const TYPING_MS = 300;

const lastRules = pageData();
let ruleSets = [];
let drawn = null;
let latest = 0;
let timer;

/** One name a line. A single line is split at its commas, as a pasted list would be. */
function names() {
  const text = byId("players").value.trim();
  const parts = text.split(text.includes("\n") ? "\n" : /[,;\t]/);
  return parts.map((name) => name.trim()).filter(Boolean);
}

const usualTables = () => Math.max(1, Math.round(names().length / USUAL_TABLE));

const tableCard = ({ name, players }) =>
  el(
    "article",
    { class: "panel" },
    el("h2", {}, playerName(name)),
    el(
      "ol",
      { class: "sitting" },
      players.map((player) => el("li", {}, playerName(player))),
    ),
  );

function show(tables, problem = "") {
  drawn = tables;
  keepDraft({ drawn, players: byId("players").value, tables: byId("tables").value });
  byId("tables").placeholder = usualTables();
  byId("start").disabled = !drawn;
  byId("shuffle").disabled = !names().length;
  byId("summary").className = problem ? "problem" : "hint";
  byId("summary").textContent =
    problem || (drawn ? `${names().length} players. The first at each table starts.` : "");
  fill(byId("drawn"), drawn?.map(tableCard));
}

async function shuffle() {
  const mine = ++latest;
  if (!names().length) return show(null);
  const tables = Number(byId("tables").value || usualTables());
  const answer = await post("/api/rounds/shuffle", { players: names(), tables }).catch((e) => e);
  if (mine === latest) show(answer.tables ?? null, answer.message);
}

function onTyping() {
  latest += 1;
  show(null);
  clearTimeout(timer);
  timer = setTimeout(shuffle, TYPING_MS);
}

async function start() {
  await rulesLoaded;
  const round = { tables: drawn, rules: ruleSets[byId("rules").value].values };
  const ending = () => ({ end_unfinished: true });
  if (!(await postAsking("Not every game is over", "/api/rounds", round, ending))) return;
  location.replace("/tables");
}

async function loadRules() {
  const { presets, saved } = await get("/api/rules");
  const others = [...presets, ...saved].filter(
    ({ values }) => JSON.stringify(values) !== JSON.stringify(lastRules?.values),
  );
  ruleSets = lastRules ? [lastRules, ...others] : others;
  const option = ({ name }, value) =>
    el("option", { value, selected: value === draft().set }, name);
  fill(byId("rules"), ruleSets.map(option));
  byId("rules").onchange = ({ target }) => keepDraft({ set: Number(target.value) });
}

ignoreDoubleTaps();
const rulesLoaded = reporting(loadRules)();
byId("players").value = draft().players ?? byId("players").value;
byId("tables").value = draft().tables ?? byId("tables").value;
for (const id of ["players", "tables"]) byId(id).oninput = onTyping;
byId("shuffle").onclick = shuffle;
byId("start").onclick = reporting(start);
if (draft().drawn) show(draft().drawn);
else shuffle();

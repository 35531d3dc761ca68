// The coach's line in the tray, for the players who asked for it.

import { get } from "../api.js";
import { button, byId, el, fill, icon } from "../dom.js";
import { number, percent } from "../format.js";
import { gameApi, state } from "./live.js";
import { inTurn, select } from "./taps.js";

const RETRY_MS = 2000;

let advisedAt = null;
let retry;

function figures(coach) {
  const forTheLead = coach.goal === "lead";
  const worth = forTheLead
    ? (chance) => `${percent(chance)} to lead`
    : (points) => number(Math.round(points));
  return [
    ["Farkle risk", coach.farkle_chance, percent],
    ["Bank", coach.bank, worth],
    [coach.pick_up === null ? "Roll on" : "Six dice", coach.roll, worth],
    ["Pick up", coach.pick_up, worth],
  ]
    .filter(([, value]) => value !== null)
    .map(([label, value, format]) => el("li", {}, `${label} `, el("b", {}, format(value))));
}

function advice({ coach, revision }) {
  const takeKeep = () => inTurn(() => select({ positions: coach.positions, revision }));
  return [
    el("div", {}, el("p", {}, coach.text), el("ul", {}, figures(coach))),
    coach.keep && button("Keep those", takeKeep, { "data-keep": coach.keep }),
  ];
}

function hideNeedlessButton() {
  const offered = byId("coach").querySelector("button");
  if (offered) offered.hidden = offered.dataset.keep === String(state.selection?.dice);
}

function askAgain() {
  advisedAt = null;
  drawCoach();
}

export async function drawCoach() {
  const wanted = state.phase === "playing" && state.players[state.current].coach;
  const revision = wanted ? state.revision : null;
  byId("coach").hidden = !wanted || Boolean(state.question);
  hideNeedlessButton();
  if (revision === advisedAt) return;
  advisedAt = revision;
  clearTimeout(retry);
  if (!wanted) return;
  // The old advice keeps its room but is not shown, so the dice do not jump.
  byId("coach").setAttribute("aria-busy", true);
  const odds = await get(`${gameApi}/odds`).catch((error) => error);
  if (revision !== advisedAt) return;
  const failed = odds instanceof Error;
  if (failed) retry = setTimeout(askAgain, RETRY_MS);
  const content = failed ? el("p", {}, odds.message) : advice(odds);
  fill(byId("coach"), icon("bulb"), content);
  hideNeedlessButton();
  byId("coach").setAttribute("aria-busy", false);
}

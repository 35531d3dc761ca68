// The coach's line in the tray, for the players who asked for it.

import { button, byId, el, icon, paint } from "../dom.js";
import { chance, number, percent } from "../format.js";
import { state } from "./live.js";
import { coachsKeep, currentOdds, isCoached } from "./odds.js";
import { inTurn, select } from "./taps.js";

let selectedAt = null;

/** The chance of winning after the Bank button, which may keep other dice than the coach would. */
function afterBank({ banks }) {
  const same = ({ dice }) => !dice || String(dice) === String(state.selection.dice);
  return banks.find(same)?.chance ?? null;
}

function figures({ coach, winning }) {
  const toWin = winning && state.players.length > 1;
  const advice = toWin ? winning : coach;
  let worth = (points) => `averages ${number(Math.round(points))}`;
  if (toWin) worth = (share) => `wins ${chance(share, winning.exact)}`;
  else if (coach.goal === "lead") worth = (share) => `${percent(share)} to lead`;
  const banked = toWin ? afterBank(winning) : null;
  const bank = `Bank ${number(state.bank.points)}`;
  const rollOn = state.turn.roll || state.turn.kept.length ? "Roll on" : "Rolling";
  return [
    ["Farkle risk", percent(advice.farkle_chance)],
    !state.bank.refusal && [bank, banked === null ? "" : worth(banked)],
    [advice.pick_up === null ? rollOn : "Fresh dice", worth(advice.roll)],
    advice.pick_up !== null && ["Pick up", worth(advice.pick_up)],
  ].filter(Boolean);
}

function shown(odds) {
  if (odds.failure) return { text: odds.failure, figures: [] };
  const keep = state.selection?.tapped && coachsKeep(state);
  return {
    text: odds.winning?.text ?? odds.meanwhile,
    note: !odds.winning && "Playing for points until the chances are worked out.",
    figures: figures(odds),
    offer: keep && String(keep.dice) !== String(state.selection.dice) && keep.positions,
    revision: odds.revision,
  };
}

function line({ text, note, figures, offer, revision }) {
  const items = figures.map(([label, value]) => el("li", {}, `${label} `, el("b", {}, value)));
  const takeKeep = () => inTurn(() => select({ positions: offer, revision }));
  return [
    icon("bulb"),
    el("div", {}, el("p", {}, text), el("ul", {}, items, note && el("li", {}, el("i", {}, note)))),
    offer && button("Keep those", takeKeep),
  ];
}

/** Tells the table of the coach's keep, if that is what the tray marks. */
export function tapCoachsKeep() {
  inTurn(() => {
    const keep = coachsKeep(state);
    if (!keep || state.selection.tapped || keep === state.turn.keeps[0]) return;
    return select({ positions: keep.positions, revision: state.revision });
  });
}

/**
 * Untapped, a bank keeps the best dice and a roll the best that leave its number. Where the coach
 * means others, marking them is not enough, so they are tapped for the player.
 */
function selectUnusualKeep({ coach, winning, revision }) {
  const keep = coachsKeep(state);
  if (!keep || state.selection.tapped || selectedAt === revision) return;
  const banking = (winning ?? coach).advice === "bank";
  if (keep === state.turn.keeps.find((each) => banking || each.dice_left === keep.dice_left))
    return;
  selectedAt = revision;
  tapCoachsKeep();
}

export function drawCoach() {
  const odds = isCoached(state) && currentOdds(state);
  byId("coach").hidden = !isCoached(state) || Boolean(state.question);
  // The old advice keeps its room but is not shown, so the dice do not jump.
  byId("coach").setAttribute("aria-busy", !odds);
  if (!odds) return;
  paint(byId("coach"), shown(odds), line);
  if (!state.question) selectUnusualKeep(odds);
}

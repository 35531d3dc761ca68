// The felt tray: whose turn it is, the dice, and what they are worth. The same on every screen.

import { dice, die, knownFaces } from "../dice.js";
import { button, byId, el, icon, paint, playerName } from "../dom.js";
import { diceCount, number } from "../format.js";
import { withCoachsKeep } from "./odds.js";
import { sideOf } from "./sides.js";

const ROLL_OFF_DICE = 2;
/** Moments that tell what a mend did, which nothing else on the tray would show. */
const MENDS = ["corrected", "reopened", "dropped", "play_on", "adjusted"];

function headline(state) {
  if (state.phase !== "over") {
    const doing = state.phase === "roll_off" ? " rolls off" : "’s turn";
    return [playerName(state.players[state.current].name), el("span", {}, doing)];
  }
  if (state.winner === null) return "Game over";
  const { name } = sideOf(state, state.winner);
  return [playerName(name), el("span", {}, state.solo ? " is done!" : " won!")];
}

function afterwards({ solo, round, ended_early, ending_note }) {
  const when = `${ended_early ? "Ended early" : solo ? "Finished" : "Decided"} in round ${round}`;
  return [when, ending_note, solo?.text];
}

function chase(state) {
  const { to_beat, leader, more_to_lead } = state.needs;
  const rival = sideOf(state, leader).name;
  const lead = sideOf(state, state.current).total - to_beat;
  if (lead > 0) return `${number(lead)} ahead of ${rival}`;
  const gap = more_to_lead ? `${number(more_to_lead)} more to lead` : "enough to lead";
  return `beat ${number(to_beat)} (${rival}), ${gap}`;
}

/** What the player must know now. */
function situation(state) {
  const { phase, needs, exact, last_round } = state;
  if (phase === "roll_off") return ["The highest two dice start."];
  if (phase === "over") return afterwards(state);
  const lines = [];
  if (needs.to_beat !== null) lines.push(`Last round: ${chase(state)}`);
  else if (last_round) lines.push("Last round");
  if (exact?.busts) lines.push(`A bust: past the ${number(exact.needs)} needed`);
  else if (needs.more_to_open) lines.push(`${number(needs.more_to_open)} more to get on the board`);
  else if (exact) lines.push(`Needs exactly ${number(exact.needs)}`);
  return lines;
}

/** What is said when nothing presses. */
function routine({ round, rules, solo }) {
  const of = rules.values.rounds ? ` of ${rules.values.rounds}` : "";
  return [`Round ${round}${of}${solo?.text ? ` · ${solo.text}` : ""}`];
}

function stake(state) {
  if (state.phase === "playing") return ["At stake", state.at_stake];
  return state.winner === null ? [] : ["Points", sideOf(state, state.winner).total];
}

const showsFarkle = ({ last_roll, moments }) =>
  last_roll?.farkle && moments.some((moment) => moment.kind === "farkle");

export function diceDue(state) {
  if (state.phase === "roll_off") return ROLL_OFF_DICE;
  return withCoachsKeep(state).selection?.dice_left ?? state.turn.dice_to_roll;
}

/** What lies in the tray: its kind, and each die's value and mark. */
function onStage(state) {
  const { question, turn, selection } = state;
  const marked = (kind, values, mark) => ({
    kind,
    dice: values.map((value, place) => ({ value, mark: mark(place) })),
  });
  if (state.phase === "over") return { kind: "over", dice: [] };
  if (question?.dice?.length) {
    const values = knownFaces(question.dice);
    return marked("question", values, (place) => (question.dice[place].sure ? null : "unclear"));
  }
  if (turn?.roll) {
    return marked("roll", turn.roll, (at) => (selection.positions.includes(at) ? "keep" : null));
  }
  if (showsFarkle(state)) return marked("farkle", state.last_roll.dice, () => null);
  return { kind: "empty", dice: Array(diceDue(state)).fill(null) };
}

const MARKS = { keep: ["check", "Keep"], unclear: ["question", "Unclear"] };

function stageDie(shown, place, kind, onDie) {
  if (!shown) return el("span", { class: "slot" });
  const [symbol, word] = MARKS[shown.mark] ?? [];
  const content = [die(shown.value), el("span", { class: "tag" }, symbol && [icon(symbol), word])];
  const attributes = {
    class: `staged die-button ${shown.mark ?? ""}`,
    "aria-label": [shown.value ?? "Logo", word].filter(Boolean).join(" "),
    "data-value": shown.value,
  };
  if (!onDie) return el("span", { ...attributes, role: "img" }, content);
  return button(content, () => onDie(kind, place), attributes);
}

function otherWay({ carry_over, bank }) {
  if (carry_over) return `, or pick up ${carry_over.dice_to_roll}`;
  return bank.refusal ? "" : ", or bank";
}

function caption(state, kind, tappable) {
  const { selection, turn } = state;
  const told = state.moments.filter((moment) => MENDS.includes(moment.kind));
  const mended = told.map((moment) => moment.text).join(" ");
  if (kind === "question") return [];
  if (kind === "over") return [mended];
  if (kind === "roll") {
    if (selection.refusal) return [selection.refusal];
    const left = selection.hot_dice
      ? "Hot dice!"
      : `${diceCount(selection.dice_left)} left to roll`;
    const choice = tappable && turn.keeps.length > 1 ? " · tap dice to keep others" : "";
    const worth = selection.explanation.replace(/^./, (first) => first.toUpperCase());
    return mended ? [mended, worth] : [worth, left + choice];
  }
  const happened = state.moments.map((moment) => moment.text).join(" ");
  const news = state.redo ? `Took back ${state.redo}.` : happened;
  const next = `Throw ${diceCount(diceDue(state))}${otherWay(state)}`;
  return kind === "farkle" || mended ? [news, next] : [next, news];
}

function aside(state) {
  if (state.phase === "roll_off") {
    return state.roll_off.throws.map((each) => [state.players[each.player].name, each.dice]);
  }
  if (state.carry_over) return [["Left aside", state.carry_over.dice]];
  if (state.phase === "over") return state.last_roll ? [["Last roll", state.last_roll.dice]] : [];
  if (!state.turn.set_aside.length) return [];
  return [["Set aside", state.turn.set_aside, state.turn.points]];
}

const asideGroup = ([label, values, points]) =>
  el("li", {}, playerName(label), dice(values), points > 0 && el("b", {}, number(points)));

const lines = (texts) => texts.filter(Boolean).map((text) => el("p", {}, text));

function drawStage(stage, onDie) {
  const node = byId("stage");
  const focused = [...node.children].indexOf(document.activeElement);
  node.dataset.kind = stage.kind;
  paint(node, stage, ({ kind, dice: shown }) =>
    kind === "over" ? icon("crown") : shown.map((each, at) => stageDie(each, at, kind, onDie)),
  );
  node.children[focused]?.focus();
}

/** `onDie(kind, place)` takes taps on the dice; without it they are only a picture. */
export function drawTray(unmarked, onDie) {
  const state = withCoachsKeep(unmarked);
  const stage = onStage(state);
  const { phase, current, winner, players } = state;
  paint(byId("headline"), [phase, winner, players[current ?? winner]?.name], () => headline(state));
  byId("tray").dataset.phase = phase;
  const pressing = situation(state);
  paint(byId("situation"), pressing.length ? pressing : routine(state), lines);
  byId("situation").classList.toggle("routine", !pressing.length && !state.rules.values.rounds);
  paint(byId("stake"), stake(state), ([label, points]) => [
    label && [el("span", {}, label), el("b", {}, number(points))],
  ]);
  drawStage(stage, onDie);
  paint(byId("caption"), caption(state, stage.kind, Boolean(onDie)), lines);
  paint(byId("aside"), aside(state), (groups) => groups.map(asideGroup));
}

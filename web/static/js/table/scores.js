// Everyone's total, and the rounds behind it.

import { button, byId, el, icon, paint, playerName } from "../dom.js";
import { chance, number } from "../format.js";
import { liveChances } from "./odds.js";
import { lineUps, sideOf } from "./sides.js";

const FEW_PLAYERS = 4;
const SOME_PLAYERS = 10;
const ABSENT = { sitting_out: "sitting out", left: "left" };

function cellWord({ outcome, points, bust }) {
  if (points !== 0) return number(points);
  return bust ? "Bust" : { farkle: "Farkle", pass: "Pass", bank: "0" }[outcome];
}

function note({ rules, phase, scorecard, players }, index) {
  const player = players[index];
  if (player.status !== "playing") return ABSENT[player.status];
  if (phase === "over") return "";
  if (rules.values.three_farkles && player.farkles_in_a_row === 2) return "two farkles in a row";
  if (!player.on_board) return "not on the board yet";
  const turns = scorecard.rounds.map((round) => round.cells[index]).filter(Boolean);
  return turns.length ? `last turn: ${cellWord(turns.at(-1))}` : "";
}

function teamNote({ players, phase }, members) {
  const own = members.map((index) => players[index]);
  const names = own.map(({ name }) => name).join(", ");
  return own[0].on_board || phase === "over" ? names : `${names}: not on the board`;
}

/** The target, or the leader's total in a game that has none. */
const finishLine = ({ rules, players, teams }) =>
  rules.values.target || Math.max(1, ...(teams ?? players).map((side) => side.total));

function standing(state, members) {
  const { name, total } = sideOf(state, members[0]);
  const winning = liveChances(state);
  return {
    name,
    total,
    toWin:
      winning && chance(winning.chances[members[0]] ?? 0, winning.exact).replace("about ", "≈"),
    away: members.every((index) => state.players[index].status !== "playing"),
    note: state.teams ? teamNote(state, members) : note(state, members[0]),
    mark:
      (members.includes(state.winner) && "crown") || (members.includes(state.current) && "play"),
    share: Math.min(1, Math.max(0, total / finishLine(state))),
  };
}

function standingRow({ name, total, toWin, away, note, mark, share }) {
  const row = el(
    "li",
    { class: away ? "away" : null, "aria-current": Boolean(mark) },
    mark && icon(mark),
    el("span", { class: "who" }, playerName(name), el("small", { class: "name" }, note)),
    el(
      "span",
      { class: "figures" },
      toWin && el("span", { class: "chance" }, toWin, el("span", { class: "unseen" }, " to win")),
      el("b", { class: "total" }, number(total)),
    ),
  );
  row.style.setProperty("--share", share);
  return row;
}

function cell(turn, name, round, onCell) {
  if (!turn) return el("td");
  const content = [
    el("span", { class: turn.outcome }, cellWord(turn), turn.corrected && icon("pencil")),
    turn.corrected && el("span", { class: "unseen" }, "corrected"),
    el("small", {}, number(turn.side_total)),
  ];
  if (!onCell) return el("td", {}, content);
  return el(
    "td",
    {},
    button(content, () => onCell(turn, name, round), { class: "quiet" }),
  );
}

/** The rounds in order, with the adjustments and changes of rules that stand between them. */
export function cardRows({ rounds, lines }) {
  const between = lines.map(({ after_round, text }) => ({ number: after_round, text }));
  return [...rounds, ...between].sort((a, b) => a.number - b.number);
}

/** The scorecard's grid. With `onCell(turn, name, round)`, each turn is a button. */
export function roundsTable({ players, order }, rows, onCell) {
  const heading = (index) => el("th", { scope: "col" }, playerName(players[index].name));
  const lineRow = ({ text }) =>
    el("tr", {}, el("td", { class: "line", colspan: order.length + 1 }, text));
  const roundRow = (round) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, round.number),
      order.map((index) => cell(round.cells[index], players[index].name, round.number, onCell)),
    );
  const corner = el("th", { scope: "col" }, el("span", { class: "unseen" }, "Round"));
  return el(
    "table",
    { class: "rounds" },
    el("thead", {}, el("tr", {}, corner, order.map(heading))),
    el(
      "tbody",
      {},
      rows.map((row) => (row.cells ? roundRow(row) : lineRow(row))),
    ),
  );
}

let shownRow = null;

/** A crowd's totals scroll on a phone. */
function showCurrent(list, standings) {
  const row = standings.findIndex((each) => each.mark);
  if (row !== shownRow && row >= 0)
    list.scrollTop = list.children[row].offsetTop - list.clientHeight / 2;
  shownRow = row;
}

export function drawScores(state, onCell) {
  const standings = lineUps(state).map((members) => standing(state, members));
  const count = standings.length;
  const few = count <= FEW_PLAYERS;
  const pad = byId("pad");
  byId("rules-name").textContent = [state.name, state.rules.name].filter(Boolean).join(" · ");
  pad.dataset.crowd = few ? "few" : count <= SOME_PLAYERS ? "some" : "many";
  pad.classList.toggle("teams", Boolean(state.teams));
  pad.style.setProperty("--players", count);
  paint(byId("totals"), standings, (rows) => rows.map(standingRow));
  showCurrent(byId("totals"), standings);
  const narrow = state.players.length <= FEW_PLAYERS;
  const newestFirst = narrow ? cardRows(state.scorecard).reverse() : [];
  paint(
    byId("recent"),
    [state.players, state.order, newestFirst],
    () => narrow && roundsTable(state, newestFirst, onCell),
  );
}

// Everyone's total, and the rounds behind it.

import { button, byId, el, icon, paint, playerName } from "../dom.js";
import { number } from "../format.js";

const FEW_PLAYERS = 4;
const SOME_PLAYERS = 10;
const ABSENT = { sitting_out: "sitting out", left: "left" };

const cellWord = ({ outcome, points }) =>
  points === 0 ? { farkle: "Farkle", pass: "Pass", bank: "0" }[outcome] : number(points);

function note({ rules, phase }, player, lastTurn) {
  if (player.status !== "playing") return ABSENT[player.status];
  if (phase === "over") return "";
  if (rules.values.three_farkles && player.farkles_in_a_row === 2) return "two farkles in a row";
  if (!player.on_board) return "not on the board yet";
  return lastTurn ? `last turn: ${cellWord(lastTurn)}` : "";
}

/** The target, or the leader's total in a game that has none. */
const finishLine = ({ rules, players }) =>
  rules.values.target || Math.max(1, ...players.map((player) => player.total));

function standing(state, index) {
  const player = state.players[index];
  const turns = state.scorecard.rounds.map((round) => round.cells[index]).filter(Boolean);
  return {
    name: player.name,
    total: player.total,
    away: player.status !== "playing",
    note: note(state, player, turns.pop()),
    mark: (index === state.winner && "crown") || (index === state.current && "play"),
    share: Math.min(1, Math.max(0, player.total / finishLine(state))),
  };
}

function standingRow({ name, total, away, note, mark, share }) {
  const row = el(
    "li",
    { class: away ? "away" : null, "aria-current": Boolean(mark) },
    mark && icon(mark),
    el("span", { class: "who" }, playerName(name), el("small", { class: "name" }, note)),
    el("b", { class: "total" }, number(total)),
  );
  row.style.setProperty("--share", share);
  return row;
}

function cell(turn, name, round, onCell) {
  if (!turn) return el("td");
  const content = [
    el("span", { class: turn.outcome }, cellWord(turn), turn.corrected && icon("pencil")),
    turn.corrected && el("span", { class: "unseen" }, "corrected"),
    el("small", {}, number(turn.total)),
  ];
  if (!onCell) return el("td", {}, content);
  return el(
    "td",
    {},
    button(content, () => onCell(turn, name, round), { class: "quiet" }),
  );
}

/** The scorecard's grid. With `onCell(turn, name, round)`, each turn is a button. */
export function roundsTable({ players, order }, rounds, onCell) {
  const heading = (index) => el("th", { scope: "col" }, playerName(players[index].name));
  const row = (round) =>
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
    el("tbody", {}, rounds.map(row)),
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
  const count = state.players.length;
  const few = count <= FEW_PLAYERS;
  const pad = byId("pad");
  byId("rules-name").textContent = [state.name, state.rules.name].filter(Boolean).join(" · ");
  pad.dataset.crowd = few ? "few" : count <= SOME_PLAYERS ? "some" : "many";
  pad.style.setProperty("--players", count);
  const standings = state.order.map((index) => standing(state, index));
  paint(byId("totals"), standings, (rows) => rows.map(standingRow));
  showCurrent(byId("totals"), standings);
  const newestFirst = few ? [...state.scorecard.rounds].reverse() : [];
  paint(
    byId("recent"),
    [standings, newestFirst],
    () => few && roundsTable(state, newestFirst, onCell),
  );
}

// Teams, which are folded away until wanted. Seats alternate between them unless someone picks.

import { byId, el, fill, playerName } from "../dom.js";
import { draft, keepDraft } from "./draft.js";

const MOST_TEAMS = 10;

/** Each team's name as typed. Empty when everyone plays for themselves. */
let names = [];
/** The team of each player who was put on one. */
let picks = new Map();
let seats = [];
let onChange;

const title = (team) => names[team].trim() || `Team ${team + 1}`;

function teamOf(name) {
  const picked = picks.get(name);
  return picked < names.length ? picked : seats.indexOf(name) % names.length;
}

export const teamName = (name) => (names.length ? title(teamOf(name)) : null);

export function chosenTeams() {
  if (!names.length) return undefined;
  const members = (team) => seats.flatMap((name, seat) => (teamOf(name) === team ? [seat] : []));
  return names.map((_, team) => ({ name: title(team), players: members(team) }));
}

function changed() {
  keepDraft({ teams: { names, picks: [...picks] } });
  onChange();
}

function nameField(name, team) {
  const oninput = ({ target }) => {
    names[team] = target.value;
    changed();
  };
  return el("input", {
    "aria-label": `Name of team ${team + 1}`,
    placeholder: `Team ${team + 1}`,
    autocomplete: "off",
    autocapitalize: "words",
    maxlength: 40,
    value: name,
    oninput,
  });
}

function memberRow(name) {
  const onchange = ({ target }) => {
    picks.set(name, target.selectedIndex);
    changed();
    byId("team-members").querySelectorAll("select")[seats.indexOf(name)].focus();
  };
  const option = (_, team) => el("option", { selected: team === teamOf(name) }, title(team));
  return el(
    "label",
    {},
    playerName(name),
    el("select", { "aria-label": `${name}’s team`, onchange }, names.map(option)),
  );
}

export function drawTeams(seated) {
  seats = seated;
  const most = Math.max(2, names.length, Math.min(MOST_TEAMS, seats.length - 1));
  const counts = [0, ...Array.from({ length: most - 1 }, (_, more) => more + 2)];
  const label = (count) => (count ? `${count} teams` : "Everyone plays for themselves");
  const option = (count) =>
    el("option", { value: count, selected: count === names.length }, label(count));
  fill(byId("team-count"), counts.map(option));
  fill(byId("team-members"), names.length > 0 && seats.map(memberRow));
}

/** `last` is the teams to start from, with their players' names. `redraw` leads to `drawTeams`. */
export function wireTeams(last, redraw) {
  const remembered = {
    names: last.map((team) => team.name),
    picks: last.flatMap(({ players }, team) => players.map((name) => [name, team])),
  };
  const start = draft().teams ?? remembered;
  names = start.names;
  picks = new Map(start.picks);
  onChange = redraw;
  byId("teams").open = names.length > 0;
  fill(byId("team-names"), names.map(nameField));
  byId("team-count").onchange = ({ target }) => {
    names = Array.from({ length: Number(target.value) }, (_, team) => names[team] ?? "");
    picks.clear();
    fill(byId("team-names"), names.map(nameField));
    changed();
  };
}

/** Teams as the server gives them, with names in place of the numbers of their `players`. */
export const byName = (teams, players) =>
  (teams ?? []).map((team) => ({ ...team, players: team.players.map((seat) => players[seat]) }));

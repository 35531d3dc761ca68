// Who plays, in seat order, and who starts.

import { post } from "../api.js";
import {
  button,
  byId,
  el,
  fill,
  icon,
  iconButton,
  inlineForm,
  playerName,
  reporting,
} from "../dom.js";
import { draft, keepDraft } from "./draft.js";
import { chosenTeams, drawTeams, teamName, wireTeams } from "./teams.js";

const SUGGESTIONS = 12;

let seats = [];
let known = [];
let starter = null;
/** Names are checked one at a time, so that they sit in the order typed. */
let arrivals = Promise.resolve();

const isSeated = (name) =>
  seats.some((seat) => seat.localeCompare(name, undefined, { sensitivity: "accent" }) === 0);

function seat(typed) {
  const add = async () => {
    const { name } = await post("/api/players/check", { name: typed, seated: seats });
    seats.push(name);
    draw();
  };
  const arrival = arrivals.then(add, add);
  arrivals = arrival;
  return arrival.finally(() => {
    if (arrivals === arrival) arrivals = Promise.resolve();
  });
}

function move(from, to) {
  seats.splice(to, 0, ...seats.splice(from, 1));
  draw();
}

export function shuffleSeats() {
  const standing = seats.splice(0);
  while (standing.length) {
    seats.push(...standing.splice(Math.floor(Math.random() * standing.length), 1));
  }
  draw();
}

function unseat(place) {
  const [name] = seats.splice(place, 1);
  known = [name, ...known.filter((other) => other !== name)];
  draw();
}

const seatRow = (name, place) =>
  el(
    "li",
    {},
    playerName(name),
    teamName(name) && el("small", { class: "name" }, teamName(name)),
    iconButton("up", `Move ${name} up`, () => move(place, place - 1), { disabled: place === 0 }),
    iconButton("down", `Move ${name} down`, () => move(place, place + 1), {
      disabled: place === seats.length - 1,
    }),
    iconButton("close", `Remove ${name}`, () => unseat(place), { "data-once": "" }),
  );

function draw() {
  keepDraft({ seats, starter });
  drawTeams(seats);
  fill(byId("seats"), seats.map(seatRow));
  const suggestion = (name) =>
    button(
      [icon("plus"), playerName(name)],
      reporting(() => seat(name)),
      {
        "aria-label": `Add ${name}`,
        "data-once": "",
      },
    );
  const free = known.filter((name) => !isSeated(name)).slice(0, SUGGESTIONS);
  fill(byId("known"), free.map(suggestion));
  byId("known").hidden = !free.length;
  byId("seating-hint").hidden = seats.length > 1;
  const chosen = starter === "roll_off" ? starter : Math.max(0, seats.indexOf(starter?.name));
  const option = (label, value) => el("option", { value, selected: value === chosen }, label);
  fill(
    byId("starter"),
    seats.length ? seats.map(option) : option("The first seat", 0),
    option("Roll off: the highest two dice", "roll_off"),
  );
}

async function seatTyped() {
  const input = byId("new-player").querySelector("input");
  const typed = input.value;
  input.value = "";
  try {
    if (typed.trim()) await seat(typed);
  } catch (error) {
    input.value ||= typed;
    throw error;
  }
}

/** The table as it stands, with a name that was typed but not yet added. */
export async function seating() {
  await Promise.all([arrivals, seatTyped()]);
  const { value } = byId("starter");
  const first = value === "roll_off" ? value : Number(value);
  return { players: seats, starter: first, teams: chosenTeams() };
}

export function wireSeats({ names, last_game }, teams) {
  seats = draft().seats ?? last_game;
  starter = draft().starter ?? null;
  known = names;
  wireTeams(teams, draw);
  const add = (_, input) => {
    input.focus();
    return seatTyped();
  };
  const attributes = { placeholder: "Add a name", autocapitalize: "words", enterkeyhint: "next" };
  fill(byId("new-player"), inlineForm("Name of a player", "Add", add, attributes));
  byId("starter").onchange = ({ target: { value } }) => {
    starter = value === "roll_off" ? value : { name: seats[value] };
    keepDraft({ starter });
  };
  draw();
}

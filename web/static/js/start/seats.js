// Who plays, in seat order, and who starts.

import { button, byId, el, fill, icon, iconButton, inlineForm, playerName } from "../dom.js";

const SUGGESTIONS = 12;

let seats = [];
let known = [];
let starter = null;

const same = (a, b) => a.localeCompare(b, undefined, { sensitivity: "accent" }) === 0;
const isSeated = (name) => seats.some((seat) => same(seat, name));

function seat(text) {
  const name = text.trim();
  if (!name) return;
  if (isSeated(name))
    throw new Error(`${name} already has a seat. Add an initial to tell two apart.`);
  seats.push(name);
  draw();
}

function move(from, to) {
  seats.splice(to, 0, ...seats.splice(from, 1));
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
    iconButton("up", `Move ${name} up`, () => move(place, place - 1), { disabled: place === 0 }),
    iconButton("down", `Move ${name} down`, () => move(place, place + 1), {
      disabled: place === seats.length - 1,
    }),
    iconButton("close", `Remove ${name}`, () => unseat(place), { "data-once": "" }),
  );

function draw() {
  fill(byId("seats"), seats.map(seatRow));
  const suggestion = (name) =>
    button([icon("plus"), playerName(name)], () => seat(name), {
      "aria-label": `Add ${name}`,
      "data-once": "",
    });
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

function seatTyped() {
  const input = byId("new-player").querySelector("input");
  seat(input.value);
  input.value = "";
}

/** The table as it stands, with a name that was typed but not yet added. */
export function seating() {
  seatTyped();
  const { value } = byId("starter");
  return { players: seats, starter: value === "roll_off" ? value : Number(value) };
}

export function wireSeats({ names, last_game }) {
  seats = last_game;
  known = names;
  const add = (_, input) => {
    seatTyped();
    input.focus();
  };
  const attributes = { placeholder: "Add a name", autocapitalize: "words", enterkeyhint: "next" };
  fill(byId("new-player"), inlineForm("Name of a player", "Add", add, attributes));
  byId("starter").onchange = ({ target: { value } }) => {
    starter = value === "roll_off" ? value : { name: seats[value] };
  };
  draw();
}

// Who is at the table: renaming, joining, sitting out, leaving, and who has the coach.

import { ask, openDialog } from "../dialog.js";
import { button, el, iconButton, inlineForm, paint, playerName } from "../dom.js";
import { follow, state } from "./live.js";
import { act, change, inTurn, tapTo } from "./taps.js";

const SEATS = { playing: "Playing", sitting_out: "Sitting out", left: "Left" };

function liveDialog(title, read, build, after = []) {
  const list = el("div", { class: "stack" });
  const dialog = openDialog(title, () => [list, after]);
  dialog.addEventListener(
    "close",
    follow((current) => paint(list, read(current), build)),
  );
}

const seated = ({ order, players }) =>
  order.map((index) => {
    const { name, status, coach } = players[index];
    return { index, name, status, coach };
  });

function openRename({ index, name }) {
  const dialog = openDialog(`Rename ${name}`, (close) =>
    inlineForm(
      "Name",
      "Rename",
      (text) => inTurn(() => act({ type: "rename", player: index, name: text }).then(close)),
      { value: name },
    ),
  );
  dialog.querySelector("input").select();
}

function seatRow(player) {
  const choice = ([status, label]) =>
    button(label, tapTo({ type: "seat", player: player.index, status }), {
      "aria-pressed": status === player.status,
    });
  return el(
    "div",
    { class: "seat", role: "group", "aria-label": player.name },
    playerName(player.name),
    iconButton("pencil", `Rename ${player.name}`, () => openRename(player)),
    el("div", { class: "tabs" }, Object.entries(SEATS).map(choice)),
  );
}

function joinForm() {
  const place = el(
    "select",
    { "aria-label": "Where they sit" },
    el("option", { value: "" }, "Plays last in the round"),
    seated(state).map(({ index, name }) => el("option", { value: index }, `Sits after ${name}`)),
  );
  const join = (name, input) =>
    inTurn(async () => {
      await act({ type: "join", name, after: place.value ? Number(place.value) : undefined });
      input.value = "";
    });
  return [
    el("h3", {}, "Someone joins late"),
    place,
    inlineForm("Name of the new player", "Join", join, { placeholder: "Name" }),
  ];
}

export const openPlayers = () =>
  liveDialog("Players", seated, (players) => players.map(seatRow), joinForm());

function coachChoices(players) {
  const set = (wanted) =>
    inTurn(() =>
      change("coach", {
        players: seated(state)
          .filter(wanted)
          .map((p) => p.index),
      }),
    );
  const toggle = ({ index, name, coach }) =>
    button(playerName(name), () => set((p) => (p.index === index ? !coach : p.coach)), {
      "aria-pressed": coach,
      class: "toggle",
    });
  return [
    el("p", {}, "The coach shows the odds, and the play that earns the most. Who wants it?"),
    el("div", { class: "row" }, players.map(toggle)),
    el(
      "div",
      { class: "row" },
      button("Everyone", () => set(() => true)),
      button("Nobody", () => set(() => false)),
    ),
  ];
}

export const openCoach = () => liveDialog("Coach", seated, coachChoices);

export async function pickStarter() {
  const choices = seated(state).map(({ name, index }) => [name, index]);
  const player = await ask("Who starts?", "This ends the roll-off.", choices);
  if (player !== undefined) tapTo({ type: "start", player })();
}

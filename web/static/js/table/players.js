// Who is at the table: renaming, joining, sitting out, leaving, and who has the coach.

import { ask, openDialog } from "../dialog.js";
import { button, el, fill, iconButton, inlineForm, paint, playerName } from "../dom.js";
import { actAsked } from "./ask-first.js";
import { follow, state } from "./live.js";
import { act, change, inTurn, tapTo } from "./taps.js";

const SEATS = { playing: "Playing", sitting_out: "Sitting out", left: "Left" };

/** A dialog covers the tray, so it says itself what the latest change did. */
export function tellMoments(node, { moments }) {
  node.textContent = moments.map((moment) => moment.text).join(" ");
  node.hidden = !moments.length;
}

/** `draw(state)` keeps `content` current. A refusal is shown only until the game moves on. */
function liveDialog(title, content, draw) {
  const news = el("p", { role: "status", hidden: true });
  const dialog = openDialog(title, () => [news, content]);
  const stop = follow((current, previous) => {
    if (current.revision !== previous.revision) {
      fill(dialog.querySelector(".problem"));
      tellMoments(news, current);
    }
    draw(current);
  });
  dialog.addEventListener("close", stop);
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
      (text) =>
        text === name
          ? close()
          : inTurn(
              () => dialog.open && act({ type: "rename", player: index, name: text }).then(close),
            ),
      { value: name },
    ),
  );
  dialog.querySelector("input").select();
}

function setSeat({ index, name }, status) {
  const action = { type: "seat", player: index, status };
  inTurn(
    () => state.players[index].status !== status && actAsked(action, `${name}: ${SEATS[status]}`),
  );
}

function seatRow(player, open) {
  const choice = ([status, label]) =>
    button(label, () => setSeat(player, status), {
      "aria-pressed": status === player.status,
      "data-once": "",
      disabled: !open,
    });
  return el(
    "div",
    { class: "seat", role: "group", "aria-label": player.name },
    playerName(player.name),
    iconButton("pencil", `Rename ${player.name}`, () => openRename(player)),
    el("div", { class: "tabs" }, Object.entries(SEATS).map(choice)),
  );
}

/** The form for a late arrival, and the function that keeps its list of places current. */
function joinForm() {
  const place = el("select", { "aria-label": "Where they sit" });
  const teams = state.teams?.map(({ name }, value) => el("option", { value }, `Plays for ${name}`));
  const smallest = el("option", { value: "" }, "Plays for the smallest team");
  const team = el("select", { "aria-label": "Their team", hidden: !teams }, smallest, teams);
  const chosen = ({ value }) => (value ? Number(value) : undefined);
  const join = (name, input) =>
    inTurn(async () => {
      if (input.value !== name && state.players.at(-1).name === name.trim()) return; // sent twice
      await act({ type: "join", name, after: chosen(place), team: chosen(team) });
      if (input.value === name) input.value = "";
      place.value = "";
    });
  const option = (label, value) =>
    el("option", { value, selected: String(value) === place.value }, label);
  const drawPlaces = (players) =>
    paint(
      place,
      players.filter(({ status }) => status !== "left"),
      (staying) => [
        option("Plays last in the round", ""),
        staying.map(({ index, name }) => option(`Sits after ${name}`, index)),
      ],
    );
  const form = el(
    "div",
    { class: "stack" },
    el("h3", {}, "Someone joins late"),
    place,
    team,
    inlineForm("Name of the new player", "Join", join, { placeholder: "Name" }),
  );
  return { form, drawPlaces };
}

export function openPlayers() {
  const list = el("div", { class: "stack" });
  const closed = el("p", { class: "hint" }, "Seats can change only while a game is being played.");
  const { form, drawPlaces } = joinForm();
  liveDialog("Players", [list, closed, form], (current) => {
    const playing = current.phase === "playing";
    paint(list, [seated(current), playing], ([players]) =>
      players.map((player) => seatRow(player, playing)),
    );
    drawPlaces(seated(current));
    form.hidden = !playing;
    closed.hidden = playing;
  });
}

function coachChoices([players, live]) {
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
    el("p", {}, "The coach shows the play that is likeliest to win. Who wants it?"),
    el("div", { class: "row" }, players.map(toggle)),
    el(
      "div",
      { class: "row" },
      button("Everyone", () => set(() => true)),
      button("Nobody", () => set(() => false)),
    ),
    players.length > 1 &&
      button(
        "Show chances of winning on the scoreboard",
        () => inTurn(() => change("chances", { live: !live })),
        { "aria-pressed": live, class: "toggle" },
      ),
  ];
}

export function openCoach() {
  const list = el("div", { class: "stack" });
  liveDialog("Coach", list, (now) => paint(list, [seated(now), now.live_chances], coachChoices));
}

export async function pickStarter() {
  const choices = seated(state).map(({ name, index }) => [name, index]);
  const player = await ask("Who starts?", "This ends the roll-off.", choices, { even: true });
  if (player !== undefined) tapTo({ type: "start", player })();
}

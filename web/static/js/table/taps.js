// Taps are handled one at a time and in order, each against the state that the last one left.
// None is ever applied to a turn other than the one that it was made for.

import { post } from "../api.js";
import { byId, toast } from "../dom.js";
import { accept, connect, gameApi, setOffline, state } from "./live.js";
import { drawOutbox, loadOutbox, saveOutbox } from "./outbox.js";

const RETRY_MS = 400;
/** After this long with no answer, a player is looking at the screen, and not typing ahead. */
const STALL_MS = 1500;
const CANCELLED = new Error("Cancelled. If it had already arrived, Undo takes it back.");

const handlers = new Map();
const waiting = [];
/** The revision and turn that the next tap builds on: those that this screen's own taps led to. */
let base = null;
let running = null;
let stalled = false;

const baseOf = ({ revision, turn_key, players, current }) => ({
  revision,
  turn: turn_key,
  name: players[current]?.name,
});

function publishOutbox() {
  saveOutbox(base, waiting);
  drawOutbox(stalled ? waiting : [], () => {
    for (const tap of waiting.splice(0)) tap.cancelled = true;
    publishOutbox();
  });
}

function stall() {
  stalled = true;
  publishOutbox();
}

/** Posts until the server answers. An action has an id, so a repeat cannot count twice. */
async function deliver(route, body) {
  const tap = running;
  const timer = tap && setTimeout(stall, STALL_MS);
  if (tap) byId("dock").setAttribute("aria-busy", true);
  try {
    for (;;) {
      const answer = await post(`${gameApi}/${route}`, body).catch((error) => {
        if (error.status !== 0) throw error;
      });
      setOffline(!answer);
      if (tap?.cancelled) throw CANCELLED;
      if (answer) return answer;
      if (tap) stall();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      if (tap?.cancelled) throw CANCELLED;
    }
  } finally {
    clearTimeout(timer);
    if (tap) byId("dock").setAttribute("aria-busy", false);
  }
}

export const check = (action) => deliver("check", action);

export async function change(route, body) {
  const tap = running ?? {};
  tap.sending = [route, body];
  publishOutbox();
  const next = await deliver(route, body);
  tap.sending = null;
  // Any further than one step, and another screen has played too.
  const guarded = "revision" in body || "turn_key" in body;
  if (base && guarded && next.revision <= base.revision + 1) base = baseOf(next);
  accept(next);
}

const here = () => (running ? base : baseOf(state));
const newId = () => Math.random().toString(36).slice(2);

export const act = (action) =>
  change("actions", { revision: here().revision, tap: newId(), ...action });

/** For an action that stands for the whole turn, whatever else has happened within it. */
export const actOnTurn = (action) =>
  change("actions", { turn_key: here().turn, tap: newId(), ...action });

export const answer = (body) => change("answer", { revision: here().revision, ...body });
export const select = (body) => change("select", { revision: here().revision, ...body });

/** Whether the turn that the running tap was made for is still being played. */
export const stillItsTurn = () => base.turn === state.turn_key;

function run(tap) {
  if (tap.sending) return change(...tap.sending);
  const late = !stillItsTurn() || (tap.blind && tap.turn !== base.turn);
  if (late && !tap.anyTurn) throw new Error("That turn was over, so it was not counted.");
  return (tap.task ?? handlers.get(tap.kind))(...(tap.values ?? []));
}

function refuse(tap, error) {
  if (tap.cancelled) return toast(CANCELLED.message);
  // The later taps assumed that this one counted; they could score for the wrong player.
  const later = waiting.splice(0).some((each) => each !== tap && each.label);
  const which = stalled && tap.label && tap.name ? `${tap.label}, for ${tap.name}:` : "";
  const dropped = later ? "What was tapped after that was not entered." : "";
  toast(`${which} ${error.message} ${dropped}`.trim(), { untilTapped: stalled });
  if (error.status === 409) connect();
}

async function drain() {
  while (waiting.length) {
    running = waiting[0];
    try {
      await run(running);
      if (waiting[0] === running) waiting.shift();
    } catch (error) {
      refuse(running, error);
    }
    publishOutbox();
  }
  running = null;
  stalled = false;
}

/** Whether what is typed now is meant for the next turn, which is about to appear. */
export const typingAhead = () => !stalled && waiting.some((tap) => tap.endsTurn);

/** Gives back whether the tap was taken. */
function enqueue(tap) {
  const ending = stalled && !tap.anyTurn && waiting.find((each) => each.endsTurn);
  if (ending) {
    toast(`${ending.name}’s turn is already waiting to be sent. Cancel it to enter another.`);
    return false;
  }
  if (!waiting.length) base = baseOf(state);
  const { turn, name } = baseOf(state);
  waiting.push({ ...tap, turn, name, blind: stalled });
  publishOutbox();
  if (!running) drain();
  return true;
}

/** Runs `task` after the taps before it. It outlives a reload only once it is sending. */
export function inTurn(task) {
  return enqueue({ task, label: "A change" });
}

/**
 * A kind of tap that outlives a reload. Gives back the function that makes one, from the values
 * for `handler`. `describe` gives its `label`, whether it `endsTurn`, and whether it fits `anyTurn`.
 */
export function tapKind(kind, handler, describe = () => ({})) {
  handlers.set(kind, handler);
  return (...values) => enqueue({ kind, values, ...describe(...values) });
}

const LABELS = { undo: "Undo", redo: "Redo", pick_up: "Pick up" };

const tapAction = tapKind("action", act, ({ type }) => ({
  label: LABELS[type] ?? "A change",
  anyTurn: type === "undo" || type === "redo",
}));

/** A tap's handler that makes one action. */
export const tapTo = (action) => () => tapAction(action);

/** Takes up the taps that were waiting when the page was last closed. */
export function resumeTaps() {
  const saved = loadOutbox();
  if (!saved) return;
  base = saved.base;
  waiting.push(...saved.taps);
  stall();
  drain();
}

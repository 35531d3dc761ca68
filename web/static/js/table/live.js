// The game's state, kept current through sleep, lost Wi-Fi and restarts of the server.

import { get } from "../api.js";
import { byId, pageData } from "../dom.js";

const SILENCE_MS = 11000; // two missed heartbeats
const RETRY_MS = 300;

export let state = pageData();
export const gameApi = `/api/games/${state.id}`;

const views = new Set();
let stream;
let timer;
let attempt = 0;

/** Calls `view(state, previous)` now and at each change. Gives back a function that stops it. */
export function follow(view) {
  views.add(view);
  view(state, state);
  return () => views.delete(view);
}

function publish(next) {
  const previous = state;
  state = next;
  for (const view of views) view(next, previous);
}

/** Answers and events can overtake each other; only a newer state is drawn. */
export function accept(next) {
  if (next.sequence > state.sequence) publish(next);
}

export function setOffline(offline) {
  byId("offline").hidden = !offline;
}

function reconnectIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(connect, delay);
}

function onSilence() {
  setOffline(true);
  connect();
}

function expectHeartbeat() {
  clearTimeout(timer);
  timer = setTimeout(onSilence, SILENCE_MS);
}

function listen() {
  stream = new EventSource(`${gameApi}/events`);
  stream.onmessage = (event) => {
    expectHeartbeat();
    accept(JSON.parse(event.data));
  };
  stream.addEventListener("heartbeat", expectHeartbeat);
  stream.addEventListener("gone", () => location.replace("/"));
  stream.onerror = () => {
    stream.close();
    reconnectIn(RETRY_MS);
  };
  expectHeartbeat();
}

// A stream's error has no status, so a plain request finds out what is wrong.
export async function connect() {
  const mine = ++attempt;
  clearTimeout(timer);
  stream?.close();
  if (document.hidden) return; // a browser has only six connections to share among its tabs
  const known = state;
  const answer = await get(gameApi).catch((error) => error);
  if (mine !== attempt) return;
  const failed = answer instanceof Error;
  setOffline(failed);
  if (!failed) {
    // Whatever its sequence: a restarted Pi's clock may have gone back.
    if (state === known) publish(answer);
    listen();
  } else if ([401, 404].includes(answer.status)) location.replace("/");
  else reconnectIn(RETRY_MS);
}

document.addEventListener("visibilitychange", connect);
for (const name of ["pageshow", "online", "offline"]) addEventListener(name, connect);

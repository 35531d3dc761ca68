// The game's state, kept current through sleep, lost Wi-Fi and restarts of the server.

import { get } from "../api.js";
import { byId, pageData } from "../dom.js";

const FIRST_EVENT_MS = 4000;
const SILENCE_MS = 11000; // two missed heartbeats
const RETRY_MS = 400;

export let state = pageData();
export const gameApi = `/api/games/${state.id}`;

const views = new Set();
let stream;
let timer;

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

/** Draws the same state again, after a change that only this screen knows of. */
export const redraw = () => publish(state);

/** Answers and events can overtake each other; only a newer state is drawn. */
export function accept(next) {
  if (next.sequence > state.sequence) publish(next);
}

export function setOffline(offline) {
  byId("offline").hidden = !offline;
}

function schedule(step, delay) {
  clearTimeout(timer);
  timer = setTimeout(step, delay);
}

function onSilence() {
  setOffline(true);
  connect();
}

// A stream's error has no status, so a plain request finds out what is wrong.
async function diagnose() {
  try {
    await get(gameApi);
  } catch (error) {
    if ([401, 404].includes(error.status)) location.reload();
    else if (stream.readyState !== EventSource.OPEN) setOffline(true);
  }
}

export function connect() {
  clearTimeout(timer);
  stream?.close();
  if (document.hidden) return; // a browser has only six connections to share among its tabs
  const known = state;
  const opened = performance.now();
  let heard = false;
  stream = new EventSource(`${gameApi}/events`);
  stream.onmessage = (event) => {
    // The first state wins whatever its sequence: a restarted Pi's clock may have gone back.
    const draw = !heard && state === known ? publish : accept;
    heard = true;
    setOffline(false);
    schedule(onSilence, SILENCE_MS);
    draw(JSON.parse(event.data));
  };
  stream.addEventListener("heartbeat", () => schedule(onSilence, SILENCE_MS));
  stream.addEventListener("gone", () => location.reload());
  stream.onerror = () => {
    stream.close();
    if (!heard) diagnose();
    schedule(connect, RETRY_MS - (performance.now() - opened));
  };
  schedule(onSilence, FIRST_EVENT_MS);
}

document.addEventListener("visibilitychange", connect);
for (const name of ["pageshow", "online", "offline"]) addEventListener(name, connect);

// The taps that have yet to reach the scorekeeper: on the screen, and kept over a reload.

import { button, byId, el, paint } from "../dom.js";
import { state } from "./live.js";

const KEY = `outbox ${state.id} ${state.started}`;

export const loadOutbox = () => JSON.parse(localStorage.getItem(KEY));

export function saveOutbox(base, waiting) {
  // A function cannot be saved, and the taps behind it rely on it.
  const end = waiting.findIndex((tap) => tap.task && !tap.sending);
  const taps = end < 0 ? waiting : waiting.slice(0, end);
  if (taps.length) localStorage.setItem(KEY, JSON.stringify({ base, taps }));
  else localStorage.removeItem(KEY);
}

function summary([first, ...later]) {
  const dice = first.sending?.[1].dice?.join(" ");
  const labels = [dice ?? first.label ?? "the dice", ...later.map((tap) => tap.label)];
  // Dice typed one after another read as one roll.
  const list = labels.filter(Boolean).reduce((text, label, at, all) => {
    const faces = /^\d$/.test(label) && /^\d$/.test(all[at - 1]);
    return `${text}${faces ? " " : ", "}${label}`;
  });
  return `Waiting to send${first.name ? `, for ${first.name}` : ""}: ${list}`;
}

export function drawOutbox(taps, cancel) {
  byId("outbox").hidden = !taps.length;
  paint(byId("outbox"), taps.length ? summary(taps) : null, (text) => [
    text && [el("p", {}, text), button("Cancel", cancel, { "data-once": "" })],
  ]);
}

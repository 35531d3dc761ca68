// Taps are handled one at a time and in order, each against the state that the last one left.

import { post } from "../api.js";
import { toast } from "../dom.js";
import { accept, connect, gameApi, setOffline, state } from "./live.js";

const RETRY_MS = 400;
// The first try may have arrived, with only its answer lost.
const MAYBE_COUNTED =
  "The game moved on while the Wi-Fi was away. Check the score before tapping again.";

const waiting = [];

async function drain() {
  while (waiting.length) {
    try {
      await waiting[0]();
      waiting.shift();
    } catch (error) {
      // The later taps assumed that this one counted; they could score for the wrong player.
      const later = waiting.splice(0).length - 1;
      const dropped = later ? "What was tapped after that was not entered." : "";
      toast(`${error.message} ${dropped}`.trim());
      if (error.status === 409) connect();
    }
  }
}

export const tapsWaiting = () => waiting.length > 0;

export function inTurn(task) {
  if (waiting.push(task) === 1) drain();
}

/** Posts until the server answers. A change names its revision, so a repeat cannot count twice. */
async function deliver(route, body) {
  for (let retry = false; ; retry = true) {
    try {
      const answer = await post(`${gameApi}/${route}`, body);
      setOffline(false);
      return answer;
    } catch (error) {
      if (retry && error.status === 409) error.message = MAYBE_COUNTED;
      if (error.status !== 0) throw error;
      setOffline(true);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

export const check = (action) => deliver("check", action);

export async function change(route, body) {
  accept(await deliver(route, body));
}

const atRevision = (route) => (body) => change(route, { revision: state.revision, ...body });

export const act = atRevision("actions");
export const answer = atRevision("answer");
export const select = atRevision("select");

/** A tap's handler that makes one action. */
export const tapTo = (action) => () => inTurn(() => act(action));

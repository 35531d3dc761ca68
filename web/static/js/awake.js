// Keeping the screen on, which a browser allows only on a secure page.

import { el, icon } from "./dom.js";

let wanted = false;
let lock = null;

async function hold() {
  if (!wanted || document.hidden || lock?.released === false) return;
  lock = await navigator.wakeLock?.request("screen").catch(() => null);
}

/** Holds the screen on from now, where the browser lets it. Resolves to whether it is held. */
export async function keepAwake() {
  wanted = true;
  await hold();
  return lock?.released === false;
}

export function letSleep() {
  wanted = false;
  lock?.release();
}

/** A link to this same page on the secure port, or null if it is secure already. */
export function awakeLink(attributes = {}) {
  if (isSecureContext) return null;
  const href = `/awake?${new URLSearchParams({ page: location.pathname })}`;
  return el("a", { class: "button", href, ...attributes }, icon("eye"), "Keep this screen awake");
}

// A lock ends when the page is hidden, and Safari may grant one only after a tap.
for (const name of ["visibilitychange", "click"]) document.addEventListener(name, hold);

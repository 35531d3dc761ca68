// Tells the table that set-up is in use, so that nothing is scored, and when it has been left.

import { post } from "./api.js";

const ROUTE = "/api/camera/setup";

const newName = () => Math.random().toString(36).slice(2);

// A name that has left, or was sent away from another screen, stays away. So a request that was
// overtaken on the Wi-Fi cannot stop the scoring again.
let page = newName();

function leave() {
  const body = JSON.stringify({ open: false, page });
  page = newName();
  const headers = { "Content-Type": "application/json" };
  // If this is lost, the table soon notices the silence.
  fetch(ROUTE, { method: "POST", headers, body, keepalive: true }).catch(() => {});
}

addEventListener("pagehide", leave);
document.addEventListener("visibilitychange", () => document.hidden && leave());

/** Gives the camera's state. */
export const stayInSetUp = () => post(ROUTE, { open: true, page });

/** After "Resume" on another screen. */
export function returnToSetUp() {
  page = newName();
  return stayInSetUp();
}

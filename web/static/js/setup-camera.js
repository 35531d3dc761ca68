// The camera as the set-up page and the first-run card know it.

import { get, post } from "./api.js";
import { reporting } from "./dom.js";

const POLL_MS = 500;

/** Keeps calling `draw` with the camera's state; gives `ask`, which changes it. */
export function followCamera(draw, look = () => get("/api/camera")) {
  let changes = 0;
  const poll = async () => {
    if (!document.hidden) {
      const before = changes;
      const camera = await look().catch(unavailable);
      // An answer that set out before a change would put the old state back for a moment.
      if (before === changes) draw(camera);
    }
    setTimeout(poll, POLL_MS);
  };
  poll();
  return reporting(async (route, body) => {
    changes += 1;
    try {
      draw(await post(`/api/camera/${route}`, body));
    } finally {
      changes += 1;
    }
  });
}

const unavailable = (error) => ({ status: "none", message: error.message, unavailable: true });

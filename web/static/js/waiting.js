// A watching screen with no game to show yet.

import { get } from "./api.js";

const POLL_MS = 1000;

async function look() {
  const answer = await get("/api/followed").catch(() => null);
  if (answer?.followed) location.reload();
  else setTimeout(look, POLL_MS);
}

look();

// A watching screen with no game to show yet. It reloads when there is one, or it is unpaired.

import { get } from "./api.js";
import { keepAwake } from "./awake.js";

const POLL_MS = 1000;

async function look() {
  const changed = await get("/api/followed").then(
    ({ followed }) => followed !== null,
    (error) => error.status === 401,
  );
  if (changed) location.reload();
  else setTimeout(look, POLL_MS);
}

keepAwake();
look();

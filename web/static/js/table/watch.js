// The view with no controls: it moves on to whichever game the table plays.

import { byId } from "../dom.js";
import { markMoments } from "./announcements.js";
import { follow } from "./live.js";
import { drawScores } from "./scores.js";
import { drawTray } from "./tray.js";

follow((state, previous) => {
  if (state.followed !== state.id) location.reload();
  drawTray(state);
  drawScores(state);
  markMoments(state, previous);
  byId("asked").textContent = state.question?.text ?? "";
});

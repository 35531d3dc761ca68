// The view with no controls: it moves on to whichever game the table plays.

import { awakeLink, keepAwake } from "../awake.js";
import { byId } from "../dom.js";
import { markMoments } from "./announcements.js";
import { follow } from "./live.js";
import { followOdds } from "./odds.js";
import { drawScores } from "./scores.js";
import { fitNames } from "./short-names.js";
import { keepTrayInView } from "./shrink-tray.js";
import { drawTray } from "./tray.js";

keepAwake();
keepTrayInView();
byId("ways-on").prepend(awakeLink({ class: "button quiet" }) ?? "");

follow((state, previous) => {
  if (state.followed !== state.id || state.tv !== "game") location.reload();
  followOdds(state);
  drawTray(state);
  drawScores(state);
  fitNames(state);
  byId("recording").hidden = !state.camera.recording;
  markMoments(state, previous);
  byId("asked").textContent = state.question?.text ?? "";
});

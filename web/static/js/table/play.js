// The tablet page: draws each state, and wires the controls.

import { keepAwake } from "../awake.js";
import { byId } from "../dom.js";
import { ignoreDoubleTaps } from "../double-tap.js";
import { markMoments } from "./announcements.js";
import { drawCamera, wireCamera } from "./camera.js";
import { drawCoach } from "./coach.js";
import { dropStaleDraft } from "./draft.js";
import { fixLastRoll } from "./fix.js";
import { wireKeyboard } from "./keyboard.js";
import { drawKeypads, wireKeypads } from "./keypads.js";
import { follow, state } from "./live.js";
import { openMenu, openRules } from "./menu.js";
import { followOdds, withCoachsKeep } from "./odds.js";
import { pickStarter } from "./players.js";
import { drawPrompts, fixQuestionDie } from "./prompts.js";
import { followRematch, startRematch } from "./same-game.js";
import { openCorrection, openScorecard } from "./scorecard.js";
import { drawScores } from "./scores.js";
import { fitNames } from "./short-names.js";
import { keepTrayInView } from "./shrink-tray.js";
import { resumeTaps, select, tapKind, tapTo } from "./taps.js";
import { drawTray } from "./tray.js";

const tapKeep = tapKind(
  "toggle",
  (place, revision) => {
    const kept = withCoachsKeep(state).selection?.positions ?? [];
    const positions = kept.includes(place) ? kept.filter((at) => at !== place) : [...kept, place];
    return select({ positions, revision });
  },
  () => ({ label: "Change of keep" }),
);

const toggleKeep = (place) => tapKeep(place, state.revision);

const DIE_TAPS = { roll: toggleKeep, farkle: fixLastRoll, question: fixQuestionDie };

function drawControls(state) {
  byId("dock").hidden = state.phase === "over";
  byId("after").hidden = state.phase !== "over";
  byId("recording").hidden = !state.camera.recording;
  byId("rematch").textContent = state.rematch === null ? "Rematch" : "Go to the rematch";
  for (const id of ["undo", "redo"]) {
    byId(id).disabled = !state[id];
    byId(id).title = state[id] ?? "";
  }
}

ignoreDoubleTaps();
keepTrayInView();
keepAwake();
wireKeypads();
wireCamera();
wireKeyboard();
byId("undo").onclick = tapTo({ type: "undo" });
byId("redo").onclick = tapTo({ type: "redo" });
byId("menu").onclick = openMenu;
byId("open-scorecard").onclick = openScorecard;
byId("open-rules").onclick = openRules;
byId("rematch").onclick = startRematch;

follow((state, previous) => {
  dropStaleDraft();
  followOdds(state);
  drawTray(state, (kind, place) => DIE_TAPS[kind](place));
  drawScores(state, openCorrection);
  drawPrompts(state, pickStarter);
  drawControls(state);
  drawKeypads();
  drawCamera(state);
  drawCoach();
  fitNames(state);
  markMoments(state, previous);
  followRematch(state);
});
resumeTaps();

// The tablet page: draws each state, and wires the controls.

import { post } from "../api.js";
import { byId } from "../dom.js";
import { ignoreDoubleTaps } from "../double-tap.js";
import { markMoments } from "./announcements.js";
import { drawCamera, wireCamera } from "./camera.js";
import { drawCoach } from "./coach.js";
import { drawEntry, dropStaleTotal, wireEntry } from "./entry.js";
import { fixLastRoll } from "./fix.js";
import { wireKeyboard } from "./keyboard.js";
import { follow, gameApi, state } from "./live.js";
import { openMenu, openRules } from "./menu.js";
import { pickStarter } from "./players.js";
import { drawPrompts, fixQuestionDie } from "./prompts.js";
import { openCorrection, openScorecard } from "./scorecard.js";
import { drawScores } from "./scores.js";
import { keepTrayInView } from "./shrink-tray.js";
import { inTurn, select, tapTo } from "./taps.js";
import { drawTray } from "./tray.js";

function toggleKeep(place) {
  const { revision } = state;
  inTurn(() => {
    const kept = state.selection?.positions ?? [];
    const positions = kept.includes(place) ? kept.filter((at) => at !== place) : [...kept, place];
    return select({ positions, revision });
  });
}

const DIE_TAPS = { roll: toggleKeep, farkle: fixLastRoll, question: fixQuestionDie };

const goToGame = (id) => location.assign(`/games/${id}`);

function drawControls(state) {
  byId("dock").hidden = state.phase === "over";
  byId("after").hidden = state.phase !== "over";
  for (const id of ["bank", "farkle", "pass"]) byId(id).disabled = state.phase !== "playing";
  for (const id of ["undo", "redo"]) {
    byId(id).disabled = !state[id];
    byId(id).title = state[id] ?? "";
  }
}

/** A rematch begun on one screen takes the others along. */
function followRematch(state, previous) {
  const movedOn = previous.followed === state.id && ![null, state.id].includes(state.followed);
  if (movedOn && state.phase === "over") goToGame(state.followed);
}

ignoreDoubleTaps();
keepTrayInView();
wireEntry();
wireCamera();
wireKeyboard();
byId("undo").onclick = tapTo({ type: "undo" });
byId("redo").onclick = tapTo({ type: "redo" });
byId("menu").onclick = openMenu;
byId("open-scorecard").onclick = openScorecard;
byId("open-rules").onclick = openRules;
byId("rematch").onclick = () => inTurn(async () => goToGame((await post(`${gameApi}/rematch`)).id));

follow((state, previous) => {
  drawTray(state, (kind, place) => DIE_TAPS[kind](place));
  drawScores(state, openCorrection);
  drawPrompts(state, pickStarter);
  drawControls(state);
  dropStaleTotal(state, previous);
  drawEntry();
  drawCamera(state);
  drawCoach();
  markMoments(state, previous);
  followRematch(state, previous);
});

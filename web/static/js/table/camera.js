// What the camera is doing, its picture, and the buttons that go with it.

import { post } from "../api.js";
import { openGame } from "../camera-and-tv.js";
import { confirmed, openDialog } from "../dialog.js";
import { button, byId, el, fill, icon, paint, reporting } from "../dom.js";
import { showPicture } from "../picture.js";
import { usePhoneButton } from "../use-phone.js";
import { tapCoachsKeep } from "./coach.js";
import { setMode } from "./entry.js";
import { accept, gameApi, state } from "./live.js";
import { wirePhoto } from "./photo.js";
import { inTurn } from "./taps.js";

const STATUSES = {
  ready: ["camera", "Ready"],
  moving: ["moving", "Dice moving"],
  read: ["check", "Read"],
  needs_you: ["question", "Needs you"],
  paused: ["pause", "Paused"],
  none: ["camera-off", "No camera"],
};
const ELSEWHERE = "The camera and the TV are not with this table.";
const DEMO_WARNING = "It takes any camera’s place, and its made-up throws are scored in this game.";

const startDemo = reporting(async () => {
  const ask = () => confirmed("Switch to the demo?", DEMO_WARNING, "Use the demo");
  const nothingToLose = state.camera.replaceable && !state.undo;
  if (!nothingToLose && !(await ask())) return;
  await post("/api/camera/source", { id: "demo" });
  setMode("camera");
});

/** The ways to get a picture when there is none. */
export const otherCameras = () => [
  usePhoneButton({ class: "other-camera" }),
  button("Try the demo", startDemo, { class: "other-camera", "data-once": "" }),
];

export const bringCamera = reporting(async () => {
  const resumed = await openGame(`${gameApi}/resume`);
  if (resumed) accept(resumed);
});

function throwDice() {
  setMode("camera"); // the picture is the demo
  tapCoachsKeep();
  inTurn(() => post("/api/camera/demo/throw"));
}

export const throwButton = (disabled) =>
  button([icon("moving"), "Throw"], throwDice, {
    class: "primary throw",
    "data-once": "",
    disabled,
  });

const isStopped = (camera) => camera.paused || camera.setting_up;

/** A question is in plain view anyway, so it does not hide a lost camera or a pause. */
function statusOf(camera) {
  if (["lost", "waiting"].includes(camera.health)) return "none";
  return camera.health === "ok" && isStopped(camera) ? "paused" : camera.status;
}

function drawPause({ camera, question }) {
  const stopped = isStopped(camera);
  const node = byId("pause");
  node.hidden = !(stopped || camera.health === "ok" || (question && camera.health !== "off"));
  paint(node, stopped, () =>
    stopped
      ? [el("span", { class: "wide-only" }, icon("play")), "Resume"]
      : [icon("pause"), el("span", { class: "wide-only" }, "Pause")],
  );
}

async function pauseOrResume() {
  const { camera } = state;
  if (camera.setting_up) await post("/api/camera/setup", { open: false });
  await post("/api/camera/pause", { paused: !isStopped(camera) });
}

export function drawCamera(state) {
  const { camera } = state;
  const status = statusOf(camera);
  const missing = camera.health !== "ok";
  byId("camera-status").dataset.status = status;
  paint(byId("camera-status"), STATUSES[status], ([symbol, word]) => [icon(symbol), word]);
  const elsewhere = state.own_table && state.followed !== state.id;
  byId("camera-message").textContent = elsewhere ? ELSEWHERE : camera.message;
  byId("camera-note").textContent = camera.message;
  byId("enlarge").hidden = missing;
  byId("other-cameras").hidden = !missing || elsewhere;
  byId("set-up").hidden = elsewhere;
  byId("bring-camera").hidden = !elsewhere;
  drawPause(state);
  byId("quick-photo").hidden = !missing || !byId("pause").hidden || state.phase === "over";
}

function enlargePicture() {
  const image = el("img", { class: "enlarged", alt: "What the camera sees" });
  openDialog("The table", () => image, "wide");
  showPicture(image);
}

export function wireCamera() {
  byId("enlarge").onclick = enlargePicture;
  showPicture(byId("picture"));
  fill(byId("other-cameras"), otherCameras());
  byId("camera-status").onclick = () => setMode("camera");
  byId("pause").onclick = reporting(pauseOrResume);
  byId("bring-camera").onclick = bringCamera;
  wirePhoto();
}

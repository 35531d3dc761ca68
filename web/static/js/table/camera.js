// What the camera is doing, its picture, and the buttons that go with it.

import { post, upload } from "../api.js";
import { openDialog } from "../dialog.js";
import { button, byId, el, fill, icon, paint, reporting } from "../dom.js";
import { showPicture } from "../picture.js";
import { setMode } from "./entry.js";
import { editDice } from "./fix.js";
import { state } from "./live.js";
import { act, check, inTurn } from "./taps.js";

const STATUSES = {
  ready: ["camera", "Ready"],
  moving: ["moving", "Dice moving"],
  read: ["check", "Read"],
  needs_you: ["question", "Needs you"],
  paused: ["pause", "Paused"],
  none: ["camera-off", "No camera"],
};

const startDemo = reporting(async () => {
  await post("/api/camera/source", { id: "demo" });
  setMode("camera");
});

export const demoButton = (label) => button(label, startDemo, { "data-once": "" });

function throwDice() {
  setMode("camera"); // the picture is the demo
  inTurn(() => post("/api/camera/demo/throw"));
}

export const throwButton = () =>
  button([icon("moving"), "Throw"], throwDice, { class: "primary throw", "data-once": "" });

async function readPhoto(input) {
  const [photo] = input.files;
  if (!photo) return;
  const { revision } = state;
  const label = byId("photo-label");
  label.textContent = "Reading…";
  try {
    const { values, sure, dice } = await upload("/api/camera/photo", photo);
    const enter = (roll) => inTurn(() => act({ type: "roll", dice: roll, revision }));
    if (sure && !(await check({ type: "roll", dice: values })).refusal) return enter(values);
    const doubtful = dice.findIndex((seen) => !seen.sure);
    const seen = dice.map((each) => each.value);
    editDice("Is this the roll?", seen, Math.max(0, doubtful), enter);
  } finally {
    label.textContent = "Photo";
    input.value = "";
  }
}

export function drawCamera({ camera }) {
  const [symbol, word] = STATUSES[camera.status];
  const missing = camera.status === "none";
  const paused = camera.status === "paused";
  byId("camera-status").dataset.status = camera.status;
  paint(byId("camera-status"), word, () => [icon(symbol), word]);
  byId("camera-message").textContent = camera.message;
  byId("camera-note").textContent = camera.message;
  byId("enlarge").hidden = missing;
  byId("try-demo").hidden = !missing;
  byId("pause").hidden = missing;
  byId("pause").setAttribute("aria-pressed", paused);
}

function enlargePicture() {
  const image = el("img", { class: "enlarged", alt: "What the camera sees" });
  openDialog("The table", () => image, "wide");
  showPicture(image);
}

export function wireCamera() {
  byId("enlarge").onclick = enlargePicture;
  showPicture(byId("picture"));
  fill(byId("try-demo"), demoButton("Try the demo"));
  byId("camera-status").onclick = () => setMode("camera");
  byId("pause").onclick = reporting(() =>
    post("/api/camera/pause", { paused: state.camera.status !== "paused" }),
  );
  byId("photo").onclick = () => byId("photo-file").click();
  byId("photo-file").onchange = reporting((event) => readPhoto(event.target));
}

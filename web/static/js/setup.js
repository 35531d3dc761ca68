// The table set-up page.

import { dice, die, FACES } from "./dice.js";
import { button, byId, el, icon, paint, reporting } from "./dom.js";
import { showPicture } from "./picture.js";
import { editArea } from "./setup-area.js";
import { followCamera } from "./setup-camera.js";
import { editNetworkCameras } from "./setup-network.js";
import { returnToSetUp, stayInSetUp } from "./setup-presence.js";
import { usePhoneButton } from "./use-phone.js";

const view = byId("setup-view");
const picture = byId("setup-picture");
let shown = {};
const ask = followCamera(draw, stayInSetUp);
const showArea = editArea(view, (corners) => ask("area", { corners }));

showPicture(picture);
picture.addEventListener("load", () =>
  view.style.setProperty("--shape", picture.naturalWidth / picture.naturalHeight),
);
byId("whole-picture").addEventListener("click", () => ask("area", { corners: null }));
byId("test").addEventListener("click", reporting(startTest));
byId("more-cameras").prepend(usePhoneButton());
byId("network")?.addEventListener("click", () => editNetworkCameras(shown.remembered ?? []));
byId("record").addEventListener("click", () => ask("record", { on: !shown.recording }));
byId("done").addEventListener("click", async () => {
  await ask("done");
  location.assign("/");
});

async function startTest() {
  if (!shown.setting_up) await returnToSetUp();
  await ask("test");
}

function draw(camera) {
  shown = camera;
  const seeing = camera.status !== "none";
  view.hidden = !seeing;
  showArea(camera.area);
  paint(byId("setup-message"), seeing ? "" : camera.message, message);
  byId("setup-problem").textContent = camera.problem ?? "";
  byId("whole-picture").disabled = !seeing || !camera.area;
  byId("test").disabled = !seeing || camera.testing;
  byId("record").disabled = !seeing && !camera.recording;
  if (camera.unavailable) return;
  paint(byId("cameras"), [camera.cameras, camera.chosen], cameras);
  paint(
    byId("verdict"),
    [camera.setting_up, camera.testing && camera.test_dice, camera.verdict],
    verdict,
  );
  paint(byId("logo"), camera.logo, logoChoices);
  byId("record").setAttribute("aria-checked", camera.recording);
  byId("recording")?.toggleAttribute("hidden", !camera.recording);
  byId("record-note").textContent = recordNote(camera);
}

const message = (text) => text && [icon("camera-off"), text];

function cameras([names, chosen]) {
  const choices = [
    ...names.map((name) => [name, name, "camera"]),
    ["demo", "Demo table", "play"],
    ["none", "Enter dice by hand", "pencil"],
  ];
  return choices.map(([id, label, symbol]) =>
    button([icon(symbol), el("span", { class: "name" }, label)], () => ask("source", { id }), {
      "aria-pressed": id === chosen,
    }),
  );
}

function logoChoices(worth) {
  const choice = (label, face, attributes) =>
    button(label, () => ask("logo", { face }), { "aria-pressed": face === worth, ...attributes });
  return [
    FACES.map((face) => choice(die(face), face, { "aria-label": `Worth ${face}` })),
    choice("Ask", null),
  ];
}

function recordNote({ recording, record }) {
  if (!record) return "";
  if (recording) return `Recording to ${record.folder} in the data folder, once set-up is left.`;
  return `${record.ended} ${record.megabytes} MB are in ${record.folder} in the data folder.`;
}

function verdict([settingUp, awaitedDice, result]) {
  if (!settingUp) return el("p", { class: "problem" }, "The game has resumed, so throws count.");
  if (awaitedDice) return el("h3", {}, `Throw all ${awaitedDice === 5 ? "five" : "six"} dice now…`);
  if (!result) return el("p", { class: "hint" }, "Nothing is scored while this page is open.");
  return [
    result.values.length > 0 && dice(result.values),
    result.advice.map((advice) => el("p", { class: "problem" }, advice)),
    result.advice.length === 0 && el("h3", {}, "This table reads well."),
  ];
}

// The table set-up page.

import { dice } from "./dice.js";
import { button, byId, el, icon, paint } from "./dom.js";
import { showPicture } from "./picture.js";
import { editArea } from "./setup-area.js";
import { followCamera } from "./setup-camera.js";

const view = byId("setup-view");
const picture = byId("setup-picture");
const ask = followCamera(draw);
const showArea = editArea(view, (corners) => ask("area", { corners }));

showPicture(picture);
picture.addEventListener("load", () =>
  view.style.setProperty("--shape", picture.naturalWidth / picture.naturalHeight),
);
byId("whole-picture").addEventListener("click", () => ask("area", { corners: null }));
byId("test").addEventListener("click", () => ask("test"));
byId("done").addEventListener("click", async () => {
  await ask("done");
  location.assign("/");
});

function draw(camera) {
  const seeing = camera.status !== "none";
  view.hidden = !seeing;
  showArea(camera.area);
  paint(byId("setup-message"), seeing ? "" : camera.message, message);
  byId("setup-problem").textContent = camera.problem ?? "";
  byId("whole-picture").disabled = !seeing || !camera.area;
  byId("test").disabled = !seeing || camera.testing;
  if (!camera.unavailable) paint(byId("cameras"), [camera.cameras, camera.chosen], cameras);
  paint(byId("verdict"), [camera.testing, camera.verdict], verdict);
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

function verdict([testing, result]) {
  if (testing) return el("h3", {}, "Throw all six dice now…");
  if (!result) return el("p", { class: "hint" }, "See how well this table reads. It isn't scored.");
  return [
    result.values.length > 0 && dice(result.values),
    result.advice.map((advice) => el("p", { class: "problem" }, advice)),
    result.advice.length === 0 && el("h3", {}, "This table reads well."),
  ];
}

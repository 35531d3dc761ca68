// The first run: what the camera sees, or what to do without one.

import { button, byId, el, paint } from "./dom.js";
import { showPicture } from "./picture.js";
import { followCamera } from "./setup-camera.js";
import { usePhoneButton } from "./use-phone.js";

const ask = followCamera(draw);
showPicture(byId("first-picture"));

function draw(camera) {
  const seeing = camera.status !== "none";
  byId("first-run").hidden = !camera.first_run || camera.chosen === "none";
  byId("first-picture").hidden = !seeing;
  byId("first-aiming").hidden = !seeing || camera.demo || camera.chosen === "Phone";
  const [title, message] = words(camera, seeing);
  byId("first-title").textContent = title;
  byId("first-message").textContent = message;
  paint(byId("first-choices"), [seeing, camera.demo], choices);
}

function words(camera, seeing) {
  if (camera.demo) return ["This is the demo table", "Start a game, then tap Throw."];
  if (seeing) return ["Does the camera see your table?", ""];
  return ["No camera yet", camera.message];
}

function choices([seeing, demo]) {
  if (demo) return el("a", { class: "button", href: "/setup" }, "Use a real camera");
  return [
    seeing && button("Yes, it does", () => ask("done")),
    usePhoneButton(),
    !seeing && button("Try the demo table", () => ask("source", { id: "demo" })),
    el("a", { class: "button", href: "/setup" }, "Other cameras and set-up"),
    // With no camera to turn off, one that is plugged in later should still be found.
    button("Enter dice by hand", () => (seeing ? ask("source", { id: "none" }) : ask("done"))),
  ];
}

// Adding a camera on the network, and forgetting one.

import { post } from "./api.js";
import { openDialog } from "./dialog.js";
import { button, el, icon, reporting } from "./dom.js";

const field = (label, name, attributes) =>
  el(
    "label",
    { class: "field" },
    label,
    el("input", { name, autocomplete: "off", autocapitalize: "off", ...attributes }),
  );

export function editNetworkCameras(remembered) {
  openDialog("Add a network camera", (close) => {
    const change = reporting(async (route, body) => {
      await post(`/api/camera/${route}`, body);
      close();
    });
    const onsubmit = (event) => {
      event.preventDefault();
      change("network", Object.fromEntries(new FormData(event.target)));
    };
    const forget = (id) =>
      button([icon("trash"), el("span", { class: "name" }, `Forget ${id}`)], () =>
        change("network/forget", { id }),
      );
    return [
      el(
        "form",
        { class: "stack", onsubmit },
        field("Address", "address", {
          required: "",
          spellcheck: "false",
          placeholder: "192.168.1.20:8080/video",
        }),
        field("User name, if it has one", "user"),
        field("Password", "password", { type: "password", autocomplete: "new-password" }),
        el("p", { class: "hint" }, "The password stays on this computer, and is never shown."),
        el("button", { class: "primary" }, "Use this camera"),
      ),
      remembered.map(forget),
    ];
  });
}

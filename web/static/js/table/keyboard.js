// On a laptop, digits and Enter do what the keypads do, and letters press the buttons.

import { byId } from "../dom.js";
import { enter, erase, mode, typeFace } from "./entry.js";

const BUTTONS = { b: "bank", f: "farkle", p: "pass", u: "undo", r: "redo" };

function onDigit(event) {
  if (mode() === "total") return byId("total").focus();
  // Or the Enter that follows would press the last button clicked.
  document.activeElement.blur();
  if (/^[1-6]$/.test(event.key) && !event.repeat) typeFace(Number(event.key));
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const pressed = BUTTONS[event.key.toLowerCase()];
  if (/^\d$/.test(event.key)) onDigit(event);
  else if (event.key === "+" && mode() === "total") byId("total").focus();
  else if (event.key === "Backspace" && event.target !== byId("total")) erase();
  else if (event.key === "Enter" && !event.target.closest("button, a")) {
    event.preventDefault();
    enter();
  } else if (pressed) {
    event.preventDefault();
    if (!event.repeat) byId(pressed).click();
  }
}

export function wireKeyboard() {
  addEventListener("keydown", onKey);
  // A button that is clicked takes no focus, so Enter enters what is typed and repeats nothing.
  addEventListener("mousedown", (event) => {
    if (event.target.closest("button") && !event.target.closest("dialog")) event.preventDefault();
  });
}

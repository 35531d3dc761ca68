import { button, el, sprite } from "./dom.js";

export const FACES = [1, 2, 3, 4, 5, 6];

export const die = (value) => sprite("die", `face-${value}`);

export const dice = (values) =>
  el("span", { class: "dice", role: "img", "aria-label": values.join(" ") }, values.map(die));

/** A keypad of the six faces. */
export const faceKeys = (onFace, attributes = {}) =>
  el(
    "div",
    { class: "faces", role: "group", "aria-label": "Die faces", ...attributes },
    FACES.map((value) =>
      button(die(value), () => onFace(value), { class: "die-button", "aria-label": value }),
    ),
  );

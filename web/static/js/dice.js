import { button, el, sprite } from "./dom.js";

export const FACES = [1, 2, 3, 4, 5, 6];

/** A value of null is a logo that nobody has yet given a worth. */
export const die = (value) => sprite("die", `face-${value ?? "unknown"}`);

export const spelled = (values) => values.map((value) => value ?? "logo").join(" ");

/** The faces of a question's dice, without the reader's guess at a logo. */
export const knownFaces = (seen) => seen.map((each) => (each.unknown_logo ? null : each.value));

export const dice = (values) =>
  el("span", { class: "dice", role: "img", "aria-label": spelled(values) }, values.map(die));

/** A keypad of the six faces. */
export const faceKeys = (onFace, attributes = {}) =>
  el(
    "div",
    { class: "faces", role: "group", "aria-label": "Die faces", ...attributes },
    FACES.map((value) =>
      button(die(value), () => onFace(value), { class: "die-button", "aria-label": value }),
    ),
  );

// The camera's question, with what it saw, and the throws that wait.

import { dice, die, faceKeys, knownFaces, spelled } from "../dice.js";
import { button, el } from "../dom.js";
import { diePicture } from "./dice-editor.js";
import { choose, fixQuestionDie } from "./fix.js";
import { withShortNames } from "./short-names.js";

const ONCE = { "data-once": "" };
const WAITING_SHOWN = 2;
/** Questions about the face of one die. */
const ONE_FACE = ["die", "cut_off"];
const FACE_CHOICE = /^(?:face|logo)-(\d)/;

function pictures({ dice: seen }) {
  if (!seen.some((each) => each.picture)) return null;
  const faces = knownFaces(seen);
  const shown = ({ sure, picture }, place) =>
    button([picture && diePicture(picture), die(faces[place])], () => fixQuestionDie(place), {
      class: `die-button ${sure ? "" : "marked"}`,
      "aria-label": `Picture of die ${place + 1}${sure ? "" : ", marked"}`,
    });
  return el("div", { class: "faces pictures" }, seen.map(shown));
}

function answers({ choices }) {
  const key = ({ id, label, likely }) => {
    const face = id.match(FACE_CHOICE)?.[1];
    const look = face
      ? { class: "die-button", "aria-label": label }
      : { class: likely && "primary" };
    return button(face ? die(face) : withShortNames(label), () => choose(id), { ...ONCE, ...look });
  };
  const faces = choices.filter(({ id }) => FACE_CHOICE.test(id));
  const others = choices.filter((choice) => !faces.includes(choice));
  return [
    faces.length > 0 && el("div", { class: "faces" }, faces.map(key)),
    el("div", { class: "row" }, others.map(key)),
  ];
}

/** With one die unclear, one tap on its face settles it. */
function settleKeys({ kind, dice: seen, restate }) {
  const withFace = (face) => seen.map((each) => (each.sure ? each.value : face));
  return ONE_FACE.includes(kind) && faceKeys((face) => choose(restate, withFace(face)), ONCE);
}

const howMany = ({ length }) => (length === 1 ? "1 throw waits" : `${length} throws wait`);

/** For where there is no room to draw them. */
export const waitingInWords = (waiting) =>
  `${howMany(waiting)}: ${waiting.map((each) => spelled(each.dice)).join(", ")}`;

export const dropButton = (waiting) =>
  button(waiting.length === 1 ? "Drop it" : "Drop them", () => choose(waiting.at(-1).drop), ONCE);

function waitingThrows(waiting) {
  const first = waiting.slice(0, WAITING_SHOWN).map((each) => dice(each.dice));
  const list = el("div", {}, howMany(waiting), first, waiting.length > first.length && "…");
  return el("div", { class: "waiting" }, list, dropButton(waiting));
}

export const questionCard = ({ question, waiting }) =>
  question && [
    pictures(question),
    el("p", {}, withShortNames(question.text)),
    answers(question),
    settleKeys(question),
    waiting.length > 0 && waitingThrows(waiting),
  ];

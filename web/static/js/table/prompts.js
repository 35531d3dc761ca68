// The foot of the tray: the camera's question, one-tap fixes, and the offer to pick up dice.

import { faceKeys } from "../dice.js";
import { button, byId, el, icon, paint } from "../dom.js";
import { diceCount } from "../format.js";
import { demoButton, throwButton } from "./camera.js";
import { editDice, fixLastRoll } from "./fix.js";
import { state } from "./live.js";
import { answer, change, inTurn, tapTo } from "./taps.js";

const ONCE = { "data-once": "" };
const LIKELY = { ...ONCE, class: "primary" };

const choose = (choice, dice) => inTurn(() => answer({ choice: choice.id, dice }));

const valuesIn = (question) => question.dice.map((seen) => seen.value);

export function fixQuestionDie(place) {
  const { question, revision } = state;
  editDice("What was thrown?", valuesIn(question), place, (dice) =>
    inTurn(() => answer({ choice: question.choices[0].id, dice, revision })),
  );
}

/** With one die unclear, one tap on its face settles the throw. */
function settleKeys(question) {
  if (question.dice.filter((seen) => !seen.sure).length !== 1) return null;
  return faceKeys((face) => {
    const dice = question.dice.map((seen) => (seen.sure ? seen.value : face));
    choose(question.choices[0], dice);
  }, ONCE);
}

const questionCard = (question) => [
  el("p", {}, question.text),
  el(
    "div",
    { class: "row" },
    question.choices.map((choice, index) =>
      button(choice.label, () => choose(choice), index === 0 ? LIKELY : ONCE),
    ),
  ),
  settleKeys(question),
];

function offered(state) {
  const playing = state.phase !== "over";
  const followed = state.followed === state.id;
  const unplayed = playing && !state.undo;
  return {
    notice: state.notice,
    offers: state.offers,
    pickUp: state.carry_over?.dice_to_roll,
    resume: playing && !followed,
    elsewhere: playing && !followed && state.followed !== null,
    fix: Boolean(state.last_roll) && !state.question,
    rollOff: state.phase === "roll_off",
    tryDemo: unplayed && followed && state.camera.status === "none",
    canThrow: playing && followed && state.camera.demo && !state.question,
  };
}

const resume = () => inTurn(() => change("resume", {}));

const offerButtons = (offer, pickStarter) => [
  offer.notice && el("p", {}, offer.notice),
  offer.elsewhere && el("a", { class: "button", href: "/" }, "Go to the latest game"),
  offer.resume && button("Resume this game", resume, LIKELY),
  offer.offers.map((choice) => button(el("span", {}, choice.label), () => choose(choice), ONCE)),
  offer.fix && button([icon("pencil"), "Fix a die"], () => fixLastRoll()),
  offer.rollOff && button("Pick who starts", pickStarter),
  offer.pickUp && button(`Pick up ${diceCount(offer.pickUp)}`, tapTo({ type: "pick_up" }), LIKELY),
  offer.tryDemo && demoButton("No camera? Try the demo"),
  offer.canThrow && throwButton(),
];

export function drawPrompts(state, pickStarter) {
  paint(byId("question"), state.question, (question) => question && questionCard(question));
  paint(byId("offers"), offered(state), (offer) => offerButtons(offer, pickStarter));
}

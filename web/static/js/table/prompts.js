// The foot of the tray: the camera's question, one-tap fixes, and the offer to pick up dice.

import { button, byId, el, icon, paint } from "../dom.js";
import { diceCount } from "../format.js";
import { bringCamera, otherCameras, throwButton } from "./camera.js";
import { choose, fixLastRoll, offersInTray } from "./fix.js";
import { dropButton, questionCard, waitingInWords } from "./question.js";
import { withShortNames } from "./short-names.js";
import { tapTo } from "./taps.js";

export { fixQuestionDie } from "./fix.js";

const ONCE = { "data-once": "" };
const LIKELY = { ...ONCE, class: "primary" };

function offered(state) {
  const { camera, question } = state;
  const playing = state.phase !== "over";
  const followed = state.followed === state.id;
  const unplayed = playing && !state.undo && !question;
  const held = !question && state.waiting.length > 0 && state.waiting;
  return {
    notice: held ? waitingInWords(held) : state.notice,
    held,
    offers: state.offers.slice(0, offersInTray(state)),
    pickUp: !question && state.carry_over?.dice_to_roll,
    resume: playing && !followed && !state.own_table,
    elsewhere: !followed && !state.own_table && ![null, state.rematch].includes(state.followed),
    fix: Boolean(state.last_roll ?? state.last_keep) && !question,
    rollOff: state.phase === "roll_off",
    noCamera: unplayed && followed && camera.health !== "ok",
    canThrow: playing && followed && camera.demo && !question,
    throwing: camera.throwing,
  };
}

const offerButtons = (offer, pickStarter) => [
  offer.notice && el("p", {}, withShortNames(offer.notice)),
  offer.elsewhere && el("a", { class: "button", href: "/" }, "Go to the latest game"),
  offer.resume && button("Resume this game", bringCamera, LIKELY),
  offer.offers.map(({ id, label }) =>
    button(el("span", {}, withShortNames(label)), () => choose(id), ONCE),
  ),
  offer.held && dropButton(offer.held),
  offer.fix && button([icon("pencil"), "Fix a die"], () => fixLastRoll()),
  offer.rollOff && button("Pick who starts", pickStarter),
  offer.pickUp && button(`Pick up ${diceCount(offer.pickUp)}`, tapTo({ type: "pick_up" }), LIKELY),
  offer.noCamera && otherCameras(),
  offer.canThrow && throwButton(offer.throwing),
];

export function drawPrompts(state, pickStarter) {
  const { question, waiting } = state;
  paint(byId("question"), { question, waiting }, questionCard);
  paint(byId("offers"), offered(state), (offer) => offerButtons(offer, pickStarter));
}

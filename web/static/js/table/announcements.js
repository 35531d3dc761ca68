// A farkle, hot dice, an offer and the win each get a moment, and a spoken call if wanted.

import { die, FACES } from "../dice.js";
import { byId, el, fill } from "../dom.js";
import { speak } from "./speech.js";

const SHOWER_DICE = 24;

function stampText(kind, state) {
  const offer = state.carry_over?.kind === "piggyback" ? "Piggyback?" : "Poker Pass?";
  const texts = {
    farkle: "Farkle!",
    bust: "Bust!",
    hot_dice: "Hot dice!",
    carry_over: offer,
    last_round: "Last round!",
  };
  return texts[kind];
}

function shower() {
  return Array.from({ length: SHOWER_DICE }, (_, index) => {
    const falling = die(FACES[index % FACES.length]);
    falling.style.left = `${(index / SHOWER_DICE) * 100}%`;
    falling.style.animationDelay = `${Math.random() * 1.5}s`;
    return falling;
  });
}

function show(state) {
  const kinds = state.moments.map((moment) => moment.kind);
  if (kinds.includes("win")) return shower();
  const kind = kinds.find((each) => stampText(each, state));
  return kind && el("strong", { class: kind }, stampText(kind, state));
}

function call(state, previous) {
  const calls = state.moments.map((moment) => moment.text);
  if (state.turn?.roll) calls.push(`${state.turn.roll.join(", ")}. ${state.at_stake} at stake.`);
  if (state.current !== null && state.current !== previous.current) {
    calls.push(`${state.players[state.current].name} to throw.`);
  }
  return calls.join(" ");
}

export function markMoments(state, previous) {
  if (state.revision !== previous.revision) {
    fill(byId("moment"), show(state));
    speak(call(state, previous));
  }
  if (state.question && state.question.text !== previous.question?.text) speak(state.question.text);
}

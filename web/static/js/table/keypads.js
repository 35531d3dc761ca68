// Draws the keypads with what is typed on them, and the buttons that end a turn.

import { post } from "../api.js";
import { die, faceKeys } from "../dice.js";
import { byId, el, paint } from "../dom.js";
import { diceCount, number } from "../format.js";
import { typedDice, typedTotal } from "./draft.js";
import * as entry from "./entry.js";
import { gameApi, state } from "./live.js";
import { withShortNames } from "./short-names.js";
import { asOneRoll, holdCamera, longestRoll } from "./typed-roll.js";

const FIRST_STEP = { total: "Type the turn’s points first.", kept: "Tap the dice kept first." };
const BUST = "Past the target: a bust.";

let verdict = { of: null };

/** The server's word on what is typed; empty until it comes. */
function verdictOn(action) {
  if (!action || (action.type === "roll" && action.dice.length < entry.diceExpected())) return {};
  const of = JSON.stringify([action, state.revision]);
  if (verdict.of !== of) {
    verdict = { of };
    const settle = (answer) => {
      if (verdict.of !== of) return;
      verdict = { ...answer, of };
      drawKeypads();
    };
    post(`${gameApi}/check`, action).then(settle, (error) => {
      if (error.status) settle({ refusal: error.message });
      else if (verdict.of === of) verdict = { of: null };
    });
  }
  return verdict;
}

/** What Bank would take now, counting what is typed, and why it may not. */
function bankOffer(action, { points, refusal, bank_refusal, busts }) {
  if (state.phase !== "playing") return { points: 0, refusal: "The game has not started." };
  if (state.camera.throwing) return { ...state.bank, refusal: "The dice are in the air." };
  if (!action && !state.at_stake && entry.mode() in FIRST_STEP) {
    return { points: 0, refusal: FIRST_STEP[entry.mode()] };
  }
  if (!action) return { ...state.bank, busts: state.exact?.busts };
  if (action.type === "roll") return { ...state.bank, refusal: entry.UNFINISHED_ROLL };
  if (action.type === "total") return { points: action.points, refusal, busts };
  return { points: state.turn.points + (points ?? 0), refusal: refusal ?? bank_refusal, busts };
}

/** What a player must be told before the typed dice go in. */
function warning(typed, { farkle, explanation }) {
  if (entry.mode() === "kept")
    return explanation && `Keeping ${explanation}. To roll on, tap Keep.`;
  if (typed.length > longestRoll(typed)) return "More dice than this keep leaves. Erase one.";
  if (asOneRoll()) return `A new roll, or was ${asOneRoll().join(" ")} one roll?`;
  if (typed.length < entry.diceExpected()) return "";
  if (typed.length === longestRoll(typed)) return "";
  return `${farkle ? "A farkle" : "The whole roll"}? Tap Enter, or the rest of the dice.`;
}

function invitation() {
  if (entry.mode() === "kept") return "Tap the dice kept from one roll.";
  const next = state.turn.roll ? "To roll on, tap" : "Tap";
  return `${next} the ${diceCount(entry.diceExpected())} thrown.`;
}

function drawDicePad(judged) {
  const typed = typedDice();
  paint(byId("typed"), [typed, Math.max(typed.length, entry.diceExpected())], ([values, count]) =>
    Array.from({ length: count }, (_, at) =>
      values[at] ? die(values[at]) : el("span", { class: "slot" }),
    ),
  );
  byId("typed").setAttribute("aria-label", `Typed: ${typed.join(" ") || "nothing"}`);
  byId("enter").textContent = entry.mode() === "kept" ? "Keep" : "Enter";
  byId("enter").disabled = !typed.length;
  byId("join").hidden = entry.mode() !== "roll" || !asOneRoll();
  const warned = warning(typed, judged);
  byId("entry-hint").textContent = warned || invitation();
  byId("entry-hint").classList.toggle("warning", Boolean(warned));
}

function drawTotal(field) {
  if (field.value === typedTotal()) return;
  field.value = typedTotal();
  field.scrollLeft = field.scrollWidth; // the end of a long sum
}

export function drawKeypads() {
  if (state.phase === "over") return;
  const shown = entry.mode();
  const action = entry.typedAction();
  document.body.dataset.mode = shown;
  byId("dock").classList.toggle("typing", Boolean(action));
  for (const tab of byId("modes").children) {
    tab.setAttribute("aria-pressed", tab.dataset.mode === shown);
    tab.disabled = state.phase === "roll_off" && ["kept", "total"].includes(tab.dataset.mode);
  }
  byId("camera-pad").hidden = shown !== "camera";
  byId("dice-pad").hidden = !["roll", "kept"].includes(shown);
  byId("total-pad").hidden = shown !== "total";
  drawTotal(byId("total"));
  const judged = verdictOn(action);
  drawDicePad(judged);
  holdCamera(action?.type === "roll");
  const { points, refusal, busts } = bankOffer(action, judged);
  byId("bank-points").textContent = number(points);
  byId("bank-reason").textContent = withShortNames(refusal ?? (busts ? BUST : ""));
  byId("bank").classList.toggle("barred", Boolean(refusal));
  for (const id of ["bank", "farkle", "pass"]) {
    byId(id).disabled = state.phase !== "playing" || state.camera.throwing;
  }
}

export function wireKeypads() {
  byId("dice-pad").append(faceKeys(entry.typeFace));
  for (const tab of byId("modes").children) tab.onclick = () => entry.setMode(tab.dataset.mode);
  for (const key of byId("digits").children) {
    key.onclick = () => entry.editTotal(typedTotal() + key.textContent);
  }
  for (const key of document.querySelectorAll(".erase")) key.onclick = entry.erase;
  byId("total").oninput = (event) => entry.editTotal(event.target.value);
  byId("plus").onclick = entry.addPlus;
  byId("join").onclick = () => entry.joinRolls();
  byId("enter").onclick = entry.enter;
  byId("bank").onclick = entry.bank;
  byId("farkle").onclick = entry.farkle;
  byId("pass").onclick = entry.pass;
}

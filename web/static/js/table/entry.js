// Scoring by hand, three ways: the full roll, only the dice kept, or the turn as one number.

import { confirmed } from "../dialog.js";
import { die, faceKeys } from "../dice.js";
import { byId, el, paint } from "../dom.js";
import { diceCount, number, pointsIn, requirePoints } from "../format.js";
import { setTypedDice, setTypedTotal, typedDice, typedTotal } from "./draft.js";
import { state } from "./live.js";
import { act, check, inTurn, tapsWaiting } from "./taps.js";
import { diceDue } from "./tray.js";

const HABIT = "entry";
const FIRST_STEP = { total: "Type the turn’s points first.", kept: "Tap the dice kept first." };
const UNFINISHED_ROLL = "Finish or erase the roll first.";

let chosen = null;
let verdict = { of: null };

export function mode() {
  const habit = localStorage.getItem(HABIT) ?? "camera";
  const wanted = chosen ?? (habit === "camera" && state.camera.status === "none" ? "roll" : habit);
  return state.phase === "roll_off" && wanted !== "camera" ? "roll" : wanted;
}

export function setMode(name) {
  // The same faces mean something else on another keypad.
  if (name !== mode()) setTypedDice([]);
  chosen = name;
  localStorage.setItem(HABIT, name);
  drawEntry();
}

const slots = () =>
  mode() === "kept" && state.turn.roll ? state.turn.roll.length : diceDue(state);

/** The action that what is typed stands for, or null. */
function typedAction() {
  if (mode() === "total") {
    const points = pointsIn(typedTotal());
    return points === null ? null : { type: "total", points };
  }
  const dice = typedDice();
  if (!dice.length) return null;
  if (mode() !== "kept") return { type: "roll", dice };
  return { type: state.turn.roll ? "keep" : "set_aside", dice };
}

/** The server's word on a typed keep or total; empty until it comes. */
function verdictOn(action) {
  if (!action || action.type === "roll") return {};
  const of = JSON.stringify([action, state.revision]);
  if (verdict.of !== of) {
    verdict = { of };
    const settle = (answer) => {
      if (verdict.of !== of) return;
      verdict = { ...answer, of };
      drawEntry();
    };
    check(action).then(settle, (error) => settle({ refusal: error.message }));
  }
  return verdict;
}

async function enterDice() {
  const action = typedAction();
  if (!action) return;
  await act(action);
  setTypedDice([]);
}

async function enterTotal(text) {
  const { revision } = state;
  try {
    const action = { type: "total", points: requirePoints(text) };
    const { query } = await check(action);
    const yes = `Yes, bank ${number(action.points)}`;
    if (query && !(await confirmed("Is that right?", query, yes, "No, change it"))) {
      throw new Error("Nothing was banked.");
    }
    await act({ ...action, revision });
  } catch (error) {
    // Once the game has moved on, these points could go to the wrong player.
    if (!typedTotal() && error.status !== 409) editTotal(text);
    throw error;
  }
}

const editingDice = (edit) => () =>
  inTurn(async () => {
    await edit();
    drawEntry();
  });

export function typeFace(value) {
  if (mode() === "camera") setMode("roll");
  editingDice(async () => {
    if (state.phase === "over") return;
    if (mode() === "roll" && state.selection?.refusal) throw new Error(state.selection.refusal);
    if (typedDice().length < slots()) setTypedDice([...typedDice(), value]);
    drawEntry();
    if (mode() === "roll" && typedDice().length === slots()) await enterDice();
  })();
}

export function editTotal(text) {
  setTypedTotal(text);
  drawEntry();
}

/** Points typed for a turn that ends on another screen must not pass to the next player. */
export function dropStaleTotal(now, previous) {
  if (now.current !== previous.current && !tapsWaiting()) setTypedTotal("");
}

export function erase() {
  if (mode() === "total") editTotal(typedTotal().slice(0, -1));
  else editingDice(() => setTypedDice(typedDice().slice(0, -1)))();
}

export function enter() {
  if (mode() !== "total") return editingDice(enterDice)();
  const text = typedTotal();
  if (!text.trim()) return;
  editTotal("");
  inTurn(() => enterTotal(text));
}

function bank() {
  if (mode() === "total" && typedTotal().trim()) return enter();
  inTurn(async () => {
    if (typedAction()?.type === "roll") throw new Error(UNFINISHED_ROLL);
    if (mode() === "kept" && typedAction()) await enterDice();
    await act({ type: "bank" });
  });
}

/** What Bank would take now, counting what is typed, and why it may not. */
function bankOffer(action, { points, refusal, bank_refusal }) {
  if (state.phase !== "playing") return { points: 0, refusal: "The game has not started." };
  if (!action && !state.at_stake && mode() in FIRST_STEP) {
    return { points: 0, refusal: FIRST_STEP[mode()] };
  }
  if (!action) return state.bank;
  if (action.type === "roll") return { ...state.bank, refusal: UNFINISHED_ROLL };
  if (action.type === "total") return { points: action.points, refusal };
  return { points: state.turn.points + (points ?? 0), refusal: refusal ?? bank_refusal };
}

function drawDicePad(explanation) {
  const typed = typedDice();
  const kept = mode() === "kept";
  paint(byId("typed"), [typed, slots()], ([values, count]) =>
    Array.from({ length: count }, (_, at) =>
      values[at] ? die(values[at]) : el("span", { class: "slot" }),
    ),
  );
  byId("typed").setAttribute("aria-label", `Typed: ${typed.join(" ") || "nothing"}`);
  byId("enter").textContent = kept ? "Keep" : "Enter";
  byId("enter").disabled = !typed.length;
  const next = state.turn.roll ? "To roll on, tap" : "Tap";
  const ask = kept
    ? "Tap the dice kept from one roll."
    : `${next} the ${diceCount(slots())} thrown.`;
  byId("entry-hint").textContent =
    kept && explanation ? `Keeping ${explanation}. To roll on, tap Keep.` : ask;
}

export function drawEntry() {
  if (state.phase === "over") return;
  const shown = mode();
  for (const tab of byId("modes").children) {
    tab.setAttribute("aria-pressed", tab.dataset.mode === shown);
    tab.disabled = state.phase === "roll_off" && ["kept", "total"].includes(tab.dataset.mode);
  }
  byId("camera-pad").hidden = shown !== "camera";
  byId("dice-pad").hidden = !["roll", "kept"].includes(shown);
  byId("total-pad").hidden = shown !== "total";
  if (byId("total").value !== typedTotal()) byId("total").value = typedTotal();
  const action = typedAction();
  const judged = verdictOn(action);
  drawDicePad(judged.explanation);
  const { points, refusal } = bankOffer(action, judged);
  byId("bank-points").textContent = number(points);
  byId("bank-reason").textContent = refusal ?? "";
  byId("bank").classList.toggle("barred", Boolean(refusal));
}

function endTurn(action) {
  editTotal("");
  inTurn(() => act(action));
}

export function wireEntry() {
  byId("dice-pad").append(faceKeys(typeFace));
  for (const tab of byId("modes").children) tab.onclick = () => setMode(tab.dataset.mode);
  for (const key of byId("digits").children) {
    key.onclick = () => editTotal(typedTotal() + key.textContent);
  }
  for (const key of document.querySelectorAll(".erase")) key.onclick = erase;
  byId("total").oninput = (event) => editTotal(event.target.value);
  byId("enter").onclick = enter;
  byId("bank").onclick = bank;
  byId("farkle").onclick = () => endTurn({ type: "total", points: 0 });
  byId("pass").onclick = () => endTurn({ type: "pass" });
}

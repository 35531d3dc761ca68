// Scoring by hand, three ways: the full roll, only the dice kept, or the turn as one number.

import { confirmed } from "../dialog.js";
import { number, requirePoints, sumIn } from "../format.js";
import { actAsked } from "./ask-first.js";
import { setTypedDice, setTypedTotal, typedDice, typedTotal } from "./draft.js";
import { redraw, state } from "./live.js";
import { act, actOnTurn, check, stillItsTurn, tapKind } from "./taps.js";
import { diceDue } from "./tray.js";
import { asOneRoll, isWhole, longestRoll } from "./typed-roll.js";

const HABIT = "entry";
export const UNFINISHED_ROLL = "Enter or erase the roll first.";

let chosen = null;

export function mode() {
  const habit = localStorage.getItem(HABIT) ?? "camera";
  // A camera that comes back does not take the keypad from under a half-typed roll.
  const byHand = state.camera.status === "none" || typedDice().length > 0;
  const wanted = chosen ?? (habit === "camera" && byHand ? "roll" : habit);
  return state.phase === "roll_off" && wanted !== "camera" ? "roll" : wanted;
}

export function setMode(name) {
  // The same faces mean something else on another keypad.
  if (name !== mode()) setTypedDice([], null);
  chosen = name;
  localStorage.setItem(HABIT, name);
  redraw();
}

/** How many dice the keypad expects. */
export const diceExpected = () =>
  mode() === "kept" && state.turn.roll ? state.turn.roll.length : diceDue(state);

/** The action that what is typed stands for, or null. */
export function typedAction() {
  if (mode() === "total") {
    const points = sumIn(typedTotal());
    return points === null ? null : { type: "total", points };
  }
  const dice = typedDice();
  if (!dice.length) return null;
  if (mode() !== "kept") return { type: "roll", dice };
  return { type: state.turn.roll ? "keep" : "set_aside", dice };
}

function editDice(dice, short) {
  setTypedDice(dice, short);
  redraw();
}

export function editTotal(text) {
  setTypedTotal(text);
  redraw();
}

export function addPlus() {
  const text = typedTotal().trim();
  if (text && !text.endsWith("+")) editTotal(`${text}+`);
}

async function enterDice(short = null) {
  const action = mode() !== "total" && typedAction();
  if (!action) return;
  if (action.type === "roll" && action.dice.length > longestRoll(action.dice)) {
    throw new Error("That is more dice than this keep leaves. Erase one, or change the keep.");
  }
  // With dice on offer, the same keep scores differently if they were picked up.
  if (action.type !== "set_aside" || !state.carry_over) await act(action);
  else if (!(await actAsked(action, "Which dice were thrown?", { even: true })))
    throw new Error("Nothing was kept.");
  editDice([], state.turn.roll && short);
}

async function enterTotal(text) {
  try {
    const action = { type: "total", points: requirePoints(text) };
    const { query } = await check(action);
    const yes = `Yes, bank ${number(action.points)}`;
    if (query && !(await confirmed("Is that right?", query, yes, "No, change it"))) {
      throw new Error("Nothing was banked.");
    }
    await actOnTurn(action);
  } catch (error) {
    // Once the game has moved on, these points could go to the wrong player.
    if (!typedTotal() && stillItsTurn() && error.status !== 409) editTotal(text);
    throw error;
  }
}

const named = (label, endsTurn) => () => ({ label, endsTurn });

const tapFace = tapKind(
  "face",
  (value) => {
    if (state.phase === "over") return;
    const rolling = mode() === "roll";
    if (rolling && state.selection?.refusal) throw new Error(state.selection.refusal);
    const dice = [...typedDice(), value];
    if (dice.length <= (rolling ? longestRoll(dice) : diceExpected())) editDice(dice);
  },
  (value) => ({ label: String(value) }),
);

// A tap of its own, so that a reload while it waits does not type the last face again.
const enterIfWhole = tapKind("whole", async () => {
  const dice = typedDice();
  if (mode() !== "roll" || !dice.length || !(await isWhole(dice))) return;
  const sizes = state.turn.roll_sizes.filter((size) => size > dice.length);
  await enterDice(sizes.length ? { dice, sizes } : null);
});

export function typeFace(value) {
  if (mode() === "camera") setMode("roll");
  if (tapFace(value)) enterIfWhole();
}

const eraseDie = tapKind("erase", () => editDice(typedDice().slice(0, -1)), named("Erase"));
const tapEnter = tapKind("enter", () => enterDice(), named("Enter"));

const tapTotal = tapKind("total", enterTotal, (text) => ({
  label: `Bank ${text.trim()}`,
  endsTurn: true,
}));

const tapKeep = tapKind("keep", async () => {
  if (typedAction()?.type === "roll") throw new Error(UNFINISHED_ROLL);
  await enterDice();
});

const tapBank = tapKind("bank", () => act({ type: "bank" }), named("Bank", true));

async function enterFarkle() {
  const roll = typedAction();
  // A typed farkle that was waiting for more dice goes on the card with its dice.
  if (roll?.type === "roll" && (await check(roll)).farkle) await enterDice();
  else await actOnTurn({ type: "total", points: 0 });
}

const tapFarkle = tapKind("farkle", enterFarkle, named("Farkle", true));
const tapPass = tapKind("pass", () => actOnTurn({ type: "pass" }), named("Pass", true));

export const joinRolls = tapKind(
  "join",
  () => asOneRoll() && act({ type: "fix_roll", dice: asOneRoll() }),
  named("One roll"),
);

export function erase() {
  if (mode() === "total") editTotal(typedTotal().slice(0, -1));
  else eraseDie();
}

export function enter() {
  if (mode() !== "total") return tapEnter();
  const text = typedTotal();
  if (!text.trim()) return;
  editTotal("");
  tapTotal(text);
}

export function bank() {
  if (mode() === "total" && typedTotal().trim()) enter();
  else if (tapKeep()) tapBank();
}

export function farkle() {
  editTotal("");
  tapFarkle();
}

export function pass() {
  editTotal("");
  tapPass();
}

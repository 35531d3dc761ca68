// Making a move that the server may want a word about first.

import { ask } from "../dialog.js";
import { act, check } from "./taps.js";

const CANCEL = ["Cancel", null];

async function actWithEnding(action) {
  try {
    await act(action);
  } catch (error) {
    if (!error.choices) throw error;
    const choices = error.choices.map(({ label, id }) => [label, id]);
    const then = await ask("The end of the game", error.message, [...choices, CANCEL]);
    if (!then) return false;
    await act({ ...action, then });
  }
  return true;
}

/** Resolves to false if a question was cancelled. */
export async function actAsked(action, title = "Is that right?", look = {}) {
  const { query, answers } = await check(action);
  const choices = answers.map(({ label, actions }) => [label, actions]);
  const chosen = query ? await ask(title, query, [...choices, CANCEL], look) : [action];
  if (!chosen) return false;
  for (const each of chosen) if (!(await actWithEnding(each))) return false;
  return true;
}

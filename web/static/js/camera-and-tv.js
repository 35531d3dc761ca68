// Nothing takes the camera or the TV from a game in play without asking.

import { post } from "./api.js";
import { ask } from "./dialog.js";

/**
 * Posts `body`. If the server has a question, posts it again with `answered(choice)` added.
 * Resolves to null if the question is cancelled.
 */
export async function postAsking(title, path, body, answered) {
  try {
    return await post(path, body);
  } catch (error) {
    if (!error.choices) throw error;
    const choices = error.choices.map(({ label, id }) => [label, id]);
    const choice = await ask(title, error.message, [...choices, ["Cancel", null]]);
    return choice ? post(path, { ...body, ...answered(choice) }) : null;
  }
}

/** Starts, resumes or rematches a game. Resolves to its state, or to null if cancelled. */
export const openGame = (path, body = {}) =>
  postAsking("Another game is on", path, { ...body, follow: "ask" }, (choice) => ({
    follow: choice === "take",
  }));

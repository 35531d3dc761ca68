// Past games: resuming and deleting them.

import { post, send } from "./api.js";
import { confirmed } from "./dialog.js";
import { reporting } from "./dom.js";

async function resume(id) {
  await post(`/api/games/${id}/resume`);
  location.assign(`/games/${id}`);
}

async function remove(id) {
  const text = "Its scorecard goes, and it no longer counts in anyone’s record.";
  if (!(await confirmed("Delete this game?", text, "Delete the game", "Keep it"))) return;
  await send("DELETE", `/api/games/${id}`);
  location.reload();
}

for (const [name, action] of Object.entries({ resume, remove })) {
  for (const button of document.querySelectorAll(`[data-${name}]`)) {
    button.onclick = reporting(() => action(button.dataset[name]));
  }
}

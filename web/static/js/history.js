// Past games: resuming and deleting them, and unfolding the records.

import { send } from "./api.js";
import { openGame } from "./camera-and-tv.js";
import { confirmed } from "./dialog.js";
import { reporting } from "./dom.js";

async function resume({ dataset }) {
  if (await openGame(`/api/games/${dataset.resume}/resume`))
    location.assign(`/games/${dataset.resume}`);
}

async function remove({ dataset: { remove: id, players, started } }) {
  const which = started ? `${players} played it on ${started}.` : "It is damaged.";
  const text = `${which} Its scorecard goes, and it no longer counts in anyone’s record.`;
  if (!(await confirmed(`Delete game ${id}?`, text, "Delete the game", "Keep it"))) return;
  await send("DELETE", `/api/games/${id}`).catch((error) => {
    if (error.status !== 404) throw error; // another screen was first
  });
  location.reload();
}

function unfold(button) {
  document.querySelector(".records").classList.remove("folded");
  button.remove();
}

for (const [name, action] of Object.entries({ resume, remove, unfold })) {
  for (const button of document.querySelectorAll(`[data-${name}]`)) {
    button.onclick = reporting(() => action(button));
  }
}

// The warning that saved games are missing: hidden for this visit, or ended for good.

import { post } from "./api.js";
import { ask } from "./dialog.js";
import { byId, reporting } from "./dom.js";

const PUT_OFF = "loss-put-off";
const warning = byId("loss");

byId("dismiss-loss").onclick = reporting(async () => {
  const choice = await ask("Hide this warning?", "New games are saved either way.", [
    ["Hide it for now", "later"],
    ["Go on without what is missing", "accept"],
  ]);
  if (choice === "later") sessionStorage.setItem(PUT_OFF, warning.textContent);
  if (choice === "accept") await post("/api/loss/accept");
  if (choice) warning.remove();
});

if (sessionStorage.getItem(PUT_OFF) === warning.textContent) warning.remove();

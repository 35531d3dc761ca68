import { post } from "./api.js";
import { confirmed } from "./dialog.js";
import { byId, reporting } from "./dom.js";

async function unpair() {
  const text = "Both codes change. Every tablet, phone and printed card will need the new ones.";
  if (!(await confirmed("Unpair every device?", text, "Unpair them all"))) return;
  await post("/api/pairing/reset");
  location.reload();
}

byId("unpair")?.addEventListener("click", reporting(unpair));

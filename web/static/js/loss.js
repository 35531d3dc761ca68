import { post } from "./api.js";
import { confirmed } from "./dialog.js";
import { byId, reporting } from "./dom.js";

byId("accept-loss").onclick = reporting(async () => {
  const text = "This warning goes for good, and what is missing stays missing.";
  if (!(await confirmed("Go on without it?", text, "Go on without it", "Keep the warning"))) return;
  await post("/api/loss/accept");
  byId("loss").remove();
});

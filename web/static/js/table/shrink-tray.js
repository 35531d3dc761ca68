// A question, the coach and several offers can all be in the tray at once. Rather than scroll,
// it draws itself smaller, a step at a time.

import { byId } from "../dom.js";

const STEPS = ["tight", "tighter", "tightest"];

function shrinkTray() {
  const tray = byId("tray");
  tray.classList.remove(...STEPS);
  for (const step of STEPS) {
    if (tray.scrollHeight > tray.clientHeight) tray.classList.add(step);
  }
}

export function keepTrayInView() {
  new MutationObserver(shrinkTray).observe(byId("tray"), { childList: true, subtree: true });
  addEventListener("resize", shrinkTray);
}

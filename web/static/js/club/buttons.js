// The buttons of a page that is kept fresh.

import { postAsking } from "../camera-and-tv.js";
import { reporting } from "../dom.js";
import { ignoreDoubleTaps } from "../double-tap.js";
import { keepFresh, refresh } from "../refresh.js";

function tv({ tv: query }) {
  const standings = query === "game" ? null : Object.fromEntries(new URLSearchParams(query));
  return postAsking("Take the TV?", "/api/tv", { standings, ask: true }, () => ({ ask: false }));
}

/** A button with `data-NAME` calls the action of that name with its data. */
export function wireButtons(actions = {}) {
  ignoreDoubleTaps();
  keepFresh();
  for (const [name, action] of Object.entries({ tv, ...actions })) {
    const tapped = async ({ target }) => {
      const button = target.closest(`button[data-${name}]`);
      if (!button) return;
      await action(button.dataset);
      await refresh();
    };
    addEventListener("click", reporting(tapped));
  }
}

// Keeps the part of a page that is marked `data-live` as the server would now draw it.

const EVERY_MS = 2000;
const TIMEOUT_MS = 8000;

const live = document.querySelector("[data-live]");
let shown = live.innerHTML;
let onChange = () => {};

async function fetched() {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), TIMEOUT_MS);
  const response = await fetch(location.href, { signal: abort.signal });
  if (response.status >= 500) return null;
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** If the address now gives another kind of page, as after unpairing, that page is loaded. */
export async function refresh() {
  const page = await fetched().catch(() => null);
  if (!page) return;
  const next = page.querySelector(`[data-live="${live.dataset.live}"]`);
  if (!next) location.reload();
  else if (next.innerHTML !== shown) {
    shown = next.innerHTML;
    mend(live, next);
    onChange();
  }
}

/** Replaces only what differs, so that a button is not swapped from under a finger. */
function mend(old, next) {
  const [were, are] = [[...old.childNodes], [...next.childNodes]];
  if (were.length !== are.length) return old.replaceChildren(...are);
  for (const [at, node] of were.entries()) {
    if (node.cloneNode().isEqualNode(are[at].cloneNode())) mend(node, are[at]);
    else node.replaceWith(are[at]);
  }
}

export function keepFresh(changed = onChange) {
  onChange = changed;
  setTimeout(async () => {
    if (!document.hidden) await refresh();
    keepFresh();
  }, EVERY_MS);
}

// Building the page. Strings only ever become text nodes, so a name can never become markup.

const TOAST_MS = 5000;
const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(3).filter((child) => child || child === 0);

/** An element: `onclick` and the like are listeners, and a null or false attribute is left out. */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") || (value !== false && value != null)) {
      node.setAttribute(name, value);
    }
  }
  node.append(...present(children));
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren(...present(children));
}

const painted = new WeakMap();

/** Refills a node only when its data changed, so a button is not swapped from under a finger. */
export function paint(node, data, build) {
  const key = JSON.stringify(data);
  if (painted.get(node) === key) return;
  painted.set(node, key);
  fill(node, build(data));
}

export function sprite(className, id) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", className);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#${id}`);
  return svg;
}

export const icon = (name) => sprite("icon", `icon-${name}`);

export const button = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);

export const iconButton = (name, label, onclick, attributes = {}) =>
  button(icon(name), onclick, { class: "quiet", "aria-label": label, ...attributes });

let toastTimer;

const clearToast = () => fill(byId("toast"));

/**
 * Says what went wrong: in the topmost dialog if one is open, since it covers the page.
 * `untilTapped` is for news that may come while nobody is looking.
 */
export function toast(message, { untilTapped = false } = {}) {
  const inDialog = [...document.querySelectorAll("dialog[open] > .problem")].pop();
  (inDialog ?? byId("toast")).textContent = message;
  clearTimeout(toastTimer);
  if (untilTapped) addEventListener("pointerdown", clearToast, { once: true });
  else toastTimer = setTimeout(clearToast, TOAST_MS);
}

/** Wraps a handler so that a refusal is shown to the player. */
export const reporting =
  (handler) =>
  async (...args) => {
    try {
      await handler(...args);
    } catch (error) {
      toast(error.message);
    }
  };

/** What the server put into the page, as `<script type="application/json" id="data">`. */
export const pageData = () => JSON.parse(byId("data").textContent);

export const playerName = (name) => el("bdi", { class: "name" }, name);

/** A text field and its button; `onSubmit` gets the text, and the field. */
export function inlineForm(label, action, onSubmit, attributes = {}) {
  const input = el("input", { "aria-label": label, autocomplete: "off", ...attributes });
  const onsubmit = (event) => {
    event.preventDefault();
    reporting(onSubmit)(input.value, input);
  };
  return el(
    "form",
    { class: "inline-form", onsubmit },
    input,
    el("button", { "data-once": "" }, action),
  );
}

import { button, el, iconButton } from "./dom.js";

/** Shows a modal dialog, which leaves the page when closed. `build(close)` gives its content. */
export function openDialog(title, build, className = "") {
  const dialog = el("dialog", { class: className, "aria-label": title });
  const close = () => dialog.close();
  dialog.append(
    el("header", {}, el("h2", {}, title), iconButton("close", "Close", close)),
    el("p", { class: "problem", role: "alert" }),
    el("div", { class: "stack" }, build(close)),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Resolves to the value of the choice tapped, or to undefined. The first is gold, unless `even`. */
export function ask(title, text, choices, { even = false } = {}) {
  return new Promise((resolve) => {
    const dialog = openDialog(title, (close) => [
      el("p", {}, text),
      choices.map(([label, value], index) =>
        button(
          label,
          () => {
            resolve(value);
            close();
          },
          { class: index === 0 && !even ? "primary" : null, "data-once": "" },
        ),
      ),
    ]);
    dialog.addEventListener("close", () => resolve());
  });
}

export const confirmed = (title, text, yes, no = "Cancel") =>
  ask(title, text, [
    [yes, true],
    [no, false],
  ]);

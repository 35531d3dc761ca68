// The editor for house rules, built from the server's list of them.

import { openDialog } from "../dialog.js";
import { button, el, inlineForm, reporting } from "../dom.js";
import { number, requirePoints } from "../format.js";

/** One rule's row, and a function that reads its value. */
function ruleEditor({ key, label, help, kind, choices }, value) {
  const isPoints = typeof value === "number";
  const points = el("input", {
    "aria-label": label,
    inputmode: "numeric",
    value: isPoints ? number(value) : "0",
    hidden: !isPoints,
  });
  const ways = kind === "choice" ? choices : [{ value: "", label: "Points" }, ...(choices ?? [])];
  const way = el(
    "select",
    {
      "aria-label": kind === "choice" ? label : `${label}: how it pays`,
    },
    ways.map((each) =>
      el("option", { value: each.value, selected: each.value === value }, each.label),
    ),
  );
  way.onchange = () => {
    points.hidden = way.value !== "";
  };
  const words = el("div", {}, el("b", {}, label), el("small", { class: "hint" }, help));
  return {
    row: el(
      "div",
      { class: "house-rule" },
      words,
      kind !== "points" && way,
      kind !== "choice" && points,
    ),
    read: () => [key, way.value || requirePoints(points.value || "0")],
  };
}

/** `use(values)` plays the edited rules as they are; `save(name, values)` also keeps them. */
export function editRules(options, rules, use, save) {
  const editors = options.map((option) => ruleEditor(option, rules.values[option.key]));
  const edited = () => ({
    preset: rules.values.preset,
    ...Object.fromEntries(editors.map((editor) => editor.read())),
  });
  const dialog = openDialog(
    "House rules",
    () =>
      el(
        "div",
        { class: "stack" },
        editors.map((editor) => editor.row),
      ),
    "house-rules",
  );
  const finishing = (work) =>
    reporting(async (name) => {
      await work(name);
      dialog.close();
    });
  dialog.append(
    el(
      "footer",
      { class: "columns" },
      inlineForm(
        "Name for these rules",
        "Save",
        finishing((name) => save(name, edited())),
        {
          placeholder: "Keep them under a name",
          value: rules.values.name,
        },
      ),
      button(
        "Play these rules",
        finishing(() => use(edited())),
        { class: "primary" },
      ),
    ),
  );
}

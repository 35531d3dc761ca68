// The editor for house rules, built from the server's list of them.

import { openDialog } from "../dialog.js";
import { button, el, fill, inlineForm, reporting } from "../dom.js";
import { number, pointsIn } from "../format.js";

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
  const readPoints = () => {
    const typed = pointsIn(points.value.trim() || "0");
    if (typed !== null) return typed;
    points.focus();
    throw new Error(`${label}: “${points.value}” is not a number of points. Type it like 1,050.`);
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
    read: () => [key, way.value || readPoints()],
  };
}

/**
 * `use(values)` plays the edited rules as they are; `save(name, values)` also keeps them.
 * Each resolves to whether the editing is done.
 */
export function editRules(options, values, use, save) {
  const editors = options.map((option) => ruleEditor(option, values[option.key]));
  const edited = () => ({
    preset: values.preset,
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
    reporting(async () => {
      fill(dialog.querySelector(".problem"));
      if (await work(naming.querySelector("input").value.trim())) dialog.close();
    });
  const play = (name) => (name ? save(name, edited()) : use(edited()));
  const naming = inlineForm(
    "Name for these rules",
    "Save",
    finishing((name) => save(name, edited())),
    { placeholder: "Keep them under a name", value: values.name },
  );
  dialog.append(
    el(
      "footer",
      { class: "columns" },
      naming,
      button("Play these rules", finishing(play), { class: "primary", "data-once": "" }),
    ),
  );
}

// The editor for house rules, built from the server's list of them.

import { openDialog } from "./dialog.js";
import { button, el, fill, icon, reporting } from "./dom.js";
import { number, pointsIn } from "./format.js";

const POINTS = { value: "", label: "Points" };
const BONUS = { value: "+", label: "The triple, plus" };

const isBonus = (value) => String(value).startsWith("+");

function inWords({ choices }, value) {
  if (isBonus(value)) return `the triple + ${number(Number(value))}`;
  const listed = choices.find((each) => each.value === value);
  return listed ? `“${listed.label}”` : number(value);
}

/** The ways that a rule can be set. Those whose value is "" or "+" take a number too. */
const waysOf = ({ kind, choices }) =>
  kind === "choice" ? choices : [POINTS, ...(kind === "points_or_bonus" ? [BONUS] : choices)];

/** A rule's controls. `typed()` is its value, or null while its number cannot be read. */
function controlsFor(option) {
  const { label, kind } = option;
  const ways = waysOf(option);
  const amount = el("input", { "aria-label": label, inputmode: "numeric", autocomplete: "off" });
  const way = el(
    "select",
    { "aria-label": kind === "choice" ? label : `${label}: how it pays` },
    ways.map((each) => el("option", { value: each.value }, each.label)),
  );
  const chosen = () => ways[way.selectedIndex];
  const takesNumber = () => [POINTS, BONUS].includes(chosen());
  return {
    nodes: [ways.length > 1 && way, kind !== "choice" && amount],
    amount,
    set(value) {
      const listed = ways.find((each) => each.value === value);
      way.selectedIndex = ways.indexOf(listed ?? (isBonus(value) ? BONUS : POINTS));
      amount.value = listed ? "0" : number(Number(value));
    },
    draw() {
      amount.hidden = !takesNumber();
    },
    typed() {
      if (!takesNumber()) return chosen().value;
      const text = amount.value.trim();
      const points = pointsIn(text.replace(/^\+/, "") || "0");
      const bonus = chosen() === BONUS || (ways.includes(BONUS) && isBonus(text));
      return bonus && points !== null ? `+${points}` : points;
    },
  };
}

/** One rule's row, which marks a value that is not the preset's and can put that back. */
function ruleEditor(option, value, usual) {
  const { label, help, kind } = option;
  const controls = controlsFor(option);
  const back = button(
    [icon("undo"), `Back to ${inWords(option, usual)}`],
    () => {
      controls.set(usual);
      back.dispatchEvent(new Event("input", { bubbles: true }));
    },
    { class: "quiet" },
  );
  const words = el("div", {}, el("b", {}, label), el("small", { class: "hint" }, help));
  const row = el("div", { class: "house-rule" }, words, controls.nodes, back);
  const changed = () => controls.typed() !== usual;
  controls.set(value);
  return {
    row,
    changed,
    typed: controls.typed,
    draw(dice) {
      controls.draw();
      row.hidden = option.dice > dice;
      row.classList.toggle("changed", changed());
      back.hidden = !changed();
    },
    read() {
      const typed = controls.typed();
      if (typed !== null) return typed;
      row.closest("details")?.setAttribute("open", "");
      controls.amount.focus();
      const wanted = kind === "count" ? "a whole number" : "a number of points. Type it like 1,050";
      throw new Error(`${label}: “${controls.amount.value}” is not ${wanted}.`);
    },
  };
}

function groupOf({ title, keys, rare }, editors, options) {
  const rows = keys.map((key) => editors[key].row);
  if (!rare) return el("section", {}, el("h3", {}, title), rows);
  const labels = keys.map((key) => options.find((option) => option.key === key).label);
  return el(
    "details",
    { open: keys.some((key) => editors[key].changed()) },
    el("summary", {}, el("b", {}, title), el("small", { class: "hint" }, labels.join(" · "))),
    rows,
  );
}

/**
 * `footer(finishing)` gives the dialog's buttons. `finishing(work)` makes a handler that gives
 * `work` the edited values, and closes the dialog if it resolves to true.
 */
export function editRules({ options, groups, presets }, values, footer) {
  const preset = presets.find((each) => each.values.preset === values.preset);
  const editors = Object.fromEntries(
    options.map((option) => {
      const { key } = option;
      return [key, ruleEditor(option, values[key], preset.values[key])];
    }),
  );
  const each = Object.values(editors);
  const tally = el("p", { class: "hint", role: "status" });
  const draw = () => {
    for (const editor of each) editor.draw(editors.dice.typed());
    const count = each.filter((editor) => editor.changed()).length;
    const rules = count === 1 ? "1 rule differs" : `${count || "No"} rules differ`;
    tally.textContent = `${rules} from ${preset.name}.`;
  };
  const dialog = openDialog(
    "House rules",
    () => [tally, groups.map((group) => groupOf(group, editors, options))],
    "house-rules",
  );
  dialog.addEventListener("input", draw);
  draw();
  const finishing = (work) =>
    reporting(async () => {
      fill(dialog.querySelector(".problem"));
      const read = options.map(({ key }) => [key, editors[key].read()]);
      if (await work({ preset: values.preset, ...Object.fromEntries(read) })) dialog.close();
    });
  dialog.append(el("footer", { class: "columns" }, footer(finishing)));
}

import { dice } from "./dice.js";
import { el } from "./dom.js";

const chartRow = (row) =>
  el("li", {}, el("span", {}, row.label), dice(row.dice), el("b", {}, row.points));

/** A rule set's scoring chart and its rules in words, both as the server describes them. */
export const rulesSheet = (rules) => [
  el("ul", { class: "chart" }, rules.chart.map(chartRow)),
  el(
    "ul",
    { class: "summary" },
    rules.summary.map((sentence) => el("li", {}, sentence)),
  ),
];

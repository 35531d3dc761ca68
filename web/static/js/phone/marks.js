// The dice that the scorekeeper has found, and the rolling area, drawn over the phone's picture.

import { paint } from "../dom.js";

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function caption({ value, sure, doubts }) {
  if (doubts.includes("unknown_logo")) return "?";
  return sure ? value : `${value}?`;
}

export function drawMarks(svg, video, { dice = [], area = null }) {
  const [width, height] = [video.videoWidth, video.videoHeight];
  const outline = () => shape("polygon", { points: area.map(([x, y]) => [x * width, y * height]) });
  const mark = (die) => {
    const [x, y, side] = [die.x * width, die.y * height, die.size * width * 1.2];
    const label = { x, y: y - side * 0.65, "font-size": Math.max(side * 0.7, width / 22) };
    return shape(
      "g",
      { class: die.sure ? "sure" : "unsure" },
      shape("rect", { x: x - side / 2, y: y - side / 2, width: side, height: side }),
      shape("text", label, caption(die)),
    );
  };
  paint(svg, [dice, area, width, height], () => {
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    return [area && outline(), dice.map(mark)];
  });
}

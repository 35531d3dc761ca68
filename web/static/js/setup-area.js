// The rolling area: four corners to drag, or to nudge with the arrow keys.

import { byId, el } from "./dom.js";

const WHOLE = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];
const NAMES = ["Top left", "Top right", "Bottom right", "Bottom left"];
const STEP = 0.02;
const NUDGES = {
  ArrowLeft: [-STEP, 0],
  ArrowRight: [STEP, 0],
  ArrowUp: [0, -STEP],
  ArrowDown: [0, STEP],
};

const inside = (fraction) => Math.round(Math.min(1, Math.max(0, fraction)) * 1000) / 1000;

/** Puts the corners on `view`, calls `save` when one is let go, and gives a way to set them. */
export function editArea(view, save) {
  let corners = WHOLE;
  let busy = 0;

  const show = (area) => {
    corners = area;
    handles.forEach((handle, index) => {
      handle.style.left = `${100 * corners[index][0]}%`;
      handle.style.top = `${100 * corners[index][1]}%`;
    });
    byId("area-edge").setAttribute("points", corners.join(" "));
    byId("area-outside").setAttribute("d", `M${WHOLE.join(" ")}Z M${corners.join(" ")}Z`);
  };

  const move = (index, point) =>
    show(corners.map((corner, other) => (other === index ? point.map(inside) : corner)));

  const letGo = async () => {
    await save(corners);
    busy -= 1;
  };

  const handles = NAMES.map((name, index) =>
    el("button", {
      type: "button",
      class: "setup-corner",
      "aria-label": `${name} corner`,
      onpointerdown: (event) => event.target.setPointerCapture(event.pointerId),
      ongotpointercapture: () => {
        busy += 1;
      },
      onlostpointercapture: letGo,
      onpointermove: (event) => {
        if (!event.target.hasPointerCapture(event.pointerId)) return;
        const { left, top, width, height } = view.getBoundingClientRect();
        move(index, [(event.clientX - left) / width, (event.clientY - top) / height]);
      },
      // Else Chrome takes a quick drag for an unseen fling, and the next tap only stops that.
      ontouchmove: (event) => event.preventDefault(),
      onkeydown: (event) => {
        const nudge = NUDGES[event.key];
        if (!nudge) return;
        event.preventDefault();
        busy += 1;
        move(index, [corners[index][0] + nudge[0], corners[index][1] + nudge[1]]);
        letGo();
      },
    }),
  );
  view.append(...handles);

  return (area) => {
    if (!busy) show(area ?? WHOLE);
  };
}

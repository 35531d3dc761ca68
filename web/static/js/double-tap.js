// The server answers faster than a finger bounces, so the second half of a double tap would land
// on the next player's turn, or on whatever has taken the button's place.

const DOUBLE_TAP_MS = 450;
const FINGER_PX = 40;

let first = null;

// A click made by a key has no position.
const samePlace = (event) =>
  event.clientX || event.clientY
    ? Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < FINGER_PX
    : event.target === first.target;

function onClick(event) {
  if (first && event.timeStamp - first.timeStamp < DOUBLE_TAP_MS && samePlace(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else first = event.target.closest("[data-once]") ? event : null;
}

function onTyping(event) {
  if (event.type === "input" || /^\d$/.test(event.key)) first = null;
}

/** After a tap on anything marked `data-once`, drops another on the same spot. */
export function ignoreDoubleTaps() {
  addEventListener("click", onClick, true);
  addEventListener("input", onTyping, true);
  addEventListener("keydown", onTyping, true);
}

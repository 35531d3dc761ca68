// The server answers faster than a finger bounces, so the second half of a double tap would land
// on the next player's turn, or on whatever has taken the button's place.

const DOUBLE_TAP_MS = 450;
const FINGER_PX = 40;

let first = null;

const repeats = (event) =>
  first &&
  event.timeStamp - first.timeStamp < DOUBLE_TAP_MS &&
  Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < FINGER_PX &&
  (event.isTrusted || event.target === first.target);

/** After a tap on anything marked `data-once`, drops another on the same spot. */
export function ignoreDoubleTaps() {
  const filter = (event) => {
    if (repeats(event)) {
      event.preventDefault();
      event.stopPropagation();
    } else first = event.target.closest("[data-once]") ? event : null;
  };
  addEventListener("click", filter, true);
  addEventListener(
    "keydown",
    (event) => {
      if (/^\d$/.test(event.key)) first = null;
    },
    true,
  );
}

// The standings and the tables on a TV, a slide at a time.

import { awakeLink, keepAwake } from "../awake.js";
import { byId } from "../dom.js";
import { keepFresh } from "../refresh.js";

const SLIDE_MS = 10000;

let turn = 0;

function show() {
  const slides = [...document.querySelectorAll(".slide")];
  for (const [at, slide] of slides.entries()) slide.hidden = at !== turn % slides.length;
}

keepAwake();
byId("ways-on").append(awakeLink({ class: "button quiet" }) ?? "");
keepFresh(show);
show();
setInterval(() => {
  turn += 1;
  show();
}, SLIDE_MS);

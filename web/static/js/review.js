// A page that was sent before its game's rules were solved waits here for the review.

import { request } from "./api.js";
import { byId, el, fill } from "./dom.js";

const PATIENCE_MS = 600000;

async function awaitReview(place) {
  try {
    const review = await request(`/api/games/${place.dataset.game}/review`, {}, PATIENCE_MS);
    if (!place.matches(".reviewed")) return location.reload();
    fill(
      place,
      review.printed.map((line) => el("p", {}, line)),
    );
  } catch (error) {
    fill(place, el("p", { class: "screen-only" }, error.message));
  }
}

if (byId("review-awaited")) awaitReview(byId("review-awaited"));

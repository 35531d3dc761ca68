// A roll from a photo.

import { post, upload } from "../api.js";
import { byId, el, reporting, toast } from "../dom.js";
import { editDice } from "./dice-editor.js";
import { state } from "./live.js";
import { act, check, inTurn } from "./taps.js";

const MOST_MEGABYTES = 30;
const PICTURE_PX = 96;
/** A die's picture is so many of its widths across. */
const MARGIN = 1.3;

function cutOut(photo, { x, y, size }) {
  const canvas = el("canvas", { width: PICTURE_PX, height: PICTURE_PX });
  const side = size * photo.naturalWidth * MARGIN;
  const [left, top] = [x * photo.naturalWidth - side / 2, y * photo.naturalHeight - side / 2];
  canvas.getContext("2d").drawImage(photo, left, top, side, side, 0, 0, PICTURE_PX, PICTURE_PX);
  return canvas.toDataURL("image/jpeg");
}

/** What must be looked at before these dice go in, if anything. */
async function advise(dice) {
  const { refusal, wins } = await check({ type: "roll", dice }).catch((error) => ({
    refusal: error.message,
  }));
  if (wins) return "This roll wins the game at once.";
  const tooFew = dice.length < Math.min(...state.turn.roll_sizes);
  const remedy = tooFew ? "Add any that were missed." : "Tap × under dice kept earlier.";
  return refusal && `${refusal} ${remedy}`;
}

async function enterPhoto(file) {
  // The server hangs up on such an upload, which a browser reports as a lost connection.
  if (file.size > MOST_MEGABYTES * 1e6) throw new Error(`That photo is over ${MOST_MEGABYTES} MB.`);
  const { revision } = state;
  const { values, sure, dice, picture } = await upload("/api/camera/photo", file);
  const save = async (roll, edited = []) => {
    await act({ type: "roll", dice: roll, revision });
    const logo = edited.find((each) => each.unknown_logo);
    if (logo) await post("/api/camera/logo", { face: logo.value });
  };
  if (sure && !(await advise(values))) return inTurn(() => save(values));
  const photo = el("img", { class: "photo", src: picture, alt: "The photo" });
  await photo.decode();
  const shown = dice.map((seen) => {
    const unknown_logo = seen.doubts.includes("unknown_logo");
    return { value: unknown_logo ? null : seen.value, unknown_logo, picture: cutOut(photo, seen) };
  });
  const logo = shown.findIndex((each) => each.unknown_logo);
  const doubtful = logo >= 0 ? logo : dice.findIndex((seen) => !seen.sure);
  editDice({
    title: "Is this the roll?",
    dice: shown,
    place: Math.max(0, doubtful),
    above: photo,
    tapAway: true,
    advise,
    save,
  });
}

function showReading(reading) {
  byId("photo-label").textContent = reading ? "Reading…" : "Photo";
  for (const id of ["photo", "quick-photo"]) byId(id).disabled = reading;
  toast(reading && !byId("photo").offsetParent ? "Reading the photo…" : "");
}

export function wirePhoto() {
  const input = byId("photo-file");
  for (const id of ["photo", "quick-photo"]) byId(id).onclick = () => input.click();
  input.onchange = reporting(async () => {
    if (!input.files.length) return;
    showReading(true);
    try {
      await enterPhoto(input.files[0]);
    } finally {
      showReading(false);
      input.value = "";
    }
  });
}

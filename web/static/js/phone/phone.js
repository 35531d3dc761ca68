// The camera page. One loop films, and whatever goes wrong, comes round to try again.

import { keepAwake, letSleep } from "../awake.js";
import { byId, reporting } from "../dom.js";
import { pause } from "../pause.js";
import { Lens } from "./lens.js";
import { drawMarks } from "./marks.js";
import { ask, sendFrame } from "./uplink.js";

const FRAME_MS = 1000 / 15;
const RETRY_MS = 500;
const HOPE_MS = 2500; // long enough for a page that was just closed or reloaded to fall silent
const REOPEN_BLIND_MS = 6000;
const REST_AFTER_MS = 10 * 60 * 1000;

const takeOver = ["Use this phone", () => resume({ take: true })];
const tryAgain = ["Try again", () => resume({ take: false })];
const NOTICES = {
  filming: ["This phone is the camera", "Throw the dice. Keep this page open."],
  other_phone: ["Standing by", "Another phone is the camera.", takeOver],
  other_camera: ["Standing by", "The table is not using a phone just now.", takeOver],
  unreachable: [
    "Looking for the scorekeeper…",
    "Check that it is running, and that this phone is on the same Wi-Fi.",
    ["Reload", () => location.reload()], // the only way to be asked about a renewed certificate
  ],
  NotAllowedError: [
    "The camera is not allowed",
    "Allow it in this site’s settings, at the left of the address bar.",
    tryAgain,
  ],
  NotFoundError: ["This device has no camera", "Scan the code with a phone.", tryAgain],
  busy: ["Waiting for the camera…", "End any call, and close other apps and tabs that film."],
};

const video = byId("lens");
const lens = new Lens(video);
let offering = true; // sends pictures, rather than only asking where it stands
let taking = false;
let halted = false; // trying again would be useless, or a nuisance, until someone acts
let refusedSince = null;
let lastNeeded = performance.now();
let blindSince = null;
let due = 0;

function show([headline, detail, remedy], marks = {}) {
  setText("headline", headline);
  setText("dimmed-headline", marks.recording ? `${headline}. Recording` : headline);
  setText("detail", marks.message || detail);
  setText("remedy", remedy?.[0] ?? "");
  Object.assign(byId("remedy"), { hidden: !remedy, onclick: remedy?.[1] });
  byId("recording").hidden = !marks.recording;
  byId("torch").hidden = !lens.hasTorch;
  drawMarks(byId("marks"), video, marks);
}

/** Unchanged text is left alone, or a screen reader would say it with every frame. */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

async function holdScreen() {
  byId("auto-lock").hidden = await keepAwake();
}

function resume({ take }) {
  [offering, taking, halted] = [offering || take, take, false];
  lastNeeded = performance.now();
  holdScreen();
}

async function exchange() {
  // With nobody to film for, the phone may cool down and sleep. It still asks while it is awake.
  const resting = performance.now() - lastNeeded > REST_AFTER_MS;
  if (resting) {
    lens.close();
    letSleep();
  }
  if (resting || !offering) {
    const answer = await ask();
    if (answer.standing === "filming") offering = true;
    if (resting && offering) resume({ take: false });
    if (!offering) await pause(RETRY_MS);
    return answer;
  }
  await pause(due - performance.now());
  const takenAt = await lens.nextFrame();
  due = Math.max(due, performance.now() - FRAME_MS / 2) + FRAME_MS;
  const take = taking;
  const answer = await sendFrame(video, takenAt, take);
  if (take) taking = false;
  return answer;
}

async function step() {
  const answer = await exchange();
  const now = performance.now();
  if (answer.standing === "filming" || taking) [refusedSince, lastNeeded] = [null, now];
  else refusedSince ??= now;
  if (refusedSince !== null && now - refusedSince > HOPE_MS) offering = false;
  reopenIfBlind(answer.status === "none", now);
  show(NOTICES[answer.standing], answer);
}

/** A camera can come back from a lock in black, and only the scorekeeper looks at the picture. */
function reopenIfBlind(blind, now) {
  blindSince = blind ? (blindSince ?? now) : null;
  if (!blind || now - blindSince < REOPEN_BLIND_MS) return;
  blindSince = null;
  lens.close();
}

function noticeOf(error) {
  if (error.status === 0) return NOTICES.unreachable;
  if (error.status) return ["The scorekeeper takes no pictures", error.message];
  return NOTICES[error.name] ?? NOTICES.busy;
}

async function film() {
  for (;;) {
    try {
      if (document.hidden || halted) await pause(RETRY_MS);
      else await step();
    } catch (error) {
      halted = error.status === 403 || error.name in NOTICES;
      if (halted) {
        lens.close();
        letSleep();
      }
      show(noticeOf(error));
      await pause(RETRY_MS);
    }
  }
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) lens.close();
  else resume({ take: false });
});
addEventListener("click", () => byId("auto-lock").hidden || holdScreen());
byId("dim").onclick = () => byId("dimmed").toggleAttribute("hidden", false);
byId("dimmed").onclick = () => byId("dimmed").toggleAttribute("hidden", true);
byId("torch").onclick = reporting(async () => {
  await lens.setTorch(!lens.torchOn);
  byId("torch").setAttribute("aria-pressed", lens.torchOn);
});

holdScreen();
film();

// Sends pictures to the scorekeeper: one at a time, so none can queue, and smaller on slow Wi-Fi.

import { request } from "../api.js";

const LONG_SIDE_PX = 1280;
const TIMEOUT_MS = 2000;
// Pixels are given up last, since small dice need them.
const LEVELS = [
  { scale: 1, quality: 0.8, slowMs: 80 },
  { scale: 1, quality: 0.6, slowMs: 110 },
  { scale: 0.75, quality: 0.6, slowMs: 200 },
  { scale: 0.5, quality: 0.6, slowMs: Infinity },
];
const SLOW_SENDS_TO_SHRINK = 4;
const FAST_SENDS_TO_GROW = 30;

const token = new URLSearchParams(location.search).get("token");
const page = crypto.randomUUID();
const canvas = document.createElement("canvas");
let level = 0;
let slowSends = 0;
let fastSends = 0;

function post(details, body) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "image/jpeg" };
  const path = `/api/camera/phone/frame?${new URLSearchParams({ page, ...details })}`;
  return request(path, { method: "POST", headers, body }, TIMEOUT_MS);
}

/** Asks where this phone stands, without a picture. */
export const ask = () => post({});

/** Sends what the video shows now. With `take`, this phone replaces any other camera. */
export async function sendFrame(video, takenAt, take) {
  const fit = Math.min(1, LONG_SIDE_PX / Math.max(video.videoWidth, video.videoHeight));
  const width = Math.round(video.videoWidth * fit);
  const height = Math.round(video.videoHeight * fit);
  const jpeg = encode(video, width, height, LEVELS[level]);
  const began = performance.now();
  try {
    return await post({ at: takenAt.toFixed(1), width, height, take }, jpeg);
  } finally {
    adapt(performance.now() - began);
  }
}

function encode(video, width, height, { scale, quality }) {
  const size = [Math.round(width * scale), Math.round(height * scale)];
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  canvas.getContext("2d", { alpha: false }).drawImage(video, 0, 0, ...size);
  // Not toBlob, which Chrome on a phone can put off for seconds.
  const text = atob(canvas.toDataURL("image/jpeg", quality).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function adapt(tookMs) {
  // A send that took as long as several slow ones counts as that many.
  const overrun = Math.floor(tookMs / LEVELS[level].slowMs);
  slowSends = overrun ? slowSends + overrun : 0;
  fastSends = level > 0 && tookMs < LEVELS[level - 1].slowMs / 2 ? fastSends + 1 : 0;
  const step = (slowSends >= SLOW_SENDS_TO_SHRINK) - (fastSends >= FAST_SENDS_TO_GROW);
  if (step) [level, slowSends, fastSends] = [level + step, 0, 0];
}

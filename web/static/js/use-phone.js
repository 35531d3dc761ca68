// The dialog that invites a phone to be the camera, for any page.

import { get } from "./api.js";
import { openDialog } from "./dialog.js";
import { button, el, icon, reporting } from "./dom.js";
import { pause } from "./pause.js";

const POLL_MS = 500;
const UNREACHABLE = "No other device can connect. Start the scorekeeper without --host.";

document.head.append(el("link", { rel: "stylesheet", href: "/static/css/phone.css" }));

/** Resolves when the dialog has closed: to true if that is because a phone began to film. */
export async function usePhone() {
  const [{ link, qr, reachable }, already] = await Promise.all([
    get("/api/camera/phone"),
    phoneFilms(),
  ]);
  const dialog = openDialog("Use a phone as the camera", () =>
    el(
      "div",
      { class: "stack phone-invitation" },
      el("p", {}, "Scan this with the phone’s camera. It needs no app, only the same Wi-Fi."),
      el("img", { src: qr, alt: `QR code for ${link}` }),
      !reachable && el("p", { class: "problem" }, UNREACHABLE),
      already && el("p", {}, "A phone is filming now. Another takes over when you tell it to."),
      el("a", { class: "button quiet", href: link }, "Or film with this device"),
    ),
  );
  for (let filmed = already; dialog.open; await pause(POLL_MS)) {
    const films = await phoneFilms();
    if (films && !filmed) {
      dialog.close();
      return true;
    }
    filmed = films;
  }
  return false;
}

async function phoneFilms() {
  const camera = await get("/api/camera").catch(() => null);
  return camera?.chosen === "Phone" && camera.status !== "none";
}

export const usePhoneButton = (attributes = {}) =>
  button([icon("tablet"), "Use a phone"], reporting(usePhone), { "data-once": "", ...attributes });

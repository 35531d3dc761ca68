// Spoken calls, off until this screen asks for them.

import { toast } from "../dom.js";

export const canSpeak = "speechSynthesis" in window;

export const speaking = () => canSpeak && localStorage.getItem("speech") === "on";

export function speak(text) {
  if (!text || !speaking()) return;
  const voices = speechSynthesis.getVoices();
  // Some voices are online services, and the players' names stay in the house.
  const local = voices.filter((voice) => voice.localService);
  if (voices.length && !local.length) {
    localStorage.setItem("speech", "off");
    return toast("Spoken calls need a voice installed on this device.");
  }
  const utterance = new SpeechSynthesisUtterance(text);
  const english = local.filter((voice) => voice.lang.startsWith("en"));
  utterance.voice = english.find((voice) => voice.default) ?? english[0] ?? local[0] ?? null;
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

export function setSpeaking(on) {
  localStorage.setItem("speech", on ? "on" : "off");
  speak("Spoken calls are on.");
}

// iOS stays silent until a page has spoken once inside a tap.
addEventListener("click", () => speak(" "), { once: true, capture: true });

// Spoken calls, off until this screen asks for them.

export const canSpeak = "speechSynthesis" in window;

export const speaking = () => canSpeak && localStorage.getItem("speech") === "on";

function say(text) {
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = "en";
  // Some voices are online services, and the players' names stay in the house.
  const voices = speechSynthesis.getVoices().filter((voice) => voice.localService);
  utterance.voice = voices.find((voice) => voice.lang.startsWith("en")) ?? voices[0] ?? null;
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

export function speak(text) {
  if (text && speaking()) say(text);
}

export function setSpeaking(on) {
  localStorage.setItem("speech", on ? "on" : "off");
  speak("Spoken calls are on.");
}

// iOS stays silent until a page has spoken once inside a tap.
addEventListener("click", () => speak(" "), { once: true, capture: true });

// The phone's back camera, playing in a video element.

const CONSTRAINTS = {
  video: { facingMode: "environment", width: 1280, height: 720, frameRate: 30 },
};
const FIRST_FRAME_MS = 6000;
const NEXT_FRAME_MS = 1500;

export class Lens {
  #video;
  #track = null;
  #newest = null;
  #patience = FIRST_FRAME_MS;
  #callback = 0;
  #onFrame = () => {};
  torchOn = false;

  constructor(video) {
    this.#video = video;
    // An iPhone can pause the picture when it is turned.
    video.addEventListener("pause", () => this.#track && this.#play());
  }

  get hasTorch() {
    return Boolean(this.#track?.getCapabilities?.().torch);
  }

  /** Waits for a frame that has not been given yet, and gives the time at which it was taken. */
  async nextFrame() {
    if (!this.#track) await this.#open();
    if (this.#newest === null) {
      await new Promise((resolve) => {
        this.#onFrame = resolve;
        setTimeout(resolve, this.#patience);
      });
    }
    const takenAt = this.#newest;
    // After a call or a lock the picture can stop, or go on in black, until it is opened anew.
    if (takenAt === null || this.#track?.readyState !== "live" || this.#track.muted) {
      this.close();
      throw new DOMException("The camera gives no picture.", "NotReadableError");
    }
    this.#newest = null;
    this.#patience = NEXT_FRAME_MS;
    return takenAt;
  }

  async setTorch(on) {
    this.torchOn = on;
    await this.#track?.applyConstraints({ ...CONSTRAINTS.video, advanced: [{ torch: on }] });
  }

  close() {
    this.#track?.stop();
    this.#track = this.#newest = this.#video.srcObject = null;
    this.#video.cancelVideoFrameCallback(this.#callback);
    this.#onFrame();
  }

  async #open() {
    const stream = await navigator.mediaDevices.getUserMedia(CONSTRAINTS);
    [this.#track] = stream.getVideoTracks();
    this.#video.srcObject = stream;
    this.#patience = FIRST_FRAME_MS;
    this.#listen();
    this.#play();
    if (this.torchOn) await this.setTorch(true);
  }

  #play() {
    this.#video.play().catch(() => {}); // shows as a lack of frames
  }

  #listen() {
    this.#callback = this.#video.requestVideoFrameCallback((now, frame) => {
      this.#newest = frame.captureTime ?? now;
      this.#onFrame();
      this.#listen();
    });
  }
}

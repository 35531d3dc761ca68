// Safari never lets go of an MJPEG stream, so the picture comes one JPEG at a time.

const FRAME_GAP_MS = 100;
const RETRY_MS = 700;

/** Keeps the camera's picture in `image` while it is on screen; it has class "live" if there is one. */
export function showPicture(image) {
  const next = () => {
    if (!image.isConnected) return;
    if (document.hidden || !image.offsetParent) setTimeout(next, RETRY_MS);
    else image.src = `/api/camera/picture?at=${Date.now()}`;
  };
  image.addEventListener("load", () => {
    image.classList.add("live");
    setTimeout(next, FRAME_GAP_MS);
  });
  image.addEventListener("error", () => {
    image.classList.remove("live");
    setTimeout(next, RETRY_MS);
  });
  next();
}

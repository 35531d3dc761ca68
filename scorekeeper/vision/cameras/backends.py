"""Which of OpenCV's back ends each computer is asked for. Importing this needs no OpenCV."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Backends:
    """Named as `cv2.videoio_registry.getBackendName` names them."""

    camera: str
    files: str = "FFMPEG"
    streams: str | None = "FFMPEG"
    """For RTSP and other compressed video. MJPEG needs none."""


def asked_for(platform: str, machine: str) -> Backends:
    """Takes `sys.platform` and `platform.machine()`."""
    if platform == "win32":
        return Backends("MSMF")
    if platform != "darwin":
        return Backends("V4L2")
    if machine == "x86_64":  # Its OpenCV is built without FFmpeg.
        return Backends("AVFOUNDATION", files="AVFOUNDATION", streams=None)
    return Backends("AVFOUNDATION")

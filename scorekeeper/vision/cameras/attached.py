"""Cameras plugged into this computer or built into it."""

import functools
import os
import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from threading import Event

import cv2

from scorekeeper.vision.cameras.capture import BACKENDS, backend, paced_shots, released
from scorekeeper.vision.cameras.pi import PiCamera
from scorekeeper.vision.cameras.source import HEIGHT, WIDTH, CameraError, Captures, Source

# Without this, Windows can take 20 s to open a webcam.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")

_BACKEND = backend(BACKENDS.camera)

# A Pi lists its video chips as cameras. Each would take ten seconds to deliver nothing.
_PI_CHIPS = re.compile(r"bcm2835|unicam|rp1-cfe|pispbe|rpivid|rpi-hevc")

_NUMBERS_TO_TRY = 3
"""How many device numbers are offered where OpenCV is too old to list the cameras."""


class Webcam:
    live = True

    def __init__(self, device: int | str, name: str = "") -> None:
        self._device = device
        self.name = name or f"Camera {device}"

    def shots(self, stop: Event) -> Captures:
        with released(cv2.VideoCapture(self._device, _BACKEND)) as capture:
            if not capture.isOpened():
                raise CameraError(f"{self.name} cannot be opened. {_how_to_open()}")
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
            # Uncompressed 720p crawls over USB 2. Some drivers forget the format on a resize.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            yield from paced_shots(capture)
        raise CameraError(f"{self.name} sends no picture. Is it plugged in?")


class AttachedCamera:
    """The camera of this name, or with none given the first that delivers frames.

    It is looked up at each opening, since a camera that is plugged in again may get a new number.
    Once one has delivered, no other is tried: a pulled plug must not hand the game over to the
    laptop's own camera.
    """

    live = True

    def __init__(self, name: str = "") -> None:
        self.name = name

    def shots(self, stop: Event) -> Captures:
        failures = []
        for camera in attached_cameras():
            if self.name in ("", camera.name) and not stop.is_set():
                try:
                    for shot in camera.shots(stop):
                        self.name = camera.name
                        yield shot
                except CameraError as failure:
                    failures.append(str(failure))
        if self.name:
            raise CameraError(failures[0] if failures else f"{self.name} is not plugged in.")
        raise CameraError(" ".join(["No camera found.", *failures[:1]]))


def attached_cameras() -> list[Source]:
    cameras: list[Source] = []
    namesakes: Counter[str] = Counter()
    for number, name in _devices():
        if not _PI_CHIPS.search(name):
            namesakes[name] += 1
            twin = f" ({namesakes[name]})" if name and namesakes[name] > 1 else ""
            cameras.append(Webcam(number, name + twin))
    if PiCamera.installed():
        cameras.append(PiCamera())
    return cameras


def _devices() -> list[tuple[int, str]]:
    if not hasattr(cv2.videoio_registry, "enumerateDevices"):  # OpenCV 5.0, on older Macs
        return [(number, "") for number in range(_NUMBERS_TO_TRY)]
    devices = cv2.videoio_registry.enumerateDevices(_BACKEND)
    return [(device.cam_idx, device.cam_name.strip()) for device in devices]


def _how_to_open() -> str:
    if _BACKEND == cv2.CAP_AVFOUNDATION:
        _ask_macos_for_the_camera()
        return "Allow it under System Settings, Privacy & Security, Camera."
    return "Check that it is plugged in, and that no other program is using it."


@functools.cache
def _ask_macos_for_the_camera() -> None:
    """macOS only asks when a main thread opens the camera, and ours is busy serving pages."""
    with suppress(subprocess.TimeoutExpired):
        ask = "import cv2, time; cv2.VideoCapture(0); time.sleep(5)"
        subprocess.run([sys.executable, "-c", ask], capture_output=True, timeout=30, check=False)

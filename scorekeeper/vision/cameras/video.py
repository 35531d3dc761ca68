"""A video file, standing in for a camera."""

import time
from pathlib import Path
from threading import Event

import cv2

from scorekeeper.vision.cameras.capture import paced_shots, released
from scorekeeper.vision.cameras.source import LOOKS_PER_SECOND, CameraError, Shot, Shots

# FFmpeg will play a text file as a film of its letters.
_TEXT_CODEC = cv2.VideoWriter.fourcc(*"ansi")


class VideoFile:
    live = False

    def __init__(self, path: Path) -> None:
        self._path = path
        self.name = path.name

    def read_once(self) -> Shots:
        """As fast as it decodes, timed by the file's own timestamps."""
        if not self._path.is_file():
            raise CameraError(f"There is no camera or video file called {self.name}.")
        seen = False
        with released(cv2.VideoCapture(str(self._path.resolve()), cv2.CAP_FFMPEG)) as capture:
            if capture.get(cv2.CAP_PROP_FOURCC) != _TEXT_CODEC:
                for shot in paced_shots(capture, lambda: capture.get(cv2.CAP_PROP_POS_MSEC) / 1000):
                    seen = True
                    yield shot
        if not seen:
            raise CameraError(f"{self.name} is not a video that can be played.")

    def shots(self, stop: Event) -> Shots:
        """At its own pace, in a loop."""
        while not stop.wait(1 / LOOKS_PER_SECOND):
            start = time.monotonic()
            for index, shot in enumerate(self.read_once()):
                due = start + shot.time
                if stop.wait(due - time.monotonic()):
                    return
                yield Shot(shot.frame, due, cut=index == 0)

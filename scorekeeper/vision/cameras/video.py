"""A video file, standing in for a camera."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from threading import Event

import cv2

from scorekeeper.vision.cameras.capture import BACKENDS, backend, paced_shots, released
from scorekeeper.vision.cameras.inspection import readable
from scorekeeper.vision.cameras.mjpeg import decode_wanted
from scorekeeper.vision.cameras.source import LOOKS_PER_SECOND, CameraError, Captures, Shot, Shots

# FFmpeg will play a text file as a film of its letters.
_TEXT_CODEC = cv2.VideoWriter.fourcc(*"ansi")
_MOTION_JPEG = cv2.VideoWriter.fourcc(*"MJPG")
_UNDECODED = -1
_RECORDED_GAME_OPENS = b'{"farkle":1,'


class VideoFile:
    live = False

    def __init__(self, path: Path) -> None:
        self._path = path
        self.name = path.name

    def read_once(self) -> Shots:
        """The frames fit to be read, as fast as they decode, timed by the file's timestamps."""
        if self._is_recorded():
            yield from _replay(self._path)
        else:
            yield from readable(self._captures(), self.name)

    def shots(self, stop: Event) -> Captures:
        """At its own pace, in a loop."""
        while not stop.wait(1 / LOOKS_PER_SECOND):
            start, afresh = time.monotonic(), True
            for capture in _replay(self._path) if self._is_recorded() else self._captures():
                due = start + capture.time
                if stop.wait(due - time.monotonic()):
                    return
                if isinstance(capture, Shot):
                    capture, afresh = replace(capture, afresh=afresh), False
                yield replace(capture, time=due)

    def _is_recorded(self) -> bool:
        if not self._path.is_file():
            raise CameraError(f"There is no camera or video file called {self.name}.")
        try:
            with self._path.open("rb") as file:
                return file.read(len(_RECORDED_GAME_OPENS)) == _RECORDED_GAME_OPENS
        except OSError as error:
            raise CameraError(f"{self.name} cannot be opened: {error.strerror}.") from error

    def _captures(self) -> Captures:
        seen = False
        opened = cv2.VideoCapture(str(self._path.resolve()), backend(BACKENDS.files))
        with released(opened) as capture:
            for frame in _frames(capture):
                seen = True
                yield frame
        if not seen:
            raise CameraError(f"{self.name} is not a video that can be played.")


def _replay(path: Path) -> Shots:
    # Other video needs no pydantic, which is slow to load and does not load under Wine.
    from scorekeeper.vision.cameras.recorded import replay

    return replay(path)


def _frames(capture: cv2.VideoCapture) -> Captures:
    def clock() -> float:
        return capture.get(cv2.CAP_PROP_POS_MSEC) / 1000

    def jpegs() -> Iterator[tuple[bytes, float]]:
        while capture.grab():
            yield capture.retrieve()[1].tobytes(), clock()

    codec = capture.get(cv2.CAP_PROP_FOURCC)
    upright = capture.get(cv2.CAP_PROP_ORIENTATION_META) <= 0
    # FFmpeg would patch up a damaged JPEG, and say nothing.
    if codec == _MOTION_JPEG and upright and capture.set(cv2.CAP_PROP_FORMAT, _UNDECODED):
        yield from decode_wanted(jpegs())
    elif codec != _TEXT_CODEC:
        yield from paced_shots(capture, clock)

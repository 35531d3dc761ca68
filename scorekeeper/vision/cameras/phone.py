"""A phone's browser as the camera. It cannot be opened or asked: it sends its pictures to us."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from io import BytesIO
from threading import Condition, Event

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from scorekeeper.vision.cameras.source import CameraError, Shot, Shots
from scorekeeper.vision.reading import Frame

MAX_SIDE_PX = 1920
SILENT_S = 2.5
"""With no picture for this long, the players are told."""

_POLL_S = 0.1
_SAME_SHAPE = 0.02
_NOT_YET = "No phone is filming yet. Open the camera page on it, or tap Use a phone."
_SILENT = "The phone has stopped sending pictures. Unlock it, and check its Wi-Fi."


@dataclass(frozen=True)
class _Sent:
    jpeg: bytes
    time: float
    """When it was taken, on our clock."""
    cut: bool


class PhoneCamera:
    name = "Phone"
    live = False
    """The page sends only what its camera has just delivered, so a repeat is a still table."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._arrived = Condition()
        self._newest: _Sent | None = None
        self._sender: str | None = None
        self._heard_at = self._last_time = float("-inf")
        self._clock_offset = 0.0

    def push(self, jpeg: bytes, sender: str, taken_at: float) -> None:
        """Replaces any picture that is still waiting. `taken_at` is on the sender's own clock.

        Raises ValueError, with a sentence, for what is no JPEG or has too many pixels.
        """
        _check(jpeg)
        with self._arrived:
            now = self._clock()
            # A phone's clock stops while it sleeps, and no two phones' agree.
            cut = sender != self._sender or abs(taken_at + self._clock_offset - now) > SILENT_S
            if cut:
                self._clock_offset = max(now, self._last_time + _POLL_S) - taken_at
            at = taken_at + self._clock_offset
            if at <= self._last_time:  # given up on by the page, and overtaken
                return
            self._newest = _Sent(jpeg, at, cut or bool(self._newest and self._newest.cut))
            self._sender, self._heard_at, self._last_time = sender, now, at
            self._arrived.notify_all()

    def shots(self, stop: Event) -> Shots:
        size = None
        while not stop.is_set():
            if (sent := self._take()) is None:
                continue
            decoded = cv2.imdecode(np.frombuffer(sent.jpeg, np.uint8), cv2.IMREAD_COLOR)
            if decoded is None:
                continue
            shot = Shot(np.asarray(decoded, np.uint8), sent.time, sent.cut)
            if size and not sent.cut and _is_shrunk(shot.frame, size):
                # On slow Wi-Fi the page sends fewer pixels. The dice must not seem to move.
                shot = replace(shot, frame=np.asarray(cv2.resize(shot.frame, size), np.uint8))
            elif size != (size := shot.frame.shape[1::-1]):
                shot = replace(shot, cut=True)
            yield shot

    def _take(self) -> _Sent | None:
        with self._arrived:
            if self._clock() - self._heard_at > SILENT_S:
                raise CameraError(_SILENT if self._sender else _NOT_YET)
            self._arrived.wait_for(lambda: self._newest, _POLL_S)
            sent, self._newest = self._newest, None
            return sent


def _check(jpeg: bytes) -> None:
    """Reads only the header."""
    try:
        size = JpegImageFile(BytesIO(jpeg)).size
    except (SyntaxError, OSError) as error:
        raise ValueError("That frame is not a JPEG picture.") from error
    if max(size) > MAX_SIDE_PX:
        raise ValueError(f"A frame can be at most {MAX_SIDE_PX:,} pixels a side.")


def _is_shrunk(frame: Frame, size: tuple[int, ...]) -> bool:
    across, down = frame.shape[1] / size[0], frame.shape[0] / size[1]
    return across < 1 and abs(across - down) < _SAME_SHAPE

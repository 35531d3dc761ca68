"""A phone's browser as the camera. It cannot be opened or asked: it sends its pictures to us."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from threading import Condition, Event

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from scorekeeper.vision.cameras.mjpeg import decode
from scorekeeper.vision.cameras.source import CameraError, Captures, Shot, Unreadable

SILENT_S = 2.5
"""With no picture for this long, the players are told."""

_POLL_S = 0.1
_NOT_YET = "No phone is filming yet. Open the camera page on it, or tap Use a phone."
_SILENT = "The phone has stopped sending pictures. Unlock it, and check its Wi-Fi."

Size = tuple[int, int]


@dataclass(frozen=True)
class _Sent:
    jpeg: bytes
    size: Size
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
        self._waiting: _Sent | None = None
        self._view: tuple[str, Size] | None = None
        self._heard_at = self._last_time = float("-inf")
        self._clock_offset = 0.0

    @staticmethod
    def fault_in(jpeg: bytes, size: Size) -> str | None:
        """Why this cannot be pushed, judged from its header alone."""
        try:
            width, height = JpegImageFile(BytesIO(jpeg)).size
        except (SyntaxError, OSError):
            return "That frame is not a JPEG picture."
        if width > size[0] or height > size[1]:
            return f"That frame is {width}x{height}, and so larger than {size[0]}x{size[1]}."
        return None

    def push(self, jpeg: bytes, size: Size, sender: str, taken_at: float) -> None:
        """Replaces any picture that is still waiting.

        `size` is that of the sender's camera, and `taken_at` is in seconds on the sender's clock.
        """
        with self._arrived:
            now = self._clock()
            # No two phones' clocks agree, and a phone's may stop while it sleeps.
            lost_time = abs(taken_at + self._clock_offset - now) > SILENT_S
            if cut := lost_time or (sender, size) != self._view:
                self._clock_offset = max(now, self._last_time + _POLL_S) - taken_at
            at = taken_at + self._clock_offset
            if at <= self._last_time:  # the page gave up on it, and a later one overtook it
                return
            self._waiting = _Sent(jpeg, size, at, cut or bool(self._waiting and self._waiting.cut))
            self._view, self._heard_at, self._last_time = (sender, size), now, at
            self._arrived.notify_all()

    def shots(self, stop: Event) -> Captures:
        cut = False
        while not stop.is_set():
            if (sent := self._take()) is None:
                continue
            cut |= sent.cut
            if (frame := decode(sent.jpeg)) is None:
                yield Unreadable(sent.time)
                continue
            # On slow Wi-Fi the page sends fewer pixels, and the dice must not seem to move.
            if frame.shape[1::-1] != sent.size:
                frame = np.asarray(cv2.resize(frame, sent.size), np.uint8)
            yield Shot(frame, sent.time, cut)
            cut = False

    def _take(self) -> _Sent | None:
        with self._arrived:
            if self._clock() - self._heard_at > SILENT_S:
                raise CameraError(_SILENT if self._view else _NOT_YET)
            self._arrived.wait_for(lambda: self._waiting, _POLL_S)
            sent, self._waiting = self._waiting, None
            return sent

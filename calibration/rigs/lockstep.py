"""A source that hands the real camera loop frames as fast as it reads them, with none dropped."""

import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event

from scorekeeper.table.camera.loop import CameraLoop
from scorekeeper.vision.cameras.source import CameraError, Captures, Shot, Unreadable

_PATIENCE_S = 60


class Lockstep:
    name = "Simulated webcam"
    live = True

    def __init__(self, loop: CameraLoop) -> None:
        self.inbox: SimpleQueue[Shot | Unreadable | CameraError] = SimpleQueue()
        self._loop = loop
        loop.use(self)

    def shots(self, stop: Event) -> Captures:
        while not stop.is_set():
            with suppress(Empty):
                if isinstance(step := self.inbox.get(timeout=0.05), CameraError):
                    raise step
                yield step

    def hand_over(self, shot: Shot | Unreadable) -> None:
        """Returns once the loop has looked at it, or found it unfit."""
        self.inbox.put(shot)
        deadline = time.monotonic() + _PATIENCE_S
        while not self._loop.has_dealt_with(shot):
            if time.monotonic() > deadline:
                raise TimeoutError(f"The camera loop is stuck: {self._loop.state}")
            time.sleep(0.001)

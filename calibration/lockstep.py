"""A simulated table filmed into the real camera loop, as fast as it reads and with no frame lost."""

import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event

import numpy as np

from scorekeeper.simulation.stage import Stage
from scorekeeper.simulation.tabletop import Tabletop
from scorekeeper.table.camera_loop import CameraLoop
from scorekeeper.vision.cameras.source import LOOKS_PER_SECOND, CameraError, Shot, Shots

_PATIENCE_S = 60


class Lockstep:
    name = "Simulated webcam"
    live = True

    def __init__(self, loop: CameraLoop, seed: int, width: int) -> None:
        rng = np.random.default_rng(seed)
        self.tabletop = Tabletop(rng, Stage(rng, width))
        self.inbox: SimpleQueue[Shot | CameraError] = SimpleQueue()
        self._loop = loop
        loop.use(self)

    def shots(self, stop: Event) -> Shots:
        while not stop.is_set():
            with suppress(Empty):
                if isinstance(step := self.inbox.get(timeout=0.05), CameraError):
                    raise step
                yield step

    def show(self, then_wait_s: float) -> int:
        """Films what has been scripted on `tabletop`, and counts the frames."""
        self.tabletop.wait(then_wait_s)
        frames = 0
        for frame, at in self.tabletop.film(LOOKS_PER_SECOND):
            self.inbox.put(Shot(frame, at))
            deadline = time.monotonic() + _PATIENCE_S
            while (view := self._loop.view) is None or view[0] is not frame:
                if time.monotonic() > deadline:
                    raise TimeoutError(f"The camera loop is stuck: {self._loop.status}")
                time.sleep(0.001)
            frames += 1
        return frames

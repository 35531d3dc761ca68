"""The simulated table, as a camera."""

import time
from collections.abc import Sequence
from functools import cached_property
from threading import Event, Lock

from scorekeeper.game.values import ALL_DICE
from scorekeeper.simulation.demo import DemoCamera
from scorekeeper.vision.cameras.source import LOOKS_PER_SECOND, Shot, Shots


class SimulatedTable:
    name = "demo"
    live = False

    def __init__(self, seed: int | None = None) -> None:
        self._seed = seed
        self._lock = Lock()
        self._time = 0.0

    @cached_property
    def _table(self) -> DemoCamera:
        return DemoCamera(self._seed)

    def throw(self, count: int, keep: Sequence[int] | None, in_play: int = ALL_DICE) -> float:
        with self._lock:
            return self._table.throw(count, keep, in_play)

    def shots(self, stop: Event) -> Shots:
        """The table's clock ticks once a frame, so a slow computer shows slow motion."""
        due = time.monotonic()
        while not stop.wait(due - time.monotonic()):
            due = time.monotonic() + 1 / LOOKS_PER_SECOND
            with self._lock:
                self._time += 1 / LOOKS_PER_SECOND
                frame = self._table.frame(self._time)
            yield Shot(frame, self._time)

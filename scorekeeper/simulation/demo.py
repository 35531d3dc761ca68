"""A camera over a simulated table, where someone throws the dice when asked."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from scorekeeper.simulation.stage import Bytes, Stage
from scorekeeper.simulation.tabletop import DICE, Tabletop

FRAME_WIDTH = 960
LOOK_S = 0.8
"""How long thrown dice are left alone, however quickly the next throw is asked for."""


class DemoCamera:
    """Not thread-safe: `frame` and `throw` must take turns."""

    def __init__(self, seed: int | None = None) -> None:
        self._rng = np.random.default_rng(seed)
        self._table = Tabletop(self._rng, Stage(self._rng, FRAME_WIDTH))
        self._rolled: list[int] = []
        self._now = 0.0

    def frame(self, time: float) -> Bytes:
        self._now = time
        return self._table.frame(time)

    def throw(
        self, count: int, keep: Sequence[int] | None = None, in_play: int = len(DICE)
    ) -> float:
        """Picks up `count` dice and throws them, leaving those that show `keep` where they lie.

        Any beyond those `in_play` are put away. Gives the time at which the last will stop.
        """
        table = self._table
        table.time = max(table.time, self._now + 0.1)
        wanted = Counter(keep or ())

        def reluctance(die: int) -> int:
            if die not in self._rolled:
                return 1
            wanted[table.faces[die]] -= 1
            return 2 if wanted[table.faces[die]] >= 0 else 0

        self._rolled = sorted(DICE[:in_play], key=reluctance)[:count]
        table.lift([*self._rolled, *DICE[in_play:]])
        table.throw({die: int(self._rng.integers(1, 7)) for die in self._rolled})
        landed = table.time
        table.wait(LOOK_S)
        return landed

"""The points odds where a bank past the target is a bust, and the target is within reach."""

from functools import lru_cache

import numpy as np

from scorekeeper.game.odds.sweep import finest_unit, pick_up_throws, sweep_of
from scorekeeper.game.odds.turn import Stakes
from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import Sorted

_WITHIN_REACH = 4000
"""In units. A target further off than this does not change a turn."""


class ExactFinish:
    def __init__(self, rules: Rules, stakes: Stakes, room: int, unit: int) -> None:
        self.stakes, self._rules, self._unit = stakes, rules, unit
        self._sweep = sweep_of(rules, unit)
        points = np.arange(max(0, room) // unit + 2)[:, None] * unit
        # The sweep counts from a farkle, so a bank also saves what that would cost.
        counts = (points >= stakes.floor) & (points <= room)
        banks = (stakes.banked(points) + stakes.farkle_cost) * counts
        self._values = self._sweep.values(banks, banks.max(axis=0), len(banks) - 1)

    def throwing(self, count: int, inherited: Sorted, points: int) -> float:
        throws, row = self._sweep.throws, count - 1
        if inherited:
            throws, row = pick_up_throws(self._rules, self._unit, count, inherited), 0
        stake = min(points // self._unit, len(self._values) - 1)
        worth = throws.roller(self._values, np.maximum)(stake)[row, 0]
        return float(worth) - self.stakes.farkle_cost


@lru_cache(maxsize=8)
def exact_finish(rules: Rules, stakes: Stakes, room: int | None) -> ExactFinish | None:
    unit = finest_unit(rules)
    if room is None or room // unit > _WITHIN_REACH:
        return None
    return ExactFinish(rules, stakes, room, unit)

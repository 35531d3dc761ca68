"""Combines several looks at one lying die into one reading."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scorekeeper.vision.reading import Die, Spot

ENOUGH_LOOKS = 3
"""Looks after which a clear verdict, die or no die, stands."""
MOST_LOOKS = 12
"""Looks spent on a doubtful one."""
LEAST_DIE_SHARE = 0.25
"""Share of the looks that must have seen a die. A translucent one is often missed."""
STEADY_CONFIDENCE = 0.98
"""Mean confidence at which looks that all agree are sure together, though none was alone."""


@dataclass(frozen=True)
class DieReadings:
    dice: tuple[Die, ...] = ()
    suspicions: int = 0
    count: int = 0

    def plus(self, die: Die | None, suspect: bool = False) -> "DieReadings":
        dice = (*self.dice, die) if die else self.dice
        return DieReadings(dice, self.suspicions + suspect, self.count + 1)

    def die(self, spot: Spot) -> Die | None:
        return (
            Die(spot.x, spot.y, spot.size, self._faces, float(self.sure)) if self._is_die else None
        )

    @property
    def wanted(self) -> bool:
        """Would another look help?"""
        clear = self.sure or not (self.dice or self.suspicions)
        return self.count < (ENOUGH_LOOKS if clear else MOST_LOOKS)

    @property
    def suspect(self) -> bool:
        return not self._is_die and 2 * (self.suspicions + len(self.dice)) > self.count

    @cached_property
    def sure(self) -> bool:
        if not self.dice:
            return False
        confidence = max(self._faces)
        value = self._faces.index(confidence) + 1
        agreeing = sum(die.value == value for die in self.dice)
        if sure := {die.value for die in self.dice if die.sure}:
            return sure == {value} and agreeing >= 0.75 * len(self.dice)
        return agreeing == self.count >= ENOUGH_LOOKS and confidence >= STEADY_CONFIDENCE

    @cached_property
    def _is_die(self) -> bool:
        # One doubtful sight among several is how things that are not dice look.
        vouched = len(self.dice) >= min(2, self.count) or any(die.sure for die in self.dice)
        return bool(self.dice) and vouched and len(self.dice) >= LEAST_DIE_SHARE * self.count

    @cached_property
    def _faces(self) -> tuple[float, ...]:
        # Frames of a lying die share their errors, so they are averaged, not multiplied.
        weights = [3 if die.sure else 1 for die in self.dice]
        return tuple(map(float, np.average([die.faces for die in self.dice], 0, weights)))

"""What the reader says about one frame. Positions and sizes are in that frame's pixels."""

import math
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import NDArray

from scorekeeper.vision.doubt import Doubt, is_sure, weakest

Frame = NDArray[np.uint8]
"""A BGR picture, height x width x 3."""


@dataclass(frozen=True)
class Spot:
    """A place that looks like a die. `size` is the longer side of the box around the whole die."""

    x: float
    y: float
    size: float
    score: float


@dataclass(frozen=True)
class Die:
    x: float
    y: float
    size: float
    faces: tuple[float, ...]
    """The probability of each top face, 1 to 6, given that this is a die."""
    probability: float
    """That this is a die, and shows `value`."""
    _: KW_ONLY
    doubts: frozenset[Doubt] = frozenset()
    logo: bool = False
    """Its top face is a picture in place of pips."""
    presence: float = 1
    """That this is a die at all: one of the two factors of `probability`."""

    @property
    def sure(self) -> bool:
        return is_sure(self.probability, self.doubts)

    @property
    def value(self) -> int:
        return self.faces.index(self.confidence) + 1

    @property
    def confidence(self) -> float:
        return max(self.faces)


def distance(one: Spot | Die, other: Spot | Die) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)


@dataclass(frozen=True)
class Reading:
    dice: tuple[Die, ...]
    suspects: tuple[Spot, ...] = ()
    """Places where a die may have been missed."""
    complete: float = 1
    """The probability that none was."""

    @property
    def values(self) -> list[int]:
        return sorted(die.value for die in self.dice)

    @property
    def probability(self) -> float:
        """That no die is missed, invented or misread."""
        return self.complete * math.prod(die.probability for die in self.dice)

    @property
    def doubts(self) -> frozenset[Doubt]:
        if not self.dice:
            return frozenset([Doubt.NO_DICE])
        named = frozenset(doubt for die in self.dice for doubt in die.doubts)
        faces = math.prod(die.probability for die in self.dice)
        if named:
            return named | weakest({Doubt.MISSED_DIE: self.complete})
        return weakest({Doubt.MISSED_DIE: self.complete, Doubt.UNCLEAR_FACE: faces})

    @property
    def sure(self) -> bool:
        return is_sure(self.probability, self.doubts)

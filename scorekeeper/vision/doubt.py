"""What it takes to be sure of a die, a reading or a throw. Nothing else decides that."""

import math
from collections.abc import Collection, Mapping
from enum import StrEnum, auto

SILENT_MISTAKE = 25
"""What a wrong reading that passes as sure costs, in needless questions."""
SURE = 1 - 1 / SILENT_MISTAKE
"""The probability from which asking costs more than it saves."""


class Doubt(StrEnum):
    """A reason against a reading. Any one of them rules out being sure."""

    UNCLEAR_FACE = auto()
    MAYBE_NO_DIE = auto()
    TOO_SMALL = auto()
    CUT_OFF = auto()
    ODD_SIZE = auto()
    PIPS_DIFFER = auto()
    """A plain count of the pips gives more than the classifier reads."""
    UNKNOWN_LOGO = auto()
    """A picture in place of pips, and nobody has said what it is worth."""
    NUMERALS = auto()
    MISSED_DIE = auto()
    NO_DICE = auto()
    NOT_ONE_THROW = auto()
    """The dice may have been slid, knocked, set down or uncovered."""
    GLIMPSED = auto()
    """It lay in too few frames to tell that it had stopped."""
    GAP = auto()
    """The picture was missing while the dice came."""


def is_sure(probability: float, doubts: Collection[Doubt]) -> bool:
    return probability >= SURE and not doubts


def weakest(chances: Mapping[Doubt, float]) -> frozenset[Doubt]:
    """Of things that must all hold, the doubt to name if together they are not sure."""
    if math.prod(chances.values()) >= SURE:
        return frozenset()
    return frozenset([min(chances, key=lambda doubt: chances[doubt])])

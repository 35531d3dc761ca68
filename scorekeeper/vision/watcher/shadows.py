"""Tells the long shadow that a low lamp gives a die from a dark die beside it."""

import cmath
import math
from collections.abc import Sequence
from statistics import median

import cv2

from scorekeeper.vision.reader.crops import square_at
from scorekeeper.vision.reading import Frame, Spot, distance
from scorekeeper.vision.watcher.motion import LOG_LEVELS
from scorekeeper.vision.watcher.settings import Settings

_OTHER_SIDES = [cmath.rect(1, math.radians(degrees)) for degrees in range(90, 271, 45)]
_SAMPLE = 0.35
"""The width, in dice, over which a level is averaged."""


def is_shadow(frame: Frame, spot: Spot, dice: Sequence[Spot], settings: Settings) -> bool:
    """One lamp lights all the dice, so the others must be as dark on the same side.

    A die that lies in another's shadow draws it out, with a shadow of its own.
    """
    if len(dice) < 2:
        return False
    for die in dice:
        if 0 < (apart := distance(die, spot) / die.size) < settings.shadow_reach:
            way = complex(spot.x - die.x, spot.y - die.y)
            own, others = _beside_each(frame, die, dice, way)
            if own > settings.shadow_levels and others > own / 2:
                own, others = _beside_each(frame, die, dice, way + way / apart)
                return own < others + settings.longer_shadow
    return False


def _beside_each(
    frame: Frame, die: Spot, dice: Sequence[Spot], way: complex
) -> tuple[float, float]:
    """The darkness that way from this die, and from the others."""
    others = median(_darkness(frame, other, way) for other in dice if other is not die)
    return _darkness(frame, die, way), others


def _darkness(frame: Frame, die: Spot, way: complex) -> float:
    """By how many levels the table is darker that way from a die than on its other sides."""
    side = max(1, round(_SAMPLE * die.size))

    def level(step: complex) -> float:
        square = square_at(frame, die.x + step.real, die.y + step.imag, side)
        return float(cv2.LUT(square, LOG_LEVELS).mean())

    return median(level(way * turn) for turn in _OTHER_SIDES) - level(way)

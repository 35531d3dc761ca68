"""Finds dice that are still spinning. Blur makes them discs, which the networks take for balls.

Such a disc is about as wide as a die, has a round rim, and shows its pips as a dot or as rings.
"""

from functools import cache
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from scorekeeper.vision.reader.crops import resized, square_at
from scorekeeper.vision.reading import Frame, Spot

_Field = NDArray[np.floating]

_PIXELS, _DIE = 44, 24
_RADII = 9.5, 11, 12.5, 14, 15.5
_OFFSETS = -4.5, -3, -1.5, 0, 1.5, 3, 4.5
_LEANS = 0, -1.5, 1.5, -3, 3
_GRAIN = 8
"""A slope this gentle may be noise."""
_ROUND_RIM, _ROUND_MARK = 0.85, 0.6
"""How squarely a rim's slopes, and a pip's, must face the middle. A square's reach about 0.7."""
_FAINTEST_MARK = 0.15
"""Its steepness, against the rim's."""


def whirl_at(frame: Frame, spot: Spot, die_size: float) -> Spot | None:
    """The disc around that place, if there is one. The locator may have found only its pip."""
    side = round(die_size * _PIXELS / _DIE)
    cut = resized(square_at(frame, spot.x, spot.y, side), _PIXELS, _PIXELS)
    slopes = np.array(cv2.spatialGradient(cv2.cvtColor(cut, cv2.COLOR_BGR2GRAY)), np.float32)
    facing = slopes / np.sqrt((slopes**2).sum(0) + _GRAIN**2)
    circles, rims = _rims()
    x, y, radius = circles[np.abs(rims @ facing.ravel()).argmax()]
    roundness, steepness = _rings(slopes, facing, x, y)
    rim = max(range(int(radius) - 1, int(radius) + 2), key=lambda ring: steepness[ring])
    if roundness[rim - 1 : rim + 2].max() < _ROUND_RIM:
        return None
    # Seen from the side, its top is not quite over its middle.
    tops = (_rings(slopes, facing, x + dx, y + dy) for dx, dy in product(_LEANS, _LEANS))
    if not any(_marked(*top, rim, _FAINTEST_MARK * steepness[rim]) for top in tops):
        return None
    zoom = side / _PIXELS
    return Spot(spot.x + x * zoom, spot.y + y * zoom, 2 * rim * zoom, spot.score)


def _marked(roundness: _Field, steepness: _Field, rim: int, faintest: float) -> bool:
    """Is there a round edge within the rim, and apart from it?"""
    return any(
        roundness[ring] > _ROUND_MARK
        and steepness[ring] > max(1.5 * steepness[ring:rim].min(), faintest)
        for ring in range(1, 3 * rim // 4)
    )


def _rings(slopes: _Field, facing: _Field, x: float, y: float) -> tuple[_Field, _Field]:
    """At each whole distance from a place: how squarely the slopes face it, and how steeply."""
    outward, reach = _around(x, y)
    rings = reach.round().astype(int).ravel()
    squarely, steeply = (facing * outward).sum(0) ** 3, (slopes * outward).sum(0)
    roundness, steepness = (
        np.abs(np.bincount(rings, each.ravel())) / np.maximum(np.bincount(rings), 1)
        for each in (squarely, steeply)
    )
    return roundness, steepness


@cache
def _around(x: float, y: float) -> tuple[_Field, _Field]:
    """For each pixel, its direction and its distance from a place beside the crop's middle."""
    down, across = np.indices((_PIXELS, _PIXELS), np.float32) - (_PIXELS - 1) / 2
    away = np.stack([across - x, down - y])
    reach = np.hypot(*away)
    return away / np.maximum(reach, 1), reach


@cache
def _rims() -> tuple[list[tuple[float, float, float]], _Field]:
    """The circles that are tried, and for each the outward directions along it."""
    circles, rims = list(product(_OFFSETS, _OFFSETS, _RADII)), []
    for x, y, radius in circles:
        outward, reach = _around(x, y)
        rim = np.maximum(0, 1.2 - np.abs(reach - radius))
        rims.append((outward * rim / rim.sum()).ravel())
    return circles, np.array(rims, np.float32)

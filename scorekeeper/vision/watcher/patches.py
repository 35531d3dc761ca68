"""A die's own small picture, by which it is found again in another frame."""

from dataclasses import dataclass

import cv2
import numpy as np

from scorekeeper.vision.reading import Frame, Spot
from scorekeeper.vision.watcher.motion import LOG_LEVELS, Picture

_SIDE = 20
"""Pixels across a patch."""
_NEARBY = 4
"""Patch pixels around its expected place in which a die is looked for."""
_LEVELS = LOG_LEVELS.astype(np.float32)


@dataclass(frozen=True)
class Match:
    spot: Spot
    likeness: float
    """The correlation with the patch."""
    sharpness: float
    """The contrast of the fine detail there, in levels."""


def patch_at(frame: Frame, spot: Spot) -> Picture:
    return _cut(frame, spot, _NEARBY)[_NEARBY:-_NEARBY, _NEARBY:-_NEARBY].copy()


def find(frame: Frame, spot: Spot, patch: Picture, far: bool = False) -> Match:
    """Where the patch fits best: within a sixth of a width of the spot, or `far`, within half."""
    margin = 3 * _NEARBY if far else _NEARBY
    cut = _cut(frame, spot, margin)
    fit = cv2.matchTemplate(cut, patch, cv2.TM_CCOEFF_NORMED)
    _, likeness, _, (column, row) = cv2.minMaxLoc(fit)
    x = spot.x + (_peak(fit[row], column) - margin) * _step(spot)
    y = spot.y + (_peak(fit[:, column], row) - margin) * _step(spot)
    sharpness = cv2.norm(cut[row : row + _SIDE, column : column + _SIDE]) / _SIDE
    return Match(Spot(x, y, spot.size, spot.score), likeness, sharpness)


def _step(spot: Spot) -> float:
    """Frame pixels to one patch pixel. The patch stops short of the die's neighbours."""
    return 0.8 * spot.size / _SIDE


def _cut(frame: Frame, spot: Spot, margin: int) -> Picture:
    """The fine detail around a spot, which shadows and exposure leave alone."""
    side, step = 2 * (_SIDE + 2 * margin), _step(spot) / 2
    corner = step * (side - 1) / 2
    to_frame = np.array([[step, 0, spot.x - corner], [0, step, spot.y - corner]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(frame, to_frame, (side, side), None, flags, cv2.BORDER_REPLICATE)
    levels = cv2.LUT(cv2.pyrDown(cv2.cvtColor(cut, cv2.COLOR_BGR2GRAY)), _LEVELS)
    smooth: Picture = cv2.GaussianBlur(levels, (3, 3), 0)
    return smooth - cv2.blur(smooth, (9, 9))


def _peak(values: Picture, best: int) -> float:
    """The top of a parabola through the best value and its neighbours."""
    if not 0 < best < len(values) - 1:
        return best
    before, top, after = values[best - 1 : best + 2].tolist()
    return float(best + (after - before) / max(2 * (2 * top - before - after), 1e-6))

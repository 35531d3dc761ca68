"""Counts pips with plain OpenCV: a second opinion that takes only the box from the networks.

From any angle, the pips of one face are blobs of one size and shape, each opposite another about
the face's middle. Those of a side face are narrower, and things that are not dice seldom have any.
"""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import cv2
import numpy as np

from scorekeeper.vision.reader.crops import CROP_MARGIN, crop
from scorekeeper.vision.reading import Frame, Spot

_PIXELS = 60
_DIE = _PIXELS / CROP_MARGIN
_MIDDLE = complex(_PIXELS - 1, _PIXELS - 1) / 2
_CORE = np.flatnonzero(np.hypot(*(np.indices((_PIXELS, _PIXELS)) - _MIDDLE.real)) < 0.34 * _DIE)[
    ::3
]
_WIDER_THAN_A_PIP = np.ones((15, 15), np.uint8)
_INK_LEVELS = 0.5, 0.7, 0.33, 0.85
"""Cuts between the body's colour (0) and the pips' (1), tried until one gives a pattern."""
_THIN = _INK_LEVELS[1]
_PIP_AREA = 0.003 * _DIE**2, 0.13 * _DIE**2
_ALIKE = 0.58
"""A pip's least area, against the largest on its face."""
_FACE = 0.29 * _DIE
_ROUND = 0.66
_FARTHEST_PIP, _FARTHEST_MIDDLE, _OPPOSITE = 0.52 * _DIE, 0.255 * _DIE, 0.08 * _DIE
"""The top face's middle is that far from the box's when seen from 45 degrees."""


@dataclass(frozen=True)
class _Blob:
    place: complex
    area: float
    radius: float


def count_pips(frame: Frame, spot: Spot) -> int | None:
    """None where no clean pattern shows."""
    ink = _ink(cv2.GaussianBlur(crop(frame, spot, _PIXELS), (3, 3), 0))
    for level in _INK_LEVELS:
        inked = (ink > level).view(np.uint8)
        if (pips := _pattern(_blobs(inked))) and _all_the_ink(pips, inked):
            # One row of a 6 passes for a 3, where two pips of the other have run together.
            half = len(pips) == 3 and len(_pattern(_blobs((ink > _THIN).view(np.uint8)))) == 6
            return 6 if half else len(pips)
    return None


def _ink(cut: cv2.typing.MatLike) -> cv2.typing.MatLike:
    """How far each pixel is from its surroundings toward the pips' colour, from 0 to about 1."""
    colours = cut.astype(np.float32)
    samples = colours.reshape(-1, 3)[_CORE]
    unlike_body = samples - np.sort(samples, axis=0)[len(samples) // 2]
    most_unlike = np.argsort((unlike_body**2).sum(1))[-len(samples) // 16 :]
    ink = np.sort(unlike_body[most_unlike], axis=0)[len(most_unlike) // 2]
    # Along the pips' own colour, glints on dark pips and shade on light ones vanish.
    inked = cv2.transform(colours, ink[None] / max(float(ink @ ink), 1))
    return cv2.morphologyEx(inked, cv2.MORPH_TOPHAT, _WIDER_THAN_A_PIP)


def _blobs(inked: cv2.typing.MatLike) -> list[_Blob]:
    blobs = []
    for contour in cv2.findContours(inked, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        # Holes, such as a glint within a pip, run the other way round.
        area = -cv2.contourArea(contour, oriented=True)
        if not _PIP_AREA[0] < area < _PIP_AREA[1]:
            continue
        centre, radius = cv2.minEnclosingCircle(contour)
        place = complex(*centre) - _MIDDLE
        roundness = 4 * math.pi * area / cv2.arcLength(contour, closed=True) ** 2
        if abs(place) < _FARTHEST_PIP and roundness > _ROUND:
            blobs.append(_Blob(place, area, radius))
    return blobs


def _pattern(blobs: list[_Blob]) -> list[_Blob]:
    """The most blobs that are large and lie opposite one another about one middle."""
    largest = max((blob.area for blob in blobs), default=0)
    large = [blob for blob in blobs if blob.area > _ALIKE * largest][:12]
    best: list[_Blob] = []
    for one, other in combinations_with_replacement(large, 2):
        twice_middle = one.place + other.place
        if abs(twice_middle) < 2 * _FARTHEST_MIDDLE:
            mirrored = [twice_middle - blob.place for blob in large]
            paired = [b for b in large if any(abs(b.place - at) < _OPPOSITE for at in mirrored)]
            best = paired if len(best) < len(paired) <= 6 else best
    return best


def _all_the_ink(pips: list[_Blob], inked: cv2.typing.MatLike) -> bool:
    """Pips that ran together, or were passed over, leave ink on the face."""
    middle = _MIDDLE + sum(pip.place for pip in pips) / len(pips)
    face = np.zeros(inked.shape, np.uint8)
    cv2.circle(face, (round(middle.real), round(middle.imag)), round(_FACE), (255,), -1)
    for pip in pips:
        at = _MIDDLE + pip.place
        cv2.circle(face, (round(at.real), round(at.imag)), round(pip.radius + 1.5), (0,), -1)
    return cv2.countNonZero(cv2.bitwise_and(face, inked)) < 0.5 * max(pip.area for pip in pips)

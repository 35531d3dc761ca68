"""Takes several looks at one lying die, and combines them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import cv2
import numpy as np

from scorekeeper.vision.doubt import Doubt, weakest
from scorekeeper.vision.reader.calibration import Clues, chance, log_odds
from scorekeeper.vision.reader.crops import VIEW_SIDE
from scorekeeper.vision.reading import Die, Frame, Spot

_MATTERS_OF_DEGREE = {Doubt.UNCLEAR_FACE, Doubt.MAYBE_NO_DIE}
"""Doubts that further looks can lift. Any other stands if half of the looks have it."""
_VIEWS = (0, 1, 1), (25, 1.08, -1), (-40, 1, 1), (0, 1.12, -1), (40, 0.95, 1), (-20, 1.05, -1)
"""Degrees of turn, the box's scale, and -1 for a mirror image. The turns are small: from a low
camera, only being upright tells a top face from a side."""
_LARGEST = 128
"""Pixels. A larger find is shrunk first: turning and sharpening a whole hand takes a second."""
_SHARPENING, _PIP_BLUR = 0.7, 1 / 30
"""All views but the first get so much more of the detail that is this fine, in die sizes."""
_LEAST = 1e-4
"""No one look rules a face out further than this."""


def viewed(places: Sequence[tuple[Frame, Spot]], view: int) -> tuple[Frame, Spot]:
    """A small picture of a die, and the die in it, from its places in one frame or more.

    Averaging frames takes out their noise. They share the classifier's mistakes; views less so.
    """
    if (zoom := _LARGEST / places[0][1].size) < 1:
        places = [_shrunk(frame, spot, zoom) for frame, spot in places]
    (_, spot), (degrees, scale, mirror) = places[0], _VIEWS[view % len(_VIEWS)]
    middle = round(VIEW_SIDE * spot.size / 2)
    to_frame = cv2.getRotationMatrix2D((0, 0), degrees, 1) * np.array((mirror, 1, 1))
    # Whole pixels, so that the first frame is not resampled unless it is turned.
    corner = np.round((spot.x, spot.y)) - (spot.x, spot.y) - to_frame[:, :2] @ (middle, middle)
    flags, side = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, 2 * middle + 1
    total = np.zeros((side, side, 3), np.float32)
    for frame, place in places:
        to_frame[:, 2] = np.add(corner, (place.x, place.y))
        total += cv2.warpAffine(frame, to_frame, (side, side), None, flags, cv2.BORDER_REPLICATE)
    gain = _SHARPENING * bool(view) / len(places)
    soft = cv2.GaussianBlur(total, (0, 0), _PIP_BLUR * spot.size) if gain else total
    picture = cv2.addWeighted(total, 1 / len(places) + gain, soft, -gain, 0, dtype=cv2.CV_8U)
    return np.asarray(picture, np.uint8), Spot(middle, middle, scale * spot.size, spot.score)


def _shrunk(frame: Frame, spot: Spot, zoom: float) -> tuple[Frame, Spot]:
    reach = VIEW_SIDE * spot.size
    left, top = (max(0, int(middle - reach)) for middle in (spot.x, spot.y))
    part = frame[top : int(spot.y + reach), left : int(spot.x + reach)]
    small = cv2.resize(part, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    x, y = ((middle + 0.5) * zoom - 0.5 for middle in (spot.x - left, spot.y - top))
    return np.asarray(small, np.uint8), Spot(x, y, spot.size * zoom, spot.score)


def fuse(looks: Sequence[Die], weights: Clues) -> Die:
    named = Counter(doubt for look in looks for doubt in look.doubts)
    doubts = frozenset(d for d, times in named.items() if 2 * times >= len(looks))
    probability = chance(weights, followed_clues(looks))
    unseen = named[Doubt.MAYBE_NO_DIE] > named[Doubt.UNCLEAR_FACE]
    reason = Doubt.MAYBE_NO_DIE if unseen else Doubt.UNCLEAR_FACE
    return replace(
        looks[-1],
        faces=_faces(looks),
        probability=probability,
        doubts=(doubts - _MATTERS_OF_DEGREE) or weakest({reason: probability}),
        logo=2 * sum(look.logo for look in looks) >= len(looks),
    )


def followed_clues(looks: Sequence[Die]) -> Clues:
    faces = _faces(looks)
    value = faces.index(max(faces)) + 1
    agreeing = [log_odds(look.probability) for look in looks if look.value == value] or [0]
    others = [log_odds(max(look.faces[value - 1], _LEAST)) for look in looks if look.value != value]
    against = max((look.probability for look in looks if look.value != value), default=0)
    return {
        "usual_look": fmean(agreeing + others),
        "best_look": max(agreeing),
        "looks": math.log(min(len(agreeing), 6)),
        "disagreeing": 1 - len(agreeing) / len(looks),
        "best_against": max(0, log_odds(against)),
    }


def _faces(looks: Sequence[Die]) -> tuple[float, ...]:
    # Frames of a lying die share their errors, so they are averaged, not multiplied.
    odds = np.exp(np.log(np.maximum([look.faces for look in looks], _LEAST)).mean(0))
    return tuple((odds / odds.sum()).tolist())

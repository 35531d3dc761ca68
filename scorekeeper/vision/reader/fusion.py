"""Combines several frames' readings of one lying die."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from scorekeeper.vision.doubt import Doubt, weakest
from scorekeeper.vision.reader.calibration import Clues, chance, log_odds
from scorekeeper.vision.reading import Die

_MATTERS_OF_DEGREE = {Doubt.UNCLEAR_FACE, Doubt.MAYBE_NO_DIE}
"""Doubts that further looks can lift. Any other stands if half of the looks have it."""


def fuse(looks: Sequence[Die], missed: int, weights: Clues) -> Die:
    named = Counter(doubt for look in looks for doubt in look.doubts)
    doubts = frozenset(d for d, times in named.items() if 2 * times >= len(looks))
    probability = chance(weights, followed_clues(looks, missed))
    unseen = missed + named[Doubt.MAYBE_NO_DIE] > named[Doubt.UNCLEAR_FACE]
    reason = Doubt.MAYBE_NO_DIE if unseen else Doubt.UNCLEAR_FACE
    return replace(
        looks[-1],
        faces=_faces(looks),
        probability=probability,
        doubts=(doubts - _MATTERS_OF_DEGREE) or weakest({reason: probability}),
        logo=2 * sum(look.logo for look in looks) >= len(looks),
    )


def followed_clues(looks: Sequence[Die], missed: int) -> Clues:
    faces = _faces(looks)
    value = faces.index(max(faces)) + 1
    agreeing = [log_odds(look.probability) for look in looks if look.value == value] or [0]
    against = max((look.probability for look in looks if look.value != value), default=0)
    return {
        "usual_look": fmean(agreeing),
        "best_look": max(agreeing),
        "looks": math.log(min(len(agreeing), 6)),
        "disagreeing": 1 - len(agreeing) / len(looks),
        "best_against": max(0, log_odds(against)),
        "missed": missed / (missed + len(looks)),
    }


def _faces(looks: Sequence[Die]) -> tuple[float, ...]:
    # Frames of a lying die share their errors, so they are averaged, not multiplied.
    weights = [0.05 + look.probability**2 for look in looks]
    return tuple(np.average([look.faces for look in looks], 0, weights).tolist())

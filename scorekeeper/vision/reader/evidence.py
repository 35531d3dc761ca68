"""Weighs what the locator, the classifier and the pip count say, and decides what is sure."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from statistics import median

from scorekeeper.vision.reader.classifier import Classification
from scorekeeper.vision.reading import Die, Reading, Spot, distance

_DIE = 0.5
"""A find with more `weight` than this is a die."""
_SIZE_RATIO = 1.9
"""Dice on one table are within this factor of their middle size, unless plainly dice."""
_PLAINLY = 0.85
_FAINT_PEAK = 0.35
_SMALLEST_SURE = 24
"""Pixels. The classifier has seen few smaller dice, and a speck of that size can pass for a 1."""
_IN_FRAME = 0.3
"""A die whose centre is nearer to the frame's edge than this share of its size is cut off."""


@dataclass(frozen=True)
class Thresholds:
    """What it takes for a reading to be sure, as fitted by `calibration.thresholds`."""

    sure_face_agreed: float
    """The least probability of a sure face, where the pip count agrees."""
    sure_face_alone: float
    """The same where the pip count differs or is missing."""
    sure_weight: float
    """The least `weight` of a sure die."""
    suspect_weight: float
    """A rejected find with more `weight` than this may be a missed die."""
    suspect_score: float
    """So may one that the locator scores above this, whatever the classifier makes of it."""

    @classmethod
    def load(cls, path: Path) -> "Thresholds":
        return cls(**json.loads(path.read_bytes()))


@dataclass(frozen=True)
class Candidate:
    classification: Classification
    pips: int | None
    margin: float
    """From the centre to the nearest edge of the frame, in die sizes."""

    @property
    def spot(self) -> Spot:
        return self.classification.spot

    @property
    def agreed(self) -> bool:
        return self.pips == self.classification.faces.index(max(self.classification.faces)) + 1

    @cached_property
    def weight(self) -> float:
        """How much this looks like a die to both networks and the pip count, from 0 to 1."""
        # Many things show one or two round spots, but few show three or more alike.
        doubt = 0.3 if self.agreed and (self.pips or 0) >= 3 else 0.7
        return float(self.classification.presence**doubt * min(self.spot.score / 0.7, 1) ** 0.45)


def overlap(one: Spot, other: Spot) -> bool:
    """Whether two spots are too close to be two dice. A die swallows the finds inside it."""
    small, large = sorted((one.size, other.size))
    reach = 0.5 if small < 0.75 * large else 0.42
    return distance(one, other) < reach * large


def ruled_out(spot: Spot, finds: Sequence[Candidate]) -> bool:
    """Whether the plain dice found so far leave no reason to examine a spot."""
    dice = [find for find in finds if find.weight > _PLAINLY]
    if any(overlap(spot, die.spot) and spot.size < 1.3 * die.spot.size for die in dice):
        return True
    return bool(dice) and spot.score < _FAINT_PEAK and not _fits(spot, dice)


def pick_dice(finds: Sequence[Candidate]) -> list[Candidate]:
    dice: list[Candidate] = []
    # One face of a die can pass for a die itself, so among plain dice the larger goes first.
    for find in sorted(finds, key=lambda f: (min(f.weight, _PLAINLY), f.spot.size), reverse=True):
        free = find.weight > _DIE and not any(overlap(find.spot, die.spot) for die in dice)
        if free and not _is_a_heap(find, finds):
            dice.append(find)
    return [die for die in dice if die.weight > _PLAINLY or _fits(die.spot, dice)]


def typical_size(dice: Sequence[Candidate]) -> float:
    best = max(die.weight for die in dice)
    return median(die.spot.size for die in dice if die.weight > 0.85 * best)


def weigh(finds: Sequence[Candidate], thresholds: Thresholds) -> Reading:
    dice = pick_dice(finds)
    suspects = tuple(
        find.spot
        for find in finds
        if (find.weight > thresholds.suspect_weight or find.spot.score > thresholds.suspect_score)
        and not any(overlap(find.spot, die.spot) for die in dice)
        and (not dice or find.weight > _DIE or _fits(find.spot, dice))
    )
    return Reading(
        tuple(
            Die(
                f.spot.x,
                f.spot.y,
                f.spot.size,
                f.classification.faces,
                float(_sure(f, dice, thresholds)),
            )
            for f in sorted(dice, key=lambda find: find.spot.x)
        ),
        suspects,
    )


def _is_a_heap(find: Candidate, finds: Sequence[Candidate]) -> bool:
    """Dice packed in a block can pass for one large die, but less well than for themselves."""
    parts = [
        part
        for part in finds
        if part.weight > _PLAINLY
        and part.spot.score > find.spot.score
        and part.spot.size < 0.6 * find.spot.size
        and overlap(part.spot, find.spot)
    ]
    return any(not overlap(one.spot, other.spot) for one, other in combinations(parts, 2))


def _fits(spot: Spot, dice: Sequence[Candidate]) -> bool:
    return 1 / _SIZE_RATIO < spot.size / typical_size(dice) < _SIZE_RATIO


def _sure(find: Candidate, dice: Sequence[Candidate], thresholds: Thresholds) -> bool:
    needed = thresholds.sure_face_agreed if find.agreed else thresholds.sure_face_alone
    return (
        max(find.classification.faces) >= needed
        and find.weight >= thresholds.sure_weight
        and find.margin > _IN_FRAME
        and find.spot.size >= _SMALLEST_SURE
        and _fits(find.spot, dice)
    )

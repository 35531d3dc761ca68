"""What is known of each place that may be a die, and which of those places are the dice."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import median

from scorekeeper.vision.doubt import SURE
from scorekeeper.vision.reader.calibration import Clues, chance, log_odds
from scorekeeper.vision.reader.classifier import Classification
from scorekeeper.vision.reading import Spot, distance

PLAINLY = 0.95
"""A candidate this likely is a die, whatever the others are like."""
SIZE_RATIO = 1.9
"""Dice on one table are within this factor of their middle size."""
FAINT_PEAK = 0.3
_MANY_PIPS = 3
"""Many things show one or two round spots, but few show this many alike."""
_CLEAR_TOP = 4
_FLAT = 20
"""The classifier evens out contrast, so below this it may see pips in mere grain."""
_LIKE_COLOURS, _LIKE_SIZES = 0.08, 0.3
_WELL_SEEN = 40
"""Pixels across, beyond which a die gets no easier to read."""


@dataclass(frozen=True)
class Candidate:
    classification: Classification
    pips: int | None
    margin: float
    """From the centre to the nearest edge of the frame, in die sizes."""
    weights: Clues
    """The calibration's `die`."""
    colour: Sequence[float] = (0, 0, 0)
    """Its body's: a median, which the number of pips hardly changes."""
    contrast: float = _FLAT
    """The standard deviation of its most varied colour channel."""
    whirl: Spot | None = None
    """A disc around it that may be a spinning die."""

    @property
    def spot(self) -> Spot:
        return self.classification.spot

    @cached_property
    def value(self) -> int | None:
        """The likeliest number of pips, or None if something else is likelier on top."""
        seen = self.classification
        best = max(seen.faces)
        return seen.faces.index(best) + 1 if best >= seen.logo + seen.numerals else None

    @property
    def overcounted(self) -> bool:
        """Whether OpenCV found a clean pattern of many pips, and the classifier fewer."""
        return self.value is not None and (self.pips or 0) > max(self.value, _MANY_PIPS - 1)

    @property
    def shared_clues(self) -> Clues:
        """Those that bear on both whether this is a die and what it shows."""
        counted, read = self.pips or 0, self.value or 0
        return {
            "pips_agree": 0 < counted == read,
            # The count's own mistakes are mostly pips that it lost.
            "fewer_pips": 0 < counted < read,
            "more_pips": counted > read,
            "no_pips": self.value is None,
            "small": max(0, math.log(_WELL_SEEN / self.spot.size)),
        }

    @property
    def clues(self) -> Clues:
        seen = self.classification
        return {
            "classifier": log_odds(seen.presence),
            "flat": max(0, math.log(_FLAT / (self.contrast + 1))),
            "locator": log_odds(self.spot.score),
            "faint_peak": min(0, log_odds(self.spot.score)),
            "clear_top": min(log_odds(max(*seen.faces, seen.logo, seen.numerals)), _CLEAR_TOP),
            # A glint on anything round passes for one pip.
            "one_pip": self.value == 1,
            "many_pips_agree": self.pips == self.value and (self.pips or 0) >= _MANY_PIPS,
            **self.shared_clues,
        }

    @cached_property
    def likelihood(self) -> float:
        """That this is a die, going by itself."""
        return chance(self.weights, self.clues)


def overlap(one: Spot, other: Spot) -> bool:
    """Whether two spots are too close to be two dice. A die swallows the finds inside it."""
    small, large = sorted((one.size, other.size))
    reach = 0.5 if small < 0.75 * large else 0.42
    return distance(one, other) < reach * large


def repeats(one: Spot, other: Spot) -> bool:
    """Whether two spots are about the same in place and size."""
    return overlap(one, other) and 0.6 < one.size / other.size < 1 / 0.6


def ruled_out(spot: Spot, candidates: Sequence[Candidate]) -> bool:
    """Whether the plain dice found so far leave no reason to examine a spot."""
    dice = [candidate for candidate in candidates if candidate.likelihood > PLAINLY]
    faint = spot.score < FAINT_PEAK
    if any(overlap(spot, d.spot) and (faint or spot.size < 1.3 * d.spot.size) for d in dice):
        return True
    return bool(dice) and faint and size_ratio(spot, dice) > SIZE_RATIO


def apart(candidates: Sequence[Candidate]) -> list[Candidate]:
    """One candidate for each place: of those that overlap, the best."""
    chosen: list[Candidate] = []
    # One face of a die can pass for a die itself, so among plain dice the larger goes first.
    ranked = sorted(
        _likeliest_boxes(candidates), key=lambda c: (min(_claim(c), PLAINLY), c.spot.size)
    )
    for candidate in reversed(ranked):
        free = not any(overlap(candidate.spot, other.spot) for other in chosen)
        if free and not _is_a_heap(candidate, candidates):
            chosen.append(candidate)
    return chosen


def typical_size(candidates: Sequence[Candidate]) -> float:
    best = max(candidate.likelihood for candidate in candidates)
    return median(c.spot.size for c in candidates if c.likelihood >= 0.9 * best)


def size_ratio(spot: Spot, candidates: Sequence[Candidate]) -> float:
    """How many times larger or smaller it is than the likeliest of these."""
    ratio = spot.size / typical_size(candidates)
    return max(ratio, 1 / ratio)


def likeness(one: Candidate, other: Candidate) -> float:
    """From 0 to 1, for the same colour and size."""
    colours = math.dist(one.colour, other.colour) / (sum(one.colour) + sum(other.colour) + 30)
    sizes = math.log(one.spot.size / other.spot.size)
    return math.exp(-((colours / _LIKE_COLOURS) ** 2) - (sizes / _LIKE_SIZES) ** 2)


def _claim(candidate: Candidate) -> float:
    """To its place. Among finds that are all dismissed, the locator's best stands for the place."""
    return max(candidate.likelihood, (1 - SURE) * candidate.spot.score)


def _likeliest_boxes(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Of boxes that read one die alike, the likeliest is the best fit."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=_claim, reverse=True):
        alike = (other.spot for other in kept if other.value == candidate.value)
        if not any(repeats(candidate.spot, spot) for spot in alike):
            kept.append(candidate)
    return kept


def _is_a_heap(whole: Candidate, candidates: Sequence[Candidate]) -> bool:
    """Dice packed together can pass for one large die, but less well than for themselves."""
    parts = [
        part
        for part in candidates
        if part.likelihood > max(whole.likelihood, 0.5)
        and part.spot.size < 0.75 * whole.spot.size
        and overlap(part.spot, whole.spot)
    ]
    return any(not overlap(one.spot, other.spot) for one, other in combinations(parts, 2))

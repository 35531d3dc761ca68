"""Whether a candidate is a die, in the light of what else the picture holds."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median

from scorekeeper.vision.doubt import SURE
from scorekeeper.vision.reader.calibration import Clues, chance, log_odds
from scorekeeper.vision.reader.candidates import (
    FAINT_PEAK,
    PLAINLY,
    Candidate,
    likeness,
    typical_size,
)
from scorekeeper.vision.reading import Spot

SHOWN = 0.4
"""Beside dice, a find this likely is shown: tapping one away is less work than adding one."""
BY_ITSELF: Clues = {"bias": 0, "by_itself": 1}
"""The weights with which company changes nothing."""
_USUAL_SPREAD = 0.15
"""The boxes of one set's dice differ by about this much, as the log of a ratio."""
_USUAL_PALLOR = 0.3
"""And their contrasts by this much."""
_DENIED, _DISPUTED = 0.2, 0.8
"""Below the first from the classifier, round spots make no die of a lone thing, such as a card.
Beside dice they make it no likelier than the second: a plug can be their twin."""
_DISMISSED = -3
"""Log odds. Below this, a find's own evidence is fitted with a slope of its own."""
_TELLING = -7, 8
"""Log odds. Beyond these, the networks' further certainty says little."""
_FIRM_PEAK = 0.5
_MOST_PEERS = 8
_MOST_SWELLING = 1.6
_BORROWED = 0.3
"""With this share of its box on dice, a faint find owes its likeness to their pips and shadows."""


class Company:
    def __init__(self, places: Sequence[Candidate], weights: Clues, expected: bool) -> None:
        self._places, self._weights, self._expected = places, weights, expected
        self._plain = [place for place in places if place.likelihood > PLAINLY][:_MOST_PEERS]
        self._half_dice = sum(map(_halfness, places))
        self._clutter = sum(map(_thingness, places))
        """About how many things in the picture have a die's shape, and are none."""

    def clues(self, candidate: Candidate) -> Clues:
        plain = self._peers(candidate)
        twin = max((likeness(candidate, die) for die in plain), default=0)
        one_set = fmean([likeness(*pair) for pair in pairwise(plain)] or [0])
        growth = math.log(candidate.spot.size / typical_size(plain)) if plain else 0
        faintest = min((die.contrast for die in plain), default=0)
        pallor = math.log1p(faintest) - math.log1p(candidate.contrast)
        company = self._expected or bool(plain)
        by_itself, peak = log_odds(candidate.likelihood), log_odds(candidate.spot.score)
        usual_peak = median([log_odds(die.spot.score) for die in plain] or [peak])
        seen = log_odds(candidate.classification.presence)
        return {
            "by_itself": by_itself,
            "dismissed": min(0, by_itself - _DISMISSED),
            "classifier": min(max(seen, _TELLING[0]), _TELLING[1]),
            "company": company,
            "lone_speck": (not company) * candidate.shared_clues["small"],
            "smaller": max(0, -growth - _USUAL_SPREAD),
            "larger": max(0, growth - _USUAL_SPREAD),
            "fainter": max(0, pallor - _USUAL_PALLOR),
            "weaker": max(0, usual_peak - peak),
            "twin": twin,
            "outsider": one_set * (1 - twin),
            # Print passes for a logo, but a logo die matches the rest of its set.
            "odd_logo": (candidate.value is None) * (1 - twin),
            # Among many things that half pass for dice, one more is no surprise.
            "busy": math.log1p(max(0, self._half_dice - _halfness(candidate))),
            "clutter": math.log1p(self._clutter_beside(candidate)),
            "look_alikes": math.log1p(self.look_alikes(candidate)),
        }

    def presence(self, candidate: Candidate) -> float:
        clues = self.clues(candidate)
        presence = chance(self._weights, clues)
        denied = candidate.classification.presence < _DENIED
        if (denied and not clues["company"]) or self._one_of_many_keys(candidate):
            return min(presence, SHOWN)
        if denied and self._peers(candidate):
            presence = min(presence, _DISPUTED)
        # The networks know only whole, sharp dice, so a twin of the dice stays a suspect.
        peak = FAINT_PEAK if candidate.margin < 0.5 else _FIRM_PEAK
        twin, firm = clues["twin"], candidate.margin > 0 and candidate.spot.score > peak
        half_seen = candidate.classification.presence * (candidate.spot.score > FAINT_PEAK)
        resemblance = max(twin * half_seen, twin * twin * firm, self._swollen_die(candidate))
        # Among clutter, something always resembles the dice.
        resemblance /= (1 + self._clutter_beside(candidate)) ** 2
        # Less of a resemblance is left to the fit for overlooked dice.
        return max(presence, resemblance * SHOWN) if resemblance * SHOWN > 1 - SURE else presence

    def look_alikes(self, candidate: Candidate) -> float:
        """About how many other things have its colour and size, and are no dice."""
        others = (place for place in self._places if place is not candidate)
        return sum(likeness(candidate, other) * _thingness(other) for other in others)

    def _peers(self, candidate: Candidate) -> list[Candidate]:
        return [die for die in self._plain if die is not candidate]

    def _clutter_beside(self, candidate: Candidate) -> float:
        return max(0, self._clutter - _thingness(candidate))

    def _swollen_die(self, candidate: Candidate) -> float:
        """Blur makes a die larger and changes its colour. Clutter makes such a find no surprise."""
        plain = self._peers(candidate)
        if not plain or candidate.margin < 0.5:
            return 0
        if not 1 < candidate.spot.size / typical_size(plain) < _MOST_SWELLING:
            return 0
        others = sum(place.likelihood < 0.5 for place in self._places if place is not candidate)
        covered = sum(_share_within(candidate.spot, die.spot) for die in plain)
        own = max(0, 1 - covered / _BORROWED)
        return own * candidate.classification.presence / (1 + others)

    def _one_of_many_keys(self, candidate: Candidate) -> bool:
        """Among look-alikes that are mostly no dice and show no pips, one may pass by luck."""
        squares = (place for place in self._places if place.spot.score > _FIRM_PEAK)
        alike = [place for place in squares if likeness(candidate, place) > 0.5]
        if any(place.pips and place.pips == place.value for place in [candidate, *alike]):
            return False
        return len(alike) > 2 and fmean(place.likelihood for place in alike) < 0.5


def _halfness(candidate: Candidate) -> float:
    """1 for an even chance of being a die, and 0 for certainty either way."""
    return 4 * candidate.likelihood * (1 - candidate.likelihood)


def _thingness(candidate: Candidate) -> float:
    """1 for what has a die's shape to the locator, and is surely no die."""
    return candidate.spot.score * (1 - candidate.likelihood)


def _share_within(box: Spot, other: Spot) -> float:
    reach, most = (box.size + other.size) / 2, min(box.size, other.size)
    sides = (min(max(0, reach - abs(gap)), most) for gap in (box.x - other.x, box.y - other.y))
    return math.prod(sides) / box.size**2

"""Whether a candidate is a die, in the light of what else the picture holds."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from scorekeeper.vision.doubt import SURE
from scorekeeper.vision.reader.calibration import Clues, chance, log_odds
from scorekeeper.vision.reader.candidates import (
    FAINT_PEAK,
    PLAINLY,
    Candidate,
    likeness,
    typical_size,
)

SHOWN = 0.4
"""Beside dice, a find this likely is shown: tapping one away is less work than adding one."""
_USUAL_SPREAD = 0.15
"""The boxes of one set's dice differ by about this much, as the log of a ratio."""
_USUAL_PALLOR = 0.3
"""And their contrasts by this much."""
_DENIED = 0.2
"""Below this from the classifier, round spots make no die of a lone thing, such as a card."""
_FIRM_PEAK = 0.5
_MOST_PEERS = 8
_MOST_SWELLING = 1.6


class Company:
    def __init__(self, places: Sequence[Candidate], weights: Clues, expected: bool) -> None:
        self._places, self._weights, self._expected = places, weights, expected
        self._plain = [place for place in places if place.likelihood > PLAINLY][:_MOST_PEERS]
        self._half_dice = sum(map(_halfness, places))

    def clues(self, candidate: Candidate) -> Clues:
        plain = self._peers(candidate)
        twin = max((likeness(candidate, die) for die in plain), default=0)
        one_set = fmean([likeness(*pair) for pair in pairwise(plain)] or [0])
        growth = math.log(candidate.spot.size / typical_size(plain)) if plain else 0
        faintest = min((die.contrast for die in plain), default=0)
        pallor = math.log1p(faintest) - math.log1p(candidate.contrast)
        company = self._expected or bool(plain)
        return {
            "by_itself": log_odds(candidate.likelihood),
            "company": company,
            "lone_speck": (not company) * candidate.shared_clues["small"],
            "smaller": max(0, -growth - _USUAL_SPREAD),
            "larger": max(0, growth - _USUAL_SPREAD),
            "fainter": max(0, pallor - _USUAL_PALLOR),
            "twin": twin,
            "outsider": one_set * (1 - twin),
            # Print passes for a logo, but a logo die matches the rest of its set.
            "odd_logo": (candidate.value is None) * (1 - twin),
            # Among many things that half pass for dice, one more is no surprise.
            "busy": math.log1p(max(0, self._half_dice - _halfness(candidate))),
        }

    def presence(self, candidate: Candidate) -> float:
        clues = self.clues(candidate)
        presence = chance(self._weights, clues)
        denied = not clues["company"] and candidate.classification.presence < _DENIED
        if denied or self._one_of_many_keys(candidate):
            return min(presence, SHOWN)
        # The networks know only whole, sharp dice, so a twin of the dice stays a suspect.
        twin, firm = clues["twin"], candidate.margin > 0 and candidate.spot.score > _FIRM_PEAK
        half_seen = candidate.classification.presence * (candidate.spot.score > FAINT_PEAK)
        resemblance = max(twin * half_seen, twin * twin * firm, self._swollen_die(candidate))
        # Less of a resemblance is left to the fit for overlooked dice.
        return max(presence, resemblance * SHOWN) if resemblance * SHOWN > 1 - SURE else presence

    def _peers(self, candidate: Candidate) -> list[Candidate]:
        return [die for die in self._plain if die is not candidate]

    def _swollen_die(self, candidate: Candidate) -> float:
        """Blur makes a die larger and changes its colour. Clutter makes such a find no surprise."""
        plain = self._peers(candidate)
        if not plain or candidate.margin < 0.5:
            return 0
        if not 1 < candidate.spot.size / typical_size(plain) < _MOST_SWELLING:
            return 0
        others = sum(place.likelihood < 0.5 for place in self._places if place is not candidate)
        return candidate.classification.presence / (1 + others)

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

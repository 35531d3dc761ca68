"""Weighs one picture's candidates into a reading, with its probability and its doubts."""

import math
from collections.abc import Sequence
from functools import cached_property

from scorekeeper.vision.doubt import SURE, Doubt, weakest
from scorekeeper.vision.reader.calibration import Calibration, Clues, chance, log_odds
from scorekeeper.vision.reader.candidates import SIZE_RATIO, Candidate, apart, size_ratio
from scorekeeper.vision.reading import Die, Reading, distance

SMALLEST_SURE = 24
"""Pixels. The classifier has seen few smaller dice, and a speck of that size can pass for a 1."""
IN_FRAME = 0.35
"""A die whose centre is nearer to the frame's edge than this share of its size is cut off."""
_MAYBE_NUMERALS = 0.1
_TOO_MANY_LOGOS = 3
"""So many dice without one pip on top are not an ordinary set."""


class Evidence:
    """`logo` is the face that a picture in place of pips counts as, if anybody has said.

    `expected` tells that the candidates were sought at the known size of a table's dice.
    """

    def __init__(
        self,
        candidates: Sequence[Candidate],
        calibration: Calibration,
        logo: int | None = None,
        expected: bool = False,
    ) -> None:
        self._candidates = candidates
        self._calibration = calibration
        self._logo = logo
        self._expected = expected
        self.places = apart(candidates)

    def reading(self) -> Reading:
        rejected = [(c, chance) for c, chance in self._presences if chance <= 0.5]
        complete = math.prod(1 - chance for _, chance in rejected)
        if self.dice:
            complete *= chance(self._calibration.complete, self.complete_clues())
        dice = [self._die(c, presence) for c, presence in self._presences if presence > 0.5]
        suspects = tuple(c.spot for c, presence in rejected if presence > 1 - SURE)
        return Reading(tuple(sorted(dice, key=lambda die: die.x)), suspects, complete)

    @cached_property
    def dice(self) -> list[Candidate]:
        return [candidate for candidate, presence in self._presences if presence > 0.5]

    def company_clues(self, candidate: Candidate) -> Clues:
        others = [other for other in self.places if other is not candidate]
        company = max((other.likelihood for other in others), default=0)
        ratio = size_ratio(candidate.spot, others) if others else 1
        return {
            "by_itself": log_odds(candidate.likelihood),
            "unlikely": min(0, log_odds(candidate.likelihood)),
            "company": 1 if self._expected else company,
            "odd_size": company * max(0, math.log(ratio / 1.3)),
        }

    def face_clues(self, candidate: Candidate) -> Clues:
        seen = candidate.classification
        return {
            "classifier": log_odds(max(self._faces(candidate))),
            "presence": log_odds(seen.presence),
            "cut": max(0, 0.5 - candidate.margin),
            **candidate.shared_clues,
        }

    def complete_clues(self) -> Clues:
        """Where the dice that were found are hard to see, another may have been overlooked."""
        hidden = (
            other.likelihood
            for other in self._candidates
            if all(other is not place for place in self.places)
            and all(distance(other.spot, die.spot) > 0.3 * die.spot.size for die in self.dice)
        )
        return {
            "weakest_die": log_odds(min(die.likelihood for die in self.dice)),
            "weakest_peak": log_odds(min(die.spot.score for die in self.dice)),
            "swallowed": max(hidden, default=0),
            "dice": math.log(len(self.dice)),
        }

    @cached_property
    def _presences(self) -> list[tuple[Candidate, float]]:
        weights = self._calibration.company
        return [(place, chance(weights, self.company_clues(place))) for place in self.places]

    def _faces(self, candidate: Candidate) -> tuple[float, ...]:
        seen = candidate.classification
        unknown = (seen.numerals + (0 if self._logo else seen.logo)) / len(seen.faces)
        return tuple(
            pips + unknown + seen.logo * (face == self._logo)
            for face, pips in enumerate(seen.faces, 1)
        )

    def _die(self, candidate: Candidate, presence: float) -> Die:
        spot, seen, faces = candidate.spot, candidate.classification, self._faces(candidate)
        logo = candidate.value is None and seen.logo > seen.numerals
        found = {
            Doubt.TOO_SMALL: spot.size < SMALLEST_SURE,
            Doubt.CUT_OFF: candidate.margin < IN_FRAME,
            Doubt.ODD_SIZE: size_ratio(spot, self.dice) > SIZE_RATIO,
            Doubt.UNKNOWN_LOGO: logo and not self._logo,
            Doubt.NUMERALS: seen.numerals > _MAYBE_NUMERALS or (logo and self._no_ordinary_set),
        }
        doubts = frozenset(doubt for doubt, holds in found.items() if holds)
        face = chance(self._calibration.face, self.face_clues(candidate))
        if doubts & {Doubt.UNKNOWN_LOGO, Doubt.NUMERALS}:
            face = min(face, max(faces))
        doubts = doubts or weakest({Doubt.MAYBE_NO_DIE: presence, Doubt.UNCLEAR_FACE: face})
        return Die(spot.x, spot.y, spot.size, faces, presence * face, doubts=doubts, logo=logo)

    @property
    def _no_ordinary_set(self) -> bool:
        if any(die.classification.numerals > 0.5 for die in self.dice):
            return True
        return len(self.dice) >= _TOO_MANY_LOGOS and not any(die.value for die in self.dice)

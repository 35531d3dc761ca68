"""Weighs one picture's candidates into a reading, with its probability and its doubts."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from statistics import fmean

from scorekeeper.vision.doubt import SURE, Doubt, weakest
from scorekeeper.vision.reader.calibration import Calibration, Clues, chance, log_odds
from scorekeeper.vision.reader.candidates import (
    SIZE_RATIO,
    Candidate,
    apart,
    overlap,
    size_ratio,
)
from scorekeeper.vision.reader.company import SHOWN, Company
from scorekeeper.vision.reader.logos import NO_THROWS, Precedent, with_likely_logos
from scorekeeper.vision.reading import Die, Reading, Spot, distance

SMALLEST_SURE = 24
"""Pixels. The classifier has seen few smaller dice, and a speck of that size can pass for a 1."""
IN_FRAME = 0.35
"""A die whose centre is nearer to the frame's edge than this share of its size is cut off."""
_CLEAR_OF_THE_EDGE = 0.7
_FIRST_DIE = 0.8
"""A picture without one find as likely as this is taken to hold no dice, unless some are due."""
_GOOD_CONTRAST = 55
_COUNT_SHARE = 0.25
_MAYBE_NUMERALS = 0.1
_TOO_MANY_LOGOS = 3
"""So many dice without one pip on top are not an ordinary set."""
_CERTAIN = {"bias": 12}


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
        lighting: Clues | None = None,
    ) -> None:
        self._lighting = lighting or {}
        self._calibration = calibration
        self._logo = logo
        self._expected = expected
        self.places = with_likely_logos(apart(candidates), known=bool(logo))
        self.company = Company(self.places, calibration.company, expected)

    def reading(self) -> Reading:
        missed = [(place.spot, presence) for place, presence in self._rejected]
        missed += [(whirl, SHOWN) for whirl in self._whirls()]
        complete = math.prod(1 - presence for _, presence in missed)
        if self.dice:
            complete *= chance(self._calibration.complete, self.complete_clues())
        dice = [self._die(c, presence) for c, presence in self._presences if presence > self._bar]
        suspects = tuple(spot for spot, presence in missed if presence > 1 - SURE)
        return Reading(tuple(sorted(dice, key=lambda die: die.x)), suspects, complete)

    @cached_property
    def dice(self) -> list[Candidate]:
        return [candidate for candidate, presence in self._presences if presence > self._bar]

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
        pairs = combinations([die.spot for die in self.dice], 2)
        return {
            "found": math.log(len(self.dice)),
            "weakest_peak": log_odds(min(die.spot.score for die in self.dice)),
            "contrast": math.log((min(die.contrast for die in self.dice) + 1) / _GOOD_CONTRAST),
            "packed": math.sqrt(sum(distance(one, other) < one.size for one, other in pairs)),
            "pips_agree": fmean(die.pips == die.value for die in self.dice),
            "dismissed_peak": max((place.spot.score for place, _ in self._rejected), default=0),
            "lone_find": self._lone_find(),
            "edge_find": self._edge_find(),
            "tight_frame": max(0, 1 - min(die.margin for die in self.dice)),
            **self._lighting,
        }

    def _whirls(self) -> list[Spot]:
        """Those that are not among the dice or the suspects already."""
        noticed = [place.spot for place, presence in self._presences if presence > 1 - SURE]
        whirls: list[Spot] = []
        for place in self.places:
            if place.whirl and not any(overlap(place.whirl, spot) for spot in noticed + whirls):
                whirls.append(place.whirl)
        return whirls

    def _lone_find(self) -> float:
        """On a tidy table, a dismissed thing with a die's size and marks may be one after all."""
        clutter = sum(place.spot.score for place, _ in self._rejected)
        finds = (
            math.sqrt(place.spot.score * max(place.classification.faces))
            * math.exp(place.spot.score - clutter)
            for place in self._die_sized
        )
        return max(finds, default=0)

    def _edge_find(self) -> float:
        """The networks know only whole dice, so their dismissal says less at the frame's edge."""
        finds = (
            math.sqrt(place.spot.score) / (1 + self.company.look_alikes(place)) ** 3
            for place in self._die_sized
            if place.margin < _CLEAR_OF_THE_EDGE
        )
        return max(finds, default=0)

    @cached_property
    def _die_sized(self) -> list[Candidate]:
        """Among the rejected."""
        return [c for c, _ in self._rejected if size_ratio(c.spot, self.dice) < SIZE_RATIO]

    @cached_property
    def _presences(self) -> list[tuple[Candidate, float]]:
        return [(place, self.company.presence(place)) for place in self.places]

    @cached_property
    def _rejected(self) -> list[tuple[Candidate, float]]:
        return [(place, presence) for place, presence in self._presences if presence <= self._bar]

    @cached_property
    def _bar(self) -> float:
        if any(presence > _FIRST_DIE for _, presence in self._presences):
            return SHOWN
        return 0.5 if self._expected else _FIRST_DIE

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
        unknown = logo and not self._logo
        maybe_numerals = seen.numerals > _MAYBE_NUMERALS and not unknown
        found = {
            Doubt.TOO_SMALL: spot.size < SMALLEST_SURE,
            Doubt.CUT_OFF: candidate.margin < IN_FRAME,
            Doubt.ODD_SIZE: size_ratio(spot, self.dice) > SIZE_RATIO,
            Doubt.PIPS_DIFFER: candidate.overcounted,
            Doubt.UNKNOWN_LOGO: unknown,
            Doubt.NUMERALS: maybe_numerals or (logo and self._no_ordinary_set),
        }
        doubts = frozenset(doubt for doubt, holds in found.items() if holds)
        face = chance(self._calibration.face, self.face_clues(candidate))
        if doubts & {Doubt.UNKNOWN_LOGO, Doubt.NUMERALS}:
            face = min(face, max(faces))
        if candidate.overcounted:
            # So that a question about this die offers the count as well.
            counted = (_COUNT_SHARE * (pips == candidate.pips) for pips in range(1, 7))
            faces = tuple(a * (1 - _COUNT_SHARE) + b for a, b in zip(faces, counted, strict=True))
        doubts = doubts or weakest({Doubt.MAYBE_NO_DIE: presence, Doubt.UNCLEAR_FACE: face})
        place = spot.x, spot.y, spot.size
        return Die(*place, faces, presence * face, doubts=doubts, logo=logo, presence=presence)

    @property
    def _no_ordinary_set(self) -> bool:
        if any(die.classification.numerals > 0.5 for die in self.dice):
            return True
        return len(self.dice) >= _TOO_MANY_LOGOS and not any(die.value for die in self.dice)


def taken_for_a_die(
    find: Candidate, calibration: Calibration, logo: int | None, earlier: Precedent = NO_THROWS
) -> Die:
    certain = replace(earlier.applied(find, known=bool(logo)), weights=_CERTAIN)
    (die,) = Evidence([certain], calibration, logo, True).reading().dice
    return replace(die, presence=find.likelihood)

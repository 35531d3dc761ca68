"""What the table and the other dice add to the classifier's odds of a logo."""

from collections.abc import Sequence
from dataclasses import replace

from scorekeeper.vision.doubt import SURE
from scorekeeper.vision.reader.candidates import PLAINLY, Candidate, likeness

_KNOWN_LOGO = 2
"""A logo comes up this many times as often at its table as it did in training."""


def with_likely_logos(places: Sequence[Candidate], known: bool) -> list[Candidate]:
    """`known` tells that somebody has said that these dice have a logo."""
    places = [_with_logos_known(place) if known else place for place in places]
    return [_in_its_set(place, places) for place in places]


def _with_logos_known(candidate: Candidate) -> Candidate:
    """A face that OpenCV cannot count is likelier a logo, where the dice are known to have one."""
    seen = candidate.classification
    if candidate.pips == 1 + seen.faces.index(max(seen.faces)):
        return candidate
    scale = 1 / (1 + seen.logo * (_KNOWN_LOGO - 1))
    faces, logo = tuple(face * scale for face in seen.faces), seen.logo * _KNOWN_LOGO * scale
    seen = replace(seen, faces=faces, logo=logo, numerals=seen.numerals * scale)
    return replace(candidate, classification=seen)


def _in_its_set(candidate: Candidate, others: Sequence[Candidate]) -> Candidate:
    """A set with numerals has no pips, so among its like with pips a mark is rather a logo."""
    seen = candidate.classification
    if seen.numerals < 1 - SURE or seen.numerals > seen.logo:
        return candidate
    pipped = (die for die in others if die.value and die.likelihood > PLAINLY)
    moved = seen.numerals * max((likeness(candidate, die) for die in pipped), default=0)
    seen = replace(seen, logo=seen.logo + moved, numerals=seen.numerals - moved)
    return replace(candidate, classification=seen)

"""What the table and the other dice add to the classifier's odds of a logo."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scorekeeper.vision.doubt import SURE
from scorekeeper.vision.reader.candidates import PLAINLY, Candidate, likeness

_UNCOUNTED_LOGO = 2
"""A face whose pips cannot be counted is this many times as likely a logo as it was in training,
where the dice are known to have one, or the picture is clear enough to count `_COUNTED` others."""
_COUNTED = 4
_NUMERALS_FOR_A_LOGO = 0.03
"""Beside pips, on dice known to have a logo, a numeral keeps this share of its odds against it."""


@dataclass(frozen=True)
class Precedent:
    """What a table's earlier throws say of its dice."""

    mark_odds: float = 1
    """Of a logo or a numeral, against those before any throw."""
    pips: bool = False
    """Some have surely shown pips, so they are no set of numerals."""

    def applied(self, candidate: Candidate, known: bool) -> Candidate:
        if not known:
            return _with_odds(candidate, self.mark_odds, self.mark_odds)
        return _rather_a_logo(candidate) if self.pips else candidate


NO_THROWS = Precedent()


def with_likely_logos(places: Sequence[Candidate], known: bool) -> list[Candidate]:
    """`known` tells that somebody has said that these dice have a logo."""
    counted = sum(die.pips == die.value for die in places if die.value and die.likelihood > PLAINLY)
    if known or counted >= _COUNTED:
        places = [_unless_counted(place) for place in places]
    places = [_in_its_set(place, places) for place in places]
    return [_rather_a_logo(place) for place in places] if known and counted else places


def _unless_counted(candidate: Candidate) -> Candidate:
    """A face that OpenCV cannot count is likelier a logo."""
    seen = candidate.classification
    if candidate.pips == 1 + seen.faces.index(max(seen.faces)):
        return candidate
    return _with_odds(candidate, logo=_UNCOUNTED_LOGO)


def _rather_a_logo(candidate: Candidate) -> Candidate:
    """The chance of pips stays as it was."""
    seen = candidate.classification
    marks, numerals = seen.logo + seen.numerals, _NUMERALS_FOR_A_LOGO * seen.numerals
    numerals *= marks / max(seen.logo + numerals, 1e-12)
    seen = replace(seen, logo=marks - numerals, numerals=numerals)
    return replace(candidate, classification=seen)


def _with_odds(candidate: Candidate, logo: float, numerals: float = 1) -> Candidate:
    """With each of those so many times as likely, against pips."""
    seen = candidate.classification
    logo, numerals = logo * seen.logo, numerals * seen.numerals
    total = sum(seen.faces) + logo + numerals
    faces = tuple(face / total for face in seen.faces)
    seen = replace(seen, faces=faces, logo=logo / total, numerals=numerals / total)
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

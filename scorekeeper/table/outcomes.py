"""Follows what the latest throws come to, for a recording and for the known faces."""

from collections.abc import Iterator, Mapping

from scorekeeper.table.referee.amendments import Counted
from scorekeeper.table.referee.readings import is_settled
from scorekeeper.vision.known_faces import Settled
from scorekeeper.vision.throws import Throw

MOST_FOLLOWED = 24

Counts = tuple[int, ...] | None
"""The roll that a throw stands for, with the players' corrections; None for no roll."""


class Outcomes:
    def __init__(self) -> None:
        self._throws: dict[int, Throw] = {}
        self._told: dict[int, Counts] = {}
        self._counted: dict[int, Counted] = {}

    def follow(self, number: int, throw: Throw) -> None:
        """An amendment comes with the number of the throw that it replaces."""
        self._throws[number] = throw
        self._told.pop(number, None)
        if len(self._throws) > MOST_FOLLOWED:
            oldest = min(self._throws)
            del self._throws[oldest]
            self._told.pop(oldest, None)
            self._counted.pop(oldest, None)

    def news(self, rolls: Mapping[int, tuple[int, ...]]) -> Iterator[tuple[Throw, Counts]]:
        """The throws that have become something else, given the roll for each number."""
        for number, throw in self._throws.items():
            if number not in self._told or self._told[number] != rolls.get(number):
                self._told[number] = rolls.get(number)
                yield throw, rolls.get(number)

    def faces(
        self, latest: Counted | None, rolls: Mapping[int, tuple[int, ...]]
    ) -> Iterator[Settled]:
        """What each die now counts as. `latest` is the referee's, which has the answers in it."""
        for each in reversed(list(latest.lineage() if latest else ())):
            if each.throw.id in self._throws:
                self._counted[each.throw.id] = each
        for number, counted in self._counted.items():
            faces = counted.faces_in(rolls.get(number))
            vouched = {die.id for die in counted.throw.dice if is_settled(die)}
            for die in self._throws[number].dice:
                yield Settled(die, faces.get(die.id), die.id in vouched)

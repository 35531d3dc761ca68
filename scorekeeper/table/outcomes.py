"""Follows what the latest throws come to, for a recording of the game."""

from collections.abc import Iterator, Mapping

from scorekeeper.vision.throws import Throw

MOST_FOLLOWED = 24

Counts = tuple[int, ...] | None
"""The roll that a throw stands for, with the players' corrections; None for no roll."""


class Outcomes:
    def __init__(self) -> None:
        self._throws: dict[int, Throw] = {}
        self._told: dict[int, Counts] = {}

    def follow(self, number: int, throw: Throw) -> None:
        """An amendment comes with the number of the throw that it replaces."""
        self._throws[number] = throw
        self._told.pop(number, None)
        if len(self._throws) > MOST_FOLLOWED:
            oldest = min(self._throws)
            del self._throws[oldest]
            self._told.pop(oldest, None)

    def news(self, rolls: Mapping[int, tuple[int, ...]]) -> Iterator[tuple[Throw, Counts]]:
        """The throws that have become something else, given the roll for each number."""
        for number, throw in self._throws.items():
            if number not in self._told or self._told[number] != rolls.get(number):
                self._told[number] = rolls.get(number)
                yield throw, rolls.get(number)

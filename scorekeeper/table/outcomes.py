"""Follows what the latest throws come to, for a recording and for the known faces."""

from collections.abc import Iterator, Mapping

from scorekeeper.table.referee.amendments import Counted
from scorekeeper.table.referee.readings import is_settled, unclear_dice, values_of
from scorekeeper.vision.known_faces import Settled, settled_dice
from scorekeeper.vision.throws import FollowedDie, Throw

MOST_FOLLOWED = 24

Counts = tuple[int, ...] | None
"""The roll that a throw stands for, with the players' corrections; None for no roll."""


class Outcomes:
    def __init__(self) -> None:
        self._throws: dict[int, Throw] = {}
        self._told: dict[int, Counts] = {}
        self._counted: dict[int, Throw] = {}
        self._settled: dict[int, list[Settled]] = {}

    def follow(self, number: int, throw: Throw) -> None:
        """An amendment comes with the number of the throw that it replaces."""
        self._throws[number] = throw
        self._told.pop(number, None)
        if len(self._throws) > MOST_FOLLOWED:
            oldest = min(self._throws)
            for each in self._throws, self._told, self._counted, self._settled:
                each.pop(oldest, None)

    def news(self, rolls: Mapping[int, tuple[int, ...]]) -> Iterator[tuple[Throw, Counts]]:
        """The throws that have become something else, given the roll for each number."""
        for number, throw in self._throws.items():
            if number not in self._told or self._told[number] != rolls.get(number):
                self._told[number] = rolls.get(number)
                yield throw, rolls.get(number)

    def faces(
        self, latest: Counted | None, rolls: Mapping[int, tuple[int, ...]]
    ) -> Iterator[Settled]:
        """The same for single dice. `latest` is the referee's, which has the answers in it."""
        for each in reversed(list(latest.lineage() if latest else ())):
            if each.throw.id in self._throws:
                self._counted[each.throw.id] = each.throw
        for number, counted in self._counted.items():
            now = _settled(self._throws[number], counted, rolls.get(number))
            if now != (before := self._settled.get(number, [])):
                self._settled[number] = now
                yield from (Settled(each.die, None) for each in before)
                yield from now


def _settled(called: Throw, counted: Throw, roll: Counts) -> list[Settled]:
    """No dice, unless the roll stands for just the dice that were called."""
    sights = list(map(_sight, counted.dice))
    if not roll or len(roll) != len(sights) or sorted(map(_sight, called.dice)) != sorted(sights):
        return []
    # A fix keeps the dice in their order.
    values = values_of(counted) if sorted(roll) == counted.values else roll
    faces = dict(zip(sights, values, strict=True))
    answered = {die.id for die in counted.dice if is_settled(die)}
    asked = [die for die in unclear_dice(called) if die.id in answered]
    return settled_dice(called.dice, [faces[_sight(die)] for die in called.dice], asked)


def _sight(die: FollowedDie) -> tuple[int, bytes]:
    """A die that falls over keeps its id."""
    return die.id, die.picture

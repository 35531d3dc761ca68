"""Which throw each recent roll came from, through every fix, undo and redo."""

from collections.abc import Iterator
from dataclasses import dataclass

from scorekeeper.game.actions import Roll
from scorekeeper.game.game import Game, Step

MOST_TRACED = 64


@dataclass(frozen=True)
class Traces:
    links: tuple[tuple[int, int], ...] = ()
    """A step's number and its throw's, the oldest first."""

    def with_head(self, game: Game, throw: int | None) -> "Traces":
        """After a new step, which takes the number of any that had been undone."""
        number = game.head.number
        links = [link for link in self.links if link[0] < number]
        if throw is not None:
            links.append((number, throw))
        return Traces(tuple(links[-MOST_TRACED:]))

    def with_fix(self, game: Game) -> "Traces":
        """After a step that mended the last roll."""
        assert game.head.previous is not None
        return self.with_head(game, self.last_throw(game.head.previous))

    def last_throw(self, head: Step) -> int | None:
        """The throw behind the latest roll, if it was not typed."""
        return next((throw for throw, _ in self._rolls_from(head)), None)

    def rolls(self, game: Game) -> dict[int, tuple[int, ...]]:
        """The dice that each throw now counts as. Those that count as nothing are left out."""
        oldest_first = reversed(list(self._rolls_from(game.head)))
        return {throw: dice for throw, dice in oldest_first if throw is not None}

    def _rolls_from(self, head: Step) -> Iterator[tuple[int | None, tuple[int, ...]]]:
        throws = dict(self.links)
        step: Step | None = head
        while step and throws and step.number >= self.links[0][0]:
            if rolls := [move for move in step.actions if isinstance(move, Roll)]:
                yield throws.get(step.number), rolls[-1].dice
            step = step.base

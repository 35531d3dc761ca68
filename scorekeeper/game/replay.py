"""A game's log read back turn by turn, with every die that was entered."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from scorekeeper.game.events import Kept, PickedUp, Rolled, TurnEnded
from scorekeeper.game.fold import fold
from scorekeeper.game.game import Step
from scorekeeper.game.position import Position

TurnEvent = PickedUp | Rolled | Kept | TurnEnded


@dataclass(frozen=True)
class Happening:
    before: Position
    event: TurnEvent
    after: Position


@dataclass(frozen=True)
class PastRoll:
    dice: tuple[int, ...] | None
    """None where only the keep was entered."""
    keep: tuple[int, ...] = ()
    points: int = 0


def turns_of(head: Step) -> Iterator[list[Happening]]:
    """The turns in force, in order. One that was abandoned, or is under way, has no end."""
    turn: list[Happening] = []
    for happening in _happenings(head):
        if turn and not happening.before.turn.begun:
            yield turn
            turn = []
        turn.append(happening)
    if turn:
        yield turn


def _happenings(head: Step) -> Iterator[Happening]:
    steps = [head]
    while steps[-1].base:
        steps.append(steps[-1].base)
    position = steps.pop().position
    for step in reversed(steps):
        for event in step.events:
            before, position = position, fold(position, [event])
            if isinstance(event, TurnEvent):
                yield Happening(before, event, position)


def throws_in(turn: list[Happening]) -> list[PastRoll]:
    throws: list[PastRoll] = []
    for happening in turn:
        match happening.event:
            case Rolled(dice=dice):
                throws.append(PastRoll(dice))
            case Kept(dice=dice, points=points):
                thrown = throws.pop() if happening.before.turn.roll else PastRoll(None)
                throws.append(replace(thrown, keep=dice, points=points))
    return throws


def throws_by_turn(head: Step) -> dict[int, list[PastRoll]]:
    """Those of each finished turn, by its number."""
    ends = ((turn, turn[-1].event) for turn in turns_of(head))
    return {end.turn: throws_in(turn) for turn, end in ends if isinstance(end, TurnEnded)}

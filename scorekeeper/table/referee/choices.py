"""What the referee puts to the table: questions that wait for an answer, and one-tap fixes."""

from dataclasses import dataclass, replace
from enum import StrEnum

from scorekeeper.game.actions import Move, Roll
from scorekeeper.game.values import FACES
from scorekeeper.vision.throws import FollowedDie, Throw

UNSEEN_DIE = FollowedDie(0, 0, 0, (1 / len(FACES),) * len(FACES), probability=0, id=0)
"""Stands in for a die that the players say is missing from a throw."""


class Kind(StrEnum):
    """The first part of a choice's id."""

    NOT_A_ROLL = "not-a-roll"
    NEW_ROLL = "new-roll"
    COUNT = "count"
    COCKED = "cocked"
    FARKLE = "farkle"
    ROLL = "roll"
    RIGHT = "right"
    AFRESH = "afresh"
    NEXT_TURN = "next-turn"
    HAD_BANKED = "had-banked"
    MISSING = "missing"
    AGAIN = "again"
    KEPT = "kept"
    FACE = "face"


@dataclass(frozen=True)
class Choice:
    """One way of taking a throw: these moves, or else `throw` judged in its place."""

    kind: Kind
    label: str
    moves: tuple[Move, ...] = ()
    throw: Throw | None = None
    replacing: int = 0
    """Steps of the game that it takes the place of."""
    then: Throw | None = None
    """A throw to be judged after the moves."""
    dice: tuple[int, ...] = ()
    """What tells it from others of its kind."""
    serial: int = 0

    @property
    def id(self) -> str:
        """Never used twice, so that a double tap cannot answer the next question too."""
        which = "-" + "".join(map(str, self.dice)) if self.dice else ""
        return f"{self.kind}{which}.{self.serial}"


@dataclass(frozen=True)
class Question:
    text: str
    choices: tuple[Choice, ...]
    """The likely answer first."""
    throw: Throw
    replacing: int = 0
    """Steps of the game that already stand for this throw."""

    @property
    def dice(self) -> tuple[FollowedDie, ...]:
        return tuple(die for die in self.throw.dice if die is not UNSEEN_DIE)


@dataclass(frozen=True)
class Verdict:
    """What to make of a throw. With neither moves nor a question, it is no roll."""

    moves: tuple[Move, ...] = ()
    notice: str | None = None
    question: str | None = None
    choices: tuple[Choice, ...] = ()
    """The question's answers, or else the fixes to offer."""


def values_of(throw: Throw) -> tuple[int, ...]:
    """In the throw's own order, which a player's correction keeps."""
    return tuple(die.value for die in throw.dice)


def in_order(throw: Throw) -> Throw:
    """With its dice rising, as a roll has them, and any missing one last."""
    dice = sorted(throw.dice, key=lambda die: (die is UNSEEN_DIE, die.value))
    return replace(throw, dice=tuple(dice))


def roll_of(throw: Throw) -> Roll:
    return Roll(dice=tuple(throw.values))


def showing(throw: Throw, values: tuple[int, ...]) -> Throw:
    """The throw as a player says it is, beyond doubt."""
    seen = [*throw.dice, *[UNSEEN_DIE] * len(values)]
    dice = tuple(
        replace(
            die,
            faces=tuple(float(face == value) for face in FACES),
            probability=1,
            doubts=frozenset(),
        )
        for die, value in zip(seen, values, strict=False)
    )
    return replace(throw, dice=dice, complete=True, tumbled=True)

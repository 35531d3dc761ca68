"""What the referee puts to the table: questions that wait for an answer, and one-tap fixes."""

from dataclasses import dataclass
from enum import StrEnum

from scorekeeper.game.actions import Move
from scorekeeper.table.referee.readings import seen_dice, unclear_dice, unknown_logos
from scorekeeper.table.referee.remarks import Phrase, Remark
from scorekeeper.vision.throws import FollowedDie, Throw

Moves = tuple[Move, ...]


class Kind(StrEnum):
    """The first part of a choice's id."""

    NOT_A_ROLL = "not-a-roll"
    NEW_ROLL = "new-roll"
    TYPED = "typed"
    COUNT = "count"
    DROP = "drop"
    COCKED = "cocked"
    FARKLE = "farkle"
    WINS = "wins"
    ROLL = "roll"
    RIGHT = "right"
    RESTATE = "restate"
    WITHOUT = "without"
    AFRESH = "afresh"
    NEXT_TURN = "next-turn"
    HAD_BANKED = "had-banked"
    MISSING = "missing"
    AGAIN = "again"
    KEPT = "kept"
    FACE = "face"
    LOGO = "logo"


_TOLD_APART_BY_DICE = Kind.KEPT, Kind.FACE, Kind.LOGO, Kind.WITHOUT


@dataclass(frozen=True)
class Choice:
    """One way of taking a throw: these moves, or else `throw` judged in its place."""

    kind: Kind
    label: Remark
    moves: Moves = ()
    throw: Throw | None = None
    replacing: int = 0
    """Steps of the game that it takes the place of."""
    then: Throw | None = None
    """A throw to be judged after the moves."""
    likely: bool = False
    """Something that was seen speaks for it, above the others."""
    serial: int = 0

    @property
    def id(self) -> str:
        """Never used twice, so that a double tap cannot answer the next question too."""
        dice = "".join(map(str, self.label.dice))
        which = f"-{dice}" if self.kind in _TOLD_APART_BY_DICE else ""
        return f"{self.kind}{which}.{self.serial}"


NOT_A_ROLL = Choice(Kind.NOT_A_ROLL, Remark(Phrase.NOT_A_ROLL))


@dataclass(frozen=True)
class Question:
    asks: Remark
    choices: tuple[Choice, ...]
    """The likely answer first, if there is one."""
    throw: Throw
    replacing: int = 0
    """Steps of the game that already stand for this throw."""

    @property
    def dice(self) -> tuple[FollowedDie, ...]:
        return seen_dice(self.throw)

    @property
    def marked(self) -> tuple[FollowedDie, ...]:
        if self.asks.phrase is Phrase.ASK_LOGO:
            return unknown_logos(self.throw)
        return unclear_dice(self.throw)

    @property
    def restate_id(self) -> str:
        """Stands in for a choice when a player only says what the dice show."""
        return f"{Kind.RESTATE}.{self.choices[0].serial}"


@dataclass(frozen=True)
class Verdict:
    """What to make of a throw. With neither moves nor a question, it is no roll."""

    moves: Moves = ()
    notice: Remark | None = None
    question: Remark | None = None
    choices: tuple[Choice, ...] = ()
    """The question's answers, or else the fixes to offer."""

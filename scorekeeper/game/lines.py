"""What is written on a game's card: its turns, and what happened between them."""

from dataclasses import dataclass, field

from scorekeeper.game.actions import Status
from scorekeeper.game.events import Outcome
from scorekeeper.game.rules import Rules


@dataclass(frozen=True)
class Entry:
    """A finished turn: one cell of the scorecard."""

    turn: int
    round: int
    player: int
    outcome: Outcome
    points: int
    earlier: "Entry | None" = field(repr=False, compare=False)
    was: int | None = None
    """The points before a correction."""
    bust: int = 0
    """The points of a bank that went past an exact target, and so scored as a farkle."""
    wins: bool = False
    """It ended in a throw that wins at once."""


@dataclass(frozen=True)
class Interlude:
    """Something that happened before this turn ended, with `up` to play in this round."""

    turn: int
    round: int
    up: int
    round_under_way: int
    """The latest round in which anyone had begun a turn."""


@dataclass(frozen=True)
class Seating(Interlude):
    """A player's arrival or change of status."""

    player: int
    status: Status


@dataclass(frozen=True)
class Adjustment(Interlude):
    number: int
    """Rises with each one."""
    player: int
    points: int
    note: str | None


@dataclass(frozen=True)
class RuleChange(Interlude):
    old: Rules
    new: Rules


Line = Entry | Seating | Adjustment | RuleChange

"""What happened, resolved. Events carry their points and endings: a log is never judged again.

These are a stored format: add to them, and never change one.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from scorekeeper.game.actions import Sequel, Status
from scorekeeper.game.rules import Rules
from scorekeeper.game.values import Team

Outcome = Literal["bank", "farkle", "pass"]


@dataclass(frozen=True)
class Finish:
    """How near its end an event left the game. The first release's events have None for it."""

    had_last_turn: frozenset[int] | None = None
    """None until the target is reached."""
    over: bool = False
    winner: int | None = None
    decided_in: int | None = None
    """The round that gave the win, if turns played after it would give it to someone else."""
    final_round: int | None = None
    """The round in which the target was reached, if play stops at the end of it."""


@dataclass(frozen=True)
class Began:
    names: tuple[str, ...]
    starter: int | None
    """None starts a roll-off."""
    teams: tuple[Team, ...] = ()
    kind: Literal["began"] = "began"


@dataclass(frozen=True)
class RolledOff:
    player: int
    dice: tuple[int, ...]
    kind: Literal["rolled_off"] = "rolled_off"


@dataclass(frozen=True)
class StarterChosen:
    player: int
    kind: Literal["starter_chosen"] = "starter_chosen"


@dataclass(frozen=True)
class PickedUp:
    player: int
    dice: tuple[int, ...]
    points: int
    kind: Literal["picked_up"] = "picked_up"


@dataclass(frozen=True)
class Rolled:
    player: int
    dice: tuple[int, ...]
    kind: Literal["rolled"] = "rolled"


@dataclass(frozen=True)
class Kept:
    player: int
    dice: tuple[int, ...]
    points: int
    explanation: str
    must_roll: bool
    kind: Literal["kept"] = "kept"


@dataclass(frozen=True)
class TurnEnded:
    player: int
    turn: int
    outcome: Outcome
    points: int
    """Negative for a three-farkle penalty."""
    left_aside: tuple[int, ...] = ()
    """The dice set aside, if the next player may pick up the rest."""
    by_total: bool = False
    """Entered as one number, in place of any rolls."""
    finish: Finish | None = None
    bust: int = 0
    """The points of a bank that went past an exact target, and so scored as a farkle."""
    wins: bool = False
    """It ended in a throw that wins at once."""
    kind: Literal["turn_ended"] = "turn_ended"


@dataclass(frozen=True)
class Corrected:
    player: int
    turn: int
    points: int
    then: Sequel
    penalties: tuple[tuple[int, int], ...] = ()
    """Other turns of that player's side, and their points after a recount."""
    finish: Finish | None = None
    busts: tuple[tuple[int, int], ...] = ()
    """Of the turns changed, the points that each now goes bust with."""
    kind: Literal["corrected"] = "corrected"


@dataclass(frozen=True)
class Adjusted:
    player: int
    points: int
    note: str | None
    finish: Finish | None = None
    kind: Literal["adjusted"] = "adjusted"


@dataclass(frozen=True)
class RulesChanged:
    rules: Rules
    finish: Finish | None = None
    kind: Literal["rules_changed"] = "rules_changed"


@dataclass(frozen=True)
class Renamed:
    player: int
    name: str
    kind: Literal["renamed"] = "renamed"


@dataclass(frozen=True)
class Joined:
    name: str
    after: int
    team: int | None = None
    kind: Literal["joined"] = "joined"


@dataclass(frozen=True)
class Seated:
    player: int
    status: Status
    finish: Finish | None = None
    kind: Literal["seated"] = "seated"


@dataclass(frozen=True)
class EndedEarly:
    finish: Finish | None = None
    kind: Literal["ended_early"] = "ended_early"


Decisive = TurnEnded | Corrected | Adjusted | RulesChanged | Seated | EndedEarly
"""An event that can bring the end nearer, or put it off."""

Event = Annotated[
    Began
    | RolledOff
    | StarterChosen
    | PickedUp
    | Rolled
    | Kept
    | TurnEnded
    | Corrected
    | Adjusted
    | RulesChanged
    | Renamed
    | Joined
    | Seated
    | EndedEarly,
    Field(discriminator="kind"),
]

"""What a player can ask for. Taps and throws both become these."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool

from scorekeeper.game.rules import Rules
from scorekeeper.game.values import MAX_POINTS, Dice, Index, Name, Note, Points, Value

Status = Literal["playing", "sitting_out", "left"]
Sequel = Literal["by_the_card", "last_round", "end", "play_on", "stand"]
"""How a game goes on after a correction has taken a total across the target."""


class Roll(Value):
    type: Literal["roll"] = "roll"
    dice: Dice


class KeepDice(Value):
    type: Literal["keep"] = "keep"
    dice: Dice


class SetAside(Value):
    """A keep from a roll that was never entered."""

    type: Literal["set_aside"] = "set_aside"
    dice: Dice


class Bank(Value):
    type: Literal["bank"] = "bank"


class Total(Value):
    type: Literal["total"] = "total"
    points: Points


class Pass(Value):
    type: Literal["pass"] = "pass"


class PickUp(Value):
    type: Literal["pick_up"] = "pick_up"


class Correct(Value):
    type: Literal["correct"] = "correct"
    turn: Index
    points: Points
    then: Sequel | None = None
    recount: StrictBool = False
    """Also moves the player's three-farkle penalties to where they are now due."""


class Adjust(Value):
    """Adds to a total or takes from it, without using a turn."""

    type: Literal["adjust"] = "adjust"
    player: Index
    points: Annotated[int, Field(strict=True, ge=-MAX_POINTS, le=MAX_POINTS)]
    note: Note | None = None


class ChangeRules(Value):
    type: Literal["rules"] = "rules"
    rules: Rules


class Start(Value):
    type: Literal["start"] = "start"
    player: Index


class Rename(Value):
    type: Literal["rename"] = "rename"
    player: Index
    name: Name


class Join(Value):
    type: Literal["join"] = "join"
    name: Name
    after: Index | None = None
    team: Index | None = None
    """Left out in a team game, it is the team with the fewest players."""


class Seat(Value):
    type: Literal["seat"] = "seat"
    player: Index
    status: Status


class End(Value):
    type: Literal["end"] = "end"


class FixRoll(Value):
    type: Literal["fix_roll"] = "fix_roll"
    dice: Dice


class FixKeep(Value):
    """Mends the latest `SetAside`, as `FixRoll` does a roll."""

    type: Literal["fix_keep"] = "fix_keep"
    dice: Dice


class Undo(Value):
    type: Literal["undo"] = "undo"


class Redo(Value):
    type: Literal["redo"] = "redo"


TurnMove = Roll | KeepDice | SetAside | Bank | Total | Pass | PickUp
TableMove = Correct | Adjust | ChangeRules | Start | Rename | Join | Seat | End
Move = Annotated[TurnMove | TableMove, Field(discriminator="type")]
"""An action that resolves into events. The rest act on the log itself."""

Action = Annotated[
    TurnMove | TableMove | FixRoll | FixKeep | Undo | Redo, Field(discriminator="type")
]

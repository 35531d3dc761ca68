"""A game: its rules and a log of steps. Every change gives a new game, or an `IllegalMove`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from scorekeeper.game import table_moves, turn_moves
from scorekeeper.game.actions import (
    Action,
    Correct,
    FixKeep,
    FixRoll,
    KeepDice,
    Move,
    PickUp,
    Redo,
    Roll,
    SetAside,
    TableMove,
    TurnMove,
    Undo,
)
from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.game.events import Began, Event
from scorekeeper.game.fold import fold
from scorekeeper.game.position import Position
from scorekeeper.game.rules import Rules
from scorekeeper.game.values import Team

_CORRECT_INSTEAD = "Correct the turn on the scorecard instead."


@dataclass(frozen=True, eq=False)
class Step:
    """What one undo takes back. A step may stand in for the last few, as a mended roll does."""

    number: int
    actions: tuple[Move, ...]
    events: tuple[Event, ...]
    position: Position
    replacing: int = 0
    previous: "Step | None" = field(default=None, repr=False)
    """Where undo goes."""
    base: "Step | None" = field(default=None, repr=False)
    """What the events build on: `previous`, unless steps were replaced."""

    @classmethod
    def first(cls, rules: Rules, events: Sequence[Event]) -> "Step":
        return cls(0, (), tuple(events), fold(Position(rules), events))

    def then(self, actions: Sequence[Move], events: Sequence[Event], replacing: int) -> "Step":
        base = self.back(replacing)
        position = fold(base.position, events)
        return Step(self.number + 1, tuple(actions), tuple(events), position, replacing, self, base)

    def back(self, count: int) -> "Step":
        """The step that was in force before the last `count`."""
        step = self
        for _ in range(count):
            if step.base is None:
                raise IllegalMove("There is nothing to take back.")
            step = step.base
        return step

    def lineage(self) -> Iterator["Step"]:
        """This step and all before it in the log, the latest first."""
        step: Step | None = self
        while step:
            yield step
            step = step.previous


@dataclass(frozen=True)
class Game:
    head: Step
    tip: Step
    """The end of the log. It lies beyond `head` while there is something to redo."""
    revision: int = 0

    @classmethod
    def begin(
        cls, names: Sequence[str], rules: Rules, starter: int | None = 0, teams: Sequence[Team] = ()
    ) -> "Game":
        """With `starter` None, the game opens with a roll-off, if there is anyone to beat."""
        began = Began(tuple(names), starter if len(names) > 1 else 0, tuple(teams))
        first = Step.first(rules, [began])
        return cls(first, first)

    @property
    def position(self) -> Position:
        return self.head.position

    @property
    def rules(self) -> Rules:
        return self.position.rules

    @property
    def undone(self) -> Step | None:
        """The step that redo would bring back."""
        if self.tip is self.head:
            return None
        return next(step for step in self.tip.lineage() if step.previous is self.head)

    def back(self, count: int) -> Position:
        return self.head.back(count).position

    def act(self, action: Action) -> "Game":
        match action:
            case Undo():
                return self._moved_to(self.head.previous, "There is nothing to undo.")
            case Redo():
                return self._moved_to(self.undone, "There is nothing to redo.")
            case FixRoll(dice=dice):
                if self.position.last_roll is None:
                    raise IllegalMove(f"There is no roll to fix. {_CORRECT_INSTEAD}")
                return self._with_latest(Roll(dice=dice))
            case FixKeep(dice=dice):
                if self.position.last_keep is None:
                    raise IllegalMove(f"There is no keep to fix. {_CORRECT_INSTEAD}")
                return self._with_latest(SetAside(dice=dice))
            case _:
                return self.play(action)

    def play(self, *moves: Move, replacing: int = 0) -> "Game":
        """Makes these moves as one step, in place of the last `replacing` steps."""
        step = self.head.then(moves, resolve(self.back(replacing), *moves), replacing)
        return Game(step, step, self.revision + 1)

    def _moved_to(self, step: Step | None, refusal: str) -> "Game":
        if step is None:
            raise IllegalMove(refusal)
        return replace(self, head=step, revision=self.revision + 1)

    def _with_latest(self, fixed: Roll | SetAside) -> "Game":
        """Puts `fixed` in place of the latest move of its kind."""
        moves: list[Move] = []
        replacing, step = 0, self.head
        while not any(move.type == fixed.type for move in moves):
            moves[:0] = step.actions
            replacing, step = replacing + 1, step.back(1)
        at = max(index for index, move in enumerate(moves) if move.type == fixed.type)
        if isinstance(fixed, Roll):
            mended = _rolling(step.position, moves[:at], fixed)
        else:
            mended = _keeping(step.position, moves[: at + 1], fixed)
        return self.play(*_followed_by(step.position, mended, moves, at), replacing=replacing)


def resolve(position: Position, *moves: Move) -> list[Event]:
    """The events of these moves, made one after another."""
    happened: list[Event] = []
    events: list[Event] = []
    for move in moves:
        position = fold(position, events)
        events = _events_of(position, move)
        happened += events
    return happened


def after(position: Position, *moves: Move) -> Position:
    for move in moves:
        position = fold(position, _events_of(position, move))
    return position


def _events_of(position: Position, move: Move) -> list[Event]:
    if isinstance(move, TurnMove):
        return turn_moves.resolve(position, move)
    return [table_moves.resolve(position, move)]


def _rolling(position: Position, before: list[Move], roll: Roll) -> list[Move]:
    """The moves up to a mended roll. A keep that came with it goes if the count no longer fits."""
    kept = bool(before) and isinstance(before[-1], KeepDice)
    if kept and after(position, *before).dice_due != len(roll.dice):
        before = before[:-1]
    return [*before, roll]


def _keeping(position: Position, moves: list[Move], keep: SetAside) -> list[Move]:
    """The moves with their last keep mended. A pick-up that the old one implied still holds."""
    before = moves[:-1]
    implied = after(position, *moves).turn.picked_up and not after(position, *before).turn.begun
    return [*before, PickUp(), keep] if implied else [*before, keep]


def _followed_by(start: Position, mended: list[Move], moves: list[Move], at: int) -> list[Move]:
    """Adds what was done after the dice at `moves[at]`, where it still fits the mended ones."""
    fixed_turn = after(start, *moves[:at]).turns_played
    was, now = after(start, *moves[: at + 1]), after(start, *mended)
    for move in moves[at + 1 :]:
        # A bank belongs to the turn that it was made in, and must not fall to the next player.
        fits = isinstance(move, TableMove) or now.turns_played == was.turns_played
        # A correction of this very turn would hide the fix, which is the later word.
        if fits and not (isinstance(move, Correct) and move.turn == fixed_turn):
            with suppress(IllegalMove):
                again = _with_an_ending(now, move)
                now, mended = after(now, again), [*mended, again]
        was = after(was, move)
    return mended


def _with_an_ending(position: Position, move: Move) -> Move:
    """A correction made again takes the rules' ending, if the one chosen is no longer to be had."""
    try:
        resolve(position, move)
    except ChoiceNeeded:
        return move.model_copy(update={"then": "by_the_card"})
    return move

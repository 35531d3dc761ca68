"""Splits every change in the chances of a game into luck, judgement and what the table did.

A choice is judged against the best one, so it can only lose. A roll is luck: the chance after it,
less the chance of having chosen to make it, which averages 0.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from scorekeeper.game.events import Kept, PickedUp, Rolled, TurnEnded
from scorekeeper.game.game import Step
from scorekeeper.game.lines import Entry
from scorekeeper.game.odds.sweep import Array
from scorekeeper.game.odds.winning import Choice, Models, Move, Prospects, outcome, prospects
from scorekeeper.game.position import Position
from scorekeeper.game.replay import Happening, PastRoll, throws_in, turns_of

_ROUNDING = 1e-6
"""A choice that gives away less than this gave away nothing."""


@dataclass(frozen=True)
class TurningPoint:
    player: int
    turn: int
    round: int
    dice: tuple[int, ...]
    """The roll, or else the dice kept, or none."""
    change: float
    """To the player's chance."""


@dataclass(frozen=True)
class Stroke(TurningPoint):
    """Of luck."""

    stake: int
    """The turn's points before it."""
    points: int
    """What it could score; 0 is a farkle."""
    typed: bool = False
    wins: bool = False


@dataclass(frozen=True)
class Mistake(TurningPoint):
    made: Choice | None
    """None for a pass."""
    better: Choice


@dataclass(frozen=True)
class ReviewedTurn:
    entry: Entry
    throws: list[PastRoll]
    judged: bool
    luck: float
    judgement: float
    chances: Array


@dataclass
class Review:
    """In `luck` and `judgement`, a row is what one player's turns did to each player's chance."""

    start: Array
    end: Array
    luck: Array
    judgement: Array
    changes: Array
    """From adjustments, corrections, new rules, changes of seat and an early end."""
    exact: bool = True
    turns: list[ReviewedTurn] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)


def review(head: Step, models: Models) -> Review:
    reviewer = _Reviewer(head.position, models)
    for number, turn in enumerate(turns_of(head)):
        if number == 0:
            reviewer.begin(turn[0].before)
        reviewer.go_through(turn)
    return reviewer.finish()


class _Reviewer:
    def __init__(self, final: Position, models: Models) -> None:
        self._final, self._models, self._count = final, models, len(final.players)
        self._entries = {entry.turn: entry for entry in final.entries()}
        start, end, changes = np.zeros((3, self._count))
        luck, judgement = np.zeros((2, self._count, self._count))
        self._review = Review(start, end, luck, judgement, changes)
        self._seen: tuple[Position, Prospects] | None = None

    def begin(self, position: Position) -> None:
        self._review.start = self._review.end = self._chances(position)

    def finish(self) -> Review:
        if not self._review.start.any():
            self.begin(self._final)
        self._review.changes += self._move_to(self._chances(self._final))
        return self._review

    def go_through(self, turn: list[Happening]) -> None:
        review, player, end = self._review, turn[0].before.up, turn[-1].event
        entry = self._entries[end.turn] if isinstance(end, TurnEnded) else None
        judged = not isinstance(end, TurnEnded) or not _is_one_number(turn, end, entry)
        luck, judgement = review.luck[player, player], review.judgement[player, player]
        if judged:
            self._judge(turn)
        else:
            self._take_whole(turn)
        if entry:
            luck = review.luck[player, player] - luck
            judgement = review.judgement[player, player] - judgement
            throws = throws_in(turn)
            review.turns.append(ReviewedTurn(entry, throws, judged, luck, judgement, review.end))

    def _take_whole(self, turn: list[Happening]) -> None:
        start, end = turn[0].before, turn[-1]
        self._review.changes += self._move_to(self._chances(start))
        change = self._lucky(start, self._chances(end.after))
        assert isinstance(end.event, TurnEnded)
        if end.event.turn not in self._final.corrections:
            points = max(0, end.event.points)
            self._review.strokes.append(Stroke(*_when(start), (), change, 0, points, typed=True))

    def _judge(self, turn: list[Happening]) -> None:
        keeping: tuple[Happening, float] | None = None
        end = turn[-1].event
        ending_throw = _ending_throw(turn)
        for happening in turn:
            before, event = happening.before, happening.event
            self._review.changes += self._move_to(self._chances(before))
            if isinstance(event, Kept) and before.turn.roll:
                keeping = happening, self._chosen(before, self._chances(happening.after))
                continue
            # The Farkle button on an open roll does not tell what was kept before the farkle.
            if not (before.turn.roll and _move_of(happening) == "roll"):
                self._decide(before, _move_of(happening), keeping)
            keeping = None
            after = turn[-1].after if happening is ending_throw else happening.after
            # After a bank this is no more than the error of an approximation, if there is one.
            change = self._lucky(before, self._chances(after))
            if _move_of(happening) == "roll":
                wins = happening is ending_throw and isinstance(end, TurnEnded) and end.wins
                self._review.strokes.append(replace(_stroke(happening, change), wins=wins))
            if happening is ending_throw:
                break

    def _decide(
        self, position: Position, move: Move | None, keeping: tuple[Happening, float] | None
    ) -> None:
        """Judges the move, and notes one mistake for it and the keep that led to it."""
        found = self._prospects(position)
        made = found.best(move) if move else None
        lost = self._chosen(position, made.chances if made else found.after_farkle)
        asked, better = position, found.advice
        if keeping:
            asked, kept, lost = keeping[0].before, position.turn.kept[-1].dice, lost + keeping[1]
            keep = next((keep for keep in asked.keeps if keep.dice == kept), None)
            made = made and replace(made, keep=keep)
            better = self._prospects(asked).advice if lost else better
        if lost:
            dice = asked.turn.roll or (asked.turn.kept[-1].dice if asked.turn.kept else ())
            self._review.mistakes.append(Mistake(*_when(asked), dice, lost, made, better))

    def _chosen(self, position: Position, chances: Array) -> float:
        change = self._move_to(chances)
        lost = float(change[position.up]) if change[position.up] < -_ROUNDING else 0.0
        (self._review.judgement if lost else self._review.luck)[position.up] += change
        return lost

    def _lucky(self, position: Position, chances: Array) -> float:
        change = self._move_to(chances)
        self._review.luck[position.up] += change
        return float(change[position.up])

    def _move_to(self, chances: Array) -> Array:
        """Gives the change."""
        before, self._review.end = self._review.end, self._padded(chances)
        return np.asarray(self._review.end - before)

    def _chances(self, position: Position) -> Array:
        if position.over or position.roll_off:
            return self._padded(outcome(position))
        return self._padded(self._prospects(position).chances)

    def _padded(self, chances: Array) -> Array:
        """Those who have yet to join have no chance."""
        return np.append(chances, np.zeros(self._count - len(chances)))

    def _prospects(self, position: Position) -> Prospects:
        if self._seen is None or self._seen[0] is not position:
            self._seen = position, prospects(position, self._models)
            self._review.exact &= self._seen[1].exact
        return self._seen[1]


def _is_one_number(turn: list[Happening], end: TurnEnded, entry: Entry | None) -> bool:
    """The Farkle button, after dice were kept, stands only for the last roll."""
    corrected = entry is not None and entry.was is not None
    typed = end.by_total and (end.points > 0 or end.bust > 0)
    return corrected or typed or len(turn) == 1


def _ending_throw(turn: list[Happening]) -> Happening | None:
    """The throw that ended the turn by itself: a farkle, or one that wins at once."""
    end = turn[-1].event
    if not isinstance(end, TurnEnded):
        return None
    if end.wins:
        return turn[-3] if turn[-2].before.turn.roll else turn[-2]
    farkled = end.outcome == "farkle" and not (end.bust or end.by_total)
    return turn[-2] if farkled else None


def _move_of(happening: Happening) -> Move | None:
    """None for a pass."""
    match happening.event:
        case PickedUp():
            return "pick_up"
        case TurnEnded(outcome="pass"):
            return None
        case TurnEnded(by_total=False):
            return "bank"
        case _:
            return "roll"


def _when(position: Position) -> tuple[int, int, int]:
    return position.up, position.turns_played, position.round


def _stroke(happening: Happening, change: float) -> Stroke:
    before, event, keeps = happening.before, happening.event, happening.after.keeps
    dice = () if isinstance(event, TurnEnded) else event.dice
    points = event.points if isinstance(event, Kept) else 0
    if isinstance(event, Rolled) and keeps:
        points = max(keep.points for keep in keeps)
    return Stroke(*_when(before), dice, change, before.turn.points, points)

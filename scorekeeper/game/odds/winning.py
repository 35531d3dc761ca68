"""Reads a position against a solved game: everyone's chance of winning, and the best choice."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from scorekeeper.game.actions import PickUp
from scorekeeper.game.game import after
from scorekeeper.game.odds.coach import advise, require_a_turn, worth_in_points
from scorekeeper.game.odds.duel import DuelTerms
from scorekeeper.game.odds.outlook import Model, Outlook, outlook_at
from scorekeeper.game.odds.race import RaceTerms
from scorekeeper.game.odds.standing import Standing, side_numbers
from scorekeeper.game.odds.sweep import PLAIN_UNIT, Array, finest_unit
from scorekeeper.game.position import Position
from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import Keep

Terms = DuelTerms | RaceTerms
Models = Callable[[Terms], Model]
"""Gives the solved game, which may take a minute."""
Move = Literal["roll", "bank", "pick_up"]

TIE = 1e-7
"""Choices whose chances differ by less than this share of them are as good as each other."""


@dataclass(frozen=True, eq=False)
class Choice:
    """A way on from a position: the keep, if one is due, and then the move."""

    keep: Keep | None
    move: Move
    points: int
    dice: int
    farkle_chance: float
    chances: Array
    """By player."""
    chance: float
    """The current player's."""


@dataclass(frozen=True, eq=False)
class Prospects:
    choices: tuple[Choice, ...]
    advice: Choice
    after_farkle: Array
    exact: bool

    @property
    def chances(self) -> Array:
        return self.advice.chances

    def best(self, move: Move) -> Choice | None:
        """The advice if it is this move, else the best keep for it."""
        allowed = [choice for choice in self.choices if choice.move == move]
        best = max(allowed, key=lambda choice: choice.chance, default=None)
        return self.advice if move == self.advice.move else best


def contested(position: Position) -> bool:
    return len(position.ranking) > 1


def terms_of(standing: Standing) -> Terms:
    rules = _solved_rules(standing.rules)
    if len(standing.totals) == len(set(standing.seats)) == 2:
        for unit in (finest_unit(rules), PLAIN_UNIT):
            if _feasible(terms := DuelTerms.of(rules, unit, standing)):
                return terms
    return RaceTerms(rules)


@lru_cache(maxsize=32)
def _feasible(terms: DuelTerms) -> bool:
    return terms.feasible


@lru_cache(maxsize=32)
def _solved_rules(rules: Rules) -> Rules:
    """Without what the tables leave out, so that rule sets share them."""
    left_out = {"preset": "", "name": None, "three_farkles": 0, "carry_over": "off"}
    return rules.model_copy(update=left_out)


def _is_exact(terms: Terms, standing: Standing) -> bool:
    rules = standing.rules
    if isinstance(terms, RaceTerms) or rules.three_farkles or rules.carry_over != "off":
        return False
    gaps = [rules.target - total for total in standing.totals]
    if rules.overshoot == "bust" and any(gap % terms.unit for gap in gaps):
        return False
    return terms.unit == finest_unit(rules)


def prospects(position: Position, models: Models) -> Prospects:
    require_a_turn(position)
    standing, numbers = Standing.of(position), side_numbers(position)
    by_player = np.zeros((len(standing.totals), len(position.players)))
    by_player[list(numbers.values()), list(numbers)] = 1
    terms = terms_of(standing) if contested(position) else None
    model = models(terms) if terms else None

    def outlook(points: int) -> Outlook:
        return outlook_at(model, standing, position.player.farkles_counting, points)

    choices = tuple(_choices(position, outlook, by_player))
    best = max(choice.chance for choice in choices)
    tied = [choice for choice in choices if choice.chance >= best * (1 - TIE)]
    advice = tied[0] if len(tied) == 1 else _settle(position, tied)
    exact = terms is None or _is_exact(terms, standing)
    return Prospects(choices, advice, outlook(0).farkle @ by_player, exact)


def _settle(position: Position, tied: list[Choice]) -> Choice:
    """A game that is as good as won is banked, as is a turn gone bust. Otherwise points decide."""
    banks = [choice for choice in tied if choice.move == "bank"]
    if not contested(position):
        advice = advise(position)
        return next(c for c in tied if (c.keep, c.move) == (advice.plan.keep, advice.move))
    if banks and (banks[0].chance > 0.5 or banks[0].points > (position.room or math.inf)):
        return banks[0]
    worth = worth_in_points(position)
    return max(tied, key=lambda choice: (worth[choice.keep, choice.move], choice.move == "bank"))


def _choices(
    position: Position, outlook: Callable[[int], Outlook], by_player: Array
) -> Iterator[Choice]:
    turn = position.turn

    def ways_on(at: Position, keep: Keep | None, rolling: Move = "roll") -> Iterator[Choice]:
        points = at.turn.points + (keep.points if keep else 0)
        dice = keep.dice_left if keep else at.turn.dice_to_roll
        may_bank = not keep.must_roll if keep else bool(at.turn.kept) and not at.turn.must_roll
        risk, sides = outlook(points).rolling(points, dice, () if keep else at.inherited)
        moves: dict[Move, Array] = {rolling: sides}
        if may_bank and points >= at.least_bank:
            moves["bank"] = outlook(points).banking(points, dice)
        for move, sides in moves.items():
            chances = sides.clip(0, 1) @ by_player
            yield Choice(keep, move, points, dice, risk, chances, float(chances[at.up]))

    for keep in position.keeps if turn.roll else (None,):
        yield from ways_on(position, keep)
    if position.carry_over:
        yield from ways_on(after(position, PickUp()), None, "pick_up")


def outcome(position: Position) -> Array:
    """The chances of a finished game. With no winner, the sides share it."""
    chances = np.zeros(len(position.players))
    sharing = side_numbers(position)
    if position.winner is None:
        chances[list(sharing)] = 1 / max(1, len(position.ranking))
    chances[list(position.winners)] = 1
    return chances

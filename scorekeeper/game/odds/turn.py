"""Solves a turn exactly: what rolling on is worth, for any dice left and any points at stake.

Every keep adds points, so a value depends only on values with more at stake. Past some horizon
it is right to bank whenever a farkle is possible, and values there are straight lines. Below it
they are worked out backwards, at every total that dice can make.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement, cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import Keep, Sorted, scorer
from scorekeeper.game.values import FACES

Floats = NDArray[np.float64]

# A keep leads to a state for each number of dice left, or last, to hot dice that must be rolled.
_FREE_HOT, _FORCED_HOT = -2, -1

_MOST_WORK = 30_000
"""In passes over a single total. It keeps the largest solve under a second."""
_MOST_WORK_REPEATED = _MOST_WORK / 10
"""The same for the long run under a penalty, which takes about ten solves."""
_TOTALS_FOR_ONE_PASS = 20
"""How many more totals a pass can take on for the same cost again."""
_SETTLING_ROUNDS = 40
"""All the dice are hot in well under half of all rolls, so each round at least halves the error."""


@dataclass(frozen=True)
class Stakes:
    """What a turn is played for. A bank of `floor` or more is worth `per_point` and `prize`."""

    floor: int
    per_point: float = 1.0
    prize: float = 0.0
    farkle_cost: float = 0.0

    def banked(self, points: Any) -> Any:
        """For a number of points, or an array of them."""
        return self.per_point * points + self.prize


class Rolls:
    """Every roll of some numbers of dice, grouped by the keeps worth considering."""

    def __init__(self, rules: Rules, counts: range, inherited: Sorted) -> None:
        tallies = [_tally(rules, count, inherited) for count in counts]
        groups = [group for tally in tallies for group in tally if group]
        keeps = sorted({keep for group in groups for keep in group})
        self.points, self.states = np.array(keeps).T
        # One column a group, filled out by repeating its keeps, which changes no maximum.
        members = [cycle([keeps.index(keep) for keep in group]) for group in groups]
        self._members = np.array([list(map(next, members)) for _ in max(groups, key=len)])
        self.farkle = np.array([t[()] / t.total() for t in tallies])
        self._chances = np.zeros((len(tallies), len(groups)))
        first = 0
        for row, tally in enumerate(tallies):
            ways = [ways for group, ways in tally.items() if group]
            self._chances[row, first : first + len(ways)] = np.array(ways) / tally.total()
            first += len(ways)

    def expected(self, worth: Floats) -> Floats:
        """For each number of dice, the mean of the best keep's `worth`, with a farkle as 0."""
        best: Floats = worth.take(self._members, axis=0).max(axis=0)
        return self._chances @ best


def _state(keep: Keep) -> int:
    return keep.dice_left if keep.must_roll else keep.dice_left - 1


@lru_cache(maxsize=128)
def _tally(rules: Rules, count: int, inherited: Sorted) -> Counter[tuple[tuple[int, int], ...]]:
    tally: Counter[tuple[tuple[int, int], ...]] = Counter()
    keeps = scorer(rules).keeps
    for roll in combinations_with_replacement(FACES, count):
        # Of the keeps that leave the same dice, only the one that pays most can be right.
        best = {_state(keep): keep.points for keep in reversed(keeps(roll, inherited))}
        repeats = math.prod(math.factorial(roll.count(face)) for face in set(roll))
        group = tuple(sorted((points, state) for state, points in best.items()))
        tally[group] += math.factorial(count) // repeats
    return tally


@lru_cache(maxsize=8)
def _ordinary_rolls(rules: Rules) -> Rolls:
    if rules.carry_over == "poker_pass":
        # Pick-ups of three dice or more are slow to tally, so no later query is left to do it.
        for size in (1, 2, 3):
            for aside in combinations_with_replacement(FACES, size):
                if scorer(rules).keep(aside, rules.dice):
                    rolls_of(rules, rules.dice - size, aside)
    return Rolls(rules, range(1, rules.dice + 1), ())


@lru_cache(maxsize=128)
def rolls_of(rules: Rules, count: int, inherited: Sorted) -> Rolls:
    return Rolls(rules, range(count, count + 1), inherited)


class Solution:
    def __init__(self, rules: Rules, stakes: Stakes) -> None:
        self.stakes, self._rules, self._states = stakes, rules, rules.dice + 1
        self._rolls = rolls = _ordinary_rolls(rules)
        payouts = [part.points for part in scorer(rules).combinations.values()]
        self._unit = unit = math.gcd(rules.nothing_in_six, *payouts)
        self._slopes, intercepts = self._lines()
        self._horizon = horizon = math.ceil(self._banking_from(intercepts) / unit)
        stride = int(rolls.points.min()) // unit
        self.work = horizon / stride + horizon / _TOTALS_FOR_ONE_PASS
        if self.work > _MOST_WORK:
            raise IllegalMove("These rules deal in too many points for the odds to be worked out.")
        totals = np.arange(horizon + 1)
        self._values = values = np.full((self._states, horizon + 1), -np.inf)
        bankable = totals[totals * unit >= stakes.floor]
        values[:_FORCED_HOT, bankable] = stakes.banked(bankable * unit)
        values[:, horizon] = self._slopes * horizon * unit + intercepts
        worth_of_rolling = self._rolling(rolls)
        for end in range(horizon, 0, -stride):
            start = max(0, end - stride)
            rolling = worth_of_rolling(totals[start:end])
            free = values[:_FORCED_HOT, start:end]
            np.maximum(free, rolling, out=free)
            values[_FORCED_HOT, start:end] = rolling[-1]

    def rolling(self, rolls: Rolls, points: int) -> float:
        """The worth of making this roll with `points` at stake, and playing on at best."""
        return float(self._rolling(rolls)(np.array([points // self._unit]))[0, 0])

    def throwing(self, count: int, inherited: Sorted, points: int) -> float:
        return self.rolling(rolls_of(self._rules, count, inherited), points)

    def _rolling(self, rolls: Rolls) -> Callable[[NDArray[np.int_]], Floats]:
        """The worth of these rolls, as a function of the totals at stake, counted in units."""
        gains = rolls.points[:, None] // self._unit
        rows = rolls.states[:, None] * (self._horizon + 1)
        slopes = self._slopes[rolls.states, None] * self._unit
        risk: Floats = self.stakes.farkle_cost * rolls.farkle[:, None]

        def worth(totals: NDArray[np.int_]) -> Floats:
            reached = gains + totals
            known = np.minimum(reached, self._horizon)
            keeps = self._values.take(rows + known) + slopes * (reached - known)
            return rolls.expected(keeps) - risk

        return worth

    def _lines(self) -> tuple[Floats, Floats]:
        """Each state's worth past the horizon, as slopes and intercepts in the points at stake."""
        slopes = np.full(self._states, self.stakes.per_point)
        intercepts = np.full(self._states, self.stakes.prize)
        # Where six dice cannot farkle, they are always rolled.
        rolled = [_FORCED_HOT] if self._rolls.farkle[-1] else [_FORCED_HOT, _FREE_HOT]
        for _ in range(_SETTLING_ROUNDS):
            next_slopes, next_intercepts = self._one_more_roll(slopes, intercepts)
            slopes[rolled], intercepts[rolled] = next_slopes[-1], next_intercepts[-1]
        return slopes, intercepts

    def _one_more_roll(self, slopes: Floats, intercepts: Floats) -> tuple[Floats, Floats]:
        rolls = self._rolls
        at_zero = slopes[rolls.states] * rolls.points + intercepts[rolls.states]
        risk = self.stakes.farkle_cost * rolls.farkle
        return rolls.expected(slopes[rolls.states]), rolls.expected(at_zero) - risk

    def _banking_from(self, intercepts: Floats) -> float:
        """The points from which no roll that can farkle is worth more than a bank."""
        stakes, risky = self.stakes, self._rolls.farkle > 0
        if not stakes.per_point:
            return stakes.floor
        slopes, gains = self._one_more_roll(self._slopes, intercepts)
        crossings = (gains[risky] - stakes.prize) / (stakes.per_point - slopes[risky])
        return max(stakes.floor, float(crossings.max()))


@lru_cache(maxsize=8)
def solve(rules: Rules, stakes: Stakes) -> Solution:
    return Solution(rules, stakes)


@dataclass(frozen=True)
class LongRun:
    points_a_turn: float
    farkle_costs: tuple[float, float, float]
    """What a farkle costs in the end after none, one and two in a row, beyond the turn's points."""


@lru_cache(maxsize=8)
def long_run(rules: Rules) -> LongRun:
    """Best play over many turns under a three-farkle penalty, for a player on the board."""

    def turn(farkle_cost: float) -> float:
        solution = Solution(rules, Stakes(rules.minimum_bank, farkle_cost=farkle_cost))
        return solution.rolling(rolls_of(rules, rules.dice, ()), 0)

    # A farkle costs what the next turn then falls short of the mean, and the mean is what a
    # turn makes after a bank. The secant method finds the mean at which both hold.
    third = turn(rules.three_farkles)
    mean, step, last_error = third, 0.0, 0.0
    for _ in range(_SETTLING_ROUNDS):
        second_cost = mean - third
        first_cost = mean - turn(second_cost)
        error = turn(first_cost) - mean
        if abs(error) < 1e-7 * max(1.0, abs(third)):
            break
        step = step * error / (last_error - error) if step else error
        mean, last_error = mean + step, error
    return LongRun(mean, (first_cost, second_cost, rules.three_farkles))


def farkle_cost(rules: Rules, floor: int, farkles_in_a_row: int) -> float:
    """What to charge a farkle for the penalty that it brings, or brings nearer."""
    if not rules.three_farkles:
        return 0.0
    quick = solve(rules, Stakes(floor)).work <= _MOST_WORK_REPEATED
    costs = long_run(rules).farkle_costs if quick else (0.0, 0.0, rules.three_farkles)
    return costs[min(farkles_in_a_row, len(costs) - 1)]

"""Plays one turn as well as it can be played, for any worth of each bank, many times at once.

Points are counted in units. A worth is measured from that of a farkle, which is therefore 0.
Arrays end in an axis of lanes: separate turns that share every NumPy call.
"""

import math
from collections import Counter
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import Keep, Sorted, scorer
from scorekeeper.game.values import FACES

Array = NDArray[Any]
Chooser = Callable[..., object]
"""Writes the better of two arrays to `out`, as `np.maximum` does."""

PLAIN_UNIT = 50
LONGEST_TURN = 600
"""In units. Rules under which turns often run longer than this are not solved exactly."""

# A keep leads to the state that is its number of dice left, or to one of these.
FORCED, WON = 0, -1

_NEGLIGIBLE, _UNLIKELY = 5e-5, 0.01
_LANES_AT_ONCE = 400
"""More would not stay in the processor's cache."""


def state_after(keep: Keep) -> int:
    return FORCED if keep.must_roll else keep.dice_left


def in_batches(lanes: Array) -> list[Array]:
    return np.array_split(lanes, -(-len(lanes) // _LANES_AT_ONCE)) if len(lanes) else []


def finest_unit(rules: Rules) -> int:
    payouts = [part.points for part in scorer(rules).combinations.values()]
    return math.gcd(rules.nothing_in_six, *payouts)


class Throws:
    """Every throw of some numbers of dice, grouped by the choices that it gives.

    All keeps count, even one that pays less for the same dice: near the target, less can be more.
    A group's best is the better of two smaller groups, so most comparisons are shared.
    """

    def __init__(self, rules: Rules, unit: int, counts: range, inherited: Sorted = ()) -> None:
        tallies = [_tally(rules, unit, count, inherited) for count in counts]
        groups = {group for tally in tallies for group in tally if group}
        keeps = sorted(frozenset().union(*groups))
        self.gains, self.states = np.array(keeps).T
        halves = _halves(keeps, groups)
        rows = {group: row for row, group in enumerate(sorted(halves, key=lambda g: halves[g][0]))}
        self._steps = []
        for depth in range(1, max(depth for depth, *_ in halves.values()) + 1):
            joined = [group for group in rows if halves[group][0] == depth]
            sources = [rows[halves[group][side]] for side in (1, 2) for group in joined]
            self._steps.append((rows[joined[0]], len(joined), np.array(sources)))
        self.farkle = np.array([tally[frozenset()] / tally.total() for tally in tallies])
        self._chances = np.array([[t[group] / t.total() for group in rows] for t in tallies])

    def roller(self, values: Array, choose: Chooser) -> Callable[[int], Array]:
        """The worth of making each of these throws, as a function of the units at stake."""
        top, states, lanes = len(values) - 1, *values.shape[1:]
        flat, chances = values.reshape(-1, lanes), self._chances.astype(values.dtype)
        best = np.empty((chances.shape[1], lanes), values.dtype)
        keeps = best[: len(self.gains)]
        reached = np.minimum(np.arange(top + 1)[:, None] + self.gains, top)
        sources = reached * states + self.states % states
        steps = []
        for first, count, rows in self._steps:
            both = np.empty((2 * count, lanes), values.dtype)
            steps.append((rows, both, both[:count], both[count:], best[first : first + count]))

        def roll(stake: int) -> Array:
            flat.take(sources[stake], 0, keeps, "clip")
            for rows, both, one, other, better in steps:
                best.take(rows, 0, both, "clip")
                choose(one, other, out=better)
            worth: Array = chances.dot(best)
            return worth

        return roll


_Group = frozenset[tuple[int, int]]


def _tally(rules: Rules, unit: int, count: int, inherited: Sorted) -> Counter[_Group]:
    tally: Counter[_Group] = Counter()
    for roll in combinations_with_replacement(FACES, count):
        keeps = scorer(rules).keeps(roll, inherited)
        group = {(max(1, round(keep.points / unit)), state_after(keep)) for keep in keeps}
        repeats = math.prod(math.factorial(roll.count(face)) for face in set(roll))
        choices = frozenset({(1, WON)} if rules.wins_outright(roll) else group)
        tally[choices] += math.factorial(count) // repeats
    return tally


def _halves(keeps: list[tuple[int, int]], groups: set[_Group]) -> dict[_Group, tuple[Any, ...]]:
    """For each group: how many comparisons deep it lies, and two groups that make it up."""
    halves: dict[_Group, tuple[Any, ...]] = {frozenset([keep]): (0,) for keep in keeps}

    def build(group: _Group) -> None:
        if group in halves:
            return
        parts = [part for part in halves if part < group]
        pairs = [(one, other) for one in parts for other in parts if one | other == group]
        if not pairs:
            largest = max(parts, key=len)
            build(group - largest)
            pairs = [(largest, group - largest)]
        pair = min(pairs, key=lambda pair: max(halves[part][0] for part in pair))
        halves[group] = (1 + max(halves[part][0] for part in pair), *pair)

    for group in sorted(groups, key=lambda group: (len(group), sorted(group))):
        build(group)
    return halves


def better_for(lane: int) -> Chooser:
    """Chooses by one lane, so that the others tell what its choices do to everyone else."""

    def choose(one: Array, other: Array, out: Array) -> None:
        out[...] = np.where(one[..., lane, None] >= other[..., lane, None], one, other)

    return choose


class Sweep:
    """Solves turns under one scoring chart, from the highest stake down."""

    def __init__(self, rules: Rules, unit: int) -> None:
        self.unit, self.dice = unit, rules.dice
        self.throws = Throws(rules, unit, range(1, rules.dice + 1))
        # Forced hot dice get through to a bank, perhaps after more of the same, or farkle.
        forced = np.zeros((1, self.dice + 2, 1))
        forced[0, FORCED] = -1
        again = -float(self.throws.roller(forced, np.maximum)(0)[-1, 0])
        self._survival = 1 - float(self.throws.farkle[-1]) / (1 - again)

    def values(self, banks: Array, win: Array, horizon: int, choose: Chooser = np.maximum) -> Array:
        """What each state is worth, by stake, state and lane.

        `banks` has a row for each stake, with 0 where no bank is allowed; its last row stands for
        all higher stakes. It may have a middle axis, for the dice left. From `horizon` on, the
        player banks as soon as the dice allow.
        """
        banks = banks.reshape(len(banks), -1, banks.shape[-1])
        values = np.empty((len(banks), self.dice + 2, banks.shape[-1]), banks.dtype)
        stops = np.empty_like(banks)
        choose(banks, np.zeros_like(banks), out=stops)
        values[horizon:, 1:WON] = stops[horizon:]
        values[horizon:, FORCED] = stops[horizon:, -1] * self._survival
        values[:, WON] = win
        roll = self.throws.roller(values, choose)
        for stake in range(horizon - 1, -1, -1):
            rolling = roll(stake)
            choose(rolling, stops[stake], out=values[stake, 1:WON])
            values[stake, FORCED] = rolling[-1]
        return values

    def gain(self, banks: Array, win: Array, horizon: int) -> Array:
        """What a whole turn is worth in each lane."""
        worths = np.zeros(len(win))
        for lanes in in_batches(np.flatnonzero(banks.any(axis=0) | (win > 0))):
            some = np.ascontiguousarray(banks[:, lanes], np.float32)
            worths[lanes] = self.values(some, win[lanes], horizon)[0, FORCED]
        return worths

    @cached_property
    def tail(self) -> Array:
        """For each number of units from 1, the best chance to bank that many in one turn."""
        banks = (np.arange(LONGEST_TURN + 1) == LONGEST_TURN).astype(float)[:, None]
        return self.values(banks, np.zeros(1), LONGEST_TURN)[-2::-1, FORCED, 0]

    @cached_property
    def reach(self) -> int:
        """More units than a turn makes, for all purposes."""
        return int((self.tail > _NEGLIGIBLE).sum())

    @cached_property
    def safe_lead(self) -> int:
        """A lead that one turn seldom closes, so that nobody rolls on for more."""
        return int((self.tail > _UNLIKELY).sum())


@lru_cache(maxsize=32)
def pick_up_throws(rules: Rules, unit: int, dice: int, inherited: Sorted) -> Throws:
    return Throws(rules, unit, range(dice, dice + 1), inherited)


@lru_cache(maxsize=4)
def sweep_of(rules: Rules, unit: int) -> Sweep:
    return Sweep(rules, unit)

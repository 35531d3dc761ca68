"""An approximate game for any number of sides, in which each side plays its own race.

One table holds the best chance of gaining so many units in so many turns. It is read as if a side
could have that chance for every amount and deadline at once, which stands in for taking more risk
when behind. Sides are independent, so the chance of each way for the game to end is a product.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from scorekeeper.game.odds.standing import Standing, last_turns
from scorekeeper.game.odds.sweep import FORCED, PLAIN_UNIT, Array, Sweep, better_for, sweep_of
from scorekeeper.game.rules import Rules

_LONGEST_RACE, _RUN_OUT = 300, 200
"""In units: the table's width up to the target, and beyond it. Longer races use a bell curve."""
_MOST_TURNS = 120
_LATER_STAKES = 160
"""With turns to spare, nobody rolls on with more units than these at stake."""
_BANDS = 6
"""Totals past the target are told apart in this many equally likely bands."""
_STEADY_SHARE = 0.4
"""How far a side that finishes first plays for points. Fitted to the exact game for two."""
_AS_GOOD_AS_NEVER = 1e-3
_BELL_EDGES = np.linspace(-5, 5, 201)


@dataclass(frozen=True)
class RaceTerms:
    rules: Rules

    @property
    def sweep(self) -> Sweep:
        return sweep_of(self.rules, PLAIN_UNIT)

    def solve(self) -> dict[str, Array]:
        tables = {"gain": self._best_chances(exactly=False)}
        if self.rules.overshoot == "bust":
            tables["hit"] = self._best_chances(exactly=True)
        if self.rules.rounds:
            tables["steady"] = self._steady_chances(*tables["gain"].shape[1:])
        return tables

    def model(self, tables: dict[str, Array]) -> "Race":
        return Race(self, tables)

    def _best_chances(self, exactly: bool) -> Array:
        """By whether the side is on the board, the turns that it has, and the units to gain."""
        rules, sweep = self.rules, self.sweep
        race = min(_units(rules.target) or _LONGEST_RACE, _LONGEST_RACE)
        wanted = np.arange(race + _RUN_OUT + 1)
        leasts = [max(1, _units(rules.least_bank(opened))) for opened in (False, True)]
        rows = [np.tile(wanted == 0, (2, 1)).astype(float)]
        while len(rows) <= _MOST_TURNS and rows[-1][0, race] < 1 - _AS_GOOD_AS_NEVER / 10:
            later, worths = rows[-1], {}
            horizon = min(len(wanted), max(leasts[0], _LATER_STAKES) if len(rows) > 1 else 10**9)
            gains = np.arange(min(len(wanted), horizon + sweep.safe_lead) + 1)[:, None]
            left = wanted - gains
            for least, farkle in dict(zip(leasts, later, strict=True)).items():
                counts = gains >= min(least, len(gains) - 1)
                if exactly:
                    counts = (counts & (left > 0)) | (left == 0)
                banks = (later[1, np.maximum(left, 0)] - farkle) * counts
                worths[least] = farkle + sweep.gain(banks, 1 - farkle, horizon)
            rows.append(np.array([worths[least] for least in leasts]))
        return np.stack(rows, axis=1).clip(0, 1)

    def _steady_chances(self, turns: int, width: int) -> Array:
        """The same table for a side that plays for points, whatever it needs."""
        gains, turn = np.arange(width)[:, None], []
        # The first lane makes the choices, and each other one counts the banks of one size.
        banks = np.hstack([gains, gains == np.arange(1, width)]).astype(float)
        for opened in (False, True):
            counts = gains >= min(_units(self.rules.least_bank(opened)), width - 1)
            values = self.sweep.values(banks * counts, np.zeros(width), width - 1, better_for(0))
            sizes = values[0, FORCED, 1:]
            turn.append(np.append(1 - sizes.sum(), sizes))
        rows = [np.tile(gains.T == 0, (2, 1)).astype(float)]
        while len(rows) < turns:
            unopened, opened = rows[-1]
            opening = np.convolve(turn[0], opened)[:width] + turn[0][0] * (unopened - opened)
            rows.append(np.array([opening, np.convolve(turn[1], opened)[:width]]))
        exactly = np.stack(rows, axis=1)
        return np.asarray(1 - exactly.cumsum(axis=-1) + exactly).clip(0, 1)


def _units(points: Any) -> Any:
    return -(-points // PLAIN_UNIT)


class Race:
    def __init__(self, terms: RaceTerms, tables: dict[str, Array]) -> None:
        self.sweep = terms.sweep
        self._gain = tables["gain"]
        self._finish = tables.get("hit", self._gain)
        self._steady = tables.get("steady", self._gain)
        self._widest = self._gain.shape[-1] - 1
        self._most_turns = self._finish.shape[1] - 1
        self._chases: dict[int, Array] = {}

    def after_turn(self, standing: Standing, points: Array) -> Array:
        """Each side's chance once the mover has scored each of these; 0 is a farkle."""
        rules, following = standing.rules, standing.following
        if rules.overshoot == "bust":
            points = np.where(points > standing.need, 0, points)
        if standing.owed is not None:
            weights = self._last_turns(standing, points, standing.owed)
        elif following is not None and not rules.target:
            weights = self._highest(standing, points, _counted(standing, following))
        else:
            reached = (points >= standing.need) & (points > 0) & bool(rules.target)
            weights = np.empty((len(points), len(standing.totals)))
            weights[~reached] = self._racing(standing, points[~reached])
            owed = last_turns(rules, standing.seats, standing.step)
            weights[reached] = self._last_turns(standing, points[reached], owed)
        weights = weights.clip(0) + 1e-30
        chances: Array = weights / weights.sum(axis=1, keepdims=True)
        return chances

    def _last_turns(self, standing: Standing, points: Array, owed: tuple[int, ...]) -> Array:
        passable = standing.rules.overshoot == "allowed"
        return self._highest(standing, points, _counted(standing, owed if passable else ()))

    def _racing(self, standing: Standing, points: Array) -> Array:
        rules, following = standing.rules, standing.following
        nearest = _units(rules.target - max(standing.totals))
        limit = None if following is None else _counted(standing, following)
        if rules.target and nearest <= _LONGEST_RACE:
            weights = self._first_there(standing, points)
            if limit is not None:
                weights += self._highest(standing, points, limit, rules.target)
            return weights
        # So far from the target, or with none, the leader of some distant round is the winner.
        seats, mean = len(standing.seats), self._pace[1]
        shares = _counted(standing, standing.seats)
        needs = _units(rules.target - np.array(standing.totals))
        rounds = (needs / (mean * shares + 1e-9)).min() if rules.target else _MOST_TURNS
        waits = (np.arange(seats) - standing.place - 1) % seats / seats
        turns = shares * (rounds + 1) - np.bincount(standing.seats, waits, len(shares))
        sooner = limit is not None and limit.sum() < turns.sum()
        return self._highest(standing, points, limit if sooner else turns)

    # The highest total after a known number of turns

    def _highest(
        self, standing: Standing, points: Array, turns: Any, ceiling: int | None = None
    ) -> Array:
        """With a `ceiling`, it counts only the games in which nobody reaches that."""
        mover, totals = standing.mover, np.array(standing.totals)
        others = [side for side in standing.ranking if side != mover]
        own, opened = totals[mover] + points[:, None], np.array(standing.opened, int)
        own_opened = opened[mover] | (points > 0)[:, None]
        if ceiling is None and (turns.max() > self._pace[0] or turns.dtype == float):
            mean, spread = (each * PLAIN_UNIT for each in self._pace[1:])
            middle = (totals + mean * turns)[others].max()
            edges = middle + spread * np.sqrt(turns.max()) * _BELL_EDGES

            def below(side: Any, total: Array, on_board: Array) -> Array:
                z = (edges - total - mean * turns[side]) / (spread * np.sqrt(turns[side]) + 1)
                return np.asarray(0.5 + 0.5 * np.tanh(0.8 * z + 0.035 * z**3))
        else:
            edges = totals[others[0]] + PLAIN_UNIT * np.arange(self._widest)
            edges = edges if ceiling is None else edges[: max(1, (edges < ceiling).sum())]
            rows = np.minimum(turns, self._gain.shape[1] - 1)
            blind = _blindness(standing)[:, None]
            curves = 1 - (1 - blind) * self._gain[:, rows] - blind * self._steady[:, rows]

            def below(side: Any, total: Array, on_board: Array) -> Array:
                passing = (edges[0] - total) // PLAIN_UNIT + 1 + np.arange(len(edges))
                first = (on_board * len(rows) + side) * curves.shape[-1]
                return np.asarray(curves.take(first + passing.clip(0, self._widest)))

        column = np.array(others)[:, None]
        theirs = below(column, totals[column], opened[column])
        if ceiling is None:
            theirs[:, -1] = 1
        credit = _credit(theirs, others, mover, keeps_ties=not turns[mover])
        credit[0, others[0]] += theirs[:, 0].prod()
        if turns[mover]:
            mine = below(mover, own, own_opened)
            if ceiling is None:
                mine[:, -1] = 1
            return np.asarray(mine @ credit)
        # The mover's total is final, so its curve is one step. It wins only a tie that it held.
        holds = (points == 0) & (standing.ranking[0] == mover)
        step = np.searchsorted(edges, own[:, 0] + holds).clip(0, len(edges) - 1)
        return np.asarray(credit[::-1].cumsum(axis=0)[::-1][step])

    @cached_property
    def _pace(self) -> tuple[int, float, float]:
        """The most turns whose gain fits in the table, and a turn's mean and spread from those."""
        fitting = self._gain[1, :, -1] < _AS_GOOD_AS_NEVER * 10
        turns = max(1, int(fitting.sum()) - 1)
        tail, amounts = self._gain[1, turns, 1:], np.arange(1, self._widest + 1)
        mean = tail.sum()
        return turns, mean / turns, np.sqrt(max(1, tail @ (2 * amounts - 1) - mean**2) / turns)

    # The race to the target

    def _first_there(self, standing: Standing, points: Array) -> Array:
        """Sums over each later turn at which the target may first be reached."""
        mover, sides = standing.mover, len(standing.totals)
        needs = _units(standing.rules.target - np.array(standing.totals)).clip(1, self._widest)
        opened = np.array(standing.opened, int)
        unfinished = self._finish[opened, :, needs] < 1 - _AS_GOOD_AS_NEVER / 10
        rounds = -(-int(unfinished.sum(axis=1).min()) // 8) * 8  # few sizes, to share `_endings`
        step = standing.step if standing.rules.rounds else standing.place
        played, last = _endings(standing.rules, standing.seats, sides, step, rounds)
        played = np.minimum(played, self._most_turns)
        others = [side for side in range(sides) if side != mover]
        theirs = np.empty((len(others), len(played), _BANDS + 1))
        for turns in set(last.ravel().tolist()):
            at, which = np.nonzero(last[:, others] == turns)
            side = np.array(others)[which]
            theirs[which, at] = self._chase(turns)[opened[side], needs[side], played[at, side]]
        credit = _credit(theirs, others, mover, keeps_ties=False)
        own_needs = _units(standing.need - points).clip(1, self._widest)
        own_opened = opened[mover] | (points > 0)
        weights, deepest = np.zeros((len(points), sides)), played[:, mover].max(initial=0) + 1
        for turns in set(last[:, mover].tolist()):
            at = last[:, mover] == turns
            by_turn = np.arange(deepest)[:, None] == played[at, mover]
            summed = (by_turn @ credit[at].reshape(at.sum(), -1)).reshape(-1, sides)
            mine = self._chase(turns)[own_opened, own_needs, :deepest]
            weights += mine.reshape(len(points), len(summed)) @ summed.astype(np.float32)
        return weights

    def _chase(self, last_turns: int) -> Array:
        """By on board, need, turns played and band: the chance of being short of the target after
        those turns, and of not passing the band with the last ones."""
        if last_turns in self._chases:
            return self._chases[last_turns]
        short = 1 - self._finish.transpose(0, 2, 1)
        if last_turns < 0:
            arriving = np.diff(-short, append=-short[..., -1:]).clip(0)
            table = arriving[..., None] * np.linspace(0, 1, _BANDS + 1)
        else:
            table = np.repeat(short[..., None], _BANDS + 1, axis=-1)
        if last_turns > 0:
            chasing = self._gain[:, min(last_turns, self._most_turns)]
            beyond = self._gain[1, 1, 1:] / self._gain[1, 1, 1]
            gained = -np.diff(self._gain, append=0).transpose(0, 2, 1)
            amounts = np.arange(self._widest + 1)
            left = amounts[:, None] - amounts
            for band in range(_BANDS):
                margin = int((beyond > 1 - band / _BANDS).sum())
                passing = chasing[:, (left + margin).clip(0, self._widest)] * (left > 0)
                passing[0, :, 1:] = passing[1, :, 1:]  # any gain has put the side on the board
                table[..., band] -= passing @ gained
        self._chases[last_turns] = np.ascontiguousarray(table.clip(0), np.float32)
        return self._chases[last_turns]


@lru_cache(maxsize=256)
def _endings(
    rules: Rules, seats: tuple[int, ...], sides: int, step: int, rounds: int
) -> tuple[Array, Array]:
    """For each later turn and each side: the turns that it has played by then, and the last turns
    that it is owed if this one reaches the target. The side whose turn it is has -1 of those."""
    end = step + 1 + rounds * len(seats)
    steps = np.arange(step + 1, min(end, rules.rounds * len(seats) or end))
    moving = np.eye(sides, dtype=int)[np.array(seats)[steps % len(seats)]]
    last = np.zeros_like(moving)
    for row, later in enumerate(steps.tolist() if rules.overshoot == "allowed" else ()):
        np.add.at(last[row], list(last_turns(rules, seats, later)), 1)
    return moving.cumsum(axis=0) - moving, np.where(moving, -1, last)


def _blindness(standing: Standing) -> Array:
    """In fixed rounds, a side cannot aim at the totals of rivals who finish after it does."""
    sides = len(standing.totals)
    blind = np.zeros(sides)
    if standing.owed is None and standing.following:
        last_first = list(dict.fromkeys(reversed(standing.following)))
        blind[last_first] = _STEADY_SHARE * np.arange(len(last_first)) / (sides - 1)
    return blind


def _counted(standing: Standing, sides: tuple[int, ...]) -> Array:
    return np.bincount(np.array(sides, int), minlength=len(standing.totals))


def _credit(theirs: Array, others: list[int], mover: int, keeps_ties: bool) -> Array:
    """Turns the mover's chances of being at or below each edge into every side's of being highest.

    `theirs` has those chances for the other sides, with the edges last. The result is the matrix
    to multiply the mover's by, and leaves out the games in which nobody passes the first edge.
    """
    middles = (theirs[..., 1:] + theirs[..., :-1]) / 2 + 1e-15
    all_below = middles.prod(axis=0)
    wins = np.moveaxis(np.diff(theirs) * (all_below / middles), 0, -1)
    credit = np.zeros((*theirs.shape[1:], len(others) + 1))
    credit[..., :-1, others] += wins if keeps_ties else wins / 2
    if keeps_ties:
        all_below = theirs[..., 1:].prod(axis=0)
    else:
        credit[..., 1:, others] += wins / 2
    credit[..., 1:, mover] += all_below
    credit[..., :-1, mover] -= all_below
    return credit

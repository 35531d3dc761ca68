"""The exact game for two sides: the chance that side 0 wins, from every pair of totals.

A total is a level: how many units it lies above the target, so less than 0 until that is reached.
Once the number of turns left is known only the lead matters, and the tables for that are called
closings. Before then a pair of levels depends only on higher pairs, and on itself after a farkle.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from scorekeeper.game.odds.standing import (
    Standing,
    ends_suddenly,
    last_turns,
    rolls_on_when_bust,
    turns_left,
)
from scorekeeper.game.odds.sweep import LONGEST_TURN, Array, Sweep, in_batches, sweep_of
from scorekeeper.game.rules import Rules

MOST_WORK = 150e6
"""In stakes times lanes. It keeps the largest solve well within a minute."""

_DEBT_STEP = 40
"""Tables reach below a total of 0 in steps of this many units, so that few are needed."""
_CLOSE = 2e-3
"""A Newton step this small, relative to the doubt that is left, has an error of its square."""
_PLAIN_STEPS, _MOST_STEPS = 6, 40


class Scores(NamedTuple):
    """Each field holds numbers, or arrays that broadcast together."""

    levels: tuple[Any, Any]
    opened: tuple[Any, Any]
    ahead: Any
    """The side that wins a tie."""

    def pick(self, lanes: Any) -> "Scores":
        (a, b), (c, d) = self.levels, self.opened
        return Scores((a[lanes], b[lanes]), (c[lanes], d[lanes]), self.ahead[lanes])


@dataclass(frozen=True)
class DuelTerms:
    """All that the tables depend on."""

    rules: Rules
    unit: int
    seats: tuple[int, ...]
    favoured: int | None
    """The side that wins every tie of levels, because its total has odd points to spare."""
    lowest: int
    unopened: tuple[int, int]
    """Each side's level before it is on the board."""

    @classmethod
    def of(cls, rules: Rules, unit: int, standing: Standing) -> "DuelTerms":
        (a, spare_a), (b, spare_b) = (divmod(t - rules.target, unit) for t in standing.totals)
        compared = rules.rounds or not ends_suddenly(rules)
        favoured = int(spare_b > spare_a) if compared and spare_a != spare_b else None
        if not rules.target:
            return cls(rules, unit, standing.seats, favoured, 0, (0, 0))
        start = -rules.target // unit
        lowest = start + min(0, a - start, b - start) // _DEBT_STEP * _DEBT_STEP
        if standing.rules.three_farkles:
            lowest = min(lowest, start - _DEBT_STEP)
        opened_a, opened_b = _opened(rules, standing)
        unopened = (start if opened_a else min(a, -1), start if opened_b else min(b, -1))
        return cls(rules, unit, standing.seats, favoured, lowest, unopened)

    @property
    def sweep(self) -> Sweep:
        return sweep_of(self.rules, self.unit)

    @property
    def mirrored(self) -> bool:
        """Whether every turn is the first one again, with the sides changing places."""
        alternate = self.seats == (0, 1) * (len(self.seats) // 2)
        alike = self.favoured is None and self.unopened[0] == self.unopened[1]
        return alternate and alike and not self.rules.rounds and self.rules.ending != "equal_turns"

    @property
    def feasible(self) -> bool:
        rules, sweep, seats = self.rules, self.sweep, len(self.seats)
        if sweep.safe_lead > LONGEST_TURN // 2 or self.least(False) > sweep.reach:
            return False
        steps = range(seats * max(1, rules.rounds))
        endings = [last_turns(rules, self.seats, step) for step in steps]
        owed = set(endings) if rules.target else {turns_left(rules, self.seats, 0)}
        closings = {turns[start:] for turns in owed for start in range(len(turns))}
        lanes = 6 if rules.opening > rules.minimum_bank else 3
        work = sum(lanes * self.widest_lead(len(turns)) for turns in closings) * sweep.reach
        if not rules.target:
            return sweep.reach < LONGEST_TURN and work <= MOST_WORK
        rows = 1 - self.lowest
        stakes = min(sweep.reach, 0.7 * rows + (0 if ends_suddenly(rules) else sweep.safe_lead / 2))
        passes = seats * rules.rounds or 3 * (1 if self.mirrored else seats)
        return work + rows**2 * stakes * passes <= MOST_WORK

    def least(self, opened: bool) -> int:
        return max(1, -(-self.rules.least_bank(opened) // self.unit))

    def widest_lead(self, turns: int) -> int:
        """A lead that is as good as any greater, with so many turns left."""
        uneven = abs(2 * sum(self.seats) / len(self.seats) - 1)
        return self.sweep.reach + int(
            self.sweep.safe_lead * (math.sqrt(turns) + turns * uneven) / 3
        )

    def solve(self) -> dict[str, Array]:
        duel = Duel(self, {})
        duel.solve()
        return duel.tables

    def model(self, tables: dict[str, Array]) -> "Duel":
        return Duel(self, tables)


def _opened(rules: Rules, standing: Standing) -> tuple[bool, bool]:
    """Without an opening it matters only to fixed rounds, which can end with no score at all."""
    matters = rules.opening > rules.minimum_bank or rules.rounds
    return standing.opened[0] or not matters, standing.opened[1] or not matters


class Duel:
    def __init__(self, terms: DuelTerms, tables: dict[str, Array]) -> None:
        self.terms, self.tables = terms, tables
        self.sweep, self._rules, self._seats = terms.sweep, terms.rules, terms.seats

    def after_turn(self, standing: Standing, points: Array) -> Array:
        """Each side's chance once the mover has scored each of these; 0 is a farkle."""
        unit, side = self.terms.unit, standing.mover
        a, b = ((total - self._rules.target) // unit for total in standing.totals)
        scores = Scores((a, b), _opened(self._rules, standing), standing.ranking[0])
        gains = (standing.totals[side] + points - self._rules.target) // unit - (a, b)[side]
        if standing.owed is not None:
            first = self._last_turn(standing.owed, side, scores, gains)
        elif self._rules.target:
            first = self._ordinary_turn(standing.step, scores, gains)
        else:
            owed = turns_left(self._rules, self._seats, standing.step)
            first = self._closing(owed, self._banked(scores, side, gains))
        return np.stack([first, 1 - first], axis=-1)

    # Looking up

    def _banked(self, scores: Scores, side: int, gains: Array) -> Scores:
        levels, opened = list(scores.levels), list(scores.opened)
        levels[side], opened[side] = levels[side] + gains, opened[side] | (gains > 0)
        favoured = self.terms.favoured
        ahead = np.where(gains == 0, scores.ahead, 1 - side) if favoured is None else favoured
        return Scores((levels[0], levels[1]), (opened[0], opened[1]), ahead)

    def _ordinary_turn(self, step: int, scores: Scores, gains: Array) -> Array:
        side = self._seats[step % len(self._seats)]
        if self._rules.overshoot == "bust":
            gains = np.where(scores.levels[side] + gains > 0, 0, gains)
        after = self._banked(scores, side, gains)
        ending = self._reached(last_turns(self._rules, self._seats, step), side, after)
        reached = (after.levels[side] >= 0) & (gains > 0)
        return np.where(reached, ending, self._racing(step + 1, after))

    def _last_turn(self, owed: tuple[int, ...], side: int, scores: Scores, gains: Array) -> Array:
        if self._rules.overshoot == "bust":
            leader = self._closing((), scores) < 0.5
            return np.full(gains.shape, self._reached(owed, int(leader), scores))
        return self._closing(owed, self._banked(scores, side, gains))

    def _reached(self, owed: tuple[int, ...], side: int, scores: Scores) -> Array:
        if self._rules.overshoot == "allowed":
            return self._closing(owed, scores)
        # Nobody can pass an exact total. Only an instant win is left, as with the widest lead.
        lead = self.terms.widest_lead(len(owed))
        owed = () if self._rules.instant_win == "off" else owed
        return self._closing(owed, Scores((0, lead if side else -lead), (True, True), side))

    def _racing(self, step: int, scores: Scores) -> Array:
        """The chance as a turn begins, with the target yet to be reached."""
        seats, limit = len(self._seats), len(self._seats) * self._rules.rounds
        if limit and step >= limit:
            return self._closing((), scores)
        table, (a, b) = self.tables["race"], (self._row(scores, side) for side in (0, 1))
        if self.terms.mirrored:
            found = 1 - table[0, 0, b, a] if step % 2 else table[0, 0, a, b]
        elif limit:
            found = table[step, scores.ahead * (scores.levels[0] == scores.levels[1]), a, b]
        else:
            found = table[step % seats, 0, a, b]
        return np.asarray(found)

    def _row(self, scores: Scores, side: int) -> Array:
        lowest = self.terms.lowest
        row: Array = (np.clip(scores.levels[side], lowest, -1) + 1 - lowest) * scores.opened[side]
        return row

    def _closing(self, owed: tuple[int, ...], scores: Scores) -> Array:
        """The chance with just these turns left to play."""
        lead = scores.levels[0] - scores.levels[1]
        if not owed:
            wins = (lead > 0) | ((lead == 0) & (scores.ahead == 0))
            scored = scores.opened[0] | scores.opened[1] | (lead != 0)
            return np.where(scored | (self.terms.favoured is not None), wins, 0.5)
        name = "closing-" + "".join(map(str, owed))
        if name not in self.tables:
            self.tables[name] = self._solve_closing(owed)
        found: Array = self.tables[name].take(self._closing_cell(len(owed), scores))
        return found

    def _closing_cell(self, turns: int, scores: Scores) -> Array:
        widest, (a, b) = self.terms.widest_lead(turns), scores.opened
        if self._rules.opening <= self._rules.minimum_bank:
            a = b = a | b
        lead = np.clip(scores.levels[0] - scores.levels[1], -widest, widest)
        cell: Array = (((lead + widest) * 2 + a) * 2 + b) * 2 + scores.ahead * (lead == 0)
        return cell

    # Solving

    def solve(self) -> None:
        rules, seats = self._rules, len(self._seats)
        if not rules.target:
            for step in range(seats * rules.rounds - 1, -1, -1):  # the shortest first
                self._closing(turns_left(rules, self._seats, step), Scores((0, 0), (0, 0), 0))
            return
        rows = 1 - self.terms.lowest
        if rules.rounds:
            self.tables["race"] = np.zeros((seats * rules.rounds, 2, rows, rows))
            for step in range(seats * rules.rounds - 1, -1, -1):
                self._solve_step(step)
            return
        self.tables["race"] = np.full((1 if self.terms.mirrored else seats, 1, rows, rows), 0.5)
        for diagonal in range(2 * rows - 2, -1, -1):
            a = np.arange(max(0, diagonal - rows + 1), min(rows, diagonal + 1))
            self._solve_diagonal(a, diagonal - a)

    def _solve_closing(self, owed: tuple[int, ...]) -> Array:
        side, widest = owed[0], self.terms.widest_lead(len(owed))
        lead, a, b, ahead = np.indices((2 * widest + 1, 2, 2, 2)).reshape(4, -1)
        every = Scores((lead - widest, np.zeros_like(lead)), (a > 0, b > 0), ahead)
        cells = np.unique(self._closing_cell(len(owed), every))
        table, horizon = np.zeros(len(lead)), self.sweep.reach
        gains = np.arange(horizon + self.sweep.safe_lead)[:, None]
        for some in in_batches(cells):
            scores = every.pick(some)
            after = self._closing(owed[1:], self._banked(scores, side, gains))
            table[some] = self._best_turn(side, scores, after, after[0], horizon)
        return table

    def _solve_step(self, step: int) -> None:
        table, side = self.tables["race"][step], self._seats[step % len(self._seats)]
        own, other, ahead = np.indices((*table.shape[1:], 2)).reshape(3, -1)
        a, b = (other, own) if side else (own, other)
        every = self._scores_at(a, b, ahead)
        cells = np.flatnonzero((ahead == 0) | (every.levels[0] == every.levels[1]))
        for some in in_batches(cells):
            scores = every.pick(some)
            after, horizon = self._outcomes(step, scores)
            table[ahead[some], a[some], b[some]] = self._best_turn(
                side, scores, after, after[0], horizon
            )

    def _solve_diagonal(self, a: Array, b: Array) -> None:
        """A round of farkles comes back to the same cell, so Newton's method finds its value."""
        table, mirrored = self.tables["race"][:, 0], self.terms.mirrored
        scores = self._scores_at(a, b, np.zeros_like(a))
        outcomes = [self._outcomes(step, scores) for step in range(len(table))]
        values = _from_neighbours(table, a, b)
        lanes = np.arange(len(a))
        for attempt in range(_MOST_STEPS):
            guess = values[:, lanes]
            farkles = 1 - guess[:, ::-1] if mirrored else np.roll(guess, -1, axis=0)
            lines = [
                self._tangent(side, scores.pick(lanes), after[:, lanes], farkle, horizon)
                for side, (after, horizon), farkle in zip(
                    self._seats, outcomes, farkles, strict=False
                )
            ]
            if mirrored:
                at_zero, slope = (part[::-1] for part in lines[0])
                lines.append((1 - at_zero - slope, slope))
            step = np.clip(_round_the_table(lines)[: len(table)], 0, 1) - guess
            values[:, lanes] += step if attempt < _PLAIN_STEPS else step / 2
            unsettled = (np.abs(step) > _nudge(guess)).any(axis=0)
            lanes = lanes[unsettled | unsettled[::-1] if mirrored else unsettled]
            if not len(lanes):
                break
        table[:, a, b] = values

    def _scores_at(self, a: Array, b: Array, ahead: Array) -> Scores:
        terms = self.terms
        first, second = (
            np.where(row > 0, row - 1 + terms.lowest, unopened)
            for row, unopened in zip((a, b), terms.unopened, strict=True)
        )
        return Scores((first, second), (a > 0, b > 0), ahead)

    def _outcomes(self, step: int, scores: Scores) -> tuple[Array, int]:
        """The chance after each bank, by gain and lane, and the stake past which all bank."""
        side, sweep = self._seats[step % len(self._seats)], self.sweep
        own, other = scores.levels[side], scores.levels[1 - side]
        margin = 0 if ends_suddenly(self._rules) else sweep.safe_lead * len(self._seats) // 2
        enough = int((np.maximum(0, other + margin) - own).max())
        enough += sweep.safe_lead * rolls_on_when_bust(self._rules)
        horizon = min(sweep.reach, max(enough, self.terms.least(False))) + 1
        beyond = 1 if ends_suddenly(self._rules) and horizon > enough else sweep.safe_lead
        return self._ordinary_turn(step, scores, np.arange(horizon + beyond)[:, None]), horizon

    def _best_turn(
        self, side: int, scores: Scores, after: Array, farkle: Array, horizon: int
    ) -> Array:
        sign = -1 if side else 1
        least = np.where(scores.opened[side], self.terms.least(True), self.terms.least(False))
        gains = np.arange(len(after))[:, None]
        counts = gains >= least
        if self._rules.overshoot == "bust":
            room = -scores.levels[side]
            counts = (counts & (gains < room)) | ((gains == room) & (room > 0))
        banks = sign * (after - farkle) * counts
        win = farkle if side else 1 - farkle
        value: Array = farkle + sign * self.sweep.gain(banks, win, horizon)
        return value

    def _tangent(
        self, side: int, scores: Scores, after: Array, farkle: Array, horizon: int
    ) -> tuple[Array, Array]:
        """The turn's value as a line in that of a farkle: where it meets 0, and its slope."""
        nudge = _nudge(farkle) * (1 if side else -1) / 2
        twice = np.tile(np.arange(len(farkle)), 2)
        both = np.concatenate([farkle, farkle + nudge])
        here, near = np.split(
            self._best_turn(side, scores.pick(twice), after[:, twice], both, horizon), 2
        )
        slope = np.clip((near - here) / nudge, 0, 1)
        return here - slope * farkle, slope


def _nudge(chance: Array) -> Array:
    size: Array = _CLOSE * chance * (1 - chance) + 2e-6
    return size


def _from_neighbours(table: Array, a: Array, b: Array) -> Array:
    """A first guess at a diagonal, from the two before it."""
    last = table.shape[1] - 1
    up_a, up_b = np.minimum(a + 1, last), np.minimum(b + 1, last)
    by_a, by_b = table[:, up_a, b], table[:, a, up_b]
    inner = by_a + by_b - table[:, up_a, up_b]
    return np.clip(np.where(a == last, by_b, np.where(b == last, by_a, inner)), 0, 1)


def _round_the_table(lines: list[tuple[Array, Array]]) -> Array:
    """Solves values that each lie on a line in the next, and the last in the first."""
    at_zero, slope = lines[-1]
    for own_zero, own_slope in lines[-2::-1]:
        at_zero, slope = own_zero + own_slope * at_zero, own_slope * slope
    # Where neither side can ever finish, every value is a solution, and this picks a half.
    values = [(at_zero + 0.5e-9) / (1 - slope + 1e-9)]
    for own_zero, own_slope in lines[:0:-1]:
        values.append(own_zero + own_slope * values[-1])
    return np.array([values[0], *values[:0:-1]])

"""One turn, solved for what each way of ending it does to every side's chance of winning."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Protocol

import numpy as np

from scorekeeper.game.odds.standing import Standing, ends_suddenly, rolls_on_when_bust
from scorekeeper.game.odds.sweep import (
    LONGEST_TURN,
    PLAIN_UNIT,
    Array,
    Sweep,
    better_for,
    pick_up_throws,
    sweep_of,
)
from scorekeeper.game.odds.turn import farkle_cost
from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import Sorted

_GIFTS = np.array([0, 500, 1500, 4000, 10_000])
"""A piggyback is valued between head starts of these sizes for the next player."""


class Model(Hashable, Protocol):
    sweep: Sweep

    def after_turn(self, standing: Standing, points: Array) -> Array:
        """Each side's chance once the mover has scored each of these; 0 is a farkle."""


class _Alone:
    """With no rival, every choice wins."""

    def __init__(self, rules: Rules) -> None:
        self.sweep = sweep_of(rules, PLAIN_UNIT)

    def after_turn(self, standing: Standing, points: Array) -> Array:
        return np.ones((len(points), 1))


def stakes_of(sweep: Sweep, standing: Standing, origin: int = 0) -> tuple[int, int]:
    """In units from `origin` points: the stake past which all would bank, and the last to list."""
    rules, unit = standing.rules, sweep.unit
    need, least = (-((origin - each) // unit) for each in (standing.need, standing.least_bank))
    behind = (max(standing.totals) - standing.totals[standing.mover] - origin) // unit
    enough = need if ends_suddenly(rules) else max(need, behind + 2 * sweep.safe_lead)
    if not rules.target or rolls_on_when_bust(rules):
        enough = sweep.reach
    horizon = min(LONGEST_TURN, max(1, least, min(enough, sweep.reach))) + 1
    return horizon, horizon + (1 if ends_suddenly(rules) and horizon > need else sweep.safe_lead)


class Outlook:
    def __init__(self, model: Model, standing: Standing, farkles: int, origin: int) -> None:
        sweep, mover = model.sweep, standing.mover
        self._origin, self._sweep, self._rules = origin, sweep, standing.rules
        self.horizon, top = stakes_of(sweep, standing, origin)
        points = origin + sweep.unit * np.arange(top + 1)
        chances = model.after_turn(standing, np.append(0, points))
        self.farkle: Array = chances[0] + _penalty(model, standing, farkles, chances[0])
        banks = chances[1:, None]
        if standing.rules.carry_over == "piggyback":
            banks = banks + _piggyback(model, standing, points)
        counts = points >= standing.least_bank
        if standing.rules.overshoot == "bust":
            counts &= points <= standing.need
        self._banks = (banks - self.farkle) * counts[:, None, None]
        win = np.eye(len(self.farkle))[mover] - self.farkle
        # With two sides, what one gains the other loses, so one lane is enough.
        self._spread = np.eye(len(win))
        lanes, self._choose = slice(None), better_for(mover)
        if len(win) == 2:
            self._spread = np.array([[-1, 1] if mover else [1, -1]])
            lanes, self._choose = slice(mover, mover + 1), np.maximum
        self._values = sweep.values(self._banks[..., lanes], win[lanes], self.horizon, self._choose)

    def banking(self, points: int, dice_left: int) -> Array:
        by_dice = self._banks[self._stake(points)]
        return np.asarray(self.farkle + by_dice[min(dice_left, len(by_dice)) - 1])

    def rolling(self, points: int, dice: int, inherited: Sorted) -> tuple[float, Array]:
        """The risk of a farkle on this roll, and the chances with the best play after it."""
        throws, row = self._sweep.throws, dice - 1
        if inherited:
            throws, row = pick_up_throws(self._rules, self._sweep.unit, dice, inherited), 0
        roll = throws.roller(self._values, self._choose)
        gains = roll(self._stake(points))[row] @ self._spread
        return float(throws.farkle[row]), self.farkle + gains

    def _stake(self, points: int) -> int:
        return (points - self._origin) // self._sweep.unit


def outlook_at(model: Model | None, standing: Standing, farkles: int, points: int) -> Outlook:
    """One that covers these points. Nearly always, the same one serves the whole turn."""
    model = model or _alone(standing.rules)
    stake, odd = divmod(points, model.sweep.unit)
    covered = stake < min(stakes_of(model.sweep, standing, odd)[0], model.sweep.reach // 2)
    farkles = farkles if standing.rules.three_farkles else 0
    return _outlook(model, standing, farkles, odd if covered else points)


_outlook = lru_cache(maxsize=16)(Outlook)
_alone = lru_cache(maxsize=2)(_Alone)


def _penalty(model: Model, standing: Standing, farkles: int, unpunished: Array) -> Array:
    """A third farkle is charged in full, and an earlier one for the share that it costs in time."""
    rules, mover = standing.rules, standing.mover
    if not rules.three_farkles:
        return np.zeros(1)
    following = standing.following
    if following is not None and farkles + following.count(mover) < 2:
        return np.zeros(1)
    share = farkle_cost(rules, rules.minimum_bank, farkles) / rules.three_farkles
    poorer = standing.with_total(mover, standing.totals[mover] - rules.three_farkles)
    return np.asarray(share * (model.after_turn(poorer, np.zeros(1, int))[0] - unpunished))


def _piggyback(model: Model, standing: Standing, points: Array) -> Array:
    """What the dice left over by each bank do to the chances, by stake and number of dice."""
    seats, target, sweep = standing.seats, standing.rules.target, model.sweep
    heir = (standing.following or seats[standing.place + 1 :] + seats)[0]
    total = standing.totals[heir]
    room = (target - total - 1) // sweep.unit * sweep.unit if total < target else _GIFTS[-1]
    if standing.following == ():
        room = 0
    richer = [standing.with_total(heir, total + int(min(gift, room))) for gift in _GIFTS]
    chances = np.array([model.after_turn(each, points) for each in richer])
    gifts = _piggyback_gifts(sweep)[np.minimum(points // sweep.unit, LONGEST_TURN)]
    covered = ((gifts[..., None] - _GIFTS[:-1]) / np.diff(_GIFTS)).clip(0, 1)
    return np.asarray(np.einsum("tdg,gts->tds", covered, np.diff(chances, axis=0)))


@lru_cache(maxsize=2)
def _piggyback_gifts(sweep: Sweep) -> Array:
    """By stake and dice left: how many more points a pick-up averages than fresh dice do."""
    stakes = np.arange(2 * LONGEST_TURN)
    values = sweep.values(stakes[:, None] * float(sweep.unit), np.zeros(1), LONGEST_TURN + 1)
    roll = sweep.throws.roller(values, np.maximum)
    worths = np.array([roll(stake)[:, 0] for stake in range(LONGEST_TURN + 1)])
    gifts: Array = (worths - worths[0, -1]).clip(0)
    gifts[:, -1] = 0  # hot dice leave nothing over
    return gifts

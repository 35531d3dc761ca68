"""Thousands of seeded games played side by side, each seat by the coach for points or for the win.

The choices come from the product's solved games. The dice, the totals and the endings are kept
here in arrays, because the engine would take hours. There are no teams, penalties or busts.
"""

from dataclasses import dataclass, field
from itertools import count, product

import numpy as np

from scorekeeper.game.odds.outlook import Model, stakes_of
from scorekeeper.game.odds.standing import Standing, last_turns
from scorekeeper.game.odds.sweep import FORCED, Array, in_batches, state_after
from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import scorer
from scorekeeper.game.values import FACES

_MOST_KEEPS, _MOST_ROLLS = 20, 40
_REPLAYS = 64


@dataclass
class Played:
    winners: Array
    totals: Array
    luck: Array
    """By game and seat: the sum of how much better each turn went than replays of it with
    other dice. Its mean is 0, so taking it from the results leaves their mean and less noise.
    It is kept only where some seat plays to win."""
    forecasts: list[Array] = field(default_factory=list)
    """Rows of game, seat, chance and luck so far: the mover's before a turn, the others' after."""


@dataclass(frozen=True)
class _Policy:
    """How a turn is played in each of some games: by its lane of a sweep."""

    values: Array
    banks: Array
    lanes: Array
    enough: Array
    """The units from which it banks whatever the sweep says."""
    chance: Array | None = None
    """Of winning, if that is what it plays for."""


def throws_of(seed: int, turn: int, games: int) -> Array:
    """By game and roll, a number whose last digits in base 6 are the dice."""
    return np.random.default_rng([seed, turn]).integers(6**6, size=(games, _MOST_ROLLS))


class ManyGames:
    def __init__(self, rules: Rules, model: Model, players: int) -> None:
        self._rules, self._model, self._sweep = rules, model, model.sweep
        self._seats = tuple(range(players))
        # By dice and throw, each keep's gain and state. A gain of 0 pads the list.
        self._keeps = np.zeros((rules.dice + 1, 6**rules.dice, _MOST_KEEPS, 2), np.int16)
        for dice in range(1, rules.dice + 1):
            for number, roll in enumerate(product(FACES, repeat=dice)):
                keeps = scorer(rules).keeps(roll)
                found = [(keep.points // self._sweep.unit, state_after(keep)) for keep in keeps]
                self._keeps[dice, number, : len(found)] = found or np.zeros((0, 2))

    def play(self, games: int, to_win: set[int], seed: int) -> Played:
        """The same seed gives each turn of each game the same dice, whoever is coached."""
        rules, seats = self._rules, self._seats
        totals, scored_at = np.zeros((2, games, len(seats)), int)
        limit = len(seats) * rules.rounds or np.iinfo(int).max
        stops_at, reached = np.full(games, limit), np.zeros(games, bool)
        played = Played(np.zeros(games, int), totals, np.zeros(totals.shape))
        self._random = np.random.default_rng(seed)
        for step in count():
            place, going = step % len(seats), np.flatnonzero(step < stops_at)
            ranking = np.lexsort((scored_at, -totals))
            if not len(going):
                played.winners = ranking[:, 0]
                break
            throws = throws_of(seed, step, games)
            for some in in_batches(going) if to_win else [going]:
                if to_win:
                    standings = [
                        self._standing(totals[g], ranking[g], step, stops_at[g] * reached[g])
                        for g in some
                    ]
                    horizon, top = np.max([stakes_of(self._sweep, s) for s in standings], axis=0)
                    banks = np.arange(top + 1) * self._sweep.unit
                    chances = np.array([self._model.after_turn(s, banks) for s in standings])
                if place in to_win:
                    policy = self._for_the_win(standings, chances[..., place].T, horizon)
                else:
                    last = reached[some], stops_at[some] == step + 1
                    policy = self._for_points(totals[some], step, *last)
                gains = self._turns(policy, np.arange(len(some)), throws[some])
                if to_win:
                    self._note(played, some, place, policy, chances, gains)
                points = gains * self._sweep.unit
                totals[some, place] += points
                scored_at[some[points > 0], place] = step + 1
            there = ~reached & (totals[:, place] >= rules.target) & (rules.target > 0)
            stops_at[there] = step + 1 + len(last_turns(rules, seats, step))
            reached |= there
        return played

    def _standing(self, totals: Array, ranking: Array, step: int, stops_at: int) -> Standing:
        turns, place = divmod(step, len(self._seats))
        owed = tuple(later % len(self._seats) for later in range(step + 1, stops_at))
        return Standing(
            self._rules,
            tuple(totals.tolist()),
            tuple((totals > 0).tolist()),
            tuple(ranking.tolist()),
            self._seats,
            place,
            turns + 1,
            owed if stops_at else None,
        )

    def _note(
        self,
        played: Played,
        games: Array,
        mover: int,
        policy: _Policy,
        chances: Array,
        gains: Array,
    ) -> None:
        rows, top = np.arange(len(games)), chances.shape[1] - 1
        after, again = chances[rows, np.minimum(gains, top)], np.tile(rows, _REPLAYS)
        other_dice = self._random.integers(6**6, size=(_MOST_ROLLS, len(again))).T
        replays = chances[again, np.minimum(self._turns(policy, again, other_dice), top)]
        before = played.luck[games, mover]
        played.luck[games] += after - replays.reshape(_REPLAYS, *after.shape).mean(axis=0)
        if policy.chance is not None:
            so_far = played.luck[games]
            after[:, mover], so_far[:, mover] = policy.chance, before
            columns = np.broadcast_arrays(games[:, None], self._seats, after, so_far)
            played.forecasts.append(np.stack(columns, axis=-1).reshape(-1, 4))

    def _for_the_win(self, standings: list[Standing], own: Array, horizon: int) -> _Policy:
        points = np.arange(len(own))[:, None] * self._sweep.unit
        allowed = points >= [standing.least_bank for standing in standings]
        banks = ((own - own[0]) * allowed).astype(np.float32)
        values, lanes = self._sweep.values(banks, 1 - own[0], horizon), np.arange(len(standings))
        never = np.full_like(lanes, len(banks))
        return _Policy(values, banks, lanes, never, own[0] + values[0, FORCED])

    def _for_points(self, totals: Array, step: int, last_round: Array, last_turn: Array) -> _Policy:
        """As `coach.advise` does: for the lead when chasing, and banking whatever wins at once."""
        rules, unit, place = self._rules, self._sweep.unit, step % len(self._seats)
        own = totals[:, place]
        closing = last_round | (step // len(self._seats) + 1 == rules.rounds)
        behind = (np.delete(totals, place, axis=1).max(axis=1) + 1 - own) * closing
        least = np.where(own > 0, rules.least_bank(True), rules.least_bank(False))
        chasing = ((behind > 0) & last_round) | last_turn
        at_once = rules.ending == "at_once" and rules.target
        wins_from = rules.target - own if at_once else np.full_like(own, 10**9)
        cases = np.stack([np.maximum(np.maximum(behind, least), 1), chasing])
        (floors, for_lead), lanes = np.unique(cases, axis=1, return_inverse=True)
        points = np.arange(2 * self._sweep.reach + floors.max() // unit)[:, None] * unit
        banks = (np.where(for_lead, 1, points) * (points >= floors)).astype(np.float32)
        values = self._sweep.values(banks, np.zeros(len(floors)), len(banks) - self._sweep.reach)
        return _Policy(values, banks, lanes, np.maximum(wins_from, least) // unit)

    def _turns(self, policy: _Policy, games: Array, throws: Array) -> Array:
        """Plays a turn in each of these games, and gives the units banked."""
        values, banks = policy.values, policy.banks
        lanes, enough = policy.lanes[games], policy.enough[games]
        stakes, banked = np.zeros((2, len(lanes)), int)
        dice, going = np.full(len(lanes), self._rules.dice), np.arange(len(lanes))
        for throw in throws.T:
            keeps = self._keeps[dice[going], throw[going] % 6 ** dice[going]]
            scoring = keeps[:, 0, 0] > 0
            going, gains, states = going[scoring], keeps[scoring, :, 0], keeps[scoring, :, 1]
            if not len(going):
                break
            rows = np.minimum(stakes[going, None] + gains, len(banks) - 1)
            worths = np.where(gains > 0, values[rows, states, lanes[going, None]], -1)
            wins = (rows[:, 0] >= enough[going]) & (states[:, 0] != FORCED)
            best = np.arange(len(going)), worths.argmax(axis=1) * ~wins
            stakes[going] += gains[best]
            dice[going] = np.where(states[best] == FORCED, self._rules.dice, states[best])
            bank = banks[rows[best], lanes[going]]
            stop = wins | ((bank > 0) & (bank >= worths[best]) & (states[best] != FORCED))
            banked[going[stop]] = stakes[going[stop]]
            going = going[~stop]
        return banked

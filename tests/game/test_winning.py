from collections import Counter
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest

from scorekeeper.game.actions import Adjust, Bank, Seat, SetAside, Total
from scorekeeper.game.game import after
from scorekeeper.game.odds.race import RaceTerms
from scorekeeper.game.odds.standing import Standing, side_numbers
from scorekeeper.game.odds.winning import outcome, prospects, terms_of
from scorekeeper.game.scoring import scorer
from tests.game.coached import FIVE, models, seen, team_game
from tests.game.playing import dice, new_game, play, roll
from tests.game.test_odds import ONLY_TRIPLES

pytestmark = pytest.mark.slow

TWO_SIDES = {
    "at once": new_game(target=1500, ending="at_once", hot_dice="must"),
    "last round": new_game(**FIVE | {"opening": 350}),
    "six dice never farkle": new_game("zilch", target=1000, three_farkles=0),
    "equal turns": new_game(**FIVE, ending="equal_turns", minimum_bank=200),
    "exact finish": new_game(**FIVE, overshoot="bust", minimum_bank=300, hot_dice="must"),
    "instant win": new_game(**FIVE, overshoot="bust", instant_win="all_alike"),
    "fixed rounds": new_game(**FIVE | {"target": 0, "opening": 350}, rounds=2),
    "rounds and a target": new_game(**FIVE, rounds=2),
    "odd points": play(new_game(**FIVE), 0, 325),
    "a handicap": play(new_game(**FIVE | {"opening": 350}), Adjust(player=1, points=-300)),
    "teams": team_game((0, 1, 0, 1), **FIVE),
    "uneven teams": team_game((0, 0, 1), **FIVE, ending="equal_turns"),
}


def chances(position):
    return outcome(position) if position.over else prospects(position, models).chances


def wander(game, random):
    """The position before each turn of a game, with the points that the turn then scored."""
    position = game.position
    while not position.over:
        scored = position.least_bank + random.randrange(50, 700, 50)
        points = random.choice([0, min(scored, position.room or scored)])
        yield position, points
        position = after(position, Total(points=points))


def after_turn(position, points):
    standing = Standing.of(position)
    by_side = models(terms_of(standing)).after_turn(standing, np.array(points))
    return by_side[:, side_numbers(position)[position.up]]


def test_the_published_chance_of_the_starter():
    found = seen(new_game(opening=0, ending="at_once", **ONLY_TRIPLES))
    assert found.exact
    assert found.chances == pytest.approx([0.536953, 0.463047], abs=1e-6)


@pytest.mark.parametrize("name", TWO_SIDES)
def test_the_chance_after_a_turn_is_that_of_the_position_that_the_rules_make(name):
    random = Random(name)
    for _ in range(4):
        for position, points in wander(TWO_SIDES[name], random):
            then = chances(after(position, Total(points=points)))
            assert after_turn(position, [points])[0] == pytest.approx(then[position.up], abs=3e-5)
            assert prospects(position, models).exact


@pytest.mark.parametrize("name", TWO_SIDES)
def test_a_turn_agrees_with_a_plain_solver(name):
    *_, (position, _) = wander(TWO_SIDES[name], Random(name))
    rules, ceiling = position.rules, 7000
    banked = after_turn(position, range(0, ceiling + 1, 50))

    @cache
    def throws(count):
        found = Counter()
        for faces, ways in Counter(map(_sorted, product(range(1, 7), repeat=count))).items():
            keeps = frozenset(
                (k.points, k.dice_left, k.must_roll) for k in scorer(rules).keeps(faces)
            )
            found[None if rules.wins_outright(faces) else keeps] += ways / 6**count
        return found

    @cache
    def holding(points, count, must_roll):
        if points >= ceiling:
            return banked[-1]
        may_bank = not must_roll and points >= max(1, position.least_bank)
        rolling = sum(
            chance * (1 if keeps is None else best(points, keeps))
            for keeps, chance in throws(count).items()
        )
        return max(rolling, banked[points // 50]) if may_bank else rolling

    def best(points, keeps):
        return max((holding(points + gain, *rest) for gain, *rest in keeps), default=banked[0])

    assert chances(position)[position.up] == pytest.approx(holding(0, rules.dice, False), abs=3e-5)


def _sorted(faces):
    return tuple(sorted(faces))


def test_it_rolls_on_when_far_behind_and_banks_when_far_ahead():
    game, three_left = new_game(**FIVE | {"target": 2000}), SetAside(dice=dice("1 1 5"))
    ahead, behind = (seen(play(game, *start, three_left)) for start in ([1200, 0], [0, 1900]))
    assert (ahead.advice.move, behind.advice.move) == ("bank", "roll")


def test_it_does_not_start_the_last_round_with_three_rivals_close_behind():
    game = play(new_game(players=4, **FIVE), 900, 950, 950, 950, SetAside(dice=(1,)))
    found = seen(game)
    assert (found.advice.move, found.exact) == ("roll", False)
    assert found.best("bank").chance < 0.02 < 0.2 < found.advice.chance


def test_it_keeps_the_lesser_die_to_hit_an_exact_target():
    game = play(TWO_SIDES["exact finish"], 950, 0, roll("1 5 2 3 4"))
    advice = seen(game).advice
    assert (advice.keep.dice, advice.move, advice.chance) == ((5,), "bank", 1)


def test_it_banks_a_sure_win_even_where_six_dice_cannot_farkle():
    game = play(TWO_SIDES["six dice never farkle"], 1000, roll("1 2 3 4 5 6"))
    assert seen(game).advice.move == "bank"


@pytest.mark.parametrize("house_rules", [{"target": 3000}, {"target": 0, "rounds": 3}])
def test_the_approximation_is_near_the_exact_game(house_rules):
    game, random, errors = new_game(**FIVE | house_rules), Random(3), []
    race = models(RaceTerms(terms_of(Standing.of(game.position)).rules))
    for _ in range(3):
        for position, _ in wander(game, random):
            errors.append(prospects(position, lambda _: race).chances[0] - chances(position)[0])
    assert np.abs(errors).max() < 0.08  # the worst is with both a turn from the target
    assert np.abs(errors).mean() < 0.015


@pytest.mark.parametrize(
    "game",
    [
        new_game(players=3, **FIVE),
        new_game(**FIVE, three_farkles=500),
        new_game(**FIVE, carry_over="piggyback"),
        new_game(**FIVE | {"target": 1_000_000}),
        new_game(players=3, **FIVE | {"target": 0}),
        new_game(players=3, **FIVE | {"target": 0}, rounds=100),
        new_game(players=3, **FIVE, overshoot="bust"),
        team_game((0, 1, 2, 0), **FIVE),
    ],
)
def test_an_approximation_says_so_and_points_are_worth_having(game):
    level, ahead = seen(play(game, 0)), seen(play(game, 600))
    assert not level.exact
    assert level.chances[0] < ahead.chances[0] < 1
    assert sum(ahead.chances[side.top_scorer] for side in game.position.sides) == pytest.approx(1)


def test_when_the_third_player_leaves_the_game_is_exact():
    three = play(new_game(players=3, **FIVE), 300, 500, 700, Seat(player=1, status="left"))
    first, second = seen(play(new_game(**FIVE), 300, 700)).chances
    assert seen(three).exact
    assert seen(three).chances == pytest.approx([first, 0, second])


def test_a_third_farkle_is_charged():
    game = new_game(**FIVE, three_farkles=500)
    fresh, wary = seen(game), seen(play(game, 0, 0, 0, 0))
    assert wary.after_farkle[0] < fresh.after_farkle[0] - 0.1


def test_a_bank_is_worth_less_when_the_next_player_can_piggyback_on_it():
    rules, bank = FIVE | {"target": 2000}, SetAside(dice=dice("6 6 6"))
    plain, offered = (
        play(new_game(**rules, carry_over=kind), bank) for kind in ("off", "piggyback")
    )
    taken = seen(play(offered, Bank()))
    assert taken.advice.move == "pick_up"
    assert seen(offered).best("bank").chance < seen(plain).best("bank").chance - 0.02
    assert seen(offered).best("bank").chance == pytest.approx(taken.chances[0], abs=0.03)

import statistics
from random import Random

import pytest

from scorekeeper.game.actions import Bank, KeepDice, PickUp, Roll, SetAside
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import after
from scorekeeper.game.odds import long_run
from scorekeeper.game.odds.coach import advise, best_for_points
from scorekeeper.game.rules import Rules
from tests.game import plain
from tests.game.playing import dice, new_game, play, roll

LARGE_SETS = ("four_of_a_kind", "five_of_a_kind", "six_of_a_kind")
SIX_DICE = ("straight", "three_pairs", "four_and_pair", "two_triplets")
ONLY_TRIPLES = dict.fromkeys(LARGE_SETS + SIX_DICE, 0) | {"three_ones": 1000}


def fair_throw(random, count):
    return tuple(random.choices(range(1, 7), k=count))


def aside(text):
    return SetAside(dice=dice(text))


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (play(new_game(), 500, 0), 542.06324),
        (new_game(), 510.1953),
        (new_game(opening=0, **ONLY_TRIPLES), 446.57144),
        (new_game("zilch"), 623.01749),
        (play(new_game("zilch"), 0, 0, 0, 0), 623.01749),
    ],
)
def test_the_known_worth_of_a_turn(game, expected):
    assert best_for_points(game.position).worth == pytest.approx(expected, abs=1e-4)


def test_the_published_long_run_of_zilch_with_its_penalty():
    assert long_run(Rules.of("zilch")).points_a_turn == pytest.approx(620.855, abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        new_game("bone"),
        new_game(hot_dice="must", opening=1000, minimum_bank=350),
        new_game("zilch", hot_dice="must", three_farkles=0),
        new_game("zilch", hot_dice="must_if_one_roll", low_straight=625, high_straight=775),
        new_game(opening=333, three_ones=0, four_of_a_kind="x3", straight=25),
    ],
)
def test_the_odds_agree_with_a_plain_solver(game):
    rules, least = game.rules, game.position.least_bank
    rolling = plain.solver(rules, lambda points: points if points >= least else None)
    assert best_for_points(game.position).worth == pytest.approx(rolling(6, 0), abs=1e-3)
    for kept in ("5", "1 1", "2 2 2", "1 6 6 6", "6 6 6 6 6", "2 2 4 4 6 6"):
        position = play(game, aside(kept)).position
        count, points = position.turn.dice_to_roll, position.turn.points
        plan = best_for_points(position)
        assert plan.roll == pytest.approx(rolling(count, points), abs=1e-3)
        assert plan.farkle_chance == plain.outcomes(rules, count)[frozenset()] / 6**count


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        new_game("five-thousand"),
        new_game("kingdom-come", dice=5, full_house="+250", hot_dice="must_if_one_roll"),
        play(new_game("ten-thousand", target=2500, overshoot="bust"), 1100, 0),
    ],
)
def test_the_odds_under_the_variants_agree_with_a_plain_solver(game):
    rules, least, total = game.rules, game.position.least_bank, game.position.side.total

    def banked(points):
        return None if points < least else 0 if rules.busts(total, points) else points

    expected = plain.solver(rules, banked)(rules.dice, 0)
    assert best_for_points(game.position).worth == pytest.approx(expected, abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["poker_pass", "piggyback"])
@pytest.mark.parametrize("kept", ["5", "1 5", "4 4 4", "6 6 6 6 6"])
def test_the_worth_of_a_pick_up_agrees_with_a_plain_solver(kind, kept, plain_play_in):
    position = play(new_game(opening=0, carry_over=kind), aside(kept), Bank()).position
    inherited, start = (dice(kept), 0) if kind == "poker_pass" else ((), position.players[0].total)
    expected = plain_play_in(6 - len(dice(kept)), start, inherited)
    advice = advise(position)
    assert advice.plan.pick_up.roll == pytest.approx(expected, abs=1e-3)
    assert advice.move == ("pick_up" if expected > 542.07 else "roll")
    assert best_for_points(after(position, PickUp())).worth == advice.plan.pick_up.roll


@pytest.fixture(scope="module")
def plain_play_in():
    return plain.solver(Rules.of(opening=0), lambda points: points)


@pytest.mark.slow
@pytest.mark.parametrize("game", [new_game(), new_game("bone"), new_game("zilch", hot_dice="must")])
def test_the_chance_of_the_lead_agrees_with_a_plain_solver(game):
    position = play(game, 500, 8000, 9500).position
    rolling = plain.solver(game.rules, lambda points: 1.0 if points > 2000 else None)
    advice = advise(position)
    assert advice.goal == "lead"
    assert advice.lead_chance == pytest.approx(rolling(6, 0), abs=1e-7)


def test_in_the_last_round_it_rolls_where_it_would_otherwise_bank():
    ordinary = play(new_game(), 500, 500, 500, aside("6 6 6 6 6"))
    chasing = play(new_game(), 500, 8000, 9500, aside("6 6 6 6 6"))
    assert (advise(ordinary.position).move, advise(chasing.position).move) == ("bank", "roll")


@pytest.mark.parametrize(
    "game",
    [
        play(new_game(), 500, 9950, 9500, roll("1 2 3 4 6 6")),
        play(new_game("zilch"), 500, 9950, 9500, roll("1 2 3 4 5 6")),
        play(new_game(ending="at_once"), 9900, 0, roll("5 5 2 3 4 6")),
    ],
)
def test_it_never_rolls_on_when_a_bank_wins(game):
    advice = advise(game.position)
    assert advice.move == "bank"
    won = play(game, KeepDice(dice=advice.plan.keep.dice), Bank())
    assert won.position.winner == game.position.current


def test_it_never_advises_a_bank_that_is_not_allowed():
    for game in (
        play(new_game(), aside("2 2 2 1 5")),
        play(new_game("bone"), aside("6 6 6 6 6 6")),
    ):
        advice = advise(game.position)
        assert (advice.move, advice.plan.bank) == ("roll", None)


def test_it_is_more_careful_after_two_farkles():
    fresh, wary = (
        advise(play(new_game("zilch"), *turns, aside("3 3 3")).position).move
        for turns in ([], [0, 0, 0, 0])
    )
    assert (fresh, wary) == ("roll", "bank")


def test_under_rules_too_slow_for_the_long_run_the_third_farkle_is_still_charged():
    game = new_game("bone", three_ones=100_000, three_farkles=1000)
    fresh, wary = (advise(play(game, *turns).position).plan.worth for turns in ([], [0, 0, 0, 0]))
    assert fresh == best_for_points(game.position).worth
    assert fresh - 1000 < wary < fresh - 1000 * 1080 / 46656


@pytest.mark.slow
@pytest.mark.parametrize("game", [new_game(), new_game("bone", hot_dice="must", minimum_bank=350)])
def test_following_the_advice_earns_what_it_predicts(game):
    random, earned = Random(7), []
    for _ in range(1500):
        position = game.position
        while position.current == 0:
            advice = advise(position)
            keep = [KeepDice(dice=advice.plan.keep.dice)] if advice.plan.keep else []
            then = (
                Bank() if advice.move == "bank" else Roll(dice=fair_throw(random, advice.plan.dice))
            )
            position = after(position, *keep, then)
        earned.append(position.players[0].total)
    margin = 3 * statistics.stdev(earned) / len(earned) ** 0.5
    assert statistics.mean(earned) == pytest.approx(advise(game.position).plan.worth, abs=margin)


def test_a_turn_that_cannot_farkle_with_six_dice_still_has_a_finite_worth():
    game = new_game("zilch", nothing_in_six=1_000_000, hot_dice="must")
    assert 20_000 < best_for_points(game.position).worth < 50_000


def test_rules_too_large_to_solve_get_a_message():
    with pytest.raises(IllegalMove, match="too many points"):
        advise(new_game(three_ones=999_999, three_pairs=1_000_000).position)


def test_five_dice_are_hot_after_five():
    game = new_game(dice=5, opening=0)
    fresh, hot = best_for_points(game.position), advise(play(game, aside("1 1 1 5 5")).position)
    assert fresh.farkle_chance == hot.plan.farkle_chance == 600 / 7776
    assert hot.text.startswith("Roll five dice")


def test_a_bank_past_an_exact_target_is_worth_nothing():
    game = play(new_game(target=1000, overshoot="bust"), 950, 0)
    any_five = 1 - (5 / 6) ** 6
    assert best_for_points(game.position).worth == pytest.approx(50 * any_five)
    advice = advise(play(game, roll("1 5 2 3 4 4")).position)
    assert (advice.plan.keep.dice, advice.move) == ((5,), "bank")


def test_in_the_final_round_only_the_last_player_settles_for_a_bare_lead():
    game = play(new_game(players=3, target=0, rounds=1), 600)
    assert [advise(each.position).goal for each in (game, play(game, 0))] == ["points", "lead"]

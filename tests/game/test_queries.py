"""What the preview asks before a move that is allowed."""

import pytest
from pydantic import TypeAdapter

from scorekeeper.game.actions import Bank, Correct, End, Move, Seat, SetAside, Total
from scorekeeper.game.selection import roll_sizes, select
from scorekeeper.table.view import preview
from tests.game.playing import FARKLE, dice, new_game, play, roll, totals


def previewed(game, move):
    return preview(game.position, select(game.position, None), move)


def answered(game, move):
    """The game after each answer, by its label."""
    moves = TypeAdapter(list[Move])
    answers = previewed(game, move)["answers"]
    return {each["label"]: play(game, *moves.validate_python(each["actions"])) for each in answers}


@pytest.mark.parametrize(
    ("house_rules", "turns", "turn", "points", "words"),
    [
        ({}, [0], 0, 100, "100 in round 1 would put Ann on the board, which takes 500."),
        ({}, [500, 0, 100], 0, 0, "100 in round 2 would put Ann on the board, which takes 500."),
        ({}, [500], 0, 655, "Dice cannot make 655 under these rules."),
        ({"carry_over": "piggyback"}, [500], 0, 655, "Dice cannot make 655 under these rules."),
        ({"target": 0}, [500], 0, 50_000, "50,000 is a huge score for one turn."),
        ({"preset": "zilch"}, [500], 0, 250, "250 is under the minimum bank of 300."),
        ({}, [500, 0, 100], 2, 50, None),
        ({}, [500], 0, 0, None),
    ],
)
def test_a_correction_against_the_rules_is_asked_about_and_accepted(
    house_rules, turns, turn, points, words
):
    game, correction = play(new_game(**house_rules), *turns), Correct(turn=turn, points=points)
    assert previewed(game, correction)["query"] == words
    assert play(game, correction).position.entry(turn).points == points


def test_a_correction_across_the_target_is_still_queried():
    seen = previewed(play(new_game(), 500), Correct(turn=0, points=50_000))
    assert "huge" in seen["query"]
    assert "How does the game go on?" in seen["refusal"]


@pytest.mark.parametrize("turns", [(0, 0, 400), (0, 400, 0), (400, 0, 0)])
def test_a_correction_that_makes_a_third_farkle_may_charge_it_and_never_charges_the_fourth(turns):
    game = play(new_game("zilch"), *(points for own in turns for points in (own, 300)))
    correction = Correct(turn=2 * turns.index(400), points=0)
    assert previewed(game, correction)["query"] == (
        "Round 3 would be Ann's third farkle in a row, which costs 500."
    )
    charged, let_off = answered(game, correction).values()
    assert (totals(play(charged, 0))[0], totals(play(let_off, 0))[0]) == (-500, 0)
    assert totals(play(let_off, 0, 300, 0, 300, 0))[0] == -500


def test_a_penalty_that_a_correction_undoes_may_be_given_back():
    game = play(new_game("zilch"), 0, 300, 0, 300, 0)
    mended = answered(game, Correct(turn=2, points=400)).values()
    assert [totals(each)[0] for each in mended] == [400, -100]
    [waived] = answered(game, Correct(turn=4, points=0)).values()
    assert totals(waived)[0] == 0


@pytest.mark.parametrize(("points", "asked"), [(10_000, False), (10_050, True), (50_000, True)])
def test_a_huge_total_is_asked_about(points, asked):
    assert bool(previewed(new_game(), Total(points=points))["query"]) is asked


@pytest.mark.parametrize(
    "stop", [Seat(player=0, status="sitting_out"), Seat(player=0, status="left"), End()]
)
def test_points_at_stake_can_be_banked_before_stopping(stop):
    game = play(new_game(players=3), roll("4 4 4 4 2 3"))
    assert previewed(game, stop)["query"].startswith("Ann has 1,000 at stake")
    assert [totals(each)[0] for each in answered(game, stop).values()] == [1000, 0]


def test_a_change_of_seat_is_asked_about_only_if_it_costs_something():
    game = play(new_game(players=3), roll("4 4 4 4 2 3"))
    assert previewed(game, Seat(player=1, status="left"))["query"] is None
    query = previewed(play(game, 10_000, 0), Seat(player=2, status="sitting_out"))["query"]
    assert query == "That changes the ending. The game is over: Ann won."


def test_a_keep_from_an_unseen_roll_asks_whether_the_dice_were_picked_up():
    game = play(new_game("bone", carry_over="poker_pass"), SetAside(dice=dice("5 5")), Bank())
    turns = {
        label: (each.position.turn.points, each.position.dice_due)
        for label, each in answered(game, SetAside(dice=(5,))).items()
    }
    assert turns == {"Threw all six: 50": (50, 5), "Picked up four dice: 500": (500, 3)}
    assert previewed(game, SetAside(dice=dice("1 1 1 5 5")))["query"] is None


def test_a_keep_that_scores_only_with_the_dice_on_offer_picks_them_up():
    game = play(new_game("bone", carry_over="poker_pass"), SetAside(dice=dice("4 4 4")), Bank())
    assert previewed(game, SetAside(dice=(4,)))["query"] is None
    assert play(game, SetAside(dice=(4,))).position.turn.points == 800


def test_a_keypad_can_tell_that_a_roll_may_be_unfinished():
    game = play(new_game(), roll("1 5 5 2 3 4"))
    position = game.position
    assert roll_sizes(position, select(position, None)) == [3, 4, 5]
    assert roll_sizes(position, select(position, [0])) == [5]
    assert previewed(game, roll("2 3 4"))["farkle"]
    assert not previewed(game, roll("2 3 4 6 1"))["farkle"]
    assert previewed(new_game(), FARKLE)["farkle"]

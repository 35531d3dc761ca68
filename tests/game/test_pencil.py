"""What a pencil can do: adjust a total, and change the rules in mid-game."""

import pytest

from scorekeeper.game.actions import Adjust, Bank, ChangeRules, Correct, End, FixRoll, Undo
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.rules import Rules
from scorekeeper.table.queries import query
from scorekeeper.table.scorecard import card
from tests.game.playing import PAIRS, by_the_rules, dice, new_game, play, roll, said, totals


def adjust(player, points, note=None):
    return Adjust(player=player, points=points, note=note)


def rules(preset="play-in", **house_rules):
    return ChangeRules(rules=Rules.of(preset, **house_rules))


def lines(game):
    return [(line["after_round"], line["text"]) for line in card(game.position)["lines"]]


def test_an_adjustment_uses_no_turn_and_opens_nobody():
    game = play(new_game(), roll("1 1 2 3 4 6"), adjust(0, 2000, " head  start "))
    assert (said(game), game.position.turn.roll) == (
        "Ann gets 2,000: head start",
        dice("1 1 2 3 4 6"),
    )
    with pytest.raises(IllegalMove, match="to get on the board"):
        play(game, Bank())
    assert totals(play(game, Undo())) == [0, 0]


def test_an_adjustment_stands_where_its_column_still_adds_up():
    game = play(new_game(), 500, adjust(0, -700, "elbows"), adjust(1, 100), 600, 500)
    assert lines(game) == [
        (1, "Ann \u2212700, total \u2212200: elbows"),
        (0, "Ben +100, total 100"),
    ]
    first, second = (row["cells"] for row in card(game.position)["rounds"])
    assert [first[0]["total"], first[1]["total"], second[0]["total"]] == [500, 700, 300]
    assert totals(play(game, Correct(turn=0, points=1000))) == [800, 700]


def test_a_fixed_die_keeps_the_adjustment_made_since():
    game = play(new_game("bone"), roll("1 2 3 4 6 6"), Bank(), adjust(1, 300))
    assert totals(play(game, FixRoll(dice=dice("1 1 3 4 6 6")))) == [200, 300]


def test_an_adjustment_starts_the_last_round_and_calls_it_off():
    game = play(new_game(players=3), 9500)
    assert (
        "Last round: one more turn for Ben and Cy"
        in query(game.position, None, adjust(0, 500)).text
    )
    game = play(game, adjust(0, 500))
    assert play(game, 0, 0).position.winner == 0
    assert not play(game, 0, adjust(0, -50), 0).position.over
    assert play(game, 10_000, adjust(0, -50), 0).position.winner == 1


@pytest.mark.parametrize(("ending", "turns_left"), [("at_once", 0), ("equal_turns", 2)])
def test_an_adjustment_to_the_target_follows_the_ending(ending, turns_left):
    game = play(new_game(players=3, ending=ending), 500, adjust(2, 10_000))
    assert play(game, *[0] * turns_left).position.winner == 2


def test_an_adjustment_counts_for_the_team_and_for_a_tie():
    game = play(new_game(players=4, teams=PAIRS), 9000, adjust(2, 1000))
    assert game.position.still_to_play == [1, 3]
    assert play(new_game(), adjust(1, 500), 500, End()).position.winner == 1
    assert play(new_game(), 500, adjust(1, 500), End()).position.winner == 0


@pytest.mark.parametrize(
    ("game", "move", "why"),
    [
        (new_game(), adjust(0, 0), "changes nothing"),
        (new_game(), adjust(2, 50), "no such player"),
        (new_game(overshoot="bust"), adjust(0, 10_050), "must be hit exactly"),
        (new_game(starter=None), adjust(0, 10_000), "before the game has a starter"),
        (play(new_game(), End()), adjust(0, 50), "The game is over"),
        (new_game(), rules(), "the rules already"),
        (play(new_game(), roll("1 2 3 4 6 6")), rules("bone"), "between turns"),
        (play(new_game(), 0, 0, 0), rules(rounds=1), "got to round 2"),
        (play(new_game(), 900), rules(overshoot="bust", target=800), "Ann has 900"),
    ],
)
def test_what_cannot_be_done_says_why(game, move, why):
    with pytest.raises(IllegalMove, match=why):
        play(game, move)


def test_new_rules_score_from_the_next_turn_and_the_card_says_which():
    triple = roll("1 1 1 2 3 4")
    game = play(new_game(opening=0), triple, Bank(), rules(opening=0, three_ones=1000))
    assert lines(game) == [(0, "New rules from Ben's turn in round 1. Three 1s: 1,000.")]
    assert totals(play(game, triple, Bank())) == [300, 1000]
    assert totals(play(game, Undo(), triple, Bank())) == [300, 300]


def test_a_new_number_of_dice_withdraws_the_leftovers():
    game = play(new_game("bone", carry_over="piggyback"), roll("1 1 1 2 3 4"), Bank())
    assert play(game, rules("bone", carry_over="piggyback", target=5000)).position.carry_over
    five = play(game, rules("bone", carry_over="piggyback", dice=5)).position
    assert (five.carry_over, five.dice_due) == (None, 5)


def test_a_new_target_starts_the_last_round_or_calls_it_off():
    game = play(new_game(players=3), 6000, rules(target=5000))
    assert game.position.still_to_play == [1, 2]
    assert not play(game, rules(target=7000), 0, 0).position.over
    assert play(game, rules(target=5000, ending="at_once")).position.winner == 0
    assert play(new_game(), 500, 600, rules(rounds=1)).position.winner == 1


def test_a_corrected_turn_is_judged_by_the_rules_that_it_was_played_under():
    game = play(new_game(target=5000, ending="at_once"), 500, 500, rules(target=6000), 500)
    assert by_the_rules(game, 0, 5500).position.winner == 0
    assert by_the_rules(game, 0, 5500).position.over
    assert not by_the_rules(game, 2, 5000).position.last_round

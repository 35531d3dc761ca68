"""Five dice, fixed rounds, equal turns, the exact finish, instant wins, teams and solo play."""

import pytest

from scorekeeper.game.actions import Bank, Correct, FixRoll, Join, Seat, SetAside, Undo
from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.game.totals import dice_can_make
from scorekeeper.store.games import SavedGame
from scorekeeper.table.narration import ending_note
from scorekeeper.table.rematch import rematch_of
from tests.game.playing import (
    PAIRS,
    by_the_rules,
    dice,
    keep,
    new_game,
    play,
    roll,
    said,
    totals,
)


def exact(**more):
    return new_game("bone", **{"target": 1000, "overshoot": "bust"} | more)


def test_five_dice_are_hot_after_five():
    game = play(new_game("five-thousand"), roll("1 1 1 2 3"), roll("1 5"), keep("1 5"))
    assert (game.position.dice_due, game.position.turn.points) == (5, 1150)
    with pytest.raises(IllegalMove, match="five dice to roll, not 6"):
        play(game, roll("1 2 3 4 5 6"))
    with pytest.raises(IllegalMove, match="must roll all five again"):
        play(new_game("bone", dice=5), roll("1 1 1 5 5"), Bank())


def test_five_dice_leave_fewer_to_pick_up_and_make_other_totals():
    game = play(new_game("bone", dice=5, carry_over="piggyback"), roll("4 4 4 2 3"), Bank())
    assert play(game, roll("1 2")).position.turn.picked_up
    odd = {"two_triplets": 2525}
    assert dice_can_make(new_game(**odd).position, 2525)
    assert not dice_can_make(new_game(dice=5, **odd).position, 2525)


def test_fixed_rounds_cut_a_last_round_short():
    game = play(new_game(players=3, rounds=2), 500, 500, 500, 500, 10_000)
    assert game.position.still_to_play == [2]
    assert play(game, 0).position.winner == 1


def test_the_last_of_the_fixed_rounds_is_announced_with_the_total_to_beat():
    game = play(new_game(target=0, rounds=2), 500, 900)
    assert (game.position.rival, game.position.last_round) == (1, False)
    assert said(game) == "Ben banks 900. Round 2 is the last."


def test_the_final_round_ends_when_the_one_player_still_owed_a_turn_leaves():
    game = play(new_game(rounds=1), 500, Seat(player=1, status="sitting_out"))
    assert game.position.winner == 0


def test_a_correction_after_the_fixed_rounds_changes_the_winner():
    game = play(new_game("ten-rounds", rounds=1), 500, 400, Correct(turn=1, points=600))
    assert (game.position.over, game.position.winner) == (True, 1)


def test_equal_turns_finish_the_round_counted_from_the_starter():
    game = play(new_game(players=3, starter=1, ending="equal_turns"), 500, 10_000)
    assert game.position.still_to_play == [0]
    assert play(game, 10_500).position.winner == 0
    assert play(new_game(ending="equal_turns"), 500, 10_000).position.winner == 1


def test_a_bank_past_an_exact_target_is_a_farkle_that_offers_no_dice():
    game = exact(three_farkles=500, carry_over="piggyback")
    game = play(game, 900, 0, 0, 0, 200, 0, roll("1 1 2 3 4 6"), keep("1 1"), Bank())
    assert (totals(game), game.position.carry_over) == ([400, -500], None)
    assert said(game) == (
        "Bust! 200 would go past 1,000: Ann scores nothing. Three in a row: Ann loses 500."
    )


def test_the_default_keep_does_not_bust_where_another_would_not():
    game = play(exact(ending="at_once"), 850, 0, roll("1 1 5 3 4 6"))
    assert game.position.keeps[0].dice == (1, 5)
    assert play(game, Bank()).position.winner == 0
    assert play(exact(), 950, 0, roll("1 5 2 3 4 4"), roll("1 2 3 4 6")).position.turn.points == 50


def test_a_minimum_bank_does_not_bar_the_exact_finish():
    game = play(exact(minimum_bank=300, ending="at_once"), 900, 0)
    assert play(game, 100).position.winner == 0
    assert totals(play(game, 150)) == [900, 0]
    with pytest.raises(IllegalMove, match="needs exactly 100"):
        play(game, 50)


def test_a_correction_that_makes_a_later_bank_bust_asks_and_scores_it_so():
    game = play(exact(), 300, 0, 500)
    with pytest.raises(ChoiceNeeded, match="Ann's 500 in round 2 goes past it") as asked:
        play(game, Correct(turn=0, points=600))
    assert list(asked.value.choices) == ["by_the_card"]
    game = by_the_rules(game, 0, 600)
    assert totals(game) == [600, 0]
    assert totals(by_the_rules(game, 0, 300)) == [800, 0]
    assert totals(play(game, Correct(turn=0, points=300, then="stand"))) == [300, 0]


@pytest.mark.parametrize(
    ("house_rules", "throw", "wins"),
    [
        ({"instant_win": "all_ones"}, "1 1 1 1 1 1", True),
        ({"instant_win": "all_ones"}, "4 4 4 4 4 4", False),
        ({"instant_win": "all_alike"}, "4 4 4 4 4 4", True),
        ({"instant_win": "all_alike", "preset": "five-thousand"}, "2 2 2 2 2", True),
        ({"instant_win": "all_ones", "overshoot": "bust", "target": 1000}, "1 1 1 1 1 1", True),
        ({}, "1 1 1 1 1 1", False),
    ],
)
def test_an_instant_win_beats_any_total_whether_typed_as_a_roll_or_a_keep(house_rules, throw, wins):
    game = play(new_game(**house_rules), 900)
    for move in roll(throw), SetAside(dice=dice(throw)):
        assert play(game, move).position.winner == (1 if wins else None)


def test_five_alike_of_six_dice_do_not_win():
    game = play(new_game(instant_win="all_ones"), roll("1 2 3 4 6 6"), roll("1 1 1 1 1"))
    assert not game.position.over


def test_an_instant_win_is_explained_outlives_a_correction_and_can_be_mended():
    game = play(new_game(instant_win="all_ones"), 9000, roll("1 1 1 1 1 1"))
    assert ending_note(game.position) == "Ben threw six 1s, which wins at once."
    assert play(game, Correct(turn=0, points=9500)).position.winner == 1
    assert play(game, FixRoll(dice=dice("1 1 1 1 1 2"))).position.current == 1
    assert play(game, Undo()).position.current == 1


def test_a_team_opens_together_and_its_last_round_is_for_the_other_teams():
    game = play(new_game(players=4, teams=PAIRS), 5000, 0, 100)
    with pytest.raises(IllegalMove, match="needs 500 to get on the board"):
        play(game, 100)
    game = play(game, 500, 0, 0, 4900)
    assert game.position.still_to_play == [3, 1]
    game = play(game, 0, 0)
    assert (game.position.winner, game.position.winners) == (0, (0, 2))
    assert (totals(game), said(game)) == (
        [5000, 0, 5000, 500],
        "Farkle! Ben scores nothing. North won with 10,000!",
    )


def test_the_farkle_count_is_each_team_members_own():
    game = play(new_game("zilch", players=4, teams=PAIRS), *[0, 300, 300, 300] * 3)
    assert totals(game) == [-500, 900, 900, 900]


def test_a_team_keeps_the_points_of_a_member_who_leaves_and_takes_in_a_joiner():
    game = play(new_game(players=4, teams=PAIRS), 10_000, Seat(player=0, status="left"))
    assert game.position.last_round
    assert play(game, Join(name="Eve")).position.sides[0].players == (0, 2, 4)
    assert play(game, Join(name="Eve", team=1)).position.sides[1].players == (1, 3, 4)
    assert not play(game, Seat(player=2, status="left")).position.last_round
    with pytest.raises(IllegalMove, match="no such team"):
        play(game, Join(name="Eve", team=2))


def test_a_rematch_keeps_the_teams_of_those_who_stayed():
    game = play(new_game(players=4, teams=PAIRS), Seat(player=0, status="left"))
    again, _ = rematch_of(SavedGame(1, "", game))
    assert [(side.name, side.players) for side in again.position.sides] == [
        ("North", (1,)),
        ("South", (0, 2)),
    ]


def test_one_player_needs_no_roll_off_and_has_no_last_round():
    game = play(new_game(players=1, starter=None, carry_over="piggyback"), 9000)
    game = play(game, roll("5 5 5 2 3 4"), Bank())
    assert game.position.carry_over is None
    assert said(play(game, 500)) == "Ann banks 500. Ann scores 10,000 in 3 turns!"
    assert rematch_of(SavedGame(1, "", game))[0].position.solo

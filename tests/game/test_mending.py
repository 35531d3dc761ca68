import pytest

from scorekeeper.game.actions import (
    Bank,
    Correct,
    End,
    FixKeep,
    FixRoll,
    Join,
    Redo,
    Rename,
    Seat,
    SetAside,
    Undo,
)
from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.table.scorecard import rounds
from tests.game.playing import FARKLE, dice, keep, new_game, play, roll, said, totals


def fix(text):
    return FixRoll(dice=dice(text))


def test_undo_takes_back_a_roll_with_the_keep_and_farkle_that_came_with_it():
    before = play(new_game(), roll("1 2 3 4 6 6"))
    assert play(before, roll("2 2 3 4 6"), Undo()).position == before.position


def test_undo_and_redo_cross_the_end_of_the_game_and_raise_the_revision():
    won = play(new_game(), 10_000, 0)
    back = play(won, Undo(), Undo())
    assert (totals(back), back.position.current, back.revision) == ([0, 0], 0, 4)
    assert play(back, Redo(), Redo()).position.winner == 0


def test_a_new_action_leaves_nothing_to_redo():
    with pytest.raises(IllegalMove, match="nothing to redo"):
        play(new_game(), 500, Undo(), 600, Redo())


def test_a_misread_farkle_is_fixed_after_it_passed_the_turn_and_the_fix_can_be_undone():
    misread = play(new_game(), roll("1 2 3 4 6 6"), roll("2 2 3 4 6"))
    fixed = play(misread, fix("2 2 2 4 6"))
    assert (fixed.position.current, fixed.position.turn.points) == (0, 100)
    assert play(fixed, Undo()).position == misread.position
    assert play(fixed, fix("5 5 5 4 6"), Bank()).position.players[0].total == 600


def test_fixing_a_banked_roll_banks_it_again():
    assert totals(play(new_game(), roll("5 5 5 2 3 4"), Bank(), fix("6 6 6 2 3 4"))) == [600, 0]


def test_fixing_a_banked_roll_to_too_little_reopens_the_turn():
    game = play(new_game(), roll("5 5 5 2 3 4"), Bank(), fix("5 5 6 2 3 4"))
    assert (totals(game), game.position.current) == ([0, 0], 0)
    assert said(game) == "Ann's bank of 500 is taken back: the turn is open."


def test_a_fix_replaces_a_correction_of_its_turn_and_says_so():
    game = play(new_game(), roll("5 5 5 2 3 4"), Bank(), Correct(turn=0, points=700))
    game = play(game, fix("6 6 6 2 3 4"))
    assert totals(game) == [600, 0]
    assert said(game) == "Ann banks 600. The fix replaces the correction to 700."


def test_a_fix_keeps_a_correction_of_another_turn_even_if_it_now_crosses_the_target():
    game = play(new_game(target=2000), 500, 0, roll("5 5 5 2 3 4"), Bank())
    game = play(game, Correct(turn=0, points=1400), fix("6 6 6 2 3 4"))
    assert (totals(game), game.position.last_round) == ([2000, 0], True)


def test_a_keep_from_an_unseen_roll_is_fixed_also_after_its_bank():
    game = play(new_game(), SetAside(dice=(1,)), SetAside(dice=dice("5 5 5")), Bank())
    assert totals(play(game, FixKeep(dice=dice("6 6 6")))) == [700, 0]
    with pytest.raises(IllegalMove, match="must score"):
        play(game, FixKeep(dice=dice("6 6")))
    with pytest.raises(IllegalMove, match="no keep to fix"):
        play(game, 500, FixKeep(dice=(1,)))


def test_a_fixed_keep_is_still_from_the_dice_that_it_picked_up():
    game = play(new_game("bone", carry_over="poker_pass"), SetAside(dice=dice("4 4 4")), Bank())
    assert play(game, SetAside(dice=(4,)), FixKeep(dice=(1,))).position.dice_due == 2


def test_fixing_a_banked_roll_to_a_farkle_ends_only_that_turn():
    game = play(new_game(), roll("5 5 5 2 3 4"), keep("5 5 5"), Bank(), FixRoll(dice=FARKLE.dice))
    assert (totals(game), game.position.current, game.position.turns_played) == ([0, 0], 1, 1)


def test_fixing_a_roll_keeps_what_was_done_around_the_table_since():
    game = play(new_game(), FARKLE, Rename(player=1, name="Bo"), fix("1 3 4 4 6 6"))
    assert (game.position.current, game.position.players[1].name) == (0, "Bo")


def test_adding_a_missed_die_to_a_roll_changes_the_keep_that_it_implied():
    game = play(new_game(), roll("1 5 2 3 4 4")).play(keep("1 5"), roll("1 2 3 4"))
    assert play(game, fix("1 2 3 4 6")).position.turn.points == 100


def test_a_turn_entered_as_a_total_has_no_roll_to_fix():
    with pytest.raises(IllegalMove, match="no roll to fix"):
        play(new_game(), FARKLE, 500, fix("1 2 3 4 6 6"))


def test_a_correction_moves_one_turn_and_leaves_the_turn_under_way():
    before = play(new_game(), 500, 600, 100, roll("1 2 3 4 6 6"))
    game = play(before, Correct(turn=0, points=0))
    assert (totals(game), game.position.turn) == ([100, 600], before.position.turn)
    first, second = (row["cells"][0] for row in rounds(game.position))
    assert (first["outcome"], first["corrected"], first["was"]) == ("farkle", True, 500)
    assert (second["points"], second["total"], second["corrected"]) == (100, 100, False)


def test_a_correction_leaves_a_later_penalty_standing():
    game = play(new_game("zilch"), 0, 300, 0, 300, 0, Correct(turn=2, points=400))
    assert totals(game) == [-100, 600]


def choices(game, correction):
    with pytest.raises(ChoiceNeeded, match="target") as asked:
        play(game, correction)
    return list(asked.value.choices)


def test_a_correction_up_across_the_target_asks_how_to_go_on():
    game = play(new_game(players=3), 1000, 500)
    offered = choices(game, Correct(turn=0, points=10_000))
    assert offered == ["by_the_card", "last_round", "end", "play_on"]
    last, ended, on = (
        play(game, Correct(turn=0, points=10_000, then=then))
        for then in ("last_round", "end", "play_on")
    )
    assert play(last, 0).position.current == 1
    assert play(last, 0, 0).position.winner == ended.position.winner == 0
    assert not on.position.last_round
    assert play(on, 0, 50).position.last_round


def test_a_correction_down_across_the_target_can_reopen_a_finished_game():
    game = play(new_game(), 10_000, 2000)
    assert choices(game, Correct(turn=0, points=1000)) == ["play_on", "stand"]
    assert play(game, Correct(turn=0, points=1000, then="play_on")).position.current == 0
    assert play(game, Correct(turn=0, points=1000, then="stand")).position.winner == 1


def test_a_late_player_joins_without_upsetting_whose_turn_it_is():
    game = play(new_game(), 500, Join(name="Cy"), Join(name="Di", after=0))
    assert (game.position.current, game.position.order) == (1, (0, 3, 1, 2))
    assert totals(play(game, 600, 700, 50, 800)) == [550, 600, 700, 800]


def test_a_player_who_sits_out_is_skipped_until_they_return():
    game = play(new_game(players=3), Seat(player=1, status="sitting_out"), 500, 600)
    assert totals(game) == [500, 0, 600]
    assert play(game, Seat(player=1, status="playing"), 0).position.current == 1


def test_leaving_in_mid_turn_passes_play_on_and_gives_up_the_win():
    game = play(new_game(players=3), 900, 500, 0, roll("1 2 3 4 6 6"))
    game = play(game, Seat(player=0, status="left"))
    assert (game.position.current, game.position.turn.roll) == (1, None)
    assert play(game, End()).position.winner == 1


def test_the_last_round_does_not_wait_for_someone_who_has_gone():
    game = play(new_game(players=3), 10_000, 0, Seat(player=2, status="left"))
    assert game.position.winner == 0


def test_a_game_ended_before_anyone_scored_has_no_winner():
    position = play(new_game(), End()).position
    assert (position.over, position.winner) == (True, None)


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ([Rename(player=1, name=" ANN ")], "both be called"),
        ([Join(name="\N{FULLWIDTH LATIN CAPITAL LETTER B}en")], "both be called"),
        ([Rename(player=2, name="Cy")], "no such player"),
        ([Seat(player=0, status="left"), Seat(player=1, status="left")], "only one"),
        ([Join(name=f"Guest {n}") for n in range(19)], "table is full"),
        ([Correct(turn=0, points=100)], "not on the scorecard"),
    ],
)
def test_what_cannot_be_changed(moves, cause):
    game = play(new_game(), *moves[:-1])
    with pytest.raises(IllegalMove, match=cause):
        play(game, moves[-1])

import pytest

from scorekeeper.game.actions import Bank, Pass, PickUp, SetAside, Start, Undo
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.totals import dice_can_make
from tests.game.playing import FARKLE, dice, keep, new_game, play, roll, totals


def test_keeps_add_up_and_a_bank_passes_the_turn():
    game = play(new_game("bone"), roll("1 5 2 3 4 4"), keep("1"), roll("2 2 2 3 4"))
    assert (game.position.turn.points, game.position.turn.dice_to_roll) == (100, 5)
    game = play(game, Bank())
    assert (totals(game), game.position.current) == ([300, 0], 1)


def test_a_farkle_loses_the_turn_but_not_what_was_banked():
    game = play(new_game(), 600, 0, roll("1 1 2 3 4 6"), roll("2 3 4 6"))
    assert (totals(game), game.position.current) == ([600, 0], 1)
    assert game.position.last_roll.farkle


def test_dice_combine_only_within_one_roll():
    game = play(new_game("bone"), roll("1 1 2 3 4 6"), roll("1 2 3 4"), Bank())
    assert totals(game) == [300, 0]


@pytest.mark.parametrize(("thrown", "kept"), [("1 2 3 4 6", 100), ("1 2 3 4", 200), ("1 2", 600)])
def test_the_number_of_dice_thrown_tells_the_best_keep_of_that_size(thrown, kept):
    game = play(new_game(), roll("1 1 5 5 5 2"), roll(thrown))
    assert game.position.turn.points == kept


def test_hot_dice_over_several_rolls_may_be_banked_under_bone():
    game = play(new_game("bone"), roll("2 2 2 3 4 6"), roll("1 1 5"), keep("1 1 5"))
    assert game.position.turn.dice_to_roll == 6
    assert totals(play(game, Bank())) == [450, 0]


@pytest.mark.parametrize(
    ("game", "before", "move", "cause"),
    [
        (new_game(), [], roll("1 2 3"), "six dice to roll, not 3"),
        (new_game(), [], Bank(), "nothing to bank"),
        (new_game(), [], keep("1"), "no roll"),
        (new_game(), [], PickUp(), "no Poker Pass"),
        (new_game(), [], Undo(), "nothing to undo"),
        (new_game(), [], 450, "500 to get on the board"),
        (new_game(), [], SetAside(dice=(1, 3)), "3 would not"),
        (new_game(), [roll("1 2 3 4 6 6")], Bank(), "500 to get on the board, and has 100"),
        (new_game(), [roll("1 2 3 4 6 6")], keep("1 2"), "2 would not"),
        (new_game(), [roll("1 2 3 4 6 6")], keep("5"), "5 cannot be kept"),
        (new_game(), [roll("1 2 3 4 6 6")], roll("1 2 3"), "can roll 5"),
        (new_game(), [roll("1 2 3 4 6 6")], roll("1 2 3 4 5 6"), "leaves six dice"),
        (new_game(), [SetAside(dice=(1, 1, 1, 5))], SetAside(dice=(2, 2, 2)), "only two dice"),
        (new_game("zilch"), [500, 0], 250, "minimum bank is 300"),
        (new_game("bone"), [roll("1 1 1 5 5 5")], Bank(), "must roll all six"),
        (new_game("bone"), [roll("1 1 1 5 5 5")], keep("1 1 1"), "keep them all"),
        (new_game(hot_dice="must"), [roll("6 6 6 2 3 4"), roll("1 1 5")], Bank(), "must roll"),
        (new_game(starter=None), [], Bank(), "two dice first"),
        (new_game(ending="at_once"), [10_000], Pass(), "game is over"),
    ],
)
def test_an_illegal_move_names_its_cause(game, before, move, cause):
    game = play(game, *before)
    with pytest.raises(IllegalMove, match=cause):
        play(game, move)


def test_the_opening_applies_only_to_the_first_bank():
    assert totals(play(new_game(), 500, 0, 50)) == [550, 0]


def test_a_total_takes_the_place_of_the_rolls_so_far():
    game = play(new_game(), roll("1 1 1 1 2 3"), keep("1 1 1 1"), 650)
    assert (totals(game), game.position.last_roll) == ([650, 0], None)


def test_kept_dice_can_be_entered_without_their_roll():
    game = play(new_game(), SetAside(dice=(4, 4, 4)), SetAside(dice=(1, 5)), Bank())
    assert totals(game) == [550, 0]


def test_the_third_farkle_or_pass_in_a_row_is_penalised_and_restarts_the_count():
    game = play(new_game("zilch"), 0, 0, Pass(), 300, 0, 0)
    assert totals(game) == [-500, 300]
    assert totals(play(game, 0, 0, 0, 0)) == [-500, -200]
    assert totals(play(game, 0, 300, 0, 0, 0)) == [-1000, 600]


def test_reaching_the_target_gives_everyone_else_one_more_turn():
    game = play(new_game(players=3), 500, 10_000)
    assert (game.position.last_round, game.position.current) == (True, 2)
    position = play(game, 10_050, FARKLE).position
    assert (position.current, position.winner, position.last_round) == (None, 2, False)


def test_a_tie_goes_to_whoever_got_there_first():
    assert play(new_game(players=3), 500, 10_000, 10_000, 9_500).position.winner == 1
    assert play(new_game(players=3), 500, 10_000, 10_500, 10_000).position.winner == 2


def test_at_once_ends_the_game_on_the_bank():
    assert play(new_game(ending="at_once"), 9_950, 10_000).position.winner == 1


def test_with_no_target_the_game_goes_on():
    position = play(new_game(target=0), 1_000_000).position
    assert (position.current, position.last_round) == (1, False)


def test_those_tied_in_the_roll_off_throw_again():
    game = play(new_game(players=3, starter=None), roll("6 3"), roll("1 2"), roll("4 5"))
    assert game.position.roll_off.waiting == (0, 2)
    position = play(game, roll("1 1"), roll("1 2")).position
    assert (position.roll_off, position.current, position.order) == (None, 2, (2, 0, 1))
    assert play(game, Start(player=1)).position.order == (1, 2, 0)


def banked(aside, **house_rules):
    game = new_game(opening=0, **{"carry_over": "poker_pass", **house_rules})
    return play(game, SetAside(dice=dice(aside)), Bank())


@pytest.mark.parametrize(
    ("aside", "thrown", "kept", "points", "left"),
    [
        ("4 4 4", "4 2 3", "4", 1000, 2),
        ("4 4 4 1", "4 2", "4", 1000, 1),
        ("1 1", "1 2 3 6", "1", 300, 3),
        ("5 5", "5 2 3 4", "5", 500, 3),
        ("5 5", "1 2 3 6", "1", 100, 3),
        ("1 5", "2 3 4 6", "2 3 4 6", 1500, 6),
        ("1 1", "3 3 4 4", "3 3 4 4", 1500, 6),
    ],
)
def test_a_poker_pass_builds_on_the_dice_set_aside(aside, thrown, kept, points, left):
    turn = play(banked(aside), PickUp(), roll(thrown), keep(kept)).position.turn
    assert (turn.points, turn.dice_to_roll) == (points, left)


def test_a_farkle_on_the_pick_up_costs_only_the_new_player():
    game = play(banked("4 4 4"), PickUp(), roll("2 3 6"))
    assert (totals(game), game.position.current, game.position.carry_over) == ([400, 0], 0, None)


def test_after_the_pick_up_roll_the_turn_is_ordinary():
    assert play(banked("4 4 4"), PickUp(), roll("1 2 3"), roll("4 4")).position.last_roll.farkle


def test_a_picked_up_turn_is_passed_on_with_all_the_dice_set_aside():
    game = play(banked("4 4 4"), roll("4 2 3"), Bank(), roll("4 2"), Bank())
    assert (totals(game), game.position.carry_over.dice) == ([2400, 1000], (4,) * 5)


def test_piggyback_starts_from_the_points_banked_but_must_roll():
    game = play(banked("4 4 4", carry_over="piggyback"), PickUp())
    with pytest.raises(IllegalMove, match="Roll first"):
        play(game, Bank())
    assert totals(play(game, roll("4 5 3"), Bank())) == [400, 450]


def test_there_is_no_offer_after_hot_dice_a_total_or_a_fresh_start():
    assert banked("1 2 3 4 5 6").position.carry_over is None
    assert play(banked("1"), 300).position.carry_over is None
    with pytest.raises(IllegalMove, match="no dice to pick up"):
        play(banked("1"), roll("1 2 3 4 6 6"), PickUp())


@pytest.mark.parametrize(
    ("house_rules", "points", "possible"),
    [
        ({}, 50, True),
        ({}, 999_950, True),
        ({}, 1025, False),
        ({"straight": 1525}, 1525, True),
        ({"straight": 1525}, 1575, True),
        ({"straight": 1525}, 1475, False),
        ({"straight": 1525, "hot_dice": "must"}, 1525, False),
        ({"straight": 1501}, 4503, True),
        ({"straight": 1501}, 4504, False),
    ],
)
def test_which_totals_dice_can_make(house_rules, points, possible):
    assert dice_can_make(new_game(**house_rules).position, points) is possible

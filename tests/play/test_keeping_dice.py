"""Cases 9 to 15 of docs/following-play.md. Dice 0 and 1 are the ones kept."""

import pytest

from scorekeeper.game.actions import FixRoll, Undo

ROLL = 1, 5, 1, 2, 3, 4
"""The best keep of two is the two 1s, so only seeing it can tell a keep of the 1 and the 5."""
NEXT = 2, 3, 5, 6


def test_09_two_dice_lifted_away_and_four_thrown_are_the_best_keep_of_two(filmed):
    revision = filmed.throw(*ROLL)["revision"]
    filmed.dice.lift([0, 1])
    assert filmed.look()["revision"] == revision
    state = filmed.throw(*NEXT)
    assert filmed.turn == ("Ann", 200, [2, 3, 5, 6])
    assert state["notice"] == "Ann kept 1 1 and threw four dice."
    filmed.choose("Ann kept 1 5")
    assert filmed.turn == ("Ann", 150, [2, 3, 5, 6])


def test_10_kept_dice_slid_aside_are_not_in_the_roll(filmed):
    filmed.throw(*ROLL)
    filmed.dice.slide(filmed.dice.side_places([0, 1]))
    filmed.throw(*NEXT)
    assert (filmed.turn, len(filmed.called)) == (("Ann", 150, [2, 3, 5, 6]), 2)


def test_11_kept_dice_put_down_at_the_edge_are_not_a_throw(filmed):
    filmed.throw(*ROLL)
    filmed.dice.lift([0, 1])
    filmed.dice.put_down(filmed.dice.side_places([0, 1]))
    filmed.throw(*NEXT)
    assert (filmed.turn, len(filmed.called)) == (("Ann", 150, [2, 3, 5, 6]), 2)


def test_12_dice_left_where_they_fell_are_the_keep(filmed):
    filmed.throw(*ROLL)
    filmed.throw(*NEXT)
    assert filmed.turn == ("Ann", 150, [2, 3, 5, 6])


def test_12_a_last_die_that_lands_on_the_same_face_is_still_a_throw(filmed):
    filmed.throw(1, 1, 1, 5, 5, 3)
    filmed.throw(3)
    assert filmed.turn == ("Ben", 0, None)


def test_13_a_kept_die_knocked_to_another_face_keeps_its_points(filmed):
    filmed.throw(*ROLL)
    filmed.dice.lift([2, 3, 4, 5])
    filmed.dice.throw(dict(zip([2, 3, 4, 5], NEXT, strict=True)))
    filmed.dice.knock(0, face=4, ago=0.3)
    filmed.look()
    assert (filmed.turn, filmed.question) == (("Ann", 150, [2, 3, 5, 6]), None)


def test_14_a_late_die_amends_the_roll(filmed):
    filmed.throw(*ROLL, late=1.7)
    assert [throw.amends for throw in filmed.called] == [False, True]
    assert (filmed.turn, filmed.question) == (("Ann", 0, sorted(ROLL)), None)


def test_14_a_late_die_takes_back_a_farkle_and_the_keep_it_implied(scripted):
    scripted.throw(*ROLL)
    scripted.dice.lift([0, 1])
    scripted.throw(2, 3, 4, 1, unseen=[5])
    assert scripted.turn == ("Ben", 0, None)
    scripted.throw(1)
    assert scripted.turn == ("Ann", 200, [1, 2, 3, 4])


def test_14_a_cocked_die_thrown_again_amends_the_roll(filmed):
    filmed.throw(*ROLL)
    filmed.throw(5)
    assert filmed.turn == ("Ann", 0, [1, 1, 2, 3, 5, 5])
    filmed.choose("Keep the roll as it was")
    assert filmed.turn == ("Ann", 0, sorted(ROLL))


def test_14_a_cocked_die_that_makes_a_farkle_is_asked_about(scripted):
    scripted.throw(2, 3, 4, 6, 6, 1)
    scripted.throw(2)
    assert scripted.turn == ("Ann", 0, [1, 2, 3, 4, 6, 6])
    scripted.choose("Ann farkled")
    assert scripted.turn == ("Ben", 0, None)


def test_14_where_the_untouched_dice_are_a_keep_a_tap_makes_it_an_amendment(scripted):
    scripted.throw(1, 1, 1, 5, 5, 3)
    scripted.throw(4)
    assert scripted.turn == ("Ben", 0, None)
    scripted.choose("That was a cocked die")
    assert scripted.turn == ("Ann", 0, [1, 1, 1, 4, 5, 5])


def test_14_an_amendment_that_was_really_a_new_roll_is_one_tap_away(scripted):
    scripted.throw(1, 1, 1, 5, 5, 3, misread={4: 3, 5: 5})
    scripted.throw(1)
    assert scripted.turn == ("Ann", 0, [1, 1, 1, 1, 3, 5])
    scripted.choose("That was a new roll")
    assert scripted.turn == ("Ann", 1100, [1])


def test_15_a_die_leaves_the_table(scripted):
    scripted.throw(*ROLL, unseen=[5])
    assert scripted.question == "Ann has six dice to throw, but the camera saw five dice."
    scripted.choose("A die is missing")
    scripted.choose("A 4")
    assert (scripted.turn, scripted.question) == (("Ann", 0, sorted(ROLL)), None)


def test_15_a_die_that_left_the_table_is_thrown_again(scripted):
    scripted.throw(*ROLL, unseen=[5])
    scripted.look(after_s=20)
    scripted.throw(4)
    assert (scripted.turn, scripted.question) == (("Ann", 0, sorted(ROLL)), None)


def test_15_a_number_that_fits_no_keep_is_named(scripted):
    scripted.throw(1, 2, 3, 4, 6, 6)
    scripted.dice.lift(range(6))
    scripted.throw(1, 2, 3)
    assert scripted.question == "No keep from 1 2 3 4 6 6 leaves three dice: Ann can throw 5."
    assert scripted.turn == ("Ann", 0, [1, 2, 3, 4, 6, 6])


def test_15_where_the_lower_number_fits_a_missing_die_is_one_tap_away(scripted):
    scripted.throw(*ROLL)
    scripted.dice.lift([0, 1])
    scripted.throw(*NEXT, unseen=[5])
    assert scripted.turn == ("Ann", 250, [2, 3, 5])
    scripted.choose("A die is missing")
    scripted.choose("A 6")
    assert scripted.turn == ("Ann", 200, [2, 3, 5, 6])


def test_15_dice_left_lying_show_that_a_thrown_one_is_missing(scripted):
    scripted.throw(*ROLL)
    scripted.throw(*NEXT, unseen=[5])
    assert scripted.question == "Keeping 1 5 leaves four dice, but the camera saw three dice."
    assert scripted.labels[0] == "A die is missing"


def test_a_tapped_selection_outranks_the_dice_seen_to_stay(scripted):
    scripted.throw(*ROLL)
    scripted.select(1, 1)
    scripted.throw(*NEXT)
    assert scripted.turn == ("Ann", 200, [2, 3, 5, 6])


def test_a_selection_of_another_size_is_passed_over(scripted):
    scripted.throw(*ROLL)
    scripted.select(5)
    scripted.throw(*NEXT)
    assert scripted.turn == ("Ann", 150, [2, 3, 5, 6])


def test_dice_left_lying_that_cannot_be_kept_are_asked_about(scripted):
    scripted.throw(1, 3, 5, 2, 4, 4)
    scripted.throw(*NEXT)
    assert scripted.question == "1 3 stayed on the table, but cannot be kept."


@pytest.mark.parametrize("misread", [6, 3])
def test_a_corrected_die_is_kept_as_corrected(scripted, misread):
    scripted.throw(*ROLL, misread={1: misread})
    scripted.tap(FixRoll(dice=ROLL))
    scripted.throw(*NEXT)
    assert (scripted.turn, scripted.question) == (("Ann", 150, [2, 3, 5, 6]), None)


def test_one_undo_takes_back_a_throw_with_the_keep_it_implied(scripted):
    scripted.throw(*ROLL)
    scripted.throw(*NEXT)
    scripted.tap(Undo())
    assert scripted.turn == ("Ann", 0, sorted(ROLL))

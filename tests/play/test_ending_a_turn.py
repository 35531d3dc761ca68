"""Cases 16 to 21 of docs/following-play.md."""

import pytest

from scorekeeper.game.actions import FixRoll, PickUp
from tests.play.evening import ALL

FARKLE = 2, 3, 4, 4, 6, 6
TRIPLE = 4, 4, 4, 2, 3, 6
OTHER = 1, 2, 2, 3, 4, 6


def test_16_a_farkle_passes_the_turn_and_can_still_be_corrected(filmed):
    state = filmed.throw(*FARKLE)
    assert (filmed.turn, filmed.question) == (("Ben", 0, None), None)
    assert state["last_roll"]["farkle"]
    filmed.tap(FixRoll(dice=(2, 3, 4, 4, 4, 6)))
    assert filmed.turn == ("Ann", 0, [2, 3, 4, 4, 4, 6])


def test_16_an_unsure_farkle_is_asked_about_first(scripted):
    state = scripted.throw(*FARKLE, unsure=[0])
    assert (state["revision"], scripted.question) == (0, "Is the marked die a 2?")
    scripted.choose("Yes")
    assert scripted.turn == ("Ben", 0, None)


def test_16_a_farkle_on_a_pick_up_is_asked_about_first(scripted):
    scripted.start(carry_over="poker_pass")
    scripted.throw(*TRIPLE)
    scripted.bank()
    scripted.throw(2, 3, 6)
    assert scripted.question == "Did Ben pick up the dice, and farkle?"
    assert scripted.turn == ("Ben", 0, None)
    scripted.choose("Ben farkled")
    assert scripted.turn == ("Ann", 0, None)


def test_17_dice_being_swept_up_are_not_the_next_players_farkle(filmed):
    filmed.throw(*TRIPLE)
    revision = filmed.bank()["revision"]
    filmed.dice.lift([0, 1, 2, 5])
    filmed.look()
    state = filmed.throw(2, 3, dice=[3, 4])
    assert (state["revision"], state["question"]) == (revision, None)
    filmed.throw(*OTHER)
    assert filmed.turn == ("Ben", 0, list(OTHER))


@pytest.mark.parametrize("toss", [OTHER, FARKLE])
def test_18_dice_tossed_to_the_next_player_are_taken_back_with_one_tap(scripted, toss):
    scripted.throw(*TRIPLE)
    scripted.bank()
    scripted.throw(*toss)
    scripted.choose("Not a roll")
    assert (scripted.turn, scripted.totals) == (("Ben", 0, None), [400, 0])


def test_18_a_toss_that_nobody_took_back_can_give_way_to_the_real_throw(scripted):
    scripted.throw(*OTHER)
    scripted.throw(*TRIPLE)
    scripted.choose("Ann threw again")
    assert scripted.turn == ("Ann", 0, sorted(TRIPLE))


def test_19_six_dice_where_fewer_were_due_ask_about_the_bank(scripted):
    scripted.throw(6, 6, 6, 5, 2, 3)
    scripted.throw(*OTHER)
    assert (scripted.question, scripted.totals) == (
        "Ann banks 650, and this is Ben's roll?",
        [0, 0],
    )
    scripted.choose("Yes")
    assert (scripted.turn, scripted.totals) == (("Ben", 0, list(OTHER)), [650, 0])
    scripted.choose("Not a roll")
    assert (scripted.turn, scripted.totals) == (("Ben", 0, None), [650, 0])


def test_19_a_player_who_may_not_bank_passes(scripted):
    scripted.start("play-in")
    scripted.throw(*TRIPLE)
    scripted.throw(*OTHER)
    assert scripted.question == "Ann passes, and this is Ben's roll?"
    scripted.choose("Yes")
    assert (scripted.turn, scripted.totals) == (("Ben", 0, list(OTHER)), [0, 0])


def test_19_a_bank_that_ends_the_game_leaves_no_roll(scripted):
    scripted.start(target=400, ending="at_once")
    scripted.throw(*TRIPLE)
    scripted.throw(*OTHER)
    assert scripted.choose("Yes")["winner"] == 0


@pytest.fixture
def hot_dice(scripted):
    scripted.throw(*TRIPLE)
    scripted.throw(1, 1, 5)
    return scripted


def test_20_six_dice_after_hot_dice_go_on_with_the_bank_one_tap_away(hot_dice):
    hot_dice.throw(*OTHER)
    assert hot_dice.turn == ("Ann", 650, list(OTHER))
    hot_dice.choose("Ann had banked; this is Ben's roll")
    assert (hot_dice.turn, hot_dice.totals) == (("Ben", 0, list(OTHER)), [650, 0])


@pytest.mark.parametrize(
    ("answer", "up", "total"), [("Ann farkled", "Ben", 0), ("Ann had banked", "Ann", 650)]
)
def test_20_a_farkle_after_hot_dice_is_asked_about_first(hot_dice, answer, up, total):
    hot_dice.throw(*FARKLE)
    assert hot_dice.turn == ("Ann", 400, [1, 1, 5])
    hot_dice.choose(answer)
    assert (hot_dice.turn, hot_dice.totals) == ((up, 0, None), [total, 0])


def test_20_hot_dice_that_must_be_rolled_leave_nothing_to_ask(scripted):
    scripted.throw(1, 1, 1, 5, 5, 5)
    scripted.throw(*FARKLE)
    assert (scripted.turn, scripted.question) == (("Ben", 0, None), None)


@pytest.fixture
def piggyback(scripted):
    scripted.start(carry_over="piggyback")
    scripted.throw(*TRIPLE)
    return scripted


def test_21_the_leftover_dice_are_a_pick_up(piggyback):
    piggyback.bank()
    piggyback.throw(1, 2, 3)
    assert piggyback.turn == ("Ben", 400, [1, 2, 3])


def test_21_six_dice_are_a_fresh_start(piggyback):
    piggyback.bank()
    piggyback.throw(*OTHER)
    assert piggyback.turn == ("Ben", 0, list(OTHER))


def test_21_six_dice_after_tapping_pick_up_are_asked_about(piggyback):
    piggyback.bank()
    piggyback.tap(PickUp())
    piggyback.throw(*OTHER, dice=ALL)
    piggyback.choose("Yes")
    assert (piggyback.turn, piggyback.totals) == (("Ben", 0, list(OTHER)), [400, 0])


@pytest.mark.parametrize(
    ("thrown", "turn"), [((1, 2, 3), ("Ben", 400, [1, 2, 3])), ((2, 3, 6), ("Ann", 0, None))]
)
def test_21_a_pick_up_without_a_tap_on_bank_is_one_tap_away(piggyback, thrown, turn):
    piggyback.throw(*thrown)
    assert piggyback.totals == [0, 0]
    piggyback.choose("That was Ben's pick-up")
    assert (piggyback.turn, piggyback.totals) == (turn, [400, 0])

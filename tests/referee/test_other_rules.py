"""The camera at a table that plays with five dice, an instant win or an exact finish."""

from scorekeeper.game.actions import Total
from scorekeeper.simulation.demo import DemoCamera
from scorekeeper.vision.doubt import Doubt
from tests.referee.seen import die


def test_five_dice_are_a_whole_throw_and_six_are_too_many(told):
    told.start("five-thousand")
    assert told.see(1, 1, 1, 2, 3, 4)["notice"] == "Six dice are too many for a roll."
    told.see(1, 1, 1, 2, 3)
    assert (told.turn, told.question) == (("Ann", 0, [1, 1, 1, 2, 3]), None)
    told.see(5, 2, 3, 4, 4)
    assert told.question == "Ann banks 1,000, and this is Ben's roll?"


def test_the_camera_asks_before_an_instant_win(told):
    told.start(instant_win="all_ones")
    assert told.see(*[1] * 6)["revision"] == 0
    assert told.question == "1 1 1 1 1 1 wins the game at once. Did Ann throw that?"
    assert told.choose("Not a roll")["revision"] == 0
    told.see(*[1] * 6)
    assert told.choose("Yes, Ann threw it")["winner"] == 0


def test_a_die_settled_as_the_last_1_is_still_asked_about_as_a_win(told):
    told.start(instant_win="all_ones")
    told.see(*[1] * 5, die(2, Doubt.UNCLEAR_FACE))
    assert told.restate(*[1] * 6)["question"]["kind"] == "instant_win"
    assert told.choose("Yes, Ann threw it")["winner"] == 0


def test_an_instant_win_after_an_untapped_bank_is_asked_about_too(told):
    told.start(instant_win="all_alike")
    told.see(1, 1, 1, 2, 3, 4)
    told.see(*[3] * 6)
    assert told.choose("Yes, Ann banks")["phase"] == "playing"
    assert told.choose("Yes, Ben threw it")["winner"] == 1


def test_an_untapped_bank_past_the_target_is_called_a_bust(told):
    told.start(overshoot="bust", target=1000)
    for points in 950, 0:
        told.tap(Total(points=points))
    told.see(1, 2, 3, 4, 6, 6)
    told.see(1, 2, 3, 4, 4, 6)
    assert told.question == "Ann goes bust, and this is Ben's roll?"


def test_a_late_fifth_die_completes_the_roll_and_a_sixth_is_not_taken_in(told):
    told.start("five-thousand")
    first = [die(face) for face in (1, 1, 2, 3)]
    told.see(*first)
    fifth = die(1)
    told.see(fifth, stayed=first)
    assert (told.turn, told.question) == (("Ann", 0, [1, 1, 1, 2, 3]), None)
    told.see(5, stayed=[*first, fifth])
    assert told.turn == ("Ann", 0, [1, 1, 1, 2, 3])


def test_a_cocked_die_that_completes_an_instant_win_is_not_called_a_farkle(told):
    told.start(instant_win="all_alike", five_of_a_kind=0)
    lying = [die(4) for _ in range(5)]
    told.see(*lying, 2)
    assert told.see(4, stayed=lying)["question"]["kind"] == "instant_win"


def test_the_demo_puts_the_sixth_die_away_for_a_five_dice_game(told):
    demo = DemoCamera(seed=1)
    demo.throw(6)
    told.start("five-thousand")
    for count in told.table.dice_to_throw(), 2, 5:
        demo.throw(count, (1, 5), told.table.dice_in_play())
        assert len(demo._table.lying) == 5

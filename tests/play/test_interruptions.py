"""Case 22, questions left waiting, and the roll-off. Cases 23 and 24 need the camera's thread,
and are in tests/table/test_camera.py."""

import pytest

from scorekeeper.game.actions import Roll, Undo
from scorekeeper.game.errors import IllegalMove
from scorekeeper.table.referee import MOST_WAITING
from scorekeeper.vision.watcher.sightings import Arrival

TRIPLE = 4, 4, 4, 2, 3, 6
OTHER = 1, 2, 2, 3, 4, 6


def test_22_dice_whose_roll_was_undone_or_typed_are_not_counted_again(filmed):
    filmed.throw(*TRIPLE)
    filmed.tap(Undo())
    filmed.dice.reach((16, 5), spread=True)
    filmed.dice.withdraw()
    filmed.look()
    assert filmed.turn == ("Ann", 0, None)
    revision = filmed.tap(Roll(dice=TRIPLE))["revision"]
    filmed.dice.bump()
    state = filmed.look()
    assert (state["revision"], state["question"]) == (revision, None)


def test_22_a_late_die_does_not_bring_back_a_roll_that_was_undone(scripted):
    scripted.throw(1, 1, 5, 2, 3, 4)
    scripted.dice.lift(range(6))
    scripted.throw(1, 2, 3, 4, unseen=[5])
    revision = scripted.tap(Undo())["revision"]
    scripted.dice.throw({5: 4})
    state = scripted.look()
    assert scripted.called[-1].amends
    assert (state["revision"], state["question"]) == (revision, None)


def test_24_dice_found_after_a_restart_are_no_roll_but_still_tell_the_keep(scripted):
    revision = scripted.throw(1, 5, 1, 2, 3, 4)["revision"]
    scripted.dice.restart()
    assert scripted.look()["revision"] == revision
    scripted.throw(2, 3, 5, 6)
    assert scripted.turn == ("Ann", 150, [2, 3, 5, 6])


def test_the_roll_off_is_read_like_any_other_throw(filmed):
    filmed.start(starter=None)
    filmed.throw(2, 3)
    assert filmed.throw(6, 4)["phase"] == "playing"
    assert filmed.turn == ("Ben", 0, None)


@pytest.fixture
def asked(scripted):
    """Ann did not tap Bank, and Ben has thrown."""
    scripted.throw(*TRIPLE)
    scripted.throw(*OTHER)
    return scripted


def test_throws_made_while_a_question_waits_are_applied_after_the_answer(asked):
    asked.throw(5, 2, 3, 4, 6)
    asked.throw(1, 1, 2, 3)
    assert asked.turn == ("Ann", 0, sorted(TRIPLE))
    asked.choose("Yes")
    assert (asked.turn, asked.totals) == (("Ben", 150, [1, 1, 2, 3]), [400, 0])


def test_a_waiting_throw_may_raise_the_next_question(asked):
    asked.throw(*TRIPLE)
    asked.throw(1, 2, 3)
    asked.choose("Yes")
    assert asked.question == "Ben banks 100, and this is Ann's roll?"
    asked.choose("Yes")
    assert asked.turn == ("Ann", 400, [1, 2, 3])


def test_only_so_many_throws_wait_and_the_page_says_so(asked):
    for _ in range(MOST_WAITING):
        assert asked.throw(*TRIPLE)["notice"] is None
    assert "not kept" in asked.throw(*TRIPLE)["notice"]


def test_a_tap_clears_the_question_and_its_throws_stay_one_tap_away(asked):
    asked.throw(5, 2, 3, 4, 6)
    asked.bank()
    assert (asked.turn, asked.totals, asked.question) == (("Ben", 0, None), [400, 0], None)
    asked.choose("Count 1 2 2 3 4 6 as Ben's roll")
    assert asked.turn == ("Ben", 100, [2, 3, 4, 5, 6])


def test_a_double_tap_does_not_answer_the_next_question(asked):
    asked.throw(*OTHER)
    not_a_roll = asked.state["question"]["choices"][-1]["id"]
    asked.table.answer(asked.id, not_a_roll)
    with pytest.raises(IllegalMove, match="no longer on offer"):
        asked.table.answer(asked.id, not_a_roll)
    assert asked.question


def test_a_corrected_throw_is_judged_afresh(scripted):
    scripted.throw(*OTHER[:4])
    scripted.choose("Not a roll", dice=OTHER)
    assert (scripted.turn, scripted.question) == (("Ann", 0, list(OTHER)), None)


def test_dice_from_under_a_cup_are_offered_once_and_then_trusted(scripted):
    assert scripted.throw(*TRIPLE, arrival=Arrival.HANDLED)["revision"] == 0
    scripted.choose("Count 2 3 4 4 4 6 as Ann's roll")
    scripted.throw(1, 2, 3, arrival=Arrival.HANDLED)
    assert scripted.turn == ("Ann", 400, [1, 2, 3])


def test_throws_after_the_end_change_nothing(scripted):
    scripted.start(target=400, ending="at_once")
    scripted.throw(*TRIPLE)
    revision = scripted.bank()["revision"]
    state = scripted.throw(*OTHER)
    assert (state["revision"], state["question"]) == (revision, None)

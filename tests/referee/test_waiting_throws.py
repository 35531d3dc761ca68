"""Throws that wait behind a question, a pause or the keypad, and rolls both seen and typed."""

import pytest

from scorekeeper.game.actions import Pass, Roll, Undo
from scorekeeper.table.camera_state import CameraState, Health
from scorekeeper.vision.doubt import Doubt
from tests.referee.seen import die

TRIPLE = 4, 4, 4, 2, 3, 6
OTHER = 1, 2, 2, 3, 4, 6
STRAIGHT = 1, 2, 3, 4, 5, 6


@pytest.fixture
def queued(told):
    """A child throws four dice, and then all six twice."""
    told.see(1, 2, 3, 4)
    told.see(*TRIPLE)
    told.see(*OTHER)
    return told


def test_they_are_shown_and_one_tap_drops_them_all(queued):
    assert queued.waiting == [sorted(TRIPLE), list(OTHER)]
    queued.table.answer(queued.id, queued.state["waiting"][-1]["drop"])
    assert queued.waiting == []
    assert queued.choose("Not a roll")["revision"] == 0


def test_a_throw_that_came_after_the_tap_is_not_dropped_unseen(queued):
    drop = queued.state["waiting"][-1]["drop"]
    queued.see(*STRAIGHT)
    queued.table.answer(queued.id, drop)
    assert queued.waiting == [list(STRAIGHT)]


def test_pause_stops_them_and_resuming_does_not_score_them(queued):
    queued.table.set_camera(CameraState(Health.OK, paused=True))
    assert queued.choose("Not a roll")["revision"] == 0
    queued.table.set_camera(CameraState(Health.OK))
    assert (queued.labels, len(queued.waiting)) == (["Count 2 3 4 4 4 6 as Ann's roll"], 2)
    state = queued.see(1, 1, 2, 3, 4, 6)
    assert (queued.turn, queued.waiting) == (("Ann", 0, [1, 1, 2, 3, 4, 6]), [])
    assert state["notice"] == "Play went on, so the 2 throws that waited went uncounted."


def test_a_tap_leaves_them_on_offer_until_they_are_dropped(queued):
    queued.tap(Pass())
    queued.tap(Undo())
    assert len(queued.waiting) == 2
    state = queued.table.answer(queued.id, queued.state["waiting"][-1]["drop"])
    assert (state["waiting"], state["offers"]) == ([], [])


@pytest.mark.parametrize("seen", [TRIPLE, (4, 4, 4, 2, 3, 5)])
def test_typing_wins_over_a_throw_seen_meanwhile(told, seen):
    told.table.set_typing(told.id, True)
    assert told.see(*seen)["revision"] == 0
    state = told.tap(Roll(dice=TRIPLE))
    assert (told.turn, state["waiting"], state["typing"]) == (("Ann", 0, sorted(TRIPLE)), [], False)
    told.see(1, 2, 3)
    assert told.turn == ("Ann", 400, [1, 2, 3])


def test_a_keypad_left_half_typed_holds_the_camera_up_for_one_tap(told):
    told.table.set_typing(told.id, True)
    told.see(*TRIPLE)
    told.see(1, 2, 3)
    assert not told.choose("Count")["typing"]
    assert told.turn == ("Ann", 400, [1, 2, 3])


@pytest.mark.parametrize("typed_first", [False, True])
def test_a_roll_both_seen_and_typed_counts_once_and_a_tap_makes_it_two(told, typed_first):
    told.start("play-in")
    ways = [lambda: told.see(*STRAIGHT), lambda: told.tap(Roll(dice=STRAIGHT[::-1]))]
    ways[typed_first]()
    state = ways[not typed_first]()
    assert (state["revision"], told.turn) == (1, ("Ann", 0, list(STRAIGHT)))
    assert "counts once" in state["notice"]
    told.choose("Count" if typed_first else "That was a new roll")
    assert told.turn == ("Ann", 1500, list(STRAIGHT))


def test_a_farkle_typed_after_it_was_seen_is_not_the_next_players(told):
    told.see(2, 3, 4, 4, 6, 6)
    told.tap(Roll(dice=(6, 6, 4, 4, 3, 2)))
    assert told.turn == ("Ben", 0, None)


def test_typing_the_roll_settles_its_unclear_die(told):
    told.see(4, 4, 4, 2, 3, die(6, Doubt.UNCLEAR_FACE))
    told.tap(Roll(dice=(4, 5, 4, 2, 3, 4)))
    assert (told.turn, told.question) == (("Ann", 0, [2, 3, 4, 4, 4, 5]), None)

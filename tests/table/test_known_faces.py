"""A table learns its own dice from the players' answers and corrections."""

from dataclasses import replace
from functools import cache
from itertools import count

import pytest

from scorekeeper.game.actions import Bank, FixRoll, Roll, Undo
from scorekeeper.vision.doubt import Doubt, weakest
from scorekeeper.vision.known_faces import MOST_OF_A_FACE, KnownFaces, Settled
from scorekeeper.vision.likeness import likenesses
from scorekeeper.vision.reading import Spot
from scorekeeper.vision.recall import recalled
from scorekeeper.vision.throws import FollowedDie
from scorekeeper.vision.watcher.readings import picture_of
from tests.referee.seen import ToldEvening, throw
from tests.still_life import still_life

_turns = count(1)


@cache
def frame_of(face, yaw):
    return still_life([face], (120, 120), edge=30, places=[(0.5, 0.5)], yaw=yaw)


def picture(face):
    """Each lies another way than the last, and is boxed a little differently."""
    turn = next(_turns)
    spot = Spot(59 + turn * 0.37 % 2, 59 + turn * 0.71 % 2, 40, 1)
    return picture_of(frame_of(face, turn % 4 * 0.4), spot)


def seen(face, chance=0.999, read_as=None, doubts=(), logo=False):
    value = read_as or face
    rival = face if read_as else 1 + face % 6
    faces = tuple({value: chance, rival: 1 - chance}.get(each, 0) for each in range(1, 7))
    doubts = frozenset(doubts) or weakest({Doubt.UNCLEAR_FACE: chance})
    return FollowedDie(
        0, 0, 40, faces, chance, -next(_turns), doubts=doubts, logo=logo, picture=picture(face)
    )


@pytest.fixture
def told(table):
    return ToldEvening(table)


def roll(told, *dice):
    """Filled up with dice that score, and have no picture."""
    call = throw(*dice, *[1] * (6 - len(dice) - 1), 6)
    told.table.on_throw(recalled(call, told.table.known_faces))


def shown(table, die):
    return recalled(throw(die), table.known_faces).dice[0]


@pytest.mark.parametrize("face", range(1, 7))
def test_a_face_is_most_like_itself_however_it_has_turned(face):
    alike = likenesses(picture(face), [picture(each) for each in range(1, 7)])
    assert alike.argmax() + 1 == face
    assert alike.max() > 0.8


def test_a_face_that_was_asked_about_is_not_asked_about_again_even_in_the_next_game(told, table):
    roll(told, seen(3, 0.9))
    assert told.marked == [3]
    told.choose("Yes")
    next_game = ToldEvening(table)
    roll(next_game, seen(3, 0.9))
    assert (next_game.question, next_game.turn[2]) == (None, [1, 1, 1, 1, 3, 6])
    assert not shown(table, seen(2, 0.9)).sure, "another face"


def test_a_question_that_is_open_or_passed_over_teaches_nothing(told, table):
    roll(told, seen(3, 0.9))
    assert not table.known_faces.dice
    table.act(told.id, Bank())
    assert not table.known_faces.dice


def test_taking_the_roll_back_takes_the_answer_back(told, table):
    roll(told, seen(3, 0.9))
    told.choose("Yes")
    assert shown(table, seen(3, 0.9)).sure
    table.act(told.id, Undo())
    assert not shown(table, seen(3, 0.9)).sure


def test_mending_a_hurried_answer_mends_what_was_learned(told, table):
    roll(told, seen(3, 0.9, read_as=2))
    told.choose("Yes")
    table.act(told.id, FixRoll(dice=(1, 1, 1, 1, 3, 6)))
    assert shown(table, seen(3, 0.9, read_as=2)).value == 3


def test_one_answer_does_not_make_a_toss_up_sure():
    known = KnownFaces().after([Settled(seen(3, 0.51), 3, vouched=True)])
    assert not recalled(throw(seen(3, 0.51)), known).sure


def test_likeness_alone_never_overrules_the_reader_in_silence():
    known = KnownFaces().after([Settled(seen(3), 3), Settled(seen(3), 3)])
    [die] = recalled(throw(seen(3, 0.6, read_as=2)), known).dice
    assert (die.value, die.sure) == (3, False)


def test_a_die_that_was_only_recalled_vouches_for_no_other(told, table):
    roll(told, seen(3, 0.9))
    told.choose("Yes")
    table.act(told.id, Bank())
    roll(told, seen(3, 0.9))
    assert told.question is None
    assert len(table.known_faces.dice) == 1


def test_a_sure_misreading_that_was_fixed_is_asked_about_once_and_then_read_right(told, table):
    roll(told, seen(4, read_as=2))
    table.act(told.id, FixRoll(dice=(1, 1, 1, 1, 4, 6)))
    table.act(told.id, Bank())
    roll(told, seen(4, read_as=2))
    assert (told.marked, told.gold) == ([2], [])
    told.restate(1, 1, 1, 1, 4, 6)
    third, true_two = shown(table, seen(4, read_as=2)), shown(table, seen(2))
    assert (third.value, third.sure, true_two.value, true_two.sure) == (4, True, 2, True)


def test_a_fix_that_was_not_the_readers_fault_costs_one_question(told, table):
    roll(told, seen(4))
    table.act(told.id, FixRoll(dice=(1, 1, 1, 1, 2, 6)))
    table.act(told.id, Bank())
    roll(told, seen(4))
    assert (told.marked, told.turn[2]) == ([4], [1, 1, 1, 1, 4, 6])
    told.choose("Yes")
    later = shown(table, seen(4))
    assert (later.value, later.sure) == (4, True)


@pytest.mark.parametrize("chance", [0.6, 0.85, 0.999])
def test_one_fix_never_overrules_the_reader_in_silence(chance):
    known = KnownFaces().after([Settled(seen(5), 5), Settled(seen(5), 5), Settled(seen(4), 5)])
    assert not recalled(throw(seen(4, chance)), known).sure


def learned(table):
    return [(each.die.value, each.face) for each in table.known_faces.dice]


def test_a_die_that_falls_over_too_late_to_count_is_not_learned_as_it_lay_before(told, table):
    two, others = seen(2), throw(1, 1, 1, 3, 6).dice
    told.see(two, *others)
    told.bank()
    told.see(replace(seen(4), id=two.id), *others, amends=True)
    assert (4, 2) not in learned(table)


@pytest.mark.parametrize(
    ("dice", "action"),
    [
        ([(2, 0.999)], FixRoll(dice=(1, 1, 1, 1, 6, 5))),
        ([(2, 0.999), (3, 0.999)], FixRoll(dice=(1, 1, 1, 3, 4, 6))),
        ([(2, 0.8), (2, 0.999)], Roll(dice=(1, 1, 1, 2, 3, 6))),
        ([(3, 0.8), (4, 0.8)], Roll(dice=(1, 1, 1, 2, 5, 6))),
    ],
    ids=["one out and one in", "a chain", "one of two alike", "two typed"],
)
def test_a_correction_that_could_mean_another_die_teaches_nothing(told, table, dice, action):
    roll(told, *(seen(*each) for each in dice))
    told.tap(action)
    assert learned(table) == []


def test_a_throw_that_is_counted_anew_is_learned_as_the_newer_roll(told, table):
    told.tap(Roll(dice=(1, 1, 1, 5, 5, 5)))
    told.see(1, 1, 1, 5, seen(2, 0.9), seen(3, 0.9))
    told.choose("Count")
    told.choose("Yes")
    assert learned(table) == [(2, 2), (3, 3)]


def test_a_yes_vouches_only_for_the_marked_dice(told, table):
    for dice in [seen(3, 0.9)], [seen(3, 0.9), seen(4, 0.9)]:
        roll(told, *dice)
        told.choose("Yes")
        told.bank()
    assert learned(table) == [(3, 3), (4, 4)]


def test_a_tap_in_an_older_game_does_not_bring_its_lessons_up_again(told, table):
    roll(told, seen(4))
    told.tap(FixRoll(dice=(1, 1, 1, 1, 2, 6)))
    roll(later := ToldEvening(table), seen(4))
    later.choose("Yes")
    told.bank()
    assert shown(table, seen(4)).sure


@pytest.mark.parametrize("doubt", [Doubt.GLIMPSED, Doubt.CUT_OFF, Doubt.MAYBE_NO_DIE])
def test_a_known_face_lifts_no_other_doubt(doubt):
    known = KnownFaces().after([Settled(seen(3), 3)])
    assert recalled(throw(seen(3, 0.9)), known).sure
    assert recalled(throw(seen(3, 0.9, doubts=[doubt])), known).dice[0].doubts == {doubt}


def test_a_logo_is_forgotten_when_its_worth_changes():
    known = KnownFaces().after([Settled(seen(1, 0.9, logo=True), 1, vouched=True)])
    call = throw(seen(1, 0.9, logo=True))
    assert (recalled(call, known, logo=1).sure, recalled(call, known, logo=6)) == (True, call)


def test_an_evening_of_plain_dice_takes_no_more_room_and_keeps_the_answers():
    answer, plain = Settled(seen(3, 0.9), 3, vouched=True), seen(3)
    known = KnownFaces().after([answer])
    for number in range(50):
        known = known.after([Settled(replace(plain, picture=b"%d" % number), 3)])
    assert (len(known.dice), known.dice[0]) == (MOST_OF_A_FACE + 1, answer)


@pytest.mark.slow
def test_the_camera_asks_about_a_die_like_one_that_was_fixed(evening):
    evening.throw([1, 1, 1, 1, 4, 6])
    fix = {"type": "fix_roll", "dice": [1, 1, 1, 1, 5, 6]}
    for action in fix, {"type": "bank"}:
        assert evening.client.post(f"{evening.url}/actions", json=action).status_code == 200
    evening.throw([1, 1, 1, 1, 4, 6])
    assert [die["sure"] for die in evening.game["question"]["dice"]].count(False) == 1

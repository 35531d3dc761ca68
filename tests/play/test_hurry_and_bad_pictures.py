"""Cases 25 to 34 of docs/following-play.md, from frames to the game."""

import math

import pytest

from scorekeeper.vision.cameras.inspection import readable
from scorekeeper.vision.cameras.mjpeg import decode_wanted
from scorekeeper.vision.watcher import Watcher
from tests.cameras import cut_short, jpeg, noisy_black, with_clock
from tests.play.conftest import shipped_reader
from tests.play.evening import ALL

ROLL = 1, 5, 3, 4, 6, 6
SORTED = sorted(ROLL)
NEXT = 1, 2, 2, 4, 6
PLACES = {die: (10 + 3.5 * die, 4 + 4 * (die % 2)) for die in ALL}
RIGHT_OF_THE_KEEP = [(0.2, 0), (1, 0), (1, 1), (0.2, 1)]


def roll(evening, **how):
    """Throws ROLL onto PLACES, and gives the moment of rest. Nobody has looked yet."""
    evening.dice.throw(dict(enumerate(ROLL)), places=PLACES | how.pop("places", {}), **how)
    return evening.dice.time


def sure_calls(evening):
    return [throw.values if throw.sure else None for throw in evening.called]


def test_25_a_die_that_a_hand_covers_while_the_last_one_stops_still_counts(filmed):
    rest = roll(filmed, slow={5: 0.9})
    filmed.dice.time = rest - 0.6
    filmed.dice.reach((PLACES[0][0], PLACES[0][1] + 1))
    filmed.look(after_s=0.6)
    assert (sure_calls(filmed), filmed.turn) == ([SORTED], ("Ann", 0, SORTED))


def test_25_a_die_that_is_covered_before_it_could_be_seen_is_asked_about(filmed):
    rest = roll(filmed, slow={0: 0.9})
    filmed.dice.time = rest - 0.9
    filmed.dice.reach((PLACES[0][0] - 1, PLACES[0][1] + 1))
    filmed.dice.time = rest
    filmed.look()
    assert filmed.turn == ("Ann", 0, None)
    assert "five dice" in filmed.question


def test_26_dice_snatched_up_a_third_of_a_second_after_they_land_count(filmed):
    filmed.dice.hand_speed = 200
    filmed.dice.time = roll(filmed) + 0.15
    filmed.dice.lift(ALL)
    filmed.look()
    assert (sure_calls(filmed), filmed.turn) == ([SORTED], ("Ann", 0, SORTED))


def test_27_a_die_slid_aside_just_before_the_throw_under_a_swaying_camera(filmed):
    dice = filmed.dice
    dice.hand_speed, dice.sway = 60, lambda t: (0.6 * math.sin(3 * t), 0.4 * math.cos(2 * t))
    roll(filmed)
    dice.wait(0.4)
    dice.lift([0, 2, 3, 4, 5])
    dice.slide(dice.side_places([1]))
    filmed.throw(*NEXT, dice=[0, 2, 3, 4, 5])
    assert sure_calls(filmed) == [SORTED, list(NEXT)]
    assert filmed.turn == ("Ann", 50, list(NEXT))


def test_28_a_throw_that_lands_at_once_where_earlier_dice_lay_counts_whole(filmed):
    filmed.dice.hand_speed = 200
    roll(filmed)
    filmed.dice.wait(0.4)
    beside = {die: (x + 0.6, y) for die, (x, y) in PLACES.items()}
    filmed.throw(2, 3, 4, 1, 6, places=beside)
    assert sure_calls(filmed) == [SORTED, [1, 2, 3, 4, 6]]
    assert filmed.turn == ("Ann", 100, [1, 2, 3, 4, 6])


@pytest.mark.parametrize(("area", "x"), [(RIGHT_OF_THE_KEEP, 6.4), (None, 31.75)])
def test_29_a_die_half_out_of_the_area_or_the_picture_is_asked_about(filmed, area, x):
    filmed.dice.watcher = Watcher(shipped_reader(), area)
    roll(filmed, places={2: (x, 6)})
    question = filmed.look(after_s=1)["question"]
    assert sorted(die["value"] for die in question["dice"] if die["sure"]) == [1, 4, 5, 6, 6]


def test_30_a_die_slid_out_of_the_rolling_area_is_the_keep(filmed):
    filmed.dice.watcher = Watcher(shipped_reader(), RIGHT_OF_THE_KEEP)
    roll(filmed)
    filmed.dice.wait(0.4)
    filmed.dice.slide({1: (5, 6)})
    filmed.throw(*NEXT, dice=[0, 2, 3, 4, 5])
    assert (filmed.turn, filmed.question) == (("Ann", 50, list(NEXT)), None)


def test_31_the_dice_that_a_tablet_draws_are_not_dice(filmed):
    for faces in ROLL, NEXT:
        dice = ALL[-len(faces) :]
        filmed.dice.lift(dice)
        filmed.dice.throw(dict(zip(dice, faces, strict=True)))
        filmed.dice.draw_on_screen(sorted(faces), after=0.35)
        filmed.look(after_s=1)
    assert sure_calls(filmed) == [SORTED, list(NEXT)]
    assert filmed.turn == ("Ann", 100, list(NEXT))


def test_32_a_die_that_is_noticed_late_is_no_roll_and_no_part_of_one(filmed, monkeypatch):
    dice = filmed.dice
    dice.put_down({0: (4, 4)})
    dice.wait(0.5)
    list(dice.film(per_second=2))  # The camera is not yet on.
    with monkeypatch.context() as blind:
        blind.setattr(shipped_reader(), "locate", lambda *_: [])
        filmed.look(after_s=3)
    filmed.throw(*NEXT)
    assert sure_calls(filmed) == [list(NEXT)]
    assert [die.value for die in filmed.called[0].stayed] == [1]


def through_a_bad_camera(evening, spoil, after_s=0.8):
    """`spoil` turns each frame and its time into the bytes that arrive, or None."""
    evening.dice.wait(after_s)
    sent = ((spoil(frame, at), at) for frame, at in evening.dice.film(15))
    for shot in readable(decode_wanted(each for each in sent if each[0]), "the camera"):
        if throw := evening.dice.watcher.step(shot.frame, shot.time, shot.cut).throw:
            evening.called.append(throw)
            evening.table.on_throw(throw)
    return evening.state


def test_33_frames_cut_short_neither_hide_a_throw_nor_invent_one(filmed):
    rest = roll(filmed)

    def spoil(frame, at):
        damaged = round(at * 15) % 4 == 3 or rest + 0.5 < at < rest + 1.5
        return cut_short(jpeg(frame)) if damaged else jpeg(frame)

    state = through_a_bad_camera(filmed, spoil, after_s=2.3)
    assert (sure_calls(filmed), state["revision"], state["question"]) == ([SORTED], 1, None)


@pytest.mark.parametrize("fault", ["dropped", "black", "frozen"])
def test_34_a_throw_that_lands_in_a_gap_is_offered(filmed, fault):
    rest, last = roll(filmed), []

    def spoil(frame, at):
        if not rest - 0.7 < at < rest + 0.5:
            last[:] = [frame]
        elif fault == "dropped":
            return None
        elif fault == "black":
            return jpeg(noisy_black(frame, at))
        return jpeg(with_clock(last[0], at))

    state = through_a_bad_camera(filmed, spoil, after_s=1.3)
    assert (state["revision"], state["notice"]) == (
        0,
        "New dice landed while the picture was lost.",
    )
    filmed.choose("Count 1 3 4 5 6 6")
    assert filmed.turn == ("Ann", 0, SORTED)


def test_34_a_throw_that_is_gone_when_the_picture_returns_is_said_to_be_missed(filmed):
    rest = roll(filmed)
    filmed.dice.lift(ALL)
    back = filmed.dice.time
    state = through_a_bad_camera(filmed, lambda f, at: None if rest - 0.4 < at < back else jpeg(f))
    assert (state["revision"], filmed.labels) == (0, [])
    assert "may have been missed" in state["notice"]

from dataclasses import replace

import cv2
import numpy as np
import pytest

from scorekeeper.resources import MODELS_DIR
from scorekeeper.simulation.stage import Stage
from scorekeeper.simulation.tabletop import Tabletop
from scorekeeper.vision import trial_throw
from scorekeeper.vision.doubt import Doubt
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.throws import Throw
from scorekeeper.vision.trial_throw import TrialResult, judge, judge_throw

FACES = [1, 2, 3, 4, 5, 6]


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    table = Tabletop(rng, Stage(rng, 960))
    table.throw(dict(enumerate(FACES)))
    return table.frame(table.time + 1)


@pytest.fixture(scope="module")
def dice(frame):
    return Reader(MODELS_DIR).read(frame).dice


def test_a_good_table_needs_no_advice(frame, dice):
    assert judge(frame, dice, 6) == TrialResult(FACES, [])


def test_an_unsure_throw_and_an_unknown_logo_do_not_read_well(frame, dice):
    assert judge_throw(frame, Throw(0, dice), 6).advice == []
    assert judge_throw(frame, Throw(0, dice, together=0.5), 6).advice == [trial_throw.UNCLEAR]
    assert judge_throw(frame, Throw(0, dice, tumbled=False), 6).advice == [trial_throw.NOT_FOLLOWED]
    logo = replace(dice[0], logo=True, doubts=frozenset({Doubt.UNKNOWN_LOGO}))
    assert judge(frame, [logo, *dice[1:]], 6).advice == [trial_throw.LOGO]


def test_too_dark(frame, dice):
    assert judge(frame // 6, dice, 6).advice == [trial_throw.TOO_DARK]
    assert judge(frame // 20, [], 6).advice == [trial_throw.TOO_DARK]


def test_too_small(frame, dice):
    far = cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    small = [replace(die, x=die.x / 2, y=die.y / 2, size=die.size / 2) for die in dice]
    assert judge(far, small, 6).advice == [trial_throw.TOO_SMALL]


def test_out_of_focus(frame, dice):
    assert judge(cv2.GaussianBlur(frame, (0, 0), 1), dice, 6).advice == []
    assert judge(cv2.GaussianBlur(frame, (0, 0), 3), dice, 6).advice == [trial_throw.BLURRED]
    assert "out of focus" in judge(cv2.GaussianBlur(frame, (0, 0), 7), [], 6).advice[-1]


def test_no_dice_a_missing_die_and_an_unclear_one(frame, dice):
    assert judge(frame, [], 6).advice == [trial_throw.NO_DICE]
    assert "counted 5 and not 6" in judge(frame, dice[1:], 6).advice[0]
    assert judge(frame, [replace(dice[0], probability=0.6), *dice[1:]], 6).advice == [
        trial_throw.UNCLEAR
    ]

"""The camera's own movement, over tables with few landmarks."""

import cv2
import numpy as np
import pytest

from scorekeeper.simulation.stage import grainy
from scorekeeper.vision.reading import Spot, distance
from scorekeeper.vision.watcher import Settings
from scorekeeper.vision.watcher.motion import Thumbnail
from scorekeeper.vision.watcher.scene import Scene

SETTINGS = Settings()
SIZE = 36
MIDDLE = Spot(480, 270, SIZE, 1)


def bare():
    return np.full((540, 960, 3), (70, 110, 40), np.uint8)


def striped():
    rows, columns = np.ogrid[:740, :1160]
    stripes = 130 + 80 * np.tanh(4 * np.sin((rows - 0.4 * columns) / 8))
    return cv2.cvtColor(stripes.astype(np.uint8), cv2.COLOR_GRAY2BGR)


def with_die(frame, x, y):
    frame = cv2.rectangle(frame.copy(), (x - 18, y - 18), (x + 18, y + 18), (235,) * 3, cv2.FILLED)
    return cv2.circle(frame, (x, y), 5, (20,) * 3, cv2.FILLED)


def strayed(frames, slid, lying=()):
    """How far, in dice, from where it has truly slid, the scene puts the middle of the table."""
    rng = np.random.default_rng(0)
    frames = [grainy(rng, frame, 1, 3) for frame in frames]
    scene = Scene(Thumbnail.of(frames[0], SETTINGS), SETTINGS)
    first, *_, last = (
        scene.advance(frame, Thumbnail.of(frame, SETTINGS), tick / 10, 0.1, SIZE, lying)
        for tick, frame in enumerate(frames)
    )
    truly = Spot(MIDDLE.x + slid[0], MIDDLE.y + slid[1], SIZE, 1)
    return distance(last.place_of(MIDDLE, first), truly) / SIZE


@pytest.mark.parametrize("step", [(6, 2), (-3, 7)])
@pytest.mark.parametrize(
    "cloth", [cv2.resize(bare(), (1160, 740)), striped()], ids=["bare", "striped"]
)
def test_two_dice_are_landmarks_enough(cloth, step):
    table = with_die(with_die(cloth, 500, 300), 700, 420)
    corners = [(100 - step[0] * tick, 100 - step[1] * tick) for tick in range(9)]
    frames = [table[top : top + 540, left : left + 960] for left, top in corners]
    assert strayed(frames, np.multiply(step, 8)) < 0.15


def test_a_lone_die_skidding_over_a_bare_table_does_not_move_a_standing_camera():
    skid = [with_die(bare(), 300 + 12 * tick, 250) for tick in range(9)]
    assert strayed([bare()] * 12 + skid, (0, 0)) == 0


@pytest.mark.parametrize("step", [(2, 0), (-3, 7)])
def test_a_camera_that_has_stood_over_lying_dice_is_followed_once_it_moves(step):
    table = with_die(with_die(cv2.resize(bare(), (1160, 740)), 500, 300), 700, 420)
    ticks = [0] * 15 + list(range(9))
    corners = [(100 - step[0] * tick, 100 - step[1] * tick) for tick in ticks]
    frames = [table[top : top + 540, left : left + 960] for left, top in corners]
    dice = Spot(400, 200, SIZE, 1), Spot(600, 320, SIZE, 1)
    assert strayed(frames, np.multiply(step, 8), dice) < 0.15


@pytest.mark.parametrize("stood", [15, 16])
def test_a_jolt_is_followed_though_no_die_lies_in_view(stood):
    threads = np.random.default_rng(0).integers(40, 200, (37, 58, 3), np.uint8)
    table = cv2.resize(threads, (1160, 740))
    frames = [table[100:640, 100:1060]] * stood + [table[100:640, 88:1048]] * 3
    assert strayed(frames, (12, 0)) < 0.1

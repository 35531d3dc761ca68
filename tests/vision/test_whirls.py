import cv2
import numpy as np
import pytest

from scorekeeper.vision.reader.whirls import whirl_at
from scorekeeper.vision.reading import Spot
from tests.still_life import still_life

SIZE = 55
BESIDE_THE_MIDDLE = Spot(84, 77, 20, 0.2)


def die(value, yaws):
    turns = [still_life([value], (160, 160), tilt=10, places=[(0.5, 0.5)], yaw=y) for y in yaws]
    return np.mean(turns, 0).astype(np.uint8)


@pytest.mark.parametrize("value", [1, 4, 5])
def test_a_spinning_die_is_found_from_a_spot_on_one_of_its_pips(value):
    whirl = whirl_at(die(value, np.linspace(0, np.pi, 12, endpoint=False)), BESIDE_THE_MIDDLE, SIZE)
    assert (whirl.x, whirl.y, whirl.size) == pytest.approx((80, 80, SIZE), abs=SIZE / 6)


def test_a_die_at_rest_is_no_whirl():
    assert whirl_at(die(1, [0.3]), BESIDE_THE_MIDDLE, SIZE) is None


@pytest.mark.parametrize("marked", [False, True])
def test_a_plain_disc_is_no_whirl(marked):
    frame = still_life([], (160, 160))
    cv2.circle(frame, (80, 80), SIZE // 2, (230, 230, 230), cv2.FILLED, cv2.LINE_AA)
    if marked:
        cv2.circle(frame, (80, 80), 6, (30, 30, 30), cv2.FILLED, cv2.LINE_AA)
    assert (whirl_at(frame, BESIDE_THE_MIDDLE, SIZE) is not None) == marked

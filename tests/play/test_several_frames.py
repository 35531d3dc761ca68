"""One die in several frames of a moving camera."""

import numpy as np
import pytest

from scorekeeper.simulation.stage import grainy
from scorekeeper.vision.reader.fusion import viewed
from scorekeeper.vision.reading import Spot
from scorekeeper.vision.watcher.history import Look, Pose
from tests.play.conftest import shipped_reader
from tests.still_life import still_life

SPOT = Spot(100, 100, 50, 1)


def test_frames_of_a_swaying_camera_are_lined_up_and_lose_their_noise():
    rng, clean = np.random.default_rng(0), still_life([5], size=(200, 200), places=[(0.5, 0.5)])
    places = [
        (grainy(rng, np.roll(clean, off, 1), 1, 12), Spot(100 + off, 100, 50, 1))
        for off in (0, 4, 9, -7)
    ]

    def error(some):
        return np.std(viewed(some, 1)[0].astype(float) - viewed([(clean, SPOT)], 1)[0])

    assert error(places) == pytest.approx(error(places[:1]) / 2, rel=0.1)


def test_a_huge_die_is_read_from_a_small_view():
    frame = still_life([4], size=(1280, 720), edge=300, places=[(0.7, 0.45)])
    spot = Spot(0.7 * 1280, 0.45 * 720, 380, 1)
    assert len(viewed([(frame, spot)], 1)[0]) < spot.size
    die = shipped_reader().look(frame, spot, 1, [(frame, spot)])
    assert (die.value, die.sure, die.x, die.size) == (4, True, spot.x, spot.size)


def test_a_place_goes_with_a_camera_that_turns_zooms_and_slides():
    before, after = (
        Look(None, 0, 0, pose, None, None) for pose in (Pose(1, 10), Pose(2j, 500 + 5j))
    )
    assert after.place_of(SPOT, before) == Spot(300, 185, 100, 1)
    assert before.place_of(after.place_of(SPOT, before), after) == SPOT

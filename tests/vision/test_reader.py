import os
from dataclasses import replace

import cv2
import numpy as np
import pytest

from scorekeeper.resources import MODELS_DIR
from scorekeeper.simulation.clutter import draw_clutter
from scorekeeper.simulation.cube import Shape
from scorekeeper.simulation.emblems import random_numerals
from scorekeeper.simulation.finish import TILE, plain_finish, random_finish, random_pips
from scorekeeper.simulation.hand import draw_hand
from scorekeeper.simulation.paint import to_bytes
from scorekeeper.simulation.round_things import strew
from scorekeeper.simulation.surfaces import random_surface, wood
from scorekeeper.vision.doubt import Doubt
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reader.pips import count_pips
from scorekeeper.vision.reading import Spot
from tests.still_life import PLACES, ROLL, printed, still_life, with_logo


@pytest.fixture(scope="module")
def reader():
    return Reader(MODELS_DIR)


def test_a_plain_roll_is_sure_and_each_die_is_where_it_lies(reader):
    reading = reader.read(still_life())
    assert reading.values == ROLL
    assert reading.sure
    for die in reading.dice:
        x, y = PLACES[die.value - 1]
        assert (die.x, die.y) == pytest.approx((x * 640, y * 480), abs=6)


def test_opencv_counts_the_pips_of_every_face(reader):
    finds = [find for find in reader.gather(still_life(tilt=35)) if find.likelihood > 0.8]
    assert {find.pips for find in finds} == set(ROLL)
    assert all(find.pips == find.value for find in finds)


def test_one_row_of_a_6_is_not_counted_as_a_3_however_its_box_lies():
    frame, shifts = still_life(tilt=35), np.linspace(-1, 1, 7)
    boxes = [Spot(512.3 + across, 359.7 + down, 65.2, 1) for across in shifts for down in shifts]
    assert {count_pips(frame, box) for box in boxes} == {6}


@pytest.mark.parametrize("tilt", [0, 30, 50])
def test_views_from_straight_down_to_fifty_degrees(reader, tilt):
    assert reader.read(still_life(tilt=tilt)).values == ROLL


@pytest.mark.parametrize("value", [1, 2])
def test_from_a_low_camera_a_side_with_more_pips_brings_no_question(reader, value):
    reading = reader.read(still_life([4, 5, 6, value], edge=60, tilt=48, yaw=0))
    assert (reading.values, reading.sure) == ([value, 4, 5, 6], True)


@pytest.mark.parametrize("counted", [True, False])
@pytest.mark.parametrize("value", [3, 4, 5, 6])
def test_under_a_close_camera_a_side_at_the_top_is_not_taken_for_the_top_face(
    reader, monkeypatch, value, counted
):
    if not counted:
        monkeypatch.setattr("scorekeeper.vision.reader.reader.count_pips", lambda *_: None)
    frame = still_life([4, 5, 6, 4], edge=60, tilt=10)
    leaning = still_life([4, 5, 6, 4, value], edge=60, tilt=40, yaw=0)
    last = np.s_[223:353, 287:417]
    frame[last] = leaning[last][::-1, ::-1]
    assert reader.read(frame).values == sorted([4, 5, 6, 4, value])


@pytest.mark.parametrize("size", [(640, 480), (1280, 720), (1920, 1080)])
def test_dice_24_pixels_across(reader, size):
    assert reader.read(still_life(size=size, edge=20)).values == ROLL


@pytest.mark.parametrize("value", ROLL)
def test_a_die_that_fills_half_the_frame(reader, value):
    assert reader.read(still_life([value], edge=250, places=[(0.5, 0.5)])).values == [value]


@pytest.mark.parametrize("columns", [6, 3])
def test_square_dice_lined_up_flush(reader, columns):
    places = [(0.3 + i % columns * 44 / 640, 0.4 + i // columns * 44 / 480) for i in range(6)]
    frame = still_life(places=places, yaw=0, tilt=0, shape=Shape(0.06, 1.8))
    assert reader.read(frame).values == ROLL


@pytest.mark.parametrize(
    "finish",
    [
        plain_finish((0.1, 0.1, 0.1), (0.95, 0.95, 0.95)),
        plain_finish((0.2, 0.35, 0.55), (0.05, 0.08, 0.15)),
        replace(plain_finish((0.1, 0.1, 0.8), (0.95, 0.95, 0.95)), clarity=0.8),
        random_finish(np.random.default_rng(2), random_pips(np.random.default_rng(2), True), True),
    ],
    ids=["black", "wooden", "translucent", "asian"],
)
def test_kinds_of_dice_on_wood(reader, finish):
    table = wood(np.random.default_rng(3), 480, 640)
    assert reader.read(still_life(finish=finish, table=table)).values == ROLL


@pytest.mark.parametrize("seed", range(4))
def test_a_logo_is_never_sure_until_it_is_said_what_it_is_worth(reader, seed):
    frame = still_life(finish=with_logo(seed))
    unknown = reader.read(frame)
    assert (unknown.sure, unknown.doubts) == (False, {Doubt.UNKNOWN_LOGO})
    assert [die.value for die in unknown.dice if not die.logo] == [1, 4, 2, 5, 3]
    assert Reader(MODELS_DIR, logo=6).read(frame).values == ROLL


@pytest.mark.parametrize("logo", [None, 1])
@pytest.mark.parametrize("seed", range(3))
def test_a_die_with_numerals_is_never_sure(seed, logo):
    reader = Reader(MODELS_DIR, logo)
    numerals = random_numerals(np.random.default_rng(seed), TILE)
    finish = printed(dict(zip(ROLL, numerals, strict=True)))
    for values in (ROLL, *([value] for value in ROLL)):
        assert not reader.read(still_life(values, finish=finish)).sure


def test_dim_light(reader):
    assert reader.read(still_life() // 6).values == ROLL


@pytest.mark.parametrize("level", [0, 255], ids=["shade", "glare"])
def test_where_part_of_the_table_cannot_be_seen_a_die_is_likelier_to_be_missed(reader, level):
    even = still_life(ROLL[:3])
    harsh = even.copy()
    harsh[260:] = level
    missed, missed_in_harsh_light = (1 - reader.read(each).complete for each in (even, harsh))
    assert missed_in_harsh_light > 1.5 * missed


def test_a_spot_examined_alone_gains_nothing_from_the_clutter_that_was_not_looked_at(reader):
    # The networks are certain of a plain die, which would leave no gain to see.
    reader = Reader(MODELS_DIR, calibration=replace(reader.calibration, die={"bias": 2}))
    frame = still_life()
    spot = reader.locate(frame, 55)[0]
    (die,) = reader.examine(frame, [spot]).dice
    assert die.presence == pytest.approx(reader.look(frame, spot, 0).presence, abs=0.01)
    assert die.presence < 0.98


def test_a_known_size_gives_the_same_dice(reader):
    assert reader.read(still_life(), die_size=55).values == ROLL


def test_cluttered_tables_without_dice_hold_none(reader):
    rng = np.random.default_rng(5)
    readings = []
    for _ in range(12):
        table = random_surface(rng, 400)
        for _ in range(3):
            draw_clutter(rng, table, 36)
        draw_hand(table, 330, 330, 30, 4)
        readings.append(reader.read(to_bytes(table)))
    assert [reading.values for reading in readings] == [[]] * 12


@pytest.fixture(scope="module")
def round_things(reader):
    rng = np.random.default_rng(5)
    readings = []
    for _ in range(12):
        table = random_surface(rng, 320)
        strew(rng, table, 44)
        readings.append(reader.read(to_bytes(table)))
    return readings


@pytest.mark.parametrize("table", range(12))
def test_fruit_sweets_and_coins_are_not_dice(round_things, table):
    assert round_things[table].values == []


def test_fruit_sweets_and_coins_are_never_sure(round_things):
    assert not any(reading.sure for reading in round_things)


def test_blurring_a_die_beyond_reading_is_never_sure_and_wrong(reader):
    for sigma in (2, 3, 4, 5, 6):
        frame = still_life()
        frame[320:400, 470:555] = cv2.GaussianBlur(frame[320:400, 470:555], (0, 0), sigma)
        reading = reader.read(frame)
        assert reading.values == ROLL or not reading.sure, sigma


def test_a_die_cut_by_the_frame_is_never_sure_and_wrong(reader):
    whole = still_life([5, 6], places=[(0.3, 0.5), (0.8, 0.5)])
    for width in range(506, 545, 4):
        reading = reader.read(whole[:, :width])
        assert reading.values == [5, 6] or not reading.sure, width


@pytest.mark.parametrize("shape", [(1, 1), (3, 2000), (2000, 3), (480, 640)])
def test_blank_and_odd_frames_hold_no_dice(reader, shape):
    reading = reader.read(np.zeros((*shape, 3), np.uint8))
    assert (reading.values, reading.sure) == ([], False)


def test_the_models_are_small_and_send_no_telemetry():
    assert 0 < sum(path.stat().st_size for path in MODELS_DIR.glob("*.onnx")) < 4_000_000
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"

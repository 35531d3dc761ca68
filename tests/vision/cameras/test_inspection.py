"""Case 33: frames that are cut short, black or frozen are not read, and good ones are."""

import json
from functools import cache

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from scorekeeper.cli.watch import watch
from scorekeeper.simulation.stage import Stage
from scorekeeper.simulation.tabletop import Tabletop
from scorekeeper.vision.cameras.feed import follow
from scorekeeper.vision.cameras.inspection import Inspector
from scorekeeper.vision.cameras.network import NetworkCamera
from scorekeeper.vision.cameras.source import Fault, Shot
from tests.cameras import cut_short, jpeg, noise, noisy_black, phone, with_clock

pytestmark = pytest.mark.slow

FACES = [1, 2, 3, 3, 5, 6]
RATE = 15


@cache
def film(clean=False):
    """A still table, a throw, and two seconds of rest; and the index of a frame in mid-tumble."""
    rng = np.random.default_rng(3)
    table = Tabletop(rng, Stage(rng, 800))
    if clean:
        table.stage.grain = 0
    table.wait(1)
    table.throw(dict(enumerate(FACES)))
    tumbling = round((table.time - 0.65) * RATE)
    table.wait(2)
    return [frame for frame, _ in table.film(RATE)], tumbling


def compressed(frame, quality):
    return cv2.imdecode(cv2.imencode(".jpg", frame, (cv2.IMWRITE_JPEG_QUALITY, quality))[1], 1)


def faults(frames, live=True, quality=80, clock=True):
    """Each frame's fault, or None, as a camera with a clock would send them."""
    inspector, found = Inspector(live), []
    for index, frame in enumerate(frames):
        stamped = with_clock(frame, index / RATE) if clock else frame
        seen = inspector.inspect(Shot(compressed(stamped, quality), index / RATE))
        found.append(None if isinstance(seen, Shot) else seen.fault)
    return found


@pytest.mark.parametrize(("clean", "live"), [(False, True), (False, False), (True, True)])
def test_a_freeze_in_mid_tumble_is_not_hidden_by_a_ticking_clock(clean, live):
    frames, at = film(clean)
    found = faults([*frames[: at + 1], *[frames[at]] * 30, *frames[-3:]], live)
    assert found[at : at + 32] == [None, *[Fault.FROZEN] * 30, None]


def test_a_key_frame_does_not_thaw_a_frozen_picture():
    frames, at = film()
    key_frame = cv2.add(frames[at], (2, 2, 2, 0))
    found = faults([*frames[: at + 1], *[frames[at]] * 5, *[key_frame] * 10])
    assert found[at + 1 :] == [Fault.FROZEN] * 15


def test_a_grainy_camera_that_freezes_on_a_still_table_is_frozen_but_a_file_may_end_so():
    frames = [*film()[0], *[film()[0][-1]] * 15]
    assert faults(frames)[-15:] == [Fault.FROZEN] * 15
    assert not any(faults(frames, live=False))


@pytest.mark.parametrize("clock", [True, False])
@pytest.mark.parametrize(("clean", "quality"), [(True, 15), (True, 90), (False, 10), (False, 40)])
def test_a_still_table_from_a_clean_or_heavily_compressed_camera_is_not_frozen(
    clean, quality, clock
):
    found = faults(film(clean)[0], quality=quality, clock=clock)
    assert "!!!!" not in "".join("!" if fault else "." for fault in found)


def test_a_slow_camera_that_fills_its_stream_with_repeats_has_each_frame_read_once():
    frames = [frame for frame in film()[0][::3] for _ in range(3)]
    assert faults(frames) == [None, Fault.FROZEN, Fault.FROZEN] * (len(frames) // 3)


@pytest.mark.parametrize("spread", [1, 6, 15])
def test_black_is_black_however_noisy_and_whatever_its_clock_says(spread):
    frames = [noisy_black(film()[0][0], at, spread) for at in range(5)]
    assert faults(frames) == [Fault.BLACK] * 5


@pytest.mark.parametrize("light", [0.2, 0.35])
def test_a_dim_table_is_not_black(light):
    assert not any(faults([cv2.convertScaleAbs(frame, alpha=light) for frame in film()[0][::5]]))


def test_a_webcams_short_jpeg_is_known_by_its_grey_foot_but_a_grey_table_is_read():
    frame = film()[0][0]
    short = cv2.imdecode(np.frombuffer(cut_short(jpeg(frame)), np.uint8), cv2.IMREAD_COLOR)
    assert faults([frame, short, short, film()[0][1]]) == [None, Fault.DAMAGED, Fault.DAMAGED, None]
    assert not any(faults([np.full_like(frame, 128)] * 3, live=False))


def watched(tmp_path, jpegs):
    """The sure throws that `watch` prints for these pictures, put in a video file as they are."""
    path, size = tmp_path / "evening.avi", film()[0][0].shape[1::-1]
    raw = (cv2.VIDEOWRITER_PROP_RAW_VIDEO, 1)
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), RATE, size, raw)
    for picture in jpegs:
        video.write(np.frombuffer(picture, np.uint8)[None])
    video.release()
    result = CliRunner().invoke(watch, [str(path), "--json"], catch_exceptions=False)
    assert result.exit_code == 0
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    return [line["values"] for line in lines if line["sure"]]


def test_33_a_second_of_short_jpegs_after_a_roll_invents_no_throw(tmp_path, caplog):
    good = list(map(jpeg, film()[0]))
    assert watched(tmp_path, [*good, *map(cut_short, good[-15:]), *good[-20:]]) == [FACES]
    assert caplog.text.count("arrive damaged") == 1


def test_33_a_throw_is_seen_though_every_fourth_frame_is_cut_in_half(tmp_path):
    pictures = enumerate(map(jpeg, film()[0]))
    stream = [picture if index % 4 else cut_short(picture, 0.5) for index, picture in pictures]
    assert watched(tmp_path, stream) == [FACES]


def test_33_dice_frozen_in_mid_tumble_are_not_called(tmp_path, caplog):
    frames, at = film()
    stream = enumerate([*frames[: at + 1], *[frames[at]] * 30])
    assert watched(tmp_path, [jpeg(with_clock(f, index / RATE)) for index, f in stream]) == []
    assert "is frozen" in caplog.text


def test_33_dice_that_lie_there_after_noisy_black_are_not_scored(tmp_path, caplog):
    frames = film()[0]
    black = [jpeg(noisy_black(frames[0], at)) for at in range(4)] * (2 * RATE)
    assert watched(tmp_path, [*map(jpeg, frames[:10]), *black, *map(jpeg, frames[-25:])]) == []
    assert "is black" in caplog.text


def test_watch_waits_out_a_live_cameras_bad_frames_and_says_why(caplog):
    def picture():
        return jpeg(noise()) if "arrive damaged" in caplog.text else cut_short(jpeg(noise()))

    with phone(picture) as camera:
        shots = follow(NetworkCamera(camera.url))
        assert next(shots).cut
        shots.close()

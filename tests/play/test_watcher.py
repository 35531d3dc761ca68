"""What the watcher does beyond the cases at the table."""

import json
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from scorekeeper.cli import main, reader_option
from scorekeeper.simulation.demo import DemoCamera
from scorekeeper.simulation.stage import Stage
from scorekeeper.simulation.surfaces import wood
from scorekeeper.simulation.tabletop import Tabletop
from scorekeeper.vision.reader import reader
from scorekeeper.vision.reader.classifier import Classifier
from scorekeeper.vision.watcher import Settings, Watcher
from scorekeeper.vision.watcher.history import History, Look, Pose
from scorekeeper.vision.watcher.scene import Scene
from tests.cameras import write_video
from tests.play.conftest import shipped_reader

pytestmark = pytest.mark.slow

ROLL = [1, 2, 3, 4, 5, 6]


def called(table):
    table.wait(0.2)
    table.throw(dict(enumerate(ROLL)))
    table.wait(0.8)
    return [throw.values for throw in table.throws()]


def test_a_hand_held_camera_calls_the_throw(film):
    table = film(surface=wood)
    table.sway = lambda t: (0.7 * math.sin(3 * t), 0.5 * math.cos(4 * t))
    assert called(table) == [ROLL]


def test_dice_in_the_first_frame_are_no_throw_though_the_camera_then_jerks(film):
    table = film(surface=lambda rng, height, width: np.full((height, width, 3), 0.4, np.float32))
    table.throw({0: 4, 1: 1})
    list(table.film(15))
    start = table.time
    table.sway = lambda t: (0, min(2.4, 12 * max(0, t - start - 0.1)))
    table.wait(1.5)
    assert list(table.throws()) == []


def test_a_camera_that_sends_each_frame_twice_calls_the_throw_once(film):
    table = film()
    table.throw(dict(enumerate(ROLL)))
    table.wait(0.6)
    views = [
        table.watcher.step(frame, t + late) for frame, t in table.film(7) for late in (0, 0.07)
    ]
    assert [(v.throw.values, v.throw.sure) for v in views if v.throw] == [(ROLL, True)]


def test_a_lone_die_that_cannot_be_read_is_asked_about(film, monkeypatch):
    table = film()
    look = shipped_reader().look
    monkeypatch.setattr(shipped_reader(), "look", lambda *at: replace(look(*at), presence=0.01))
    table.throw({0: 5})
    table.wait(1.2)
    assert [(len(t.dice), t.tumbled, t.sure) for t in table.throws()] == [(1, True, False)]


def test_a_die_too_dark_to_stir_the_picture_or_be_read_is_not_left_out_in_silence(
    film, monkeypatch
):
    def hardly_a_die_if_a_two(*at):
        die = look(*at)
        return replace(die, presence=0.005) if die.value == 2 else die

    table, look = film(), shipped_reader().look
    monkeypatch.setattr(shipped_reader(), "look", hardly_a_die_if_a_two)
    monkeypatch.setattr(Scene, "is_new", lambda *_: False)
    table.throw({0: 5, 1: 2, 2: 6})
    table.wait(1.2)
    assert [throw.sure for throw in table.throws()] == [False]


def test_dice_that_the_locator_overlooks_on_a_bold_cloth_still_count(film, monkeypatch):
    def checks(rng, height, width):
        squares = rng.integers(2, size=(height // 12, width // 12, 1)).repeat(3, 2)
        return cv2.resize(0.1 + 0.8 * squares.astype(np.float32), (width, height))

    table = film(surface=checks)
    table.throw({0: 5})
    table.wait(0.8)
    assert [throw.values for throw in table.throws()] == [[5]]
    table.lift([0])
    table.throw({0: 4, 1: 3}, places={0: (10, 5), 1: (22, 8)})
    table.wait(1)
    monkeypatch.setattr(shipped_reader(), "locate", lambda *_: [])
    assert [throw.values for throw in table.throws()] == [[3, 4]]


def test_frames_too_large_to_keep_are_thinned_and_still_span_the_history():
    settings, frame = Settings(history_bytes=1200), np.zeros((10, 10), np.uint8)
    history = History(settings)
    for tick in range(100):
        history.add(Look(frame, tick / 15, 1 / 15, Pose(), frame, frame))
    times = [look.time for look in history.looks]
    assert len(times) == 12
    assert times[-1] - times[0] > 1.7
    assert np.diff(times[-4:]) == pytest.approx(1 / 15)


def test_the_size_of_the_dice_is_learned_again_when_the_camera_is_moved_closer(film, monkeypatch):
    table = film()
    assert called(table) == [ROLL]
    size, frame = table.watcher.die_size, table.frame
    assert 30 < size < 50
    monkeypatch.setattr(table, "frame", lambda t: cv2.resize(frame(t)[:216, :384], (960, 540)))
    table.lift(range(6))
    table.throw({0: 5}, places={0: (9, 3)})
    table.wait(1)
    assert [throw.values for throw in table.throws()] == [[5]]
    assert table.watcher.die_size > 2 * size


def test_dice_outside_the_area_do_not_count(film):
    table = film()
    table.watcher = Watcher(shipped_reader(), area=[(0, 0), (0.6, 0), (0.6, 1), (0, 1)])
    table.throw(dict(enumerate(ROLL)), places={die: (9 + 4 * die, 6) for die in range(6)})
    table.wait(0.8)
    assert [(throw.values, throw.sure) for throw in table.throws()] == [([1, 2, 3], True)]


def test_the_status_goes_from_ready_through_moving_to_read_and_back(film):
    table = film()
    table.wait(0.2)
    table.throw(dict(enumerate(ROLL)))
    table.wait(0.8)
    table.lift(range(6))
    table.wait(0.8)
    seen = [table.watcher.step(*shot).activity for shot in table.film(15)]
    assert list(dict.fromkeys(seen)) == ["ready", "moving", "read"]
    assert seen[-1] == "ready"


@pytest.mark.parametrize("grain", [3, 9])
def test_a_still_table_does_not_run_the_reader(film, monkeypatch, grain):
    table = film()
    table.stage.grain = grain
    assert called(table) == [ROLL]
    table.wait(2.5)
    list(table.throws())
    for method in "locate", "examine", "look":
        monkeypatch.setattr(shipped_reader(), method, lambda *_: pytest.fail("the reader ran"))
    table.wait(3)
    assert list(table.throws()) == []


def test_the_demo_leaves_the_kept_dice_and_throws_the_rest():
    camera, watcher, times = DemoCamera(seed=3), Watcher(shipped_reader()), iter(range(200))

    def next_throw():
        sights = (watcher.step(camera.frame(tick / 15), tick / 15) for tick in times)
        return next(sight.throw for sight in sights if sight.throw)

    camera.throw(6)
    keep = next_throw().values[:2]
    camera.throw(4, keep)
    second = next_throw()
    assert (len(second.dice), sorted(die.value for die in second.stayed)) == (4, keep)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """A video of one throw, and its moment of rest."""
    rng = np.random.default_rng(0)
    table = Tabletop(rng, Stage(rng, 960))
    table.throw(dict(enumerate(ROLL)))
    rest = table.time
    table.wait(0.8)
    path = tmp_path_factory.mktemp("clip") / "a throw.avi"
    return str(write_video(path, (frame for frame, _ in table.film(15)), 15)), rest


def watched(video, *options):
    return json.loads(CliRunner().invoke(main, ["watch", video, "--json", *options]).stdout)


def test_watch_prints_each_throw_of_a_video(clip):
    video, rest = clip
    line = watched(video)
    assert line == {"time": line["time"], "values": ROLL, "sure": True, "amends": False}
    assert 0 < line["time"] - rest <= 0.35
    assert CliRunner().invoke(main, ["watch", video]).stdout.endswith(" s  1 2 3 4 5 6\n")


def test_watch_is_sure_of_a_logo_only_once_it_is_told_its_worth(clip, monkeypatch):
    judge = Classifier.judge

    def with_a_logo_for_a_six(classifier, frame, spot):
        seen = judge(classifier, frame, spot)
        return replace(seen, faces=(*seen.faces[:5], 0), logo=seen.faces[5])

    monkeypatch.setattr(Classifier, "judge", with_a_logo_for_a_six)
    monkeypatch.setattr(reader, "count_pips", lambda *_: None)
    assert not watched(clip[0])["sure"]
    line = watched(clip[0], "--logo", "1")
    assert (line["values"], line["sure"]) == ([1, 1, 2, 3, 4, 5], True)


def test_watch_says_that_the_models_did_not_load(clip, tmp_path, monkeypatch):
    (tmp_path / "locator.onnx").write_bytes(b"half a download")
    monkeypatch.setattr(reader_option, "MODELS_DIR", tmp_path)
    result = CliRunner().invoke(main, ["watch", clip[0]])
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: The dice models did not load")


def test_watch_names_a_file_that_is_no_video(tmp_path):
    (tmp_path / "notes.txt").write_text("Ann 650")
    result = CliRunner().invoke(main, ["watch", str(tmp_path / "notes.txt"), "--json"])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "notes.txt is not a video" in result.stderr

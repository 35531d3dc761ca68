"""What the watcher does beyond the cases at the table."""

import json
import math

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from scorekeeper.cli import main
from scorekeeper.simulation.demo import DemoCamera
from scorekeeper.simulation.stage import Stage
from scorekeeper.simulation.surfaces import wood
from scorekeeper.simulation.tabletop import Tabletop
from scorekeeper.vision.reading import Die, Spot
from scorekeeper.vision.watcher import Watcher
from scorekeeper.vision.watcher.fusion import DieReadings
from tests.cameras import write_video
from tests.play.conftest import shipped_reader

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


def test_the_size_of_the_dice_is_learned_again_when_the_camera_is_moved_closer(film, monkeypatch):
    table = film()
    assert called(table) == [ROLL]
    size, frame = table.watcher.die_size, table.frame
    assert 30 < size < 50
    monkeypatch.setattr(table, "frame", lambda t: cv2.resize(frame(t)[:216, :384], (960, 540)))
    table.lift(range(6))
    table.put_down({0: (4, 3)})
    table.wait(1)
    list(table.throws())
    assert table.watcher.die_size > 2 * size


def test_dice_outside_the_area_do_not_count(film):
    table = film()
    table.watcher = Watcher(shipped_reader(), area=[(0, 0), (0.6, 0), (0.6, 1), (0, 1)])
    calls = called(table)
    inside = sorted(pose.face for pose in table.lying.values() if pose.x < 0.6 * 32)
    assert calls == [inside] != [ROLL]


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
    for method in "locate", "examine":
        monkeypatch.setattr(shipped_reader(), method, lambda *_: pytest.fail("the reader ran"))
    table.wait(3)
    assert list(table.throws()) == []


def look(value, chance, sure):
    faces = tuple(chance if face == value else (1 - chance) / 5 for face in range(1, 7))
    return Die(0, 0, 1, faces, sure)


@pytest.mark.parametrize(
    ("looks", "reading"),
    [
        ([look(4, 0.99, True), look(5, 0.6, False)] + [look(4, 0.9, False)] * 2, (4, True)),
        ([look(4, 0.99, True), None, None], (4, True)),
        ([look(4, 0.99, False)] * 3, (4, True)),
        ([look(4, 0.7, False)] * 12, (4, False)),
        ([look(4, 0.99, True), look(4, 0.99, True), look(5, 0.99, True)], (4, False)),
        ([look(4, 0.7, False), None, None], None),
    ],
)
def test_several_looks_make_one_reading(looks, reading):
    fused = DieReadings()
    for die in looks:
        fused = fused.plus(die)
    die = fused.die(Spot(0, 0, 1, 1))
    assert (die and (die.value, die.sure)) == reading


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


def test_watch_prints_each_throw_of_a_video(tmp_path):
    rng = np.random.default_rng(0)
    table = Tabletop(rng, Stage(rng, 960))
    table.throw(dict(enumerate(ROLL)))
    rest = table.time
    table.wait(1)
    video = str(write_video(tmp_path / "a throw.avi", (frame for frame, _ in table.film(15)), 15))
    line = json.loads(CliRunner().invoke(main, ["watch", video, "--json"]).stdout)
    assert line == {"time": line["time"], "values": ROLL, "sure": True, "amends": False}
    assert 0 < line["time"] - rest <= 0.5
    assert CliRunner().invoke(main, ["watch", video]).stdout.endswith(" s  1 2 3 4 5 6\n")


def test_watch_names_a_file_that_is_no_video(tmp_path):
    (tmp_path / "notes.txt").write_text("Ann 650")
    result = CliRunner().invoke(main, ["watch", str(tmp_path / "notes.txt"), "--json"])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "notes.txt is not a video" in result.stderr

"""Recording a game: what it leaves on the disk, and that the game never suffers for it."""

import json
from dataclasses import replace
from threading import Event
from types import SimpleNamespace

import cv2
import pytest
from click.testing import CliRunner

from calibration import clips
from scorekeeper.cli import main
from scorekeeper.resources import MODELS_DIR
from scorekeeper.table.camera import recording
from scorekeeper.table.camera.recording_labels import Call, clip_labels, still_labels
from scorekeeper.vision.cameras.find import shots
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reading import Reading
from scorekeeper.vision.throws import FollowedDie, Throw
from scorekeeper.vision.watcher import throws_in
from tests.cameras import PATIENCE_S, eventually
from tests.table.camera_evening import ROLL

AREA = [[0.1, 0], [1, 0], [1, 1], [0.1, 1]]


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def anonymous(throw):
    """As the watcher called it, without its time and its dice's ids, which are each one's own."""
    parts = throw.dice, throw.stayed
    dice, stayed = ([replace(die.unaided or die, id=0) for die in part] for part in parts)
    return replace(throw, time=0, dice=dice, stayed=stayed)


@pytest.mark.slow
def test_a_recorded_game_replays_to_the_same_calls_and_is_labelled_as_corrected(
    evening, table, data_dir, monkeypatch
):
    called, on_throw = [], table.on_throw
    monkeypatch.setattr(table, "on_throw", lambda throw: (called.append(throw), on_throw(throw)))
    assert not evening.game["camera"]["recording"]
    assert not (data_dir / "recordings").exists()
    evening.ask("area", corners=AREA)
    evening.ask("logo", face=6)
    evening.ask("record", on=True)
    assert evening.game["camera"]["recording"]
    evening.throw(seen_for_s=4)
    corrected = [1, 2, 3, 3, 5, 6]
    evening.client.post(f"{evening.url}/actions", json={"type": "fix_roll", "dice": corrected})
    assert evening.roll == corrected
    evening.throw([2, 3, 5, 6])
    folder = data_dir / evening.ask("record", on=False).json["record"]["folder"]

    [clip] = lines(folder / "labels.jsonl")
    assert [throw["values"] for throw in clip["throws"]] == [corrected, [2, 3, 5, 6]]
    assert [call["values"] for call in clip["calls"]] == [ROLL, [2, 3, 5, 6]]
    frames = list(shots(str(folder / clip["file"])))
    assert ([list(corner) for corner in frames[0].area], frames[0].logo) == (AREA, 6)
    assert len({id(shot.frame) for shot in frames}) < len(frames) - 20
    replayed = list(throws_in(frames, Reader(MODELS_DIR)))
    assert [round(throw.time, 2) for throw in replayed] == [call["time"] for call in clip["calls"]]
    assert list(map(anonymous, replayed)) == list(map(anonymous, called))
    benchmark = CliRunner().invoke(clips.main, [str(folder)]).output
    assert "The same 2 calls as in the game" in benchmark
    assert f"{corrected}: {ROLL} +0.25 s, sure" in benchmark
    watched = CliRunner().invoke(main, ["watch", str(folder / clip["file"]), "--json"]).stdout
    for line, call in zip(map(json.loads, watched.splitlines()), clip["calls"], strict=True):
        assert line.items() < call.items()

    first, second = lines(folder / "stills" / "labels.jsonl")
    assert sorted(box["value"] for box in first["boxes"]) == first["values"] == corrected
    assert (
        Reader(MODELS_DIR).read(cv2.imread(folder / "stills" / second["file"])).values
        == second["values"]
    )
    assert lines(folder / "game.jsonl")[-1]["revision"] == evening.game["revision"]

    whole = (folder / clip["file"]).read_bytes()
    (folder / "torn.mjpeg").write_bytes(whole[:-1000])
    assert len(list(shots(str(folder / "torn.mjpeg")))) == len(frames) - 1


@pytest.mark.slow
@pytest.mark.parametrize("trouble", ["limit", "room on the disk", "written", "keep up"])
def test_a_recording_in_trouble_stops_and_says_why_and_the_game_goes_on(
    evening, data_dir, monkeypatch, trouble
):
    folder, disk = data_dir / evening.ask("record", on=True).json["record"]["folder"], Event()
    if trouble == "limit":
        monkeypatch.setattr(recording, "MOST_BYTES", 300_000)
    elif trouble == "room on the disk":
        monkeypatch.setattr(recording.shutil, "disk_usage", lambda _: SimpleNamespace(free=10**8))
    elif trouble == "written":
        (folder / "clip-1.mjpeg").mkdir()
    else:
        monkeypatch.setattr(recording, "MOST_WAITING", 3)
        monkeypatch.setattr(recording, "has_room", lambda _: disk.wait(PATIENCE_S))
    evening.webcam.show(then_wait_s=0.7)
    eventually(lambda: not evening.game["camera"]["recording"])
    disk.set()
    assert trouble in evening.camera["record"]["ended"]
    evening.throw()
    assert evening.roll == ROLL
    if trouble == "limit":
        assert 0 < (folder / "clip-1.mjpeg").stat().st_size <= 300_000
    if trouble == "room on the disk":
        assert evening.ask("record", on=True).status_code == 422


@pytest.mark.slow
def test_a_recording_ends_with_its_game_and_holds_nothing_of_a_pause(
    evening, data_dir, monkeypatch
):
    monkeypatch.setattr(recording, "AFTER_THE_GAME_S", 0)
    evening.ask("pause", paused=True)
    folder = data_dir / evening.ask("record", on=True).json["record"]["folder"]
    evening.webcam.show(then_wait_s=0.3)
    evening.ask("pause", paused=False)
    evening.webcam.show(then_wait_s=0.2)
    eventually((folder / "game.jsonl").exists)
    while evening.game["winner"] is None:
        total = {"type": "total", "points": 10_000 + 1000 * evening.game["revision"]}
        assert evening.client.post(f"{evening.url}/actions", json=total).status_code == 200
    eventually(lambda: not evening.game["camera"]["recording"])
    assert "game is over" in evening.ask("record", on=False).json["record"]["ended"]
    assert len(list(shots(str(folder / "clip-1.mjpeg")))) <= 4


def die(place, value, second=None):
    faces = [0.001] * 6
    faces[value - 1] = 0.6 if second else 0.995
    if second:
        faces[second - 1] = 0.4
    return FollowedDie(100 * place, 100, 40, tuple(faces), max(faces), place)


def call(dice, became, seen=None, **throw):
    made = Call("clip", 5, Throw(5, dice, **throw), "1.jpg", Reading(seen or dice), None)
    made.became = became
    return made


def test_a_correction_goes_to_the_die_in_doubt_or_else_to_no_box():
    [line] = still_labels([call((die(1, 3), die(2, 3, second=2)), (2, 3))])
    assert [(box["x"], box["value"]) for box in line["boxes"]] == [(100, 3), (200, 2)]
    for became in (2, 3), (3, 3, 5):
        assert list(still_labels([call((die(1, 3), die(2, 3)), became)])) == [
            {"file": "1.jpg", "values": list(became)}
        ]


def test_a_still_with_a_die_hidden_or_of_no_roll_is_not_labelled():
    dice = die(1, 3), die(2, 5)
    assert not list(still_labels([call(dice, (3, 5), seen=dice[:1]), call(dice, None)]))


def test_an_amended_throw_is_labelled_once():
    early = call((die(1, 3),), (3,), id=1)
    amended = call((die(1, 3), die(2, 5)), (3, 5), id=1, amends=True)
    [line] = clip_labels(["clip"], [early, amended])
    assert [throw["values"] for throw in line["throws"]] == [[3, 5]]

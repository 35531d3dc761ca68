"""The camera's routes and its loop, on rendered video through the shipped models."""

import json
from contextlib import ExitStack

import pytest

from scorekeeper.cli import wiring
from scorekeeper.server import create_app
from scorekeeper.server.camera import MAX_PHOTO_BYTES
from scorekeeper.table.camera import set_up
from scorekeeper.vision.cameras.source import CameraError, Shot
from scorekeeper.vision.watcher import Watcher
from tests.cameras import Webcam, eventually, install_rpicam_vid, jpeg, noise, phone, running_camera

ROLL = [1, 2, 3, 3, 4, 6]
LEFT_EDGE = [[0, 0], [0.15, 0], [0.15, 1], [0, 1]]


class Evening:
    """A server with a game on, and a player's view of it."""

    def __init__(self, table, thread):
        self.thread, self.client = thread, create_app(table, thread).test_client()
        game = self.client.post("/api/games", json={"players": ["Ann", "Ben"]}).json
        self.url = f"/api/games/{game['id']}"

    @property
    def game(self):
        return self.client.get(self.url).json

    @property
    def roll(self):
        return sorted(self.game["turn"]["roll"] or [])

    @property
    def camera(self):
        return self.client.get("/api/camera").json

    def ask(self, route, **body):
        return self.client.post(f"/api/camera/{route}", json=body)

    def upload(self, photo, kind="application/octet-stream"):
        return self.client.post("/api/camera/photo", data=photo, content_type=kind)

    def film(self):
        self.webcam = Webcam(self.thread)
        return self

    def throw(self, faces=ROLL, seen_for_s=1):
        self.webcam.tabletop.lift(range(6))
        self.webcam.tabletop.throw(dict(enumerate(faces)))
        self.webcam.show(seen_for_s)


@pytest.fixture
def start(table, data_dir, monkeypatch):
    with ExitStack() as running:

        def start(source="none"):
            running.close()
            thread = running.enter_context(running_camera(table, data_dir, monkeypatch, source))
            return Evening(table, thread)

        yield start


@pytest.fixture
def evening(start):
    return start().film()


def test_a_throw_becomes_the_roll_once_and_the_picture_shows_it(evening):
    assert evening.game["camera"]["status"] == "ready"
    evening.throw(seen_for_s=3)
    assert (evening.roll, evening.game["revision"]) == (ROLL, 1)
    picture = evening.client.get("/api/camera/picture")
    assert (picture.mimetype, picture.data[:2]) == ("image/jpeg", b"\xff\xd8")


def test_23_pause_stops_the_camera_from_scoring(evening):
    assert evening.ask("pause", paused=True).json["status"] == "paused"
    evening.throw([5, 5, 5, 2, 3, 4])
    assert evening.game["camera"]["status"] == "paused"
    evening.ask("pause", paused=False)
    evening.webcam.show(then_wait_s=1)
    assert evening.game["revision"] == 0
    evening.throw()
    assert evening.roll == ROLL


def test_24_an_unplugged_camera_says_so_comes_back_and_counts_no_dice_that_lie_there(evening):
    table = evening.webcam.tabletop
    evening.webcam.inbox.put(CameraError("It is unplugged."))
    eventually(lambda: evening.game["camera"]["message"] == "It is unplugged.")
    assert evening.game["camera"]["status"] == "none"
    table.throw(dict(enumerate([5, 5, 5, 2, 3, 4])))
    table.wait(0.2)
    list(table.film(15))
    evening.webcam.show(then_wait_s=1.5)
    assert evening.game["camera"]["status"] != "none"
    assert evening.game["revision"] == 0
    evening.throw()
    assert evening.roll == ROLL


def test_a_phone_whose_picture_freezes_says_so_and_comes_back(start):
    with phone() as camera:
        evening = start(f"http://ann:hunter2@{camera.host}/video")
        views = []
        loop = evening.thread.camera().loop
        while len(views) < 10:  # enough to know that this camera has grain
            views.append(eventually(lambda: all(loop.view is not v for v in views) and loop.view))
        moving, camera.picture = camera.picture, lambda: jpeg(noise(0))
        eventually(lambda: "frozen" in evening.game["camera"]["message"])
        assert "hunter2" not in json.dumps([evening.game, evening.camera])
        camera.picture = moving
        eventually(lambda: evening.game["camera"]["status"] != "none")


def test_an_error_in_the_vision_thread_is_logged_shown_and_recovered_from(
    evening, monkeypatch, caplog
):
    with monkeypatch.context() as broken:
        broken.setattr(Watcher, "step", lambda *_: 1 / 0)
        evening.webcam.inbox.put(Shot(noise(), 0.31))
        eventually(lambda: "hit an error" in evening.game["camera"]["message"])
    assert "ZeroDivisionError" in caplog.text
    evening.throw()
    assert evening.roll == ROLL


def test_dice_outside_the_rolling_area_do_not_count_and_the_area_is_remembered(start):
    evening = start().film()
    assert evening.ask("area", corners=LEFT_EDGE).json["area"] == LEFT_EDGE
    evening.throw()
    assert evening.game["revision"] == 0
    evening = start().film()
    assert evening.camera["area"] == LEFT_EDGE
    assert evening.ask("source", id="demo").json["area"] is None
    evening.film().ask("area", corners=None)
    evening.throw()
    assert evening.roll == ROLL


def test_a_test_throw_is_judged_and_not_scored(evening):
    assert evening.ask("test").json["testing"]
    evening.throw(seen_for_s=2)
    assert evening.camera["verdict"] == {"values": ROLL, "advice": []}
    assert evening.game["revision"] == 0


def test_a_test_that_sees_no_throw_still_gives_advice(evening, monkeypatch):
    monkeypatch.setattr(set_up, "TEST_WAIT_S", 0)
    evening.webcam.tabletop.light = lambda _: 0.2
    evening.ask("test")
    evening.webcam.show(then_wait_s=0.3)
    assert "too dark" in evening.camera["verdict"]["advice"][0]


def test_the_camera_chosen_is_remembered_but_the_demo_is_not(start, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    evening = start(None)
    eventually(lambda: evening.game["camera"]["message"] == "No camera found.")
    assert evening.camera["first_run"]
    install_rpicam_vid(tmp_path, monkeypatch, "send(900)")
    eventually(lambda: evening.camera["chosen"] == "Raspberry Pi camera")
    evening.ask("source", id="none")
    evening.ask("done")
    assert evening.ask("source", id="demo").json["demo"]
    evening = start(None)
    assert (evening.camera["chosen"], evening.camera["first_run"]) == ("none", False)
    evening.ask("source", id="Raspberry Pi camera")
    assert start(None).camera["chosen"] == "Raspberry Pi camera"


def test_a_photo_is_read_and_changes_no_game(evening):
    evening.ask("pause", paused=True)
    evening.throw()
    answer = evening.upload(jpeg(evening.thread.camera().loop.view[0])).json
    assert answer["values"] == sorted(die["value"] for die in answer["dice"]) == ROLL
    assert evening.game["revision"] == 0


def test_what_is_no_photo_of_dice_is_refused_with_the_cause(start):
    evening = start()
    for answer, status, cause in [
        (evening.upload(b"dear diary"), 422, "not a picture"),
        (evening.upload(b""), 422, "not a picture"),
        (evening.upload(jpeg(noise(0) // 255)), 422, "No dice"),
        (evening.upload(bytes(MAX_PHOTO_BYTES + 1)), 413, "over 30 MB"),
        (evening.upload(jpeg(noise()), "text/plain"), 415, "octet-stream"),
    ]:
        assert answer.status_code == status
        assert cause in answer.json["error"]


def test_requests_that_make_no_sense_are_refused_and_change_nothing(evening, tmp_path):
    before = evening.camera
    for route, body, status in [
        ("source", {"id": str(tmp_path)}, 422),
        ("source", {"id": "http://127.0.0.1:9/video"}, 422),
        ("source", {"id": ""}, 422),
        ("source", {"id": 0}, 400),
        ("pause", {"paused": "yes"}, 400),
        ("area", {"corners": LEFT_EDGE[:3]}, 400),
        ("area", {"corners": [[0, 0], [2, 0], [1, 1], [0, 1]]}, 400),
        ("area", {"corners": [[0, 0], [1, 1], [1, 0], [0, 1]]}, 422),
        ("demo/throw", {}, 422),
    ]:
        assert evening.ask(route, **body).status_code == status, (route, body)
    assert evening.camera == before


def test_with_no_picture_there_is_nothing_to_fetch_mark_or_test(start):
    evening = start()
    assert evening.client.get("/api/camera/picture").status_code == 404
    assert evening.ask("area", corners=LEFT_EDGE).status_code == 422
    assert evening.ask("test").status_code == 422


def test_without_the_models_the_game_goes_on_by_hand(start, tmp_path, monkeypatch):
    monkeypatch.setattr(wiring, "MODELS_DIR", tmp_path)
    evening = start("demo")
    assert evening.ask("demo/throw").status_code == 503
    assert "by hand" in evening.game["camera"]["message"]
    evening.client.post(f"{evening.url}/actions", json={"type": "roll", "dice": ROLL})
    assert evening.roll == ROLL

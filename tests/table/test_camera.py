"""The camera's routes and its loop, on rendered video through the shipped models."""

import json
from base64 import b64encode
from functools import partial

import pytest

from scorekeeper.cli import demo_source, wiring
from scorekeeper.server.camera import MAX_PHOTO_BYTES
from scorekeeper.simulation.tabletop import Tabletop
from scorekeeper.table.camera import set_up
from scorekeeper.vision.cameras import feed
from scorekeeper.vision.cameras.source import CameraError, Shot, Unreadable
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.watcher import Watcher
from tests.cameras import (
    eventually,
    install_rpicam_vid,
    jpeg,
    noise,
    noisy_black,
    phone,
    with_clock,
)
from tests.table.camera_evening import ROLL

pytestmark = pytest.mark.slow

LEFT_EDGE = [[0, 0], [0.15, 0], [0.15, 1], [0, 1]]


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


def test_a_camera_that_falls_silent_says_so_and_comes_back(evening):
    evening.thread.clock.now += feed.STALE_S + 1
    eventually(lambda: "stopped sending" in evening.game["camera"]["message"])
    evening.webcam.show(then_wait_s=0.2)
    assert evening.game["camera"]["health"] == "ok"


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


def test_a_trial_throw_has_as_many_dice_as_the_games_rules(evening):
    evening.client.post("/api/games", json={"players": ["Ann"], "rules": {"dice": 5}})
    assert evening.ask("test").json["test_dice"] == 5
    evening.throw(ROLL[:5])
    assert evening.camera["verdict"] == {"values": ROLL[:5], "advice": []}


def test_every_throw_is_a_trial_while_set_up_is_open_and_leaving_ends_the_test(evening):
    assert evening.ask("setup", open=True, page="laptop").json["status"] == "paused"
    evening.ask("test")
    for faces in [1, 1, 2, 5, 5, 5], ROLL:
        evening.throw(faces)
        assert evening.ask("setup", open=True, page="laptop").json["verdict"]["values"] == faces
    assert evening.ask("test").json["testing"]
    assert not evening.ask("setup", open=False, page="laptop").json["testing"]
    evening.webcam.show(then_wait_s=0.5)
    assert evening.game["revision"] == 0
    evening.throw()
    assert evening.roll == ROLL


def test_set_up_ends_with_its_last_page_with_resume_or_with_silence(start):
    evening = start()

    def page(name, is_open):
        return evening.ask("setup", open=is_open, page=name).json["setting_up"]

    assert page("laptop", True) and page("tablet", True) and page("laptop", False)
    assert not page(None, False)
    assert not page("tablet", True)
    assert page("tablet, reloaded", True)
    evening.thread.clock.now += set_up.PAGE_SILENT_S + 1
    eventually(lambda: not evening.game["camera"]["setting_up"])


def test_a_test_in_which_nothing_is_thrown_never_reads_well(evening, monkeypatch):
    evening.ask("setup", open=True)
    evening.throw()
    monkeypatch.setattr(set_up, "TEST_WAIT_S", 0.1)
    evening.ask("test")
    evening.webcam.show(then_wait_s=0.3)
    assert evening.camera["verdict"]["advice"][0].startswith("No throw was seen.")


def test_the_health_and_the_pause_are_told_apart_and_the_return_is_announced(evening):
    evening.ask("pause", paused=True)
    evening.webcam.inbox.put(CameraError("It is unplugged."))
    eventually(lambda: evening.game["camera"]["health"] == "lost")
    assert evening.game["camera"]["paused"]
    assert not evening.game["camera"]["replaceable"]
    evening.webcam.show(then_wait_s=0.2)
    camera = evening.game["camera"]
    assert (camera["health"], camera["message"]) == ("ok", "The camera is back.")


@pytest.mark.parametrize("fault", ["damaged", "black", "frozen"])
def test_33_bad_frames_are_not_read_the_page_says_so_and_the_watcher_hears_of_the_gap(
    evening, monkeypatch, fault
):
    table, step, steps = evening.webcam.tabletop, Watcher.step, []

    def noted(watcher, frame, time, cut=False):
        steps.append((watcher, cut))
        return step(watcher, frame, time, cut)

    monkeypatch.setattr(Watcher, "step", noted)
    evening.webcam.show(then_wait_s=0.3)
    table.throw(dict(enumerate(ROLL)))
    table.wait(1)
    film = list(table.film(15))
    freeze = len(film) - 20
    for frame, at in film[: freeze + 1]:
        evening.webcam.hand_over(Shot(frame, at))
    seen = len(steps)
    for _, at in film[freeze + 1 :]:
        stand_in = noisy_black(frame, at) if fault == "black" else frame
        bad = Unreadable(at) if fault == "damaged" else Shot(with_clock(stand_in, at), at)
        evening.webcam.hand_over(bad)
    eventually(lambda: fault in evening.game["camera"]["message"])
    assert (len(steps), evening.game["camera"]["status"]) == (seen, "none")
    evening.webcam.show(then_wait_s=1.5)
    assert steps[seen] == (steps[0][0], True)
    assert evening.game["revision"] == 0


def test_the_demos_dice_are_in_the_air_until_they_are_read_and_a_second_tap_is_ignored(
    start, monkeypatch
):
    throws, throw = [], Tabletop.throw
    monkeypatch.setattr(Tabletop, "throw", lambda *given: throws.append(throw(*given)))
    monkeypatch.setattr(demo_source, "SimulatedTable", partial(demo_source.SimulatedTable, 1))
    evening = start("demo")
    eventually(lambda: evening.camera["status"] == "ready")
    with evening.thread.camera().loop.changing():  # so that the dice cannot land in between
        assert evening.ask("demo/throw").json["throwing"]
        evening.ask("demo/throw")
        assert evening.game["camera"]["throwing"]
    eventually(lambda: not evening.game["camera"]["throwing"])
    assert (len(throws), len(evening.game["last_roll"]["dice"])) == (1, 6)


def test_the_logos_worth_reaches_the_reader_from_set_up_and_from_the_question(start, table):
    def told(evening):
        return evening.camera["logo"], evening.thread.camera()._reader.logo

    evening = start()
    assert told(evening) == (None, None)
    table.on_logo(1)
    assert told(evening) == (1, 1)
    evening.ask("logo", face=6)
    assert told(start()) == (6, 6)
    evening = start()
    assert [evening.ask("logo", face=face).status_code for face in (0, 7, "6", True)] == [400] * 4
    evening.ask("logo", face=None)
    assert told(start()) == (None, None)


def test_a_network_camera_is_remembered_and_its_password_kept_private(start, data_dir, caplog):
    password = "hunter2 /@#?é"
    with phone() as camera:
        camera.accepts = f"Basic {b64encode(f'ann:{password}'.encode()).decode()}".__eq__
        start().ask("network", address=f" {camera.host}/video\n", user="ann", password=password)
        evening = start(None)
        eventually(lambda: evening.camera["status"] != "none")
    name = f"Network camera {camera.host}"
    assert (evening.camera["chosen"], evening.camera["remembered"]) == (name, [name])
    shown = json.dumps([evening.game, evening.camera, caplog.text])
    assert "hunter2" not in shown + evening.client.get("/setup").text
    [file] = [path for path in data_dir.glob("*.*") if b"hunter2" in path.read_bytes()]
    assert file.stat().st_mode & 0o777 == 0o600
    assert evening.ask("network/forget", id=name).json["cameras"] == []
    assert "hunter2" not in file.read_text()
    assert start(None).camera["chosen"] != name


def test_a_network_camera_from_the_command_line_is_remembered_once_it_is_chosen(start):
    with phone() as camera:
        name = start(camera.url).camera["chosen"]
        assert name not in start(None).camera["cameras"]
        start(camera.url).ask("source", id=name)
        evening = start(None)
        eventually(lambda: evening.camera["status"] != "none")
        assert evening.camera["chosen"] == name


def test_only_the_machine_itself_may_name_a_network_camera(start, table):
    evening, tablet = start(), {"REMOTE_ADDR": "192.168.1.30"}
    evening.client.set_cookie("farkle_pairing", table.store.keys.current().token)
    with phone() as camera:
        body = {"address": camera.url}
        answer = evening.client.post("/api/camera/network", json=body, environ_base=tablet)
        assert (answer.status_code, camera.logins) == (403, [])
    assert "Network camera" not in evening.client.get("/setup", environ_base=tablet).text


def test_a_damaged_list_of_network_cameras_is_named_unquoted_and_left_alone(start, data_dir):
    damaged = '{"version": 1, "addresses": "rtsp://ann:hunter2@camera"}'
    (data_dir / "network-cameras.json").write_text(damaged)
    with phone() as camera:
        problem = start().ask("network", address=camera.url).json["problem"]
    assert "network-cameras.json cannot be read" in problem
    assert "hunter2" not in problem
    assert (data_dir / "network-cameras.json").read_text() == damaged


def test_the_phone_is_chosen_by_word_or_by_filming_and_then_remembered(start):
    assert start("phone").camera["chosen"] == "Phone"
    evening = start(None)
    assert "Phone" not in evening.camera["cameras"]
    evening.thread.camera().use_phone()
    assert start(None).thread.camera().phone_in_use


def test_a_test_that_sees_no_throw_still_gives_advice(evening, monkeypatch):
    monkeypatch.setattr(set_up, "TEST_WAIT_S", 0.1)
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
    assert all(0 < die[place] < 1 for die in answer["dice"] for place in ("x", "y", "size"))
    assert answer["picture"].startswith("data:image/jpeg;base64,/9j/")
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


def test_a_photo_that_the_reader_has_no_memory_for_is_refused(start, monkeypatch):
    monkeypatch.setattr(Reader, "read", lambda *_: bytes(2**60))
    answer = start().upload(jpeg(noise()))
    assert (answer.status_code, "short of memory" in answer.json["error"]) == (422, True)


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
        ("network", {"address": "file:///films/dice.mp4"}, 422),
        ("network", {"address": "my camera"}, 422),
        ("network", {"address": ""}, 422),
        ("network/forget", {"id": "demo"}, 422),
        ("record", {"on": "yes"}, 400),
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

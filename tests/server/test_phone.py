"""The routes of a phone that films: its token, its limits, and which phone is the camera."""

from functools import partial
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

from scorekeeper.server import create_app, phone
from scorekeeper.server.phone import MAX_FRAME_BYTES, MAX_FRAMES_A_SECOND, MAX_SIDE_PX
from scorekeeper.server.takeover import FREE_AFTER_S, Takeover
from tests.cameras import jpeg, noise, running_camera
from tests.server.asking import start
from tests.server.test_access import admitted, device

PICTURE = jpeg(noise(1))


@pytest.fixture
def clock(monkeypatch):
    """Stands still until a test moves it."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(phone, "time", clock)
    monkeypatch.setattr(phone, "Takeover", partial(Takeover, clock.monotonic))
    return clock


@pytest.fixture
def app(table, data_dir, monkeypatch, clock):
    with running_camera(table, data_dir, monkeypatch) as thread:
        app = create_app(table, thread)
        app.config.update(LISTENING_ON="192.0.2.1", PORTS={"http": 8000, "https": 8443})
        yield app


@pytest.fixture
def invitation(client):
    return client.get("/api/camera/phone").json


@pytest.fixture
def token(invitation):
    return parse_qs(urlsplit(invitation["page"]).query)["token"][0]


@pytest.fixture
def handset(app, token):
    handset = device(app)
    handset.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return handset


@pytest.fixture
def send(handset):
    def send(page="a", picture=PICTURE, kind="image/jpeg", **details):
        details = {"page": page, "at": 1, "width": 64, "height": 48, **details}
        path = "/api/camera/phone/frame"
        return handset.post(path, query_string=details, data=picture, content_type=kind)

    return send


def chosen(client):
    return client.get("/api/camera").json["chosen"]


def test_the_link_warns_and_leads_on_to_the_page_over_https(app, invitation, token):
    assert invitation["link"] == f"http://192.0.2.1:8000/phone?token={token}"
    assert invitation["page"] == f"https://192.0.2.1:8443/phone/camera?token={token}"
    warning = device(app).get(invitation["link"]).text
    assert f'href="{invitation["page"]}"' in warning
    assert "Proceed to 192.0.2.1 (unsafe)" in warning
    assert "<video" in device(app).get(invitation["page"]).text


def test_the_token_sends_frames_and_opens_nothing_else(app, client, handset, token, send):
    start(client)
    assert send().json.keys() == {"standing", "status", "message", "recording", "area", "dice"}
    handset.set_cookie("farkle_pairing", token)
    assert admitted(app, handset) == {("GET", "/static/ID"), ("POST", "/api/camera/phone/frame")}
    assert handset.get("/pair", query_string={"code": token}).status_code == 401


def test_unpairing_voids_the_token(client, invitation, handset, send):
    client.post("/api/pairing/reset", json={})
    answers = [send(), handset.get(invitation["link"]), handset.get(invitation["page"])]
    assert [answer.status_code for answer in answers] == [403] * 3
    assert "scan the new code" in answers[0].json["error"]
    assert chosen(client) == "none"


def test_a_bad_frame_is_refused_with_its_cause_and_takes_nothing_over(client, send):
    for fault, status, cause in [
        ({"picture": b"GIF89a"}, 422, "not a JPEG"),
        ({"picture": PICTURE[:30]}, 422, "not a JPEG"),
        ({"picture": PICTURE + bytes(MAX_FRAME_BYTES)}, 413, "at most 1 MB"),
        ({"kind": "text/plain"}, 415, "image/jpeg"),
        ({"width": 32}, 422, "is 64x48"),
        ({"width": MAX_SIDE_PX + 1}, 400, "at most 1,920"),
        ({"at": "nan"}, 400, '"at"'),
        ({"page": ""}, 400, '"page"'),
    ]:
        answer = send(**fault)
        assert (answer.status_code, cause in answer.json["error"]) == (status, True), answer.json
    assert chosen(client) == "none"


def test_frames_past_the_rate_are_refused_for_that_second(send, clock):
    statuses = [send().status_code for _ in range(MAX_FRAMES_A_SECOND + 1)]
    assert statuses == [200] * MAX_FRAMES_A_SECOND + [429]
    clock.now += 1
    assert send().status_code == 200


def test_a_second_phone_takes_over_only_when_told_to(send, clock):
    def standings(*pages, **details):
        return [send(page, **details).json["standing"] for page in pages]

    assert standings("a", "b", "a") == ["filming", "other_phone", "filming"]
    assert send("b").json == {"standing": "other_phone"}
    clock.now += 2 * FREE_AFTER_S
    assert standings("b", picture=b"") == ["other_phone"]
    assert standings("a") + standings("b", take=True) == ["filming", "filming"]
    clock.now += 2 * FREE_AFTER_S
    assert standings("a", "just opened", "b") == ["other_phone", "filming", "other_phone"]


def test_a_phone_leaves_the_table_to_a_camera_chosen_since_until_it_is_chosen_again(
    client, send, clock
):
    assert (send().json["standing"], chosen(client)) == ("filming", "Phone")
    client.post("/api/camera/source", json={"id": "none"})
    clock.now += 2 * FREE_AFTER_S
    assert (send().json["standing"], chosen(client)) == ("other_camera", "none")
    client.post("/api/camera/source", json={"id": "Phone"})
    assert send(picture=b"").json["standing"] == "filming"

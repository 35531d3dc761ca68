import re
import sqlite3
from contextlib import closing

import pytest

from scorekeeper.server import create_app
from scorekeeper.server.addresses import local_name
from scorekeeper.server.guess_limit import (
    GUESSES_A_DEVICE,
    GUESSES_IN_ALL,
    WINDOW_SECONDS,
    GuessLimit,
)
from scorekeeper.store.folder import database_file
from scorekeeper.store.store import Store
from scorekeeper.table.camera.thread import CameraThread
from scorekeeper.table.table import Table
from tests.server.asking import act, start


@pytest.fixture
def app(table):
    # A camera that never loaded still brings its routes, which must be guarded too.
    return create_app(table, CameraThread(table, load=None))


def device(app, code=None, address="192.0.2.7"):
    client = app.test_client()
    client.environ_base["REMOTE_ADDR"] = address
    if code:
        assert client.get("/pair", query_string={"code": code}).status_code == 302
    return client


def admitted(app, client):
    """The routes that do not turn this device away."""
    found = set()
    for rule in app.url_map.iter_rules():
        for verb in rule.methods - {"HEAD", "OPTIONS"}:
            with client.open(re.sub("<.*?>", "1", rule.rule), method=verb, json={}) as answer:
                if answer.status_code not in (401, 403) and answer.location != "/watch":
                    found.add((verb, re.sub("<.*?>", "ID", rule.rule)))
    return found


def test_an_unpaired_device_gets_the_pairing_page_and_nothing_else(app, client):
    start(client, ["Zebedee", "Ben"])
    stranger = device(app)
    assert admitted(app, stranger) == {("GET", "/static/ID")}
    page = stranger.get("/games/1", headers={"X-Forwarded-For": "127.0.0.1"}).text
    assert 'name="code"' in page
    assert "Zebedee" not in page


def test_a_watcher_sees_scores_but_no_picture_codes_or_controls(app, client):
    start(client)
    watcher = device(app, client.get("/api/pairing").json["watch_code"])
    routes = admitted(app, watcher)
    assert {verb for verb, _ in routes} == {"GET"}
    assert {path for _, path in routes if path.startswith("/api/")} == {
        "/api/followed",
        *(f"/api/games/ID{tail}" for tail in ("", "/events", "/odds", "/scorecard")),
    }
    assert watcher.get("/setup").location == "/watch"


def test_a_paired_device_plays_also_after_a_restart(app, client, data_dir):
    game = start(client)
    tablet = device(app, f" {client.get('/api/pairing').json['code'].replace(' ', '-')} ")
    assert act(tablet, game, "pass").status_code == 200
    cookie = tablet.get_cookie("farkle_pairing")
    assert cookie.http_only
    assert cookie.max_age > 300 * 24 * 3600
    with closing(Store(data_dir)) as store:
        tablet.application = create_app(Table(store))
        assert tablet.get(game).json["revision"] == 1


def test_the_watch_link_does_not_demote_a_player(app, client):
    codes = client.get("/api/pairing").json
    tablet = device(app, codes["code"])
    assert tablet.get("/pair", query_string={"code": codes["watch_code"]}).location == "/watch"
    assert tablet.get("/api/pairing").status_code == 200


def test_only_the_host_unpairs_everything(app, client):
    game, old = start(client), client.get("/api/pairing").json
    tablet, watcher = device(app, old["code"]), device(app, old["watch_code"])
    assert tablet.post("/api/pairing/reset", json={}).status_code == 403
    with watcher.get(f"{game}/events") as stream:
        client.post("/api/pairing/reset", json={})
        assert len(list(stream.response)) == 1
    assert [each.get(game).status_code for each in (tablet, watcher)] == [401, 401]
    assert watcher.get("/api/followed").status_code == 401
    assert tablet.get("/pair", query_string={"code": old["code"]}).status_code == 401


def test_a_watcher_reaches_the_code_box_and_becomes_a_player(app, client):
    codes = client.get("/api/pairing").json
    watcher = device(app, codes["watch_code"])
    for typed in ("", "1"):
        page = watcher.get("/pair", query_string={"code": typed}).text
        assert ('name="code"' in page, 'href="/watch"' in page) == (True, True)
    assert watcher.get("/pair", query_string={"code": codes["code"]}).location == "/"
    assert watcher.get("/api/pairing").status_code == 200


def test_damaged_codes_are_replaced(table, data_dir):
    old = table.store.keys.current()
    with closing(sqlite3.connect(database_file(data_dir))) as db, db:
        db.execute("""UPDATE settings SET value = '{"code": 1' WHERE key = 'pairing'""")
    assert old != table.store.keys.current() == table.store.keys.current()


@pytest.mark.parametrize("page", ["/games/1", "//games/1"])
def test_the_way_to_a_screen_that_stays_awake_leads_only_to_this_server(app, client, page):
    assert "did not start" in client.get("/awake").text
    app.config["PORTS"]["https"] = 8443
    shown = client.get("/awake", query_string={"page": page}, headers={"Host": "192.0.2.1:80"})
    assert 'href="https://192.0.2.1:8443/games/1"' in shown.text


def test_the_invitation_offers_the_local_name(client):
    assert client.get("/api/pairing").json["addresses"][-1] == f"http://{local_name()}:80"


def test_after_too_many_guesses_even_the_right_code_must_wait(app, client):
    code, guesser = client.get("/api/pairing").json["code"], device(app)
    guesses = ["1"] * GUESSES_A_DEVICE + [code]
    answers = [guesser.get("/pair", query_string={"code": guess}) for guess in guesses]
    assert [answer.status_code for answer in answers] == [401] * GUESSES_A_DEVICE + [429]
    assert device(app, code, address="192.0.2.8").get("/api/pairing").status_code == 200


def test_changing_address_buys_few_guesses_and_the_limit_lifts():
    now = 0
    guesses = GuessLimit(lambda: now)
    assert sum(guesses.allow(f"192.0.2.{n}", right=False) for n in range(200)) == GUESSES_IN_ALL
    now = WINDOW_SECONDS
    assert guesses.allow("192.0.2.1", right=True)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "192.0.2.1:8000", "Origin": "http://192.0.2.1:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": f"{local_name().upper()}:8000"}, 200),
        ({"Host": "evil.example"}, 403),
        ({"Host": "localhost.evil.example"}, 403),
        ({"Host": "evil.example@localhost"}, 403),
        ({"Host": "[::1"}, 403),
        ({"Origin": "http://evil.example"}, 403),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_other_sites_cannot_act_through_a_browser(client, headers, status):
    game = start(client)
    headers = {"Content-Type": "application/json", **headers}
    answer = client.post(f"{game}/actions", data='{"type": "pass"}', headers=headers)
    assert answer.status_code == status
    assert client.get(game).json["revision"] == (status == 200)


@pytest.mark.parametrize("path", ["/api/games", "/nowhere", "/static/favicon.svg"])
def test_every_answer_carries_a_strict_policy(client, path):
    with client.get(path) as answer:
        policy = answer.headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy

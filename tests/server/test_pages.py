import time

import pytest
from markupsafe import Markup

from scorekeeper.store import saved_game
from tests.server.asking import act, score, start

TWO = {"players": ["Ann", "Ben"]}


def test_home_leads_to_the_game_being_played_or_else_to_a_new_one(client):
    assert client.get("/").location == "/new"
    client.post("/api/games", json={"players": ["Ann", "Ben"]})
    assert client.get("/").location == "/games/1"
    client.post("/api/games/1/actions", json={"type": "end"})
    assert client.get("/").location == "/new"


def test_a_game_with_no_turns_can_be_printed_and_listed(client):
    client.post("/api/games", json={"players": ["Ann", "Ben"]})
    assert "Game in progress" in client.get("/games/1/print").text
    assert "Not finished" in client.get("/history").text


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/games/9", 404, "no such game"),
        ("/games/9/print", 404, "no such game"),
        ("/blank-card?rules=%7B", 400, "JSON"),
        ('/blank-card?rules={"jokers":1}', 400, "jokers"),
    ],
)
def test_a_bad_address_gets_a_page_that_names_the_cause(client, path, status, cause):
    answer = client.get(path)
    assert (answer.status_code, answer.mimetype) == (status, "text/html")
    assert cause in answer.text


@pytest.fixture
def in_sydney(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "AEST-10")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be changed here")
def test_dates_and_times_are_the_tables_own(client, monkeypatch, in_sydney):
    monkeypatch.setattr(saved_game, "now", lambda: "2026-12-25T21:05:00+00:00")
    game = start(client)
    for page in ("/history", "/games/1/print"):
        assert "Saturday 26 December 2026, 07:05" in client.get(page).text
    for kind in ("csv", "json"):
        saved_as = client.get(f"{game}/export.{kind}").headers["Content-Disposition"]
        assert f"farkle-2026-12-26-game-1.{kind}" in saved_as


def test_an_older_page_with_nothing_left_on_it_leads_to_the_latest(client):
    first, _ = start(client), start(client)
    assert "Not finished" in client.get("/history?before=2").text
    client.delete(first)
    assert client.get("/history?before=2").location == "/history"


def test_a_higher_total_than_the_winners_says_that_its_owner_left(client):
    game = start(client, ["Ann", "Ben", "Cy"])
    score(client, game, 5000, 600, 500)
    act(client, game, "seat", player=0, status="left")
    act(client, game, "end")
    words = Markup(client.get("/history").text).striptags()
    assert "Ben won" in words
    assert "Ben 600 Cy 500 Ann left with 5,000" in words
    assert (
        client.get(game).json["ending_note"]
        in Markup(client.get("/games/1/print").text).striptags()
    )


@pytest.mark.parametrize("teams", [None, [{"name": n, "players": [s]} for s, n in enumerate("NS")]])
def test_a_higher_total_than_the_winners_says_that_it_came_too_late(client, teams):
    game = f"/api/games/{client.post('/api/games', json=TWO | {'teams': teams}).json['id']}"
    score(client, game, 1000, 500, 500, 12_000)
    correction = {"type": "correct", "turn": 0, "points": 10_000}
    by_the_rules = client.post(f"{game}/actions", json=correction).json["choices"][0]["id"]
    assert (
        client.post(f"{game}/actions", json=correction | {"then": by_the_rules}).json["winner"] == 0
    )
    assert "over in round 1. Later turns do not count." in client.get("/history").text


def test_records_count_a_game_in_which_a_players_turn_never_came(client):
    game = start(client, rules={"ending": "at_once"})
    score(client, game, 10_000)
    ben = client.get("/api/records").json["records"][1]
    assert (ben["name"], ben["games"], ben["turns"], ben["farkle_rate"]) == ("Ben", 1, 0, 0)
    act(client, game, "undo")
    assert client.get("/api/records").json["records"] == []

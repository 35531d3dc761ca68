import csv
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from markupsafe import Markup

from scorekeeper.server import create_app, periods
from scorekeeper.store import saved_game
from scorekeeper.store.store import Store
from scorekeeper.table.table import Table
from tests.server.asking import act, score, start


def play(client, players, *turns, **more):
    game = start(client, players, rules="bone", **more)
    score(client, game, *turns)
    act(client, game, "end")
    return game


def standings(client, query="", *columns):
    rows = client.get(f"/api/standings?{query}").json["standings"]
    return [tuple(row[column] for column in columns) for row in rows] if columns else rows


def test_standings_sum_finished_games_and_follow_every_mend(client):
    first = play(client, ["Ann", "Ben"], 500, 300, 0, 100)
    play(client, ["ben", "Cy", "ANN"], 1000, 50, 100)
    score(client, start(client, ["Ann", "Di"]), 9000)
    act(client, start(client, ["Ed", "Flo"]), "end")
    columns = "rank", "name", "games", "wins", "total_points", "average_turn", "best_turn"
    assert standings(client, "", *columns) == [
        (1, "ben", 2, 1, 1400, 1400 / 3, 1000),
        (2, "Ann", 2, 1, 600, 200, 500),
        (3, "Cy", 1, 0, 50, 50, 50),
    ]
    act(client, first, "undo")
    assert standings(client, "", "name", "games", "best_turn")[1] == ("Ann", 1, 100)
    client.delete("/api/games/2")
    assert standings(client) == []


def test_a_whole_team_wins_adjustments_are_no_turns_and_solo_games_are_no_contest(client):
    teams = [{"name": "North", "players": [0, 2]}, {"name": "South", "players": [1, 3]}]
    game = start(client, ["Ann", "Ben", "Cy", "Di"], rules="bone", teams=teams)
    score(client, game, 500, 900, 100, 0)
    act(client, game, "adjust", player=2, points=2000)
    act(client, game, "end")
    play(client, ["Di"], 10_000)
    assert standings(client, "", "name", "wins", "total_points", "average_turn", "best_turn") == [
        ("Cy", 1, 2100, 100, 100),
        ("Ann", 1, 500, 500, 500),
        ("Ben", 0, 900, 900, 900),
        ("Di", 0, 0, 0, 0),
    ]
    records = client.get("/api/records").json["records"]
    assert {each["name"]: (each["games"], each["wins"], each["best_turn"]) for each in records} == {
        "Ann": (1, 1, 500),
        "Ben": (1, 0, 900),
        "Cy": (1, 1, 100),
        "Di": (2, 0, 10_000),
    }
    history = " ".join(Markup(client.get("/history").text).striptags().split())
    for told in ("North won", "North 2,600: Cy 2,100 Ann 500", "Di, solo: 1 turn"):
        assert told in history


def test_players_level_on_wins_and_points_share_a_place(client):
    play(client, ["Ann", "Ben"], 500, 100)
    play(client, ["Cy", "Di"], 500)
    rows = standings(client, "", "rank", "name", "average_turn")
    assert rows == [(1, "Ann", 500), (1, "Cy", 500), (3, "Ben", 100), (4, "Di", None)]


@pytest.fixture
def in_kathmandu(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "NPT-5:45")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be changed here")
def test_tonight_runs_past_midnight_and_dates_are_the_tables_own(client, monkeypatch, in_kathmandu):
    starts = {"A": "24 23:59", "B": "25 00:00", "C": "25 05:00", "D": "26 00:30"}
    for name, local in starts.items():
        began = datetime.fromisoformat(f"2026-12-{local}").astimezone(UTC)
        monkeypatch.setattr(saved_game, "now", began.isoformat)
        play(client, [name, "Other"], 100)

    class Late(datetime):
        @classmethod
        def now(cls):
            return datetime(2026, 12, 26, 1)

    def winners(query):
        return "".join(name for name, wins in standings(client, query, "name", "wins") if wins)

    monkeypatch.setattr(periods, "datetime", Late)
    assert winners("range=tonight") == "CD"
    assert winners("from=2026-12-25&to=2026-12-25") == "BC"
    assert winners("from=2026-12-25&to=2026-12-24") == "ABC"
    assert winners("range=dates&from=2026-12-25&to=") == "BCD"
    assert winners("to=2026-12-24") == "A"
    assert winners("range=all") == winners("from=0001-01-01&to=9999-12-31") == "ABCD"
    assert winners("to=0001-01-01") == winners("from=9999-12-31") == ""


@pytest.mark.parametrize("query", ["from=25/12/2026", "to=2026-02-30", "range=week"])
def test_a_bad_range_is_named(client, query):
    answer = client.get(f"/api/standings.csv?{query}")
    assert (answer.status_code, query.partition("=")[0] in answer.json["error"]) == (400, True)


def test_the_csv_is_one_sheet_in_which_names_stay_text(client):
    play(client, ["=1+1", 'Zoë "Z", Jr', "Cy"], 500, 100)
    answer = client.get("/api/standings.csv?range=all")
    assert "farkle-standings-all-time.csv" in answer.headers["Content-Disposition"]
    assert list(csv.reader(answer.data.decode("utf-8-sig").splitlines())) == [
        ["rank", "player", "games", "wins", "total_points", "average_turn", "best_turn"],
        ["1", "'=1+1", "1", "1", "500", "500.0", "500"],
        ["2", 'Zoë "Z", Jr', "1", "0", "100", "100.0", "100"],
        ["3", "Cy", "1", "0", "0", "", ""],
    ]


def test_the_tv_asks_before_leaving_a_game_and_keeps_standings_over_a_restart(client, data_dir):
    play(client, ["Ann", "Ben"], 500)
    game = start(client, ["Cy", "Di"])
    wanted = {"standings": {"range": "all"}}
    assert "Cy, Di" in client.post("/api/tv", json=wanted | {"ask": True}).json["error"]
    assert client.get(game).json["tv"] == "game"
    client.post("/api/tv", json=wanted)
    with closing(Store(data_dir)) as store:
        assert "All time" in create_app(Table(store)).test_client().get("/watch").text
    client.post("/api/tv", json={"standings": None})
    assert "All time" not in client.get("/watch").text


def test_standings_stay_on_the_tv_through_a_club_night_and_no_longer(client, table):
    first = play(client, ["Ann", "Ben"], 500, name="One")
    start(client, ["Cy", "Di"], name="Two", follow=False)
    client.post("/api/tv", json={"standings": {}})
    assert client.post(f"{first}/rematch", json={}).json["tv"] == "standings"
    last_week = (datetime.now(UTC) - timedelta(days=7)).isoformat()
    with table.store._database.transaction() as db:
        db.execute("UPDATE games SET touched = ?", (last_week,))
    assert client.get(start(client)).json["tv"] == "game"

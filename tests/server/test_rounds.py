"""A club's tables: their links, and shuffling the seats between rounds."""

from itertools import combinations
from random import Random
from urllib.parse import urlsplit

import pytest

from scorekeeper.table.next_round import draw
from tests.server.asking import act, score, start

PLAYERS = [f"Player {number}" for number in range(9)]


def shuffle(client, players=PLAYERS, tables=3):
    return client.post("/api/rounds/shuffle", json={"players": players, "tables": tables})


def start_round(client, players=PLAYERS, tables=3, **more):
    drawn = shuffle(client, players, tables).json
    return client.post("/api/rounds", json=drawn | more)


def in_use(client):
    return [(each["name"], each["over"]) for each in client.get("/api/tables").json["tables"]]


def finish(client, games):
    for game in games:
        score(client, f"/api/games/{game}", 500)
        act(client, f"/api/games/{game}", "end")


def scanned(app, link):
    """Where a new phone on the Wi-Fi ends up."""
    phone = app.test_client()
    phone.environ_base["REMOTE_ADDR"] = "192.168.1.50"
    page = phone.get("{0.path}?{0.query}".format(urlsplit(link)), follow_redirects=True)
    return page.status_code, page.request.path


def test_everyone_gets_one_seat_at_even_tables_listed_in_order(client):
    players = [f"Player {number}" for number in range(46)]
    assert start_round(client, players, 12, rules="zilch").status_code == 201
    tables = client.get("/api/tables").json["tables"]
    assert [each["name"] for each in tables] == [f"Table {n}" for n in range(1, 13)]
    assert sorted(seat["name"] for each in tables for seat in each["players"]) == sorted(players)
    assert {len(each["players"]) for each in tables} == {3, 4}
    state = client.get("/api/games/12").json
    assert (state["rules"]["values"]["preset"], state["followed"]) == ("zilch", 1)
    assert client.get("/").location == "/tables"


def test_the_shuffle_parts_those_who_have_just_met(client, table):
    rounds = [shuffle(client).json["tables"]]
    client.post("/api/rounds", json={"tables": rounds[0]})
    rounds.append([vars(each) for each in draw(table.room(), PLAYERS, 3, Random(0))])
    first, second = (
        {pair for each in tables for pair in combinations(sorted(each["players"]), 2)}
        for tables in rounds
    )
    assert first & second == set()


@pytest.mark.parametrize(
    ("players", "tables", "cause"),
    [
        (PLAYERS, 5, "two players"),
        ([f"P{n}" for n in range(21)], 1, "more tables"),
        (["Ann", "Ben", "Cy", "ann"], 2, "both be called ann"),
        (PLAYERS, 51, "at most 50"),
    ],
)
def test_a_shuffle_that_cannot_be_says_why(client, players, tables, cause):
    assert cause in shuffle(client, players, tables).json["error"]


def test_a_round_waits_for_games_in_play_or_ends_them_when_told(client):
    start_round(client)
    finish(client, [1, 3])
    score(client, "/api/games/2", 600)
    refusal = start_round(client)
    assert (refusal.status_code, "in play: Table 2." in refusal.json["error"]) == (422, True)
    assert start_round(client, end_unfinished=True).json["games"] == [4, 5, 6]
    ended = client.get("/api/games/2").json
    assert (ended["winner"], ended["next_game"], ended["followed"]) == (0, 5, 4)


def test_a_round_takes_nothing_from_a_game_of_other_people(client):
    start(client, name="Children")
    start_round(client, tables=2)
    assert in_use(client) == [("Children", False), ("Table 1", False), ("Table 2", False)]
    assert client.get("/api/followed").json["followed"] == 1


def test_a_smaller_round_gives_a_table_up_but_not_the_cameras(client):
    start_round(client)
    client.post("/api/games/3/resume", json={})
    finish(client, [1, 2, 3])
    start_round(client, PLAYERS[:8], 2)
    assert in_use(client) == [("Table 1", False), ("Table 3", False)]
    assert client.get("/api/followed").json["followed"] == 5
    assert PLAYERS[8] not in client.get("/tables/round").text


def test_a_tables_link_pairs_a_phone_and_leads_on_round_after_round(app, client):
    games = [start(client, PLAYERS[:4]), start(client, PLAYERS[4:], follow=False)]
    links = [client.get(f"{game}/link").json["link"] for game in games]
    assert [scanned(app, link) for link in links] == [(200, "/games/1"), (200, "/games/2")]
    finish(client, [1, 2])
    finish(client, start_round(client, tables=2).json["games"])
    start_round(client, tables=2)
    assert [scanned(app, link) for link in links] == [(200, "/games/5"), (200, "/games/6")]
    assert client.get("/api/followed").json["followed"] == 5
    client.delete(games[0])
    assert scanned(app, links[0]) == (200, "/tables")
    assert scanned(app, "/pair?code=1&game=2")[0] == 401


def test_a_table_can_be_named_later(client):
    game = start(client)
    assert client.post(f"{game}/name", json={"name": "<b>Window"}).json["name"] == "<b>Window"
    for page in ("/tables", "/tables/cards", "/history", "/games/1", "/games/1/print"):
        assert "&lt;b&gt;Window" in client.get(page).text, page


def test_naming_a_table_does_not_bring_its_earlier_game_back_as_another(client):
    act(client, start(client), "end")
    client.post(f"{start(client)}/name", json={"name": "Window"})
    assert in_use(client) == [("Window", False)]
    assert client.get("/").location == "/games/2"


@pytest.mark.parametrize("game", [9, -(10**30), 10**30])
def test_there_is_no_card_for_a_game_that_is_not_there(client, game):
    assert client.get(f"/tables/cards?game={game}").status_code == 404

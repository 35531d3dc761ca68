"""Several games at once, and who has the camera and the TV."""

from contextlib import closing

import pytest

from scorekeeper.store.store import Store
from scorekeeper.table.camera_state import CameraState, Health
from scorekeeper.table.table import Table
from tests.server.asking import act, score, start

OTHERS = ("Cy", "Di")


def followed(client):
    return client.get("/api/followed").json["followed"]


def asking(client, players=OTHERS, **more):
    return client.post("/api/games", json={"players": players, "follow": "ask", **more})


def choices(answer):
    assert answer.status_code == 422
    return [choice["id"] for choice in answer.json["choices"]]


def put_away(table):
    with table.store._database.transaction() as db:
        db.execute("UPDATE games SET touched = '2020-01-01T20:00:00+00:00'")


def test_a_game_can_leave_the_camera_where_it_is_also_over_a_restart(client, data_dir):
    start(client)
    start(client, OTHERS, name="  Window   table ", follow=False)
    with closing(Store(data_dir)) as store:
        first, second = map(Table(store).state, (1, 2))
    assert (first["name"], first["own_table"]) == (None, False)
    assert (second["name"], second["own_table"], second["followed"]) == ("Window table", True, 1)
    assert [game["name"] for game in client.get("/api/games").json["games"]] == [
        "Window table",
        None,
    ]


def test_follow_false_gives_the_camera_no_game_if_it_has_none(client):
    start(client, follow=False)
    assert followed(client) is None


@pytest.mark.parametrize("bad", [{"follow": 0}, {"follow": "no"}, {"name": 3}, {"name": "x" * 41}])
def test_a_bad_name_or_follow_starts_nothing(client, bad):
    assert client.post("/api/games", json={"players": OTHERS, **bad}).status_code == 400
    assert client.get("/api/games").json["games"] == []


def test_a_blank_name_is_no_name(client):
    assert client.get(start(client, name=" ")).json["name"] is None


def test_asking_names_the_game_in_play_and_starts_nothing(client):
    score(client, start(client), 500)
    assert choices(asking(client)) == ["leave", "take"]
    assert choices(asking(client, ["ann", "Cy"])) == ["take", "leave"]
    assert "Ann, Ben" in asking(client).json["error"]
    assert len(client.get("/api/games").json["games"]) == 1


def test_a_family_is_not_asked_after_a_false_start_a_finished_game_or_a_week(client, table):
    start(client)
    assert asking(client, ["Ann", "Ben", "Cy"]).json["followed"] == 2
    act(client, "/api/games/2", "end")
    assert asking(client).json["followed"] == 3
    score(client, "/api/games/3", 500)
    put_away(table)
    assert asking(client, ["Ed", "Flo"]).json["followed"] == 4


def test_opening_a_game_asks_too_and_a_resumed_game_is_in_play(client, table):
    first, second = start(client), start(client, OTHERS)
    put_away(table)
    assert client.post(f"{first}/resume", json={"follow": "ask"}).json["followed"] == 1
    assert choices(client.post(f"{second}/resume", json={"follow": "ask"})) == ["leave", "take"]
    state = client.post(f"{second}/resume", json={"follow": False}).json
    assert (state["followed"], state["own_table"]) == (1, True)
    assert client.post(f"{second}/resume", json={}).json["followed"] == 2


def test_the_camera_stays_over_its_table_between_rounds(client):
    first, second = start(client, name="One"), start(client, OTHERS, name="Two", follow=False)
    act(client, first, "end")
    act(client, second, "end")
    state = client.post(f"{second}/rematch", json={}).json
    assert (state["name"], state["followed"]) == ("Two", 1)
    assert choices(asking(client, ["Ed", "Flo"], name="Three")) == ["leave", "take"]
    assert client.post(f"{first}/rematch", json={}).json["followed"] == 4


def test_a_table_hears_nothing_of_a_camera_that_is_over_another(client, table):
    first, second = start(client), start(client, OTHERS, follow=False)
    screens = [table.watch(game_id) for game_id in (1, 2)]
    table.set_camera(CameraState(Health.OK, throwing=True))
    assert [len(screen.wait(0)) for screen in screens] == [2, 1]
    cameras = [client.get(game).json["camera"] for game in (first, second)]
    assert [(each["status"], each["throwing"]) for each in cameras] == [
        ("ready", True),
        ("none", False),
    ]


def test_a_rematch_takes_nothing_from_a_named_table(client):
    first = start(client)
    act(client, first, "end")
    start(client, OTHERS, name="Two")
    assert client.post(f"{first}/rematch", json={}).json["followed"] == 2


def test_a_finished_game_leads_to_the_next_at_its_own_table_and_no_other(client):
    first, second = start(client, name="One"), start(client, OTHERS, follow=False)
    assert [act(client, game, "end").json["next_game"] for game in (first, second)] == [None] * 2
    start(client, ["Ed", "Flo"], name="ONE")
    assert [client.get(game).json["next_game"] for game in (first, second)] == [3, None]
    client.post(f"{second}/rematch", json={})
    assert client.get(second).json["next_game"] == 4


def test_a_game_played_beside_the_followed_one_becomes_a_table_of_its_own(client):
    first = start(client)
    start(client, OTHERS)
    assert score(client, first, 500)["own_table"]
    assert act(client, first, "end").json["next_game"] is None
    assert client.post(f"{first}/rematch", json={}).json["followed"] == 2

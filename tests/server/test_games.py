import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from scorekeeper.server import create_app
from scorekeeper.table.table import Table
from scorekeeper.table.view import ROUNDS_SENT
from tests.server.asking import act, score, start


def test_scoring_a_roll_lists_every_keep_best_first(client):
    answer = client.post("/api/score", json={"dice": [1, 5, 2]}).json
    keeps = [(keep["dice"], keep["points"]) for keep in answer["keeps"]]
    assert (answer["points"], keeps) == (150, [([1, 5], 150), ([1], 100), ([5], 50)])
    farkle = client.post("/api/score", json={"dice": [2, 3], "rules": {"preset": "bone"}})
    assert farkle.json == {"points": 0, "keeps": []}


def test_the_state_follows_a_turn(client):
    game = start(client)
    state = act(client, game, "roll", dice=[6, 1, 2, 1, 3, 4]).json
    assert state["selection"]["positions"] == [1, 3]
    assert state["bank"]["refusal"] == "Ann needs 500 to get on the board, and has 200."
    assert state["needs"]["more_to_open"] == 300
    state = act(client, game, "keep", dice=[1, 1]).json
    assert {"points": 200, "dice_to_roll": 4, "roll": None}.items() <= state["turn"].items()
    state = act(client, game, "roll", dice=[4, 4, 4, 5]).json
    assert [moment["kind"] for moment in state["moments"]] == ["hot_dice"]
    assert state["bank"] == {"points": 650, "refusal": None}
    state = act(client, game, "bank").json
    assert (state["players"][0]["total"], state["current"], state["revision"]) == (650, 1, 4)
    assert state["undo"] == "Ann's bank"
    assert client.get(game).json == state


def test_the_last_round_and_the_win_are_announced(client):
    game = start(client, rules={"target": 1000, "carry_over": "piggyback"})
    act(client, game, "set_aside", dice=[2, 2, 2, 2])
    state = act(client, game, "bank").json
    assert [moment["kind"] for moment in state["moments"]] == ["bank", "last_round", "carry_over"]
    assert (state["needs"]["to_beat"], state["carry_over"]["dice_to_roll"]) == (1000, 2)
    state = act(client, game, "roll", dice=[2, 3]).json
    assert [moment["kind"] for moment in state["moments"]] == ["farkle", "win"]
    assert (state["current"], state["winner"], state["round"]) == (None, 0, 1)
    assert act(client, game, "undo").json["moments"] == []


def test_tapped_dice_decide_the_bank_and_the_keep_without_raising_the_revision(client):
    game = start(client, rules="bone")
    act(client, game, "roll", dice=[1, 5, 2, 3, 4, 4])
    state = client.post(f"{game}/select", json={"positions": [1]}).json
    assert (state["revision"], state["bank"]["points"]) == (1, 50)
    assert act(client, game, "roll", dice=[1, 5, 2, 3, 3]).json["turn"]["points"] == 50
    client.post(f"{game}/select", json={"positions": [0, 2]})
    assert "2 would not" in act(client, game, "bank").json["error"]
    client.post(f"{game}/select", json={"positions": [0]})
    act(client, game, "rename", player=1, name="Bo")
    assert act(client, game, "bank").json["players"][0]["total"] == 150
    assert act(client, game, "undo").json["turn"]["roll"] == [1, 5, 2, 3, 3]


def test_of_many_taps_at_one_revision_only_one_counts(app, client):
    game = start(client)
    with ThreadPoolExecutor(8) as pool:
        taps = pool.map(
            lambda _: act(app.test_client(), game, "total", points=500, revision=0), range(8)
        )
    assert sorted(tap.status_code for tap in taps) == [200] + [409] * 7
    assert [player["total"] for player in client.get(game).json["players"]] == [500, 0]


def test_a_total_that_dice_cannot_make_is_queried_but_accepted(client):
    game = start(client)
    check = client.post(f"{game}/check", json={"type": "total", "points": 1025}).json
    assert (check["refusal"], "1,025" in check["query"]) == (None, True)
    assert score(client, game, 1025)["revision"] == 1


def test_a_correction_across_the_target_comes_back_with_choices(client):
    game = start(client)
    score(client, game, 1000)
    asked = act(client, game, "correct", turn=0, points=10_000)
    assert asked.status_code == 422
    then = asked.json["choices"][0]["id"]
    assert act(client, game, "correct", turn=0, points=10_000, then=then).json["last_round"]


def test_a_long_game_sends_its_latest_rounds_and_keeps_them_all(client):
    game = start(client, rules={"target": 0})
    card = score(client, game, *[500] * 30)["scorecard"]
    whole = client.get(f"{game}/scorecard").json["rounds"]
    assert (card["earlier_rounds"], card["rounds"]) == (15 - ROUNDS_SENT, whole[-ROUNDS_SENT:])
    assert [row["cells"][0]["total"] for row in whole] == list(range(500, 8000, 500))


def test_a_rematch_moves_the_start_on_and_a_second_tap_makes_no_third_game(client):
    game = start(client, ["Ann", "Ben", "Cy", "Di"], rules="zilch", starter=1)
    act(client, game, "seat", player=2, status="left")
    client.post(f"{game}/coach", json={"players": [3]})
    first, second = (client.post(f"{game}/rematch", json={}).json for _ in range(2))
    assert first == second
    players = [(player["name"], player["coach"]) for player in first["players"]]
    assert players == [("Ann", False), ("Ben", False), ("Di", True)]
    assert (first["current"], first["rules"]["name"], first["followed"]) == (2, "Zilch", 2)


def test_history_pages_resumes_and_deletes(client):
    games = [start(client) for _ in range(22)]
    page = client.get("/api/games").json
    assert (page["games"][0]["id"], page["more"], page["followed"]) == (22, True, 22)
    assert [game["id"] for game in client.get("/api/games?before=3").json["games"]] == [2, 1]
    assert client.post(f"{games[0]}/resume", json={}).json["followed"] == 1
    client.delete(games[0])
    client.delete(games[-1])
    assert client.get(games[0]).status_code == 404
    assert client.get("/api/games").json["followed"] is None
    assert start(client) == "/api/games/23"


def test_records_and_remembered_names_join_spellings_and_follow_undo(client):
    score(client, start(client, ["ann", "Ben"], rules={"target": 1000}), 0, 600, 1200, 0)
    second = start(client, ["Cy", "Ann"], rules={"target": 1000})
    score(client, second, 0, 1000, 0)
    act(client, second, "undo")
    ann = client.get("/api/records").json["records"][0]
    assert ann == {
        "name": "Ann",
        "games": 1,
        "wins": 1,
        "best_turn": 1200,
        "turns": 3,
        "farkles": 1,
        "farkle_rate": pytest.approx(1 / 3),
    }
    remembered = client.get("/api/players").json
    assert remembered == {"names": ["Cy", "Ann", "Ben"], "last_game": ["Cy", "Ann"]}
    client.delete("/api/games/1")
    (ann,) = (r for r in client.get("/api/records").json["records"] if r["name"] != "Cy")
    assert (ann["games"], ann["wins"], ann["best_turn"], ann["turns"]) == (0, 0, 1000, 1)


def test_a_saved_rule_set_is_replaced_by_name_and_names_its_games(client):
    for opening in (350, 750):
        rules = {"preset": "bone", "opening": opening}
        saved = client.post("/api/rules/saved", json={"name": "Gran's", "rules": rules}).json
    (ours,) = saved["saved"]
    assert ours["values"]["opening"] == 750
    assert client.get(start(client, rules=ours["values"])).json["rules"]["name"] == "Gran's"
    assert client.delete("/api/rules/saved?name=gran's").json["saved"] == []


def test_names_stay_text_in_both_exports(client):
    names = ["=1+1", '<b>"Zoë", 李</b>', "👨‍👩‍👧 مريم", "＠sum"]  # noqa: RUF001
    game = start(client, names, starter=1)
    score(client, game, 500, 0, 650, 700)
    sheet = client.get(f"{game}/export.csv")
    rows = list(csv.DictReader(io.StringIO(sheet.data.decode("utf-8-sig"))))
    assert [row["player"] for row in rows] == [*names[1:3], f"'{names[3]}", "'=1+1"]
    assert [row["points"] for row in rows] == ["500", "0", "650", "700"]
    assert sheet.headers["Content-Disposition"].startswith("attachment")
    assert [p["name"] for p in client.get(f"{game}/export.json").json["players"]] == names


def test_names_are_tidied_as_typed(client):
    state = client.get(start(client, ["  Mary \t Ann ", "Zoe\N{COMBINING DIAERESIS}"])).json
    assert [player["name"] for player in state["players"]] == ["Mary Ann", "Zoë"]


def test_the_odds_come_with_the_coach(client):
    game = start(client)
    odds = client.get(f"{game}/odds").json
    assert odds["farkle_chance"] == pytest.approx(1080 / 46656)
    assert odds["expected_points"] == pytest.approx(510.1953, abs=1e-4)
    act(client, game, "roll", dice=[2, 5, 3, 1, 4, 4])
    coach = client.get(f"{game}/odds").json["coach"]
    assert (coach["advice"], coach["keep"], coach["positions"]) == ("roll", [1], [3])
    assert coach["farkle_chance"] == pytest.approx(600 / 7776)
    act(client, game, "end")
    assert client.get(f"{game}/odds").status_code == 422


def test_a_rematch_is_the_same_game_for_as_long_as_it_is_unfinished(client):
    game = start(client)
    assert act(client, game, "end").json["rematch"] is None
    again = f"/api/games/{client.post(f'{game}/rematch', json={}).json['id']}"
    score(client, again, 500)
    assert client.get(game).json["rematch"] == 2
    assert client.post(f"{game}/rematch", json={}).json["id"] == 2
    start(client, ["Cy", "Di"])
    state = client.post(f"{game}/rematch", json={}).json
    assert (state["id"], state["followed"]) == (2, 3)
    act(client, again, "end")
    assert client.post(f"{game}/rematch", json={}).json["id"] == 4


def test_the_next_game_seats_a_joiner_where_they_sat_and_nobody_who_left(client):
    game = start(client, ["Ann", "Ben", "Cy"])
    act(client, game, "join", name="Di", after=0)
    act(client, game, "seat", player=1, status="left")
    assert client.get("/api/players").json["last_game"] == ["Ann", "Di", "Cy"]
    players = client.post(f"{game}/rematch", json={}).json["players"]
    assert [player["name"] for player in players] == ["Ann", "Di", "Cy"]


@pytest.mark.parametrize(
    ("kind", "fields"),
    [("pass", {}), ("undo", {}), ("seat", {"player": 1, "status": "sitting_out"}), ("end", {})],
)
def test_an_action_meant_for_one_turn_counts_in_no_other(client, kind, fields):
    game = start(client, ["Ann", "Ben", "Cy"])
    key = score(client, game, 500)["turn_key"]
    act(client, game, kind, **fields)
    assert act(client, game, "total", points=750, turn_key=key).status_code == 409


def test_a_tap_sent_again_counts_once_even_after_a_restart(client, table):
    game = start(client)
    tap = {"points": 750, "turn_key": client.get(game).json["turn_key"], "tap": "a1"}
    act(client, game, "rename", player=1, name="Bo")
    for asked in client, client, create_app(Table(table.store)).test_client():
        players = act(asked, game, "total", **tap).json["players"]
        assert [player["total"] for player in players] == [750, 0]
    assert act(client, game, "pass", tap="x" * 65).status_code == 400

"""Teams, solo records, adjustments and changed rules, through the routes and a restart."""

import csv
import io
import re

import pytest

from tests.server.asking import act, score, start

FOUR = "Ann", "Ben", "Cy", "Di"
NORTH, SOUTH = {"name": "North", "players": [0, 2]}, {"name": "South", "players": [1, 3]}


@pytest.fixture
def team_game(client):
    game = start(client, FOUR, teams=[NORTH, SOUTH], rules={"target": 3000})
    act(client, game, "adjust", player=1, points=400, note="=late <b>")
    score(client, game, 500, 0)
    act(client, game, "rules", rules={"target": 3000, "three_ones": 1000})
    score(client, game, 2500, 600, 0)
    return game


def test_the_state_has_the_teams_and_each_players_own_points(client, team_game):
    state = client.get(team_game).json
    assert state["teams"] == [NORTH | {"total": 3000}, SOUTH | {"total": 1000}]
    assert [player["total"] for player in state["players"]] == [500, 400, 2500, 600]
    assert (state["winning_team"], state["winner"]) == (0, 2)
    assert client.get("/api/players").json["last_teams"] == [NORTH, SOUTH]
    plain = client.get(start(client)).json
    assert (plain["teams"], plain["winning_team"], plain["solo"]) == (None, None, None)


def test_such_a_game_comes_back_from_the_disk_the_same(table, team_game):
    stored, live = table.store.games.load(1).game.position, table.game(1).game.position
    assert (stored, stored.story()) == (live, live.story())


@pytest.mark.parametrize(
    ("teams", "why"),
    [
        ([], "two teams or more"),
        ([{"name": "All", "players": [0, 1, 2, 3]}], "two teams or more"),
        ([NORTH, SOUTH | {"players": [1]}], "Di must be on exactly one team"),
        ([NORTH, SOUTH | {"players": [0, 1, 3]}], "Ann must be on exactly one team"),
        ([NORTH, SOUTH | {"players": [1, 3, 4]}], "has no seat"),
        ([NORTH, SOUTH, {"name": "East", "players": []}], "East has no players"),
        ([NORTH, SOUTH | {"name": "north"}], "Two teams cannot both be called north"),
    ],
)
def test_teams_that_do_not_share_the_seats_are_refused(client, teams, why):
    answer = client.post("/api/games", json={"players": FOUR, "teams": teams})
    assert (answer.status_code, why in answer.json["error"]) == (400, True), answer.json


def test_the_printed_card_has_the_teams_and_the_lines(client, team_game):
    page = client.get(f"{team_game.removeprefix('/api')}/print").text
    words = " ".join(re.sub(r"<[^>]+>", " ", page).split())
    for expected in (
        "North won with 3,000",
        "Ben +400, total 400: =late &lt;b&gt;",
        "New rules from Cy&#39;s turn in round 1. Three 1s: 1,000.",
        "North 3,000 South 1,000",
    ):
        assert expected in words


def test_the_exports_add_up_to_the_totals(client, team_game):
    text = client.get(f"{team_game}/export.csv").data.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["outcome"] for row in rows[:4]] == ["adjust", "bank", "farkle", "rules"]
    assert (rows[0]["note"], rows[0]["team"]) == ("'=late <b>", "South")
    assert sum(int(row["points"]) for row in rows if row["team"] == "South") == 1000
    game = client.get(f"{team_game}/export.json").json
    assert (game["winning_team"], game["teams"][0]["total"], len(game["turns"])) == (0, 3000, 5)
    assert [(each["before_turn"], each["points"]) for each in game["adjustments"]] == [(0, 400)]
    (change,) = game["rule_changes"]
    assert (change["before_turn"], change["old"]["three_ones"]) == (2, 300)


def test_the_blank_card_has_a_row_for_each_fixed_round(client):
    for rounds in 10, 30:
        page = client.get("/blank-card", query_string={"rules": f'{{"rounds": {rounds}}}'}).text
        assert re.findall(r'scope="row">(\d+)<', page) == [str(n + 1) for n in range(rounds)]


def test_six_dice_cannot_be_scored_under_five_dice_rules(client):
    answer = client.post("/api/score", json={"dice": [1] * 6, "rules": "five-thousand"})
    assert answer.json == {"error": "These rules are played with five dice, not 6."}


def solo(client, *totals, name="Ann", **rules):
    return score(client, start(client, [name], rules={"target": 2000} | rules), *totals)["solo"]


def test_a_solo_record_is_the_fewest_turns_of_that_player_under_those_rules(client):
    assert solo(client, 500, 500, 1000)["text"] == "A first record under these rules."
    assert solo(client, 2000, name="Ben")["record"] is None
    assert solo(client, 2000, three_ones=1000)["record"] is None
    helped = start(client, ["Ann"], rules={"target": 2000})
    act(client, helped, "adjust", player=0, points=1500)
    assert score(client, helped, 500)["solo"]["text"] == "Your record is 3 turns."
    assert solo(client, 500, 1500, name="ANN")["text"] == "A new record! The old one was 3 turns."
    assert solo(client, 500)["record"] == {"turns": 2, "total": 2000}


def test_a_solo_record_over_fixed_rounds_is_the_best_total(client):
    two_rounds = {"target": 0, "rounds": 2}
    solo(client, 500, 700, **two_rounds)
    act(client, start(client, ["Ann"], rules=two_rounds), "total", points=5000)
    act(client, "/api/games/2", "end")
    assert solo(client, 500, 100, **two_rounds)["text"] == "Your record is 1,200."

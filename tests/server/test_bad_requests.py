import json
import re
from contextlib import closing
from http.client import HTTPConnection

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorekeeper.cli.wiring import build_camera
from scorekeeper.game.rules import Rules
from scorekeeper.server import create_app
from tests.server.asking import act, score, start
from tests.serving import serving

TWO = {"players": ["Ann", "Ben"]}
ACTIONS = "/api/games/1/actions"


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/score", {"dice": [1] * 7}, 422, "six dice, not 7"),
        ("/api/score", {"dice": []}, 422, "not 0"),
        ("/api/score", {"dice": [True]}, 400, "whole number from 1 to 6"),
        ("/api/score", {"dice": [1.0]}, 400, "whole number from 1 to 6"),
        ("/api/score", {"dice": "115"}, 400, "as a list"),
        ("/api/score", {}, 400, 'needs "dice"'),
        ("/api/score", [], 400, "JSON object"),
        ("/api/score", {"dice": [1], "rules": "yahtzee"}, 400, "no preset 'yahtzee'"),
        ("/api/games", TWO | {"rules": {"openning": 1}}, 400, "no house rule called 'openning'"),
        (
            "/api/games",
            TWO | {"rules": {"target": 1_000_001}},
            400,
            "to\u201d can be at most 1,000,000",
        ),
        ("/api/games", TWO | {"rules": {"straight": "x2"}}, 400, '"straight" must be a whole'),
        ("/api/games", TWO | {"rules": {"four_of_a_kind": "x11"}}, 400, '"x2" to "x10"'),
        ("/api/games", TWO | {"rules": {"hot_dice": "no"}}, 400, "must_if_one_roll"),
        ("/api/games", TWO | {"starter": 2}, 400, "one of the players"),
        ("/api/games", {"players": []}, 400, "1 to 20 players"),
        ("/api/games", {"players": list("abcdefghijklmnopqrstu")}, 400, "not 21"),
        ("/api/games", {"players": ["Ann", "ann "]}, 400, "both be called"),
        ("/api/games", {"players": ["Ann", " \N{ZERO WIDTH SPACE}"]}, 400, "one character"),
        ("/api/games", {"players": ["Ann", "B" * 41]}, 400, "at most 40"),
        ("/api/games", {"players": ["Ann", "B\0"]}, 400, "control characters"),
        ("/api/games", {"players": ["Ann", "\ud800"]}, 400, "not valid JSON"),
        ("/api/games", {"players": ["Ann", "B" * 70_000]}, 413, "too large"),
        ("/api/players/check", {"name": "B" * 41}, 400, "at most 40"),
        ("/api/players/check", {"name": "O\u2019N", "seated": ["o'n"]}, 422, "already has a seat"),
        ("/api/players/check", {"name": "Cy", "seated": ["A"] * 20}, 422, "table is full"),
        ("/api/rules/saved", {"name": " BONE"}, 422, "name of a preset"),
        (ACTIONS, {"type": "total", "points": 10**7}, 400, "points can be at most 1,000,000"),
        (ACTIONS, {"type": "dance"}, 400, "no action 'dance'"),
        (ACTIONS, {"type": "total", "points": -50}, 400, "at least 0"),
        (ACTIONS, {"type": "pass", "revison": 0}, 400, '"revison" has no meaning'),
        (ACTIONS, {"type": "pass", "revision": "0"}, 400, "whole number"),
        (ACTIONS, {"type": "pass", "revision": 9}, 409, "moved on"),
        (ACTIONS, {"type": "roll", "dice": [1, 2]}, 422, "six dice to roll"),
        (ACTIONS, {"type": "roll", "dice": [1] * 7}, 422, "six dice, not 7"),
        ("/api/games/1/select", {"positions": [0]}, 422, "no roll"),
        ("/api/games/1/coach", {"players": [2]}, 422, "no such player"),
        ("/api/games/1/answer", {"choice": "yes"}, 422, "no longer on offer"),
        (f"/api/games/{10**30}/actions", {"type": "pass"}, 404, "no such game"),
        ("/api/games/one/actions", {"type": "pass"}, 404, "nothing at this address"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(client, path, body, status, cause):
    before = client.get(start(client)).json
    answer = client.post(path, json=body)
    assert (answer.status_code, cause in answer.json["error"]) == (status, True), answer.json
    assert client.get("/api/games/1").json == before


@pytest.mark.parametrize("text", [b"", b"{", b"\xff\xfe", b"[" * 60_000, b'{"dice": [NaN]}'])
def test_a_body_that_is_not_json_is_malformed(client, text):
    assert client.post("/api/score", data=text, content_type="application/json").status_code == 400


def test_a_huge_body_is_refused_before_it_is_sent(app):
    with serving(app) as port, closing(HTTPConnection("127.0.0.1", port, 30)) as connection:
        headers = {"Content-Type": "application/json", "Content-Length": str(2**33)}
        connection.request("POST", "/api/score", headers=headers)
        answer = connection.getresponse()
        assert (answer.status, json.load(answer)) == (413, {"error": "The request is too large."})


KINDS = "roll keep set_aside bank total pass pick_up undo redo fix_roll correct start rename join"
FIELDS = "type dice points revision players rules starter player name after status turn then"
WORDS = st.sampled_from([*KINDS.split(), "seat", "left", "bone", "x2", "roll_off", "end"])
KEYS = st.sampled_from(
    [*FIELDS.split(), "positions", "choice", "id", "corners", "paused", *Rules.model_fields]
)
LEAVES = st.none() | st.booleans() | st.integers(-1, 7) | st.integers() | st.floats() | st.text()
JUNK = st.recursive(
    LEAVES | WORDS,
    lambda inner: st.lists(inner, max_size=7) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
DICE = st.lists(st.integers(1, 6), min_size=1, max_size=6)
BODIES = st.one_of(
    JUNK,
    st.dictionaries(KEYS, JUNK, max_size=3),
    st.builds(lambda kind, more: {"type": kind, **more}, WORDS, st.dictionaries(KEYS, JUNK)),
    st.fixed_dictionaries({"type": WORDS}, optional={"dice": DICE}),
    st.fixed_dictionaries({"dice": DICE, "rules": st.dictionaries(KEYS, JUNK, max_size=2)}),
)


def _game_only(state):
    return state | {"camera": None, "sequence": None}


@pytest.fixture
def whole_app(table, data_dir):
    camera = build_camera(table, "none", data_dir)
    camera.start()
    yield create_app(table, camera)
    camera.stop()


@pytest.mark.slow
def test_no_request_to_any_route_is_a_fault_and_no_refusal_changes_the_game(whole_app):
    app, client = whole_app, whole_app.test_client()
    routes = sorted((rule.rule, verb) for rule in app.url_map.iter_rules() for verb in rule.methods)
    seen = set()

    @settings(max_examples=25)
    @given(BODIES, st.text(max_size=8) | st.integers().map(str))
    def throw_at_every_route(body, junk):
        # The review waits for the whole game to be solved.
        game = start(client, rules={"preset": "bone", "target": 2000})
        score(client, game, 500)
        act(client, game, "roll", dice=[1, 1, 5, 2, 3, 4])
        query = dict.fromkeys(("before", "name", "code", "rules"), junk)
        after = client.get(game).json
        # Deleting comes last, so that every other route meets a game in mid-turn.
        for route, verb in sorted(routes, key=lambda each: each[1] == "DELETE"):
            if verb in ("HEAD", "OPTIONS"):
                continue
            before = after
            path = re.sub("<int:.*?>", str(before.get("id", 0)), route)
            with client.open(path, method=verb, json=body, query_string=query) as answer:
                assert answer.status_code < 500, (verb, path)
                seen.add(answer.status_code)
                after = client.get(game).json
                if answer.status_code >= 400 and path.startswith("/api/"):
                    assert answer.json["error"]
                    assert _game_only(after) == _game_only(before)

    throw_at_every_route()
    assert seen >= {200, 400, 404, 422}


@pytest.mark.slow
def test_malformed_and_out_of_order_actions_never_change_the_game(client):
    game = start(client, rules={"preset": "zilch", "carry_over": "poker_pass"})

    @settings(max_examples=150)
    @given(BODIES)
    def throw(body):
        before = client.get(game).json
        answer = client.post(f"{game}/actions", json=body)
        assert answer.status_code in (200, 400, 409, 415, 422)
        assert client.get(game).json == (answer.json if answer.status_code == 200 else before)

    throw()

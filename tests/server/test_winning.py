import os
import select
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest

from calibration.rigs.server_process import running
from scorekeeper.game.game import Game
from scorekeeper.game.odds.standing import Standing
from scorekeeper.game.odds.winning import terms_of
from scorekeeper.game.rules import Rules
from scorekeeper.server import create_app
from scorekeeper.store import solved
from scorekeeper.table.solver import NICENESS
from tests.game.coached import FIVE
from tests.server.asking import act, score, start

pytestmark = pytest.mark.slow

QUICK = FIVE | {"ending": "at_once"}


def test_playing_to_win_adds_to_the_odds_and_changes_none_of_them(client):
    game = start(client, rules=QUICK)
    act(client, game, "roll", dice=[5, 1, 5, 2, 3])
    plain, odds = (client.get(f"{game}/odds{query}").json for query in ("", "?goal=win"))
    winning = odds.pop("winning")
    assert odds == plain
    assert winning["exact"]
    assert sum(winning["chances"]) == pytest.approx(1)
    assert (winning["advice"], winning["keep"], winning["positions"]) == ("roll", [1], [1])
    assert winning["text"] == "Keep a 1, then roll four dice: a farkle is unlikely."
    assert winning["chances"][0] == winning["roll"] > winning["bank"]
    act(client, game, "bank")
    banked = client.get(f"{game}/odds?goal=win").json["winning"]
    assert banked["chances"][0] == pytest.approx(winning["bank"], abs=1e-5)
    assert (banked["bank"], banked["keep"]) == (None, None)


def test_a_solved_game_is_kept_and_a_damaged_one_is_solved_again(table, client, data_dir):
    def asked_after_a_restart(query):
        app = create_app(table)
        with closing(app.extensions["solver"]):
            return app.test_client().get(f"{game}/odds?goal=win{query}").json

    game = start(client, rules=QUICK)
    client.get(f"{game}/odds")
    assert not (data_dir / "solved").exists()
    solved_first = asked_after_a_restart("")
    assert asked_after_a_restart("&wait=no") == solved_first
    (file,) = (data_dir / "solved").iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    waiting = asked_after_a_restart("&wait=no")
    assert waiting["winning"] is None
    assert waiting["meanwhile"].startswith("Roll five dice")
    assert asked_after_a_restart("") == solved_first


def test_the_games_longest_unused_make_room(table, data_dir, monkeypatch):
    monkeypatch.setattr(solved, "MOST_BYTES", 1000)
    content, kept = solved.packed({"race": [0.5] * 20}), table.store.solved
    for age, terms in enumerate("ab"):
        kept.save(terms, content)
        os.utime(max((data_dir / "solved").iterdir(), key=os.path.getmtime), (age, age))
    assert kept.load("a")
    kept.save("c", content)
    assert [bool(kept.load(terms)) for terms in "abc"] == [True, False, True]


def test_a_solver_that_fails_is_reported(client, monkeypatch):
    game = start(client, rules=QUICK)
    with monkeypatch.context() as broken:
        broken.setattr(sys, "executable", "no-such-python")
        assert client.get(f"{game}/odds?goal=win").status_code == 503
    assert client.get(f"{game}/odds?goal=win").status_code == 200


def test_a_player_alone_is_coached_for_points(client):
    game = start(client, ["Ann"], rules=QUICK)
    act(client, game, "roll", dice=[6, 6, 6, 2, 3])
    odds = client.get(f"{game}/odds?goal=win").json
    assert (odds["winning"]["chances"], odds["winning"]["text"]) == ([1], odds["coach"]["text"])


def test_the_reason_to_roll_on_answers_the_bank_that_the_button_offers(client):
    game = start(client, ["Ann", "Ben", "Cy", "Di"], rules=FIVE)
    score(client, game, 500, 950, 950, 950)
    act(client, game, "roll", dice=[5, 5, 5, 2, 3])
    text = client.get(f"{game}/odds?goal=win").json["winning"]["text"]
    assert text.endswith("stopping now would be too easy to beat.")


def test_an_unknown_goal_is_refused(client):
    refused = client.get(f"{start(client, rules=QUICK)}/odds?goal=fun")
    assert (refused.status_code, refused.json["error"]) == (400, '"goal" must be points or win.')


def test_taps_while_a_game_is_solved_do_not_change_its_chances(client, data_dir):
    game, other = start(client, rules=QUICK), start(client, rules={"target": 0})
    while not (winning := client.get(f"{game}/odds?goal=win&wait=no").json["winning"]):
        assert client.get(other).status_code == 200
        time.sleep(0.005)
    terms = terms_of(Standing.of(Game.begin(["Ann", "Ben"], Rules.of(**QUICK)).position))
    (kept,) = (data_dir / "solved").iterdir()
    assert winning["exact"]
    np.testing.assert_equal(solved.unpacked(kept.read_bytes()), terms.solve())


def humble_children(parent):
    found = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = file.read_text().rpartition(")")[2].split()
            if (int(fields[1]), int(fields[16])) == (parent, NICENESS):
                found.append(int(file.parent.name))
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_solver_has_low_priority_and_dies_with_a_killed_server(data_dir):
    with running(data_dir) as server:
        server.json("/api/games", {"players": ["Ann", "Ben"], "rules": {"target": 20_000}})
        for _ in range(500):
            assert server.json("/api/games/1/odds?goal=win&wait=no")["winning"] is None
            if found := humble_children(server.process.pid):
                break
        solver = os.pidfd_open(found[0])
    assert select.select([solver], [], [], 60)[0]
    os.close(solver)
    assert not (data_dir / "solved").exists()

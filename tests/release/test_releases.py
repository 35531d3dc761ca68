"""What each release stored, answered and offered still holds. record.py made the zip files.

Fields may be added and sentences reworded. Nothing else may go or change.
"""

import json
import zipfile
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

from scorekeeper.vision.profile import ProfileFile
from tests.release.record import ask, commands, routes, running

RELEASES = sorted(Path(__file__).parent.glob("*.zip"))

SENTENCES = {"error", "refusal", "bank_refusal", "query", "text", "label", "help", "message"}
OF_THE_MACHINE = {"sequence", "addresses", "link", "watch_link", "qr", "watch_qr", "cameras"}
ANY_OF_ITS_TYPE = SENTENCES | OF_THE_MACHINE | {"summary"}
MAY_GROW = {"presets", "options", "choices", "records", "moments"}
"""Lists that may gain items."""


def differences(was, now, loose=ANY_OF_ITS_TYPE, at=""):
    key = at.rpartition(".")[2]
    if key in loose:
        same = type(now) is type(was)
    elif isinstance(was, dict) and isinstance(now, dict):
        gone = [f"{at}.{name} is gone" for name in was if name not in now]
        kept = (name for name in was if name in now)
        return gone + [d for n in kept for d in differences(was[n], now[n], loose, f"{at}.{n}")]
    elif isinstance(was, list) and isinstance(now, list) and key in MAY_GROW:
        lost = (old for old in was if all(differences(old, new, loose) for new in now))
        return [f"{at} has lost {old!r:.300}" for old in lost]
    elif isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        pairs = enumerate(zip(was, now, strict=True))
        return [d for n, (old, new) in pairs for d in differences(old, new, loose, f"{at}[{n}]")]
    elif isinstance(was, float):
        same = now == pytest.approx(was)
    else:
        same = (type(now), now) == (type(was), was)
    return [] if same else [f"{at} was {was!r:.300}, and is {now!r:.300}"]


def changed_answers(client, exchanges, loose=ANY_OF_ITS_TYPE):
    """The differences in the first answer that has any."""
    for exchange in exchanges:
        answer = ask(client, *exchange["request"])["answer"]
        if found := differences(exchange["answer"], answer, loose):
            return [exchange["request"], *found]
    return []


def count_games_without_a_turn(recorded):
    """Corrects a wrong result: records left out a finished game in which a player had no turn."""

    def answers(exchanges, ending):
        return (e["answer"]["content"] for e in exchanges if e["request"][1].endswith(ending))

    records = {
        each["name"]: each for each in next(answers(recorded["lists"], "/records"))["records"]
    }
    for exchanges in recorded["games"].values():
        game = next(answers(exchanges, "export.json"))
        idle = {each["name"] for each in game["players"]} - {t["player"] for t in game["turns"]}
        for name in idle if game["over"] else ():
            records[name]["games"] += 1


@pytest.fixture(scope="module", params=RELEASES, ids=lambda file: file.stem)
def archive(request):
    with zipfile.ZipFile(request.param) as opened:
        yield opened


@pytest.fixture(scope="module")
def recorded(archive):
    recorded = json.loads(archive.read("recorded.json"))
    if Path(archive.filename).stem == "5ee03f4":
        count_games_without_a_turn(recorded)
    return recorded


@pytest.fixture
def released_data(archive, tmp_path):
    archive.extractall(tmp_path, [name for name in archive.namelist() if name.startswith("data/")])
    return tmp_path / "data"


def test_stored_games_read_play_on_and_undo_as_they_did(recorded, released_data):
    with running(released_data) as client:
        games = {name: changed_answers(client, each) for name, each in recorded["games"].items()}
    assert {name: found for name, found in games.items() if found} == {}


def test_lists_rule_sets_pairing_and_the_profile_are_as_they_were(recorded, released_data):
    with running(released_data) as client:
        assert changed_answers(client, recorded["lists"]) == []
    profile = ProfileFile(released_data).profile.model_dump(mode="json")
    assert differences(recorded["profile"], profile, loose={"version"}) == []


def test_the_same_requests_play_the_same_games(recorded, client):
    assert changed_answers(client, recorded["played"], ANY_OF_ITS_TYPE | {"started"}) == []


def test_every_correction_that_was_accepted_still_is(recorded, client):
    for name, (start, *exchanges) in recorded["corrections"].items():
        game = client.post("/api/games", json=start["request"][2]).json["id"]
        for exchange in exchanges:
            answer = client.post(f"/api/games/{game}/actions", json=exchange["request"][2])
            assert answer.status_code == exchange["answer"]["status"], (name, answer.json)


@pytest.mark.slow
def test_the_cameras_routes_answer_as_they_did(recorded, released_data):
    with running(released_data, camera=True) as client:
        assert changed_answers(client, recorded["camera"]) == []


def test_every_route_command_option_and_import_is_still_there(recorded, data_dir):
    with running(data_dir) as client:
        assert set(recorded["routes"]) <= set(routes(client.application))
    assert differences(recorded["commands"], commands(), loose=()) == []
    for name, exported in recorded["modules"].items():
        module = import_module(f"scorekeeper.{name}")
        assert [each for each in exported if not hasattr(module, each)] == []
    assert [name for name in recorded["runnable"] if not find_spec(name)] == []


@pytest.mark.parametrize(
    ("now", "holds"),
    [
        ({"won": 0, "error": "Reworded.", "choices": [2, 1], "seats": [1], "new": 1}, True),
        ({"won": 1, "error": "No.", "choices": [1], "seats": [1]}, False),
        ({"won": False, "error": "No.", "choices": [1], "seats": [1]}, False),
        ({"won": 0, "error": None, "choices": [1], "seats": [1]}, False),
        ({"won": 0, "error": "No.", "choices": [2], "seats": [1]}, False),
        ({"won": 0, "error": "No.", "choices": [1], "seats": [1, 2]}, False),
        ({"error": "No.", "choices": [1], "seats": [1]}, False),
    ],
)
def test_the_guard_allows_additions_and_rewording_and_nothing_else(now, holds):
    was = {"won": 0, "error": "No.", "choices": [1], "seats": [1]}
    assert RELEASES
    assert (differences(was, now) == []) == holds

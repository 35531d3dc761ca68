"""Damage to the data folder is noticed, costs as little as it can, and is mended from backups."""

import os
import shutil
import sqlite3
import time
from contextlib import closing, contextmanager

import pytest
from click.testing import CliRunner

from scorekeeper.cli import main, vision_checks
from scorekeeper.server import create_app
from scorekeeper.store import backups, folder, loss
from scorekeeper.store.folder import StoreError
from scorekeeper.store.store import Store
from scorekeeper.table.table import Table
from tests.server.asking import act, score, start

DAY = 24 * 3600


@contextmanager
def table_at(data_dir):
    with closing(Store(data_dir)) as store:
        yield create_app(Table(store)).test_client()


def backed_up(client):
    client.application.extensions["table"].store._backups._latest.result()


def finish_games(client, count):
    for _ in range(count):
        score(client, start(client, rules={"ending": "at_once"}), 650, 10_000)
        backed_up(client)


def games_in(data_dir):
    with closing(Store(data_dir)) as store:
        games = store.history()["games"]
    return {game["id"]: [player["total"] for player in game["players"]] for game in games}


def warns(data_dir):
    with closing(Store(data_dir)) as store:
        return store.loss() is not None


@pytest.fixture
def run(data_dir, monkeypatch):
    monkeypatch.setattr(vision_checks, "reader", list)
    monkeypatch.setattr(vision_checks, "cameras", lambda _: [])

    def command(name, *more):
        words = [name, f"--data-dir={data_dir}", *(["--port=0"] if name == "doctor" else more)]
        result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
        return result.exit_code, result.output

    return command


FOUR_GAMES = {number: [650, 10_000] for number in (1, 2, 3, 4)}


@pytest.fixture
def killed(data_dir, tmp_path):
    """Four games, left as a kill leaves them: in the write-ahead log. Gives that log."""
    with table_at(tmp_path / "running") as client:
        finish_games(client, 4)
        shutil.copytree(tmp_path / "running", data_dir)
    return data_dir / "games.sqlite-wal"


def flip_a_bit(file, share):
    content = bytearray(file.read_bytes())
    content[int((len(content) - 1) * share)] ^= 1
    file.write_bytes(content)


def test_a_kill_alone_raises_no_alarm(killed, data_dir, run):
    assert run("doctor")[0] == 0
    assert (warns(data_dir), games_in(data_dir)) == (False, FOUR_GAMES)
    assert "Nothing" in run("restore")[1]


@pytest.mark.parametrize("tally_kept", [True, False])
@pytest.mark.parametrize("share", [0, 0.4, 1])
def test_a_flipped_bit_in_the_log_is_noticed_and_mended(killed, data_dir, run, share, tally_kept):
    flip_a_bit(killed, share)
    damaged = killed.read_bytes()
    if not tally_kept:
        loss.tally_file(data_dir).unlink()
    for _ in ("before a start", "after one"):
        status, said = run("doctor")
        assert status == 1
        assert str(folder.backups(data_dir)[-1]) in said
        assert warns(data_dir)
    assert run("restore")[0] == 0
    assert (warns(data_dir), games_in(data_dir), run("doctor")[0]) == (False, FOUR_GAMES, 0)
    assert (data_dir / "set-aside" / "1" / killed.name).read_bytes() == damaged


def test_a_lost_tap_that_no_backup_holds_is_noticed_too(data_dir, tmp_path, run):
    with table_at(tmp_path / "running") as client:
        score(client, start(client), 500, 600)
        shutil.copytree(tmp_path / "running", data_dir)
    flip_a_bit(data_dir / "games.sqlite-wal", 1)
    assert "There is no backup" in run("doctor")[1]
    with table_at(data_dir) as client:
        assert "check the scores" in client.get("/games/1").text
        client.post("/api/loss/accept", json={})
    assert (warns(data_dir), games_in(data_dir)) == (False, {1: [500, 0]})


def test_a_missing_database_comes_back_beside_the_games_played_since(killed, data_dir, run):
    for file in folder.database_files(data_dir):
        file.unlink()
    assert run("doctor")[0] == 1
    with table_at(data_dir) as client:
        assert "games-000004.sqlite" in client.get("/new").text
        finish_games(client, backups.GAMES_KEPT + 1)
        score(client, start(client), 700)
    assert warns(data_dir)
    assert "Brought back 4 games" in run("restore")[1]
    assert games_in(data_dir) == {number: [650, 10_000] for number in range(1, 16)} | {16: [700, 0]}
    with table_at(data_dir) as client:
        assert client.get("/").location == "/games/16"
        assert client.get("/api/records").json["records"][0]["wins"] == 15


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * 8192 + data[12288:],
    ],
)
def test_a_broken_database_is_left_alone_until_it_is_restored(data_dir, run, damage):
    with table_at(data_dir) as client:
        finish_games(client, 3)
        code = client.get("/api/pairing").json["code"]
    file, (*_, sound, newest) = folder.database_file(data_dir), folder.backups(data_dir)
    newest.write_text("damaged too" * 99)
    file.write_bytes(damaged := damage(file.read_bytes()))
    with pytest.raises(StoreError, match="is damaged") as refusal:
        Store(data_dir)
    assert str(sound) in str(refusal.value)
    assert file.read_bytes() == damaged
    assert run("restore")[0] == 0
    assert (data_dir / "set-aside" / "1" / file.name).read_bytes() == damaged
    assert (warns(data_dir), list(games_in(data_dir))) == (False, [2, 1])
    with table_at(data_dir) as client:
        assert client.get("/api/pairing").json["code"] == code


def test_an_older_backup_copied_into_place_by_hand_raises_no_alarm(killed, data_dir):
    for file in folder.database_files(data_dir):
        file.unlink()
    shutil.copy(folder.backups(data_dir)[0], folder.database_file(data_dir))
    assert [warns(data_dir), warns(data_dir)] == [False, False]


def test_a_named_backup_brings_back_a_deleted_game_but_not_under_a_running_table(
    killed, data_dir, run
):
    with folder.sole_use(data_dir), table_at(data_dir) as client:
        client.delete("/api/games/2")
        assert "Stop it, then restore" in run("restore", folder.backups(data_dir)[-1])[1]
    assert "not a sound backup" in run("restore", loss.tally_file(data_dir))[1]
    assert "Brought back 1 game " in run("restore", folder.backups(data_dir)[-1])[1]
    assert "is already here" in run("restore", folder.backups(data_dir)[-1])[1]
    assert games_in(data_dir) == FOUR_GAMES


def spoil(data_dir, statement):
    with closing(sqlite3.connect(folder.database_file(data_dir))) as db, db:
        db.execute(statement)


NOT_UTF_8 = "CAST(x'7bff22' AS TEXT)"
PAGES = ["/", "/new", "/watch", "/history", "/api/games", "/api/players", "/api/records"]
PAGES += ["/tables", "/tables/cards", "/tables/round", "/standings", "/standings/tv"]


@pytest.mark.parametrize(
    "statement",
    [
        f"UPDATE steps SET events = {NOT_UTF_8} WHERE game = 2 AND number = 1",
        "UPDATE steps SET events = replace(events, '650', '750') WHERE game = 2",
        "UPDATE steps SET events = replace(events, '\"player\":1', '\"player\":7') WHERE game = 2",
        "UPDATE steps SET actions = x'00ff' WHERE game = 2",
        "UPDATE games SET rules = replace(rules, 'target', 'tbrget') WHERE id = 2",
        "UPDATE games SET started = '2026-1x' WHERE id = 2",
        "UPDATE games SET coached = '[[' WHERE id = 2",
        "UPDATE seats SET total = 'x', name = x'ff', best_turn = 'y' WHERE game = 2",
    ],
)
def test_a_damaged_row_costs_one_game_and_is_named(data_dir, run, statement):
    with table_at(data_dir) as client:
        finish_games(client, 2)
    spoil(data_dir, statement)
    with table_at(data_dir) as client:
        for page in [*PAGES, "/games/1", "/games/1/print"]:
            assert client.get(page, follow_redirects=True).status_code == 200, page
        refusal = client.get("/api/games/2")
        assert (refusal.status_code, refusal.json["error"][:17]) == (410, "Game 2 is damaged")
        assert "Game 2 is damaged" in client.get("/history").text
    assert "Game 2 is damaged" in run("doctor")[1]
    assert run("restore")[0] == 0
    assert (games_in(data_dir), run("doctor")[0]) == ({1: [650, 10_000], 2: [650, 10_000]}, 0)


def test_a_damaged_game_that_no_backup_holds_can_be_deleted(data_dir, run):
    with table_at(data_dir) as client:
        start(client)
    spoil(data_dir, "UPDATE games SET rules = '{'")
    status, said = run("restore")
    assert (status, "Game 1 is in no backup" in said) == (1, True)
    with table_at(data_dir) as client:
        assert client.delete("/api/games/1").status_code == 200
    assert run("doctor")[0] == 0


def test_a_damaged_rule_set_costs_only_itself(data_dir, run):
    def saved_sets():
        with table_at(data_dir) as client:
            return [each["name"] for each in client.get("/api/rules").json["saved"]]

    with table_at(data_dir) as client:
        for name in ("Gran's", "Quick"):
            client.post("/api/rules/saved", json={"name": name, "rules": "bone"})
        finish_games(client, 1)
    spoil(data_dir, f"UPDATE rule_sets SET rules = {NOT_UTF_8} WHERE name_key = 'quick'")
    assert saved_sets() == ["Gran's"]
    assert "'quick' is damaged" in run("doctor")[1]
    run("restore")
    assert saved_sets() == ["Gran's", "Quick"]


def test_undoing_and_redoing_the_end_of_a_game_replaces_only_its_own_backup(client, data_dir):
    finish_games(client, 3)
    earlier = folder.backups(data_dir)[:2]
    for _ in range(backups.GAMES_KEPT + 1):
        act(client, "/api/games/3", "undo")
        act(client, "/api/games/3", "redo")
        backed_up(client)
    assert folder.backups(data_dir)[:-1] == earlier


def test_backups_thin_out_with_age(client, data_dir):
    folder.backups_dir(data_dir).mkdir()
    noon = time.mktime((2025, 12, 20, 12, 0, 0, 0, 0, -1))
    days_before = [*range(400, 0, -1), *[0] * 30]
    for number, days in enumerate(days_before, 1):
        file = folder.backups_dir(data_dir) / f"games-{number:06}.sqlite"
        file.touch()
        os.utime(file, (noon - days * DAY,) * 2)
    finish_games(client, 1)
    *old, _ = folder.backups(data_dir)
    ages = [round((noon - file.stat().st_mtime) / DAY) for file in old]
    assert ages == [111, 81, 50, 20, 5, 4, 3, 2, 1, *[0] * 9]

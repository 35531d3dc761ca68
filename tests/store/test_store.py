import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pytest

from scorekeeper.game import rules, scoring
from scorekeeper.game.actions import Bank, Pass, Redo, Total
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.rules import Rules
from scorekeeper.store import folder
from scorekeeper.store.backups import BACKUPS_KEPT
from scorekeeper.store.folder import StoreError
from scorekeeper.store.store import Store
from scorekeeper.table.table import Table
from scorekeeper.vision.throws import FollowedDie, Throw
from tests.game.playing import new_game, play, roll, totals
from tests.game.random_play import any_action, random_game


def finish_a_game(data_dir):
    with closing(Store(data_dir)) as store:
        table = Table(store)
        game_id = table.start(["Ann", "Ben"], Rules.of(ending="at_once"))["id"]
        table.act(game_id, Total(points=10_000))


def log_of(game):
    return [(step.actions, step.events, step.position) for step in game.tip.lineage()]


@pytest.mark.parametrize("seed", range(6))
def test_a_game_comes_back_as_it_was_saved_with_its_undo_and_redo(table, seed):
    random, games = Random(seed), table.store.games
    saved = games.add(random_game(random))
    stored = saved.game
    for _ in range(50):
        game = stored
        for _ in range(random.randint(1, 3)):
            with suppress(IllegalMove):
                game = game.act(any_action(random, game.position))
        games.save(saved.id, stored, game)
        loaded, stored = games.load(saved.id).game, game
        assert log_of(loaded) == log_of(game)
        assert (loaded.head.number, loaded.revision) == (game.head.number, game.revision)


def test_the_camera_follows_the_same_game_after_a_restart(table, data_dir):
    for _ in range(2):
        table.start(["Ann", "Ben"], Rules.of())
    table.resume(1)
    table.set_coached(1, [1])
    with closing(Store(data_dir)) as store:
        state = Table(store).state(1)
    assert (state["followed"], state["players"][1]["coach"]) == (1, True)


def test_a_stored_game_keeps_its_scores_when_presets_and_scoring_change(table, monkeypatch):
    game = play(new_game("bone"), roll("1 1 1 5 3 4"), roll("1 3"), Bank())
    saved = table.store.games.add(game)
    monkeypatch.setitem(rules._PRESETS, "bone", rules._PRESETS["zilch"] | {"three_ones": 7})
    monkeypatch.setattr(scoring.Scorer, "keeps", None)
    loaded = table.store.games.load(saved.id).game
    assert (totals(loaded), loaded.rules.three_ones) == ([1150, 0], 1000)


def test_the_first_schema_still_opens(data_dir):
    data_dir.mkdir()
    with closing(sqlite3.connect(folder.database_file(data_dir))) as db:
        db.executescript((Path(__file__).parent / "schema-1.sql").read_text(encoding="utf-8"))
    with closing(Store(data_dir)) as store:
        game = store.games.load(1).game
        assert [player.name for player in game.position.players] == ["Zoë", "Ben", "Cy"]
        assert (totals(game), game.position.turn.roll) == ([800, 650, 0], (1, 2, 3, 4, 6, 6))
        assert game.act(Redo()).position.winner == 0
        assert [saved.name for saved in store.rule_sets()] == ["Gran's"]
        assert (store.games.followed(), store.keys.current().code) == (1, "11112222")


@pytest.mark.parametrize(
    ("pragma", "cause"), [("query_only = ON", "is read-only"), ("max_page_count = 1", "is full")]
)
def test_a_disk_that_refuses_leaves_the_game_as_it_was(table, data_dir, pragma, cause):
    state = table.start(["Ann", "Ben"], Rules.of())
    with table.store._database.transaction() as db:
        db.execute(f"PRAGMA {pragma}")
    with pytest.raises(StoreError, match=cause):
        for _ in range(200):
            state = table.act(1, Pass())
    assert table.state(1) == state
    assert table.store.games.load(1).game.revision == state["revision"]
    die = FollowedDie(0, 0, 1, (1, 0, 0, 0, 0, 0), probability=1, id=1)
    with table.store._database.transaction() as db:
        db.execute("PRAGMA query_only = ON")
    table.on_throw(Throw(0, (die,) * 6))
    assert "not counted" in table.state(1)["notice"]
    assert table.state(1)["turn"]["roll"] is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * 8192 + data[12288:],
    ],
)
def test_a_damaged_database_is_left_alone_and_the_named_backup_restores_it(data_dir, damage):
    finish_a_game(data_dir)
    finish_a_game(data_dir)
    file, newest = folder.database_file(data_dir), folder.backups(data_dir)[-1]
    damaged = damage(file.read_bytes())
    file.write_bytes(damaged)
    with pytest.raises(StoreError, match="is damaged") as refusal:
        Store(data_dir)
    assert f"copy the newest backup, {newest}, to {file}" in str(refusal.value)
    assert file.read_bytes() == damaged
    shutil.copy(newest, file)
    with closing(Store(data_dir)) as store:
        assert [game["winner"] for game in store.history()["games"]] == [0, 0]


def test_only_the_latest_backups_are_kept(data_dir):
    for _ in range(BACKUPS_KEPT + 2):
        finish_a_game(data_dir)
    kept = sorted(file.name for file in folder.backups_dir(data_dir).iterdir())
    assert kept == [f"games-{number:06}.sqlite" for number in range(3, BACKUPS_KEPT + 3)]


def test_data_from_a_newer_version_is_refused_untouched(data_dir):
    finish_a_game(data_dir)
    file = folder.database_file(data_dir)
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 999")
    before = file.read_bytes(), sorted(data_dir.iterdir())
    with pytest.raises(StoreError, match="newer version"):
        Store(data_dir)
    assert (file.read_bytes(), sorted(data_dir.iterdir())) == before

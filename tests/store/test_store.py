import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from scorekeeper.game import scoring
from scorekeeper.game.actions import Bank, End, Pass, Redo, Total
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.presets import PRESETS
from scorekeeper.game.rules import Rules
from scorekeeper.store import folder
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


def test_a_move_in_progress_is_kept_without_changing_the_game(table, data_dir):
    games, game = table.store.games, new_game()
    games.add(game)
    games.save(1, game, play(game, roll("1 1 5 2 3 4")), pending="with the roll")
    assert games.load(1).pending == "with the roll"
    games.set_pending(1, "tapped")
    with closing(Store(data_dir)) as store:
        saved = store.games.load(1)
    assert (saved.pending, saved.game.revision) == ("tapped", 1)


def test_a_game_leads_to_its_rematch_while_that_is_unfinished(table):
    games, game = table.store.games, new_game()
    games.add(game)
    games.add(game, rematch_of=1)
    assert (games.rematch(1), games.rematch(2)) == (2, None)
    games.save(2, game, play(game, End()))
    assert games.rematch(1) is None
    assert (games.delete(1), games.delete(1)) == (True, False)
    assert games.load(2).game.position.over


def test_a_stored_game_keeps_its_scores_when_presets_and_scoring_change(table, monkeypatch):
    game = play(new_game("bone"), roll("1 1 1 5 3 4"), roll("1 3"), Bank())
    saved = table.store.games.add(game)
    changed = replace(PRESETS["zilch"], values={**PRESETS["zilch"].values, "three_ones": 7})
    monkeypatch.setitem(PRESETS, "bone", changed)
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


def test_data_from_a_newer_version_is_refused_untouched(data_dir):
    finish_a_game(data_dir)
    file = folder.database_file(data_dir)
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 999")
    before = file.read_bytes(), sorted(data_dir.iterdir())
    with pytest.raises(StoreError, match="newer version"):
        Store(data_dir)
    assert (file.read_bytes(), sorted(data_dir.iterdir())) == before

"""The sums that the database keeps, against the games themselves."""

import sqlite3
import zipfile
from collections import Counter, defaultdict
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import pytest

from scorekeeper.game.actions import End, Undo
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.names import name_key
from scorekeeper.store import folder, saved_game
from scorekeeper.store.store import Store
from tests.game.random_play import any_action, random_game

RELEASE = Path(__file__).parents[1] / "release" / "5ee03f4.zip"
NEW_YEAR = datetime(2026, 1, 1, tzinfo=UTC)
QUARTER = timedelta(minutes=15)


def counted(saved_games):
    """Each player's games, wins, points, average turn and best turn, from the cards."""
    results, turns = defaultdict(list), defaultdict(list)
    for position in (saved.game.position for saved in saved_games):
        if position.over and position.latest and not position.solo:
            keys = [name_key(player.name) for player in position.players]
            for index, player in enumerate(position.players):
                # An old game can seat two whose names now count as one.
                key = keys[index], keys[:index].count(keys[index])
                results[key].append((index in position.winners, player.total))
                turns[key] += [each.points for each in position.entries_of(index)]
    return Counter(
        (key[0], len(games), *map(sum, zip(*games, strict=True)), *per_turn(turns[key]))
        for key, games in results.items()
    )


def per_turn(points):
    return (sum(points) / len(points), max(0, *points)) if points else (None, None)


def summed(store, since=None, until=None):
    return Counter(
        (name_key(row.name), row.games, row.wins, row.total_points, row.average_turn, row.best_turn)
        for row in store.standings(since, until)
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_any_range_sums_its_games_through_undos_and_deletions(table, monkeypatch, seed):
    random, games = Random(seed), table.store.games
    monkeypatch.setattr(games._backups, "request", lambda game_id: None)
    times = [NEW_YEAR + QUARTER * random.randrange(10 ** random.randint(1, 5)) for _ in range(30)]
    for time in times:
        monkeypatch.setattr(saved_game, "now", time.isoformat)
        saved = games.add(random_game(random))
        game = saved.game
        for step in range(14):
            with suppress(IllegalMove):
                action = {10: End(), 11: Undo(), 12: End()}.get(step)
                stored, game = game, game.act(action or any_action(random, game.position))
                games.save(saved.id, stored, game)
    for game_id in random.sample(range(1, 31), 5):
        games.delete(game_id)
    left = [saved for game_id in range(1, 31) if (saved := games.load(game_id))]
    assert summed(table.store) == counted(left) != {}
    for _ in range(40):
        since, until = sorted(random.choice(times) + QUARTER * random.randint(0, 1) for _ in "ab")
        within = [each for each in left if since <= datetime.fromisoformat(each.started) < until]
        assert summed(table.store, since, until) == counted(within)


def test_a_released_database_gets_the_seats_and_standings_that_a_replay_gives(tmp_path):
    with zipfile.ZipFile(RELEASE) as archive:
        archive.extractall(tmp_path)
    with closing(Store(tmp_path / "data")) as store, store._database.transaction() as db:
        migrated = [tuple(row) for row in db.execute("SELECT * FROM seats")]
        games = [saved_game.read(db, game_id) for game_id in saved_game.ids(db)]
    with closing(Store(tmp_path / "data")) as store:
        assert summed(store) == counted(games) != {}
        with store._database.transaction() as db:
            for saved in games:
                saved_game.write_seats(db, saved.id, saved.game.position)
            assert [tuple(row) for row in db.execute("SELECT * FROM seats")] == migrated


def test_a_first_schema_with_damaged_seats_still_migrates(data_dir):
    data_dir.mkdir()
    with closing(sqlite3.connect(folder.database_file(data_dir))) as db:
        db.executescript((Path(__file__).parent / "schema-1.sql").read_text(encoding="utf-8"))
        db.executescript("UPDATE seats SET name = x'ff', total = 'x'; UPDATE games SET over = 1")
    with closing(Store(data_dir)) as store:
        assert store.history()["games"][0]["damaged"]
        assert {row.total_points for row in store.standings(None, None)} == {0}

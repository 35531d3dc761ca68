"""Saving and loading games, step by step."""

import json
import sqlite3
from collections.abc import Sequence

from scorekeeper.game.game import Game, Step
from scorekeeper.game.stored import dump_rules
from scorekeeper.store import saved_game
from scorekeeper.store.backups import Backups
from scorekeeper.store.database import Database
from scorekeeper.store.saved_game import HOME, DamagedGame, Place
from scorekeeper.store.saved_game import SavedGame as SavedGame

_FOLLOW = "INSERT OR REPLACE INTO settings VALUES ('followed', ?)"
_SET_PENDING = "UPDATE games SET pending = ? WHERE id = ?"
LARGEST_ID = 2**63 - 1


class Games:
    def __init__(self, database: Database, backups: Backups) -> None:
        self._database = database
        self._backups = backups
        self.found_damaged: frozenset[int] = frozenset()
        """The games that have failed to load since the start."""

    def add(
        self,
        game: Game,
        coached: frozenset[int] = frozenset(),
        rematch_of: int | None = None,
        place: Place = HOME,
        follow: bool = True,
    ) -> SavedGame:
        with self._database.transaction() as db:
            saved = _insert(db, game, place, coached, rematch_of)
            if follow:
                db.execute(_FOLLOW, (saved.id,))
        return saved

    def add_round(self, games: Sequence[tuple[Game, Place]], follow: int | None) -> list[int]:
        """All of them or none. `follow` is the index of the one that gets the camera."""
        with self._database.transaction() as db:
            ids = [_insert(db, game, place).id for game, place in games]
            if follow is not None:
                db.execute(_FOLLOW, (ids[follow],))
        return ids

    def save(self, game_id: int, stored: Game, game: Game, pending: str = "") -> None:
        """Writes what `game` has that `stored`, the game as it is on disk, has not."""
        with self._database.transaction() as db:
            saved_game.write(db, game_id, game, _steps_since(stored.tip, game.tip))
            db.execute(_SET_PENDING, (pending, game_id))
        if game.position.over:
            self._backups.request(game_id)

    def set_pending(self, game_id: int, pending: str) -> None:
        with self._database.transaction() as db:
            db.execute(_SET_PENDING, (pending, game_id))

    def load(self, game_id: int) -> SavedGame | None:
        if game_id > LARGEST_ID:
            return None
        try:
            with self._database.transaction() as db:
                return saved_game.read(db, game_id)
        except DamagedGame:
            self.found_damaged |= {game_id}
            raise

    def load_if_sound(self, game_id: int) -> SavedGame | None:
        try:
            return self.load(game_id)
        except DamagedGame:
            return None

    def rematch(self, game_id: int) -> int | None:
        """The game's rematch, for as long as that is unfinished."""
        with self._database.transaction() as db:
            query = "SELECT id FROM games WHERE rematch_of = ? AND NOT over ORDER BY id DESC"
            rows = db.execute(query, (game_id,)).fetchall()
        return next((row["id"] for row in rows if row["id"] not in self.found_damaged), None)

    def delete(self, game_id: int) -> bool:
        """Whether there was such a game. A damaged one can be deleted too."""
        if game_id > LARGEST_ID:
            return False
        with self._database.transaction() as db:
            found = db.execute("DELETE FROM games WHERE id = ?", (game_id,)).rowcount > 0
            db.execute("DELETE FROM settings WHERE key = 'followed' AND value = ?", (game_id,))
        self.found_damaged -= {game_id}
        return found

    def set_coached(self, game_id: int, players: frozenset[int]) -> None:
        with self._database.transaction() as db:
            db.execute(
                "UPDATE games SET coached = ? WHERE id = ?", (json.dumps(sorted(players)), game_id)
            )

    def set_live_chances(self, game_id: int, live: bool) -> None:
        with self._database.transaction() as db:
            db.execute("UPDATE games SET live_chances = ? WHERE id = ?", (live, game_id))

    def follow(self, game_id: int) -> None:
        with self._database.transaction() as db:
            db.execute("UPDATE games SET touched = ? WHERE id = ?", (saved_game.now(), game_id))
            db.execute(_FOLLOW, (game_id,))

    def followed(self) -> int | None:
        """Never a game that cannot be opened."""
        with self._database.transaction() as db:
            query = "SELECT CAST(value AS INTEGER) FROM settings WHERE key = 'followed'"
            row = db.execute(query).fetchone()
        return row[0] if row and self.load_if_sound(row[0]) else None


def _insert(
    db: sqlite3.Connection,
    game: Game,
    place: Place,
    coached: frozenset[int] = frozenset(),
    rematch_of: int | None = None,
) -> SavedGame:
    now, rules = saved_game.now(), dump_rules(game.rules)
    live = any(db.execute("SELECT 1 FROM games WHERE id = ? AND live_chances", (rematch_of,)))
    added = db.execute(
        "INSERT INTO games (started, updated, rules, revision, head, coached, rematch_of, name,"
        " table_key, live_chances) VALUES (?, ?, ?, 0, 0, ?, ?, ?, ?, ?)",
        (now, now, rules, json.dumps(sorted(coached)), rematch_of, place.name, place.key, live),
    )
    game_id = added.lastrowid or 0
    saved_game.write(db, game_id, game, list(game.tip.lineage()))
    return SavedGame(game_id, now, game, coached, place=place, live_chances=live)


def _steps_since(stored: Step, tip: Step) -> list[Step]:
    """The steps of `tip`'s log after the last one that it shares with `stored`'s."""
    fresh = []
    old = stored.lineage()
    shared = next(old)
    for step in tip.lineage():
        while shared.number > step.number:
            shared = next(old)
        if shared is step:
            break
        fresh.append(step)
    return fresh

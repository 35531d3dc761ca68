"""The tables that are in use, and what the TV shows."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from pydantic import BaseModel, ValidationError

from scorekeeper.store import saved_game
from scorekeeper.store.database import Database
from scorekeeper.store.saved_game import Place

IN_USE_FOR = timedelta(hours=6)
"""A game left alone for longer has been put away, finished or not."""
MOST_LISTED = 100

_IN_USE = """
    SELECT id, name, table_key, over, revision FROM games AS game
    WHERE over IN (0, 1) AND touched >= ?
        AND (NOT over OR id = (SELECT max(id) FROM games WHERE table_key = game.table_key))
    ORDER BY id DESC LIMIT ?
"""


class Seat(BaseModel, frozen=True):
    name: str
    total: int
    turns: int
    status: str
    team: str | None
    won: bool


@dataclass(frozen=True)
class TableInUse:
    game: int
    place: Place
    over: bool
    begun: bool
    seats: tuple[Seat, ...]

    @property
    def players(self) -> list[str]:
        return [seat.name for seat in self.seats if seat.status != "left"]


class Tables:
    def __init__(self, database: Database) -> None:
        self._database = database

    def in_use(self) -> list[TableInUse]:
        """Every game in play, and those just finished that no other has followed. Newest first."""
        with self._database.transaction() as db:
            return list(
                _legible(db, db.execute(_IN_USE, (_in_use_since(), MOST_LISTED)).fetchall())
            )

    def newest_game(self, place: Place, unfinished: bool = False) -> int | None:
        """With `unfinished`, None if that game is over."""
        with self._database.transaction() as db:
            query = "SELECT id, over FROM games WHERE table_key = ? ORDER BY id DESC"
            row = db.execute(query, (place.key,)).fetchone()
        return row["id"] if row and not (unfinished and row["over"]) else None

    def move(self, game_id: int, place: Place) -> dict[int, Place]:
        """Gives the games now there. A table with no name takes its earlier games along."""
        with self._database.transaction() as db:
            # The game before it must not come back as the last at the table that it leaves.
            db.execute(
                "UPDATE games SET touched = '' WHERE over = 1 AND touched >= ? AND id < ?"
                " AND table_key = (SELECT table_key FROM games WHERE id = ?)",
                (_in_use_since(), game_id, game_id),
            )
            db.execute(
                "UPDATE games SET table_key = ? WHERE table_key != '' AND table_key ="
                " (SELECT table_key FROM games WHERE id = ? AND name IS NULL)",
                (place.key, game_id),
            )
            db.execute(
                "UPDATE games SET name = ?, table_key = ?, touched = ? WHERE id = ?",
                (place.name, place.key, saved_game.now(), game_id),
            )
            query = "SELECT id, name, table_key FROM games WHERE table_key = ?"
            return {row["id"]: Place.of(row) for row in db.execute(query, (place.key,))}

    def put_away(self, game_id: int) -> None:
        with self._database.transaction() as db:
            db.execute("UPDATE games SET touched = '' WHERE id = ?", (game_id,))

    def tv(self) -> str | None:
        """What the TV shows in place of the followed game, in a form that is the server's own."""
        with self._database.transaction() as db:
            query = "SELECT CAST(value AS TEXT) FROM settings WHERE key = 'tv'"
            row = db.execute(query).fetchone()
        return row[0] or None if row else None

    def set_tv(self, shown: str | None) -> None:
        with self._database.transaction() as db:
            db.execute("INSERT OR REPLACE INTO settings VALUES ('tv', ?)", (shown or "",))


def _in_use_since() -> str:
    return (datetime.now(UTC) - IN_USE_FOR).isoformat(timespec="seconds")


def seats_of(db: sqlite3.Connection, game_id: int) -> tuple[Seat, ...]:
    rows = db.execute("SELECT * FROM seats WHERE game = ? ORDER BY player", (game_id,))
    return tuple(Seat(**row) for row in rows)


def _legible(db: sqlite3.Connection, rows: list[sqlite3.Row]) -> Iterator[TableInUse]:
    for row in rows:
        with suppress(ValidationError):
            over, begun = bool(row["over"]), bool(row["revision"])
            yield TableInUse(row["id"], Place.of(row), over, begun, seats_of(db, row["id"]))

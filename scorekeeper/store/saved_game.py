"""A game as rows of the database, and back."""

import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from pydantic import TypeAdapter

from scorekeeper.game import stored
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Game, Step
from scorekeeper.game.lines import Adjustment
from scorekeeper.game.names import name_key
from scorekeeper.game.position import Position
from scorekeeper.store.folder import StoreError

QUARTER_SECONDS = 900

_GAMES_OF_A_NAME = "SELECT game FROM seats WHERE name_key = ?"
_PLAYERS = TypeAdapter(frozenset[int])
# Folding checks nothing, so events that still parse but make no sense fail in these ways too.
_NONSENSE = ValueError, TypeError, LookupError, StopIteration, AssertionError, IllegalMove


@dataclass(frozen=True)
class Place:
    """The table that a game is played at."""

    name: str | None = None
    key: str = ""
    """The same for all of a table's games. Empty where nobody has set a table apart."""

    @classmethod
    def apart(cls, name: str | None) -> "Place":
        """Games with the same name are at the same table. One with no name gets a new table."""
        return cls(name, name_key(name) if name else f"\n{uuid4()}")

    @classmethod
    def of(cls, row: sqlite3.Row) -> "Place":
        return cls(row["name"] and str(row["name"]), str(row["table_key"]))


HOME = Place()


@dataclass(frozen=True)
class SavedGame:
    id: int
    started: str
    game: Game
    coached: frozenset[int] = frozenset()
    pending: str = ""
    """The move in progress, in a form that is the table's own business."""
    place: Place = HOME
    live_chances: bool = False
    """Whether the scoreboard shows each chance of winning."""


class DamagedGame(StoreError):
    def __init__(self, game_id: int) -> None:
        super().__init__(
            f"Game {game_id} is damaged and cannot be opened. `scorekeeper restore` looks for it "
            "in the backups, or it can be deleted in Past games."
        )


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def checked_time(text: Any) -> str:
    datetime.fromisoformat(text).astimezone()
    return str(text)


def ids(db: sqlite3.Connection) -> list[int]:
    return [row["id"] for row in db.execute("SELECT id FROM games ORDER BY id")]


def read(db: sqlite3.Connection, game_id: int) -> SavedGame | None:
    row = db.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
    if row is None:
        return None
    steps = db.execute("SELECT * FROM steps WHERE game = ? ORDER BY number", (game_id,)).fetchall()
    seats = db.execute("SELECT total FROM seats WHERE game = ? ORDER BY player", (game_id,))
    try:
        game = _replayed(row, steps)
        # A changed digit leaves valid text, but not the totals that were saved with it.
        if [player.total for player in game.position.players] != [seat[0] for seat in seats]:
            raise ValueError("the steps do not add up to the totals")
        coached = _PLAYERS.validate_json(row["coached"])
        checked_time(row["updated"])
        started = checked_time(row["started"])
        pending, live_chances = str(row["pending"]), bool(row["live_chances"])
        return SavedGame(game_id, started, game, coached, pending, Place.of(row), live_chances)
    except _NONSENSE as error:
        raise DamagedGame(game_id) from error


def read_if_sound(db: sqlite3.Connection, game_id: int) -> SavedGame | None:
    try:
        return read(db, game_id)
    except DamagedGame:
        return None


def damaged_ids(db: sqlite3.Connection) -> list[int]:
    return [game_id for game_id in ids(db) if not read_if_sound(db, game_id)]


def _replayed(row: sqlite3.Row, rows: list[sqlite3.Row]) -> Game:
    steps = [Step.first(stored.load_rules(row["rules"]), stored.load_events(rows[0]["events"]))]
    for step in rows[1:]:
        actions, events = stored.load_actions(step["actions"]), stored.load_events(step["events"])
        steps.append(steps[-1].then(actions, events, step["replacing"]))
    return Game(steps[row["head"]], steps[-1], int(row["revision"]))


def write(db: sqlite3.Connection, game_id: int, game: Game, new_steps: list[Step]) -> None:
    position = game.position
    db.execute("DELETE FROM steps WHERE game = ? AND number > ?", (game_id, game.tip.number))
    db.executemany(
        "INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?, ?)",
        [
            (
                *(game_id, step.number, step.replacing),
                *(stored.dump_actions(step.actions), stored.dump_events(step.events)),
            )
            for step in new_steps
        ],
    )
    db.execute(
        "UPDATE games SET updated = ?, touched = ?, revision = ?, head = ?, over = ?, winner = ?"
        " WHERE id = ?",
        (now(), now(), game.revision, game.head.number, position.over, position.winner, game_id),
    )
    write_seats(db, game_id, position)


def write_seats(db: sqlite3.Connection, game_id: int, position: Position) -> None:
    db.execute("DELETE FROM seats WHERE game = ?", (game_id,))
    counts = position.over and not position.solo and position.turns_played
    winners = () if position.solo else position.winners
    adjustments = [line for line in position.interludes if isinstance(line, Adjustment)]
    query = f"SELECT strftime('%s', started) / {QUARTER_SECONDS} FROM games WHERE id = ?"
    quarter = db.execute(query, (game_id,)).fetchone()[0] if counts else None
    taken = set()
    for index, player in enumerate(position.players):
        # An old game can seat two people whose names now count as one. Each keeps a record.
        key = name_key(player.name)
        key = f"{key}\n{player.name}" if key in taken else key
        taken.add(key)
        team = position.side_of(index).name if position.teams else None
        adjusted = sum(line.points for line in adjustments if line.player == index)
        db.execute(
            "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(game_id, index, player.name, key, player.total, player.turns, player.farkles),
                *(player.best_turn, position.over, index in winners),
                *(player.status, team, player.total - adjusted, quarter),
            ),
        )


def refresh_seats(db: sqlite3.Connection) -> None:
    """Replays the few games whose seats a migration cannot work out: by status, or by name."""
    seated = db.execute("""SELECT game FROM steps WHERE instr(events, '"seated"')""")
    stale = {row["game"] for row in seated}
    for name, key in db.execute("SELECT DISTINCT CAST(name AS TEXT), name_key FROM seats"):
        if name_key(name) != key:
            stale |= {row[0] for row in db.execute(_GAMES_OF_A_NAME, (key,))}
    for game_id in stale:
        if saved := read_if_sound(db, game_id):
            write_seats(db, game_id, saved.game.position)

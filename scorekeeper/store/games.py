"""Saving and loading games, step by step."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import TypeAdapter

from scorekeeper.game.actions import Move
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.events import Event
from scorekeeper.game.game import Game, Step
from scorekeeper.game.rules import Rules
from scorekeeper.game.values import name_key
from scorekeeper.store.backups import Backups
from scorekeeper.store.database import Database, damaged

_ACTIONS = TypeAdapter(tuple[Move, ...])
_EVENTS = TypeAdapter(tuple[Event, ...])
_FOLLOW = "INSERT OR REPLACE INTO settings VALUES ('followed', ?)"
LARGEST_ID = 2**63 - 1


@dataclass(frozen=True)
class SavedGame:
    id: int
    started: str
    game: Game
    coached: frozenset[int] = frozenset()


class Games:
    def __init__(self, database: Database, backups: Backups) -> None:
        self._database = database
        self._backups = backups

    def add(self, game: Game, coached: frozenset[int] = frozenset()) -> SavedGame:
        """Stores a new game as the one that the camera follows."""
        now = _now()
        with self._database.transaction() as db:
            game_id: int = (
                db.execute(
                    "INSERT INTO games (started, updated, rules, revision, head, coached)"
                    " VALUES (?, ?, ?, 0, 0, ?)",
                    (now, now, game.rules.model_dump_json(), json.dumps(sorted(coached))),
                ).lastrowid
                or 0
            )
            _write(db, game_id, game, list(game.tip.lineage()))
            db.execute(_FOLLOW, (game_id,))
        return SavedGame(game_id, now, game, coached)

    def save(self, game_id: int, stored: Game, game: Game) -> None:
        """Writes what `game` has that `stored`, the game as it is on disk, has not."""
        with self._database.transaction() as db:
            _write(db, game_id, game, _steps_since(stored.tip, game.tip))
        if game.position.over:
            self._backups.request()

    def load(self, game_id: int) -> SavedGame | None:
        if game_id > LARGEST_ID:
            return None
        with self._database.transaction() as db:
            row = db.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
            rows = db.execute(
                "SELECT * FROM steps WHERE game = ? ORDER BY number", (game_id,)
            ).fetchall()
        if row is None:
            return None
        try:
            rules = Rules.model_validate_json(row["rules"])
            steps = [Step.first(rules, _EVENTS.validate_json(rows[0]["events"]))]
            for step in rows[1:]:
                actions = _ACTIONS.validate_json(step["actions"])
                events = _EVENTS.validate_json(step["events"])
                steps.append(steps[-1].then(actions, events, step["replacing"]))
            game = Game(steps[row["head"]], steps[-1], row["revision"])
            return SavedGame(game_id, row["started"], game, frozenset(json.loads(row["coached"])))
        except (ValueError, LookupError, IllegalMove) as error:
            raise damaged(self._database.data_dir) from error

    def delete(self, game_id: int) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM games WHERE id = ?", (game_id,))
            db.execute("DELETE FROM settings WHERE key = 'followed' AND value = ?", (game_id,))

    def set_coached(self, game_id: int, players: frozenset[int]) -> None:
        with self._database.transaction() as db:
            db.execute(
                "UPDATE games SET coached = ? WHERE id = ?", (json.dumps(sorted(players)), game_id)
            )

    def follow(self, game_id: int) -> None:
        with self._database.transaction() as db:
            db.execute(_FOLLOW, (game_id,))

    def followed(self) -> int | None:
        with self._database.transaction() as db:
            row = db.execute("SELECT value FROM settings WHERE key = 'followed'").fetchone()
        return int(row["value"]) if row else None


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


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


def _write(db: sqlite3.Connection, game_id: int, game: Game, steps: list[Step]) -> None:
    position = game.position
    over, winner = position.over, position.winner
    db.execute("DELETE FROM steps WHERE game = ? AND number > ?", (game_id, game.tip.number))
    db.executemany(
        "INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?, ?)",
        [
            (
                game_id,
                step.number,
                step.replacing,
                _ACTIONS.dump_json(step.actions).decode(),
                _EVENTS.dump_json(step.events).decode(),
            )
            for step in steps
        ],
    )
    db.execute(
        "UPDATE games SET updated = ?, revision = ?, head = ?, over = ?, winner = ? WHERE id = ?",
        (_now(), game.revision, game.head.number, over, winner, game_id),
    )
    db.execute("DELETE FROM seats WHERE game = ?", (game_id,))
    db.executemany(
        "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (
                *(game_id, index, p.name, name_key(p.name), p.total),
                *(p.turns, p.farkles, p.best_turn, over, index == winner),
            )
            for index, p in enumerate(position.players)
        ],
    )

"""Everything kept in the data folder's database, and the lists made from it."""

import sqlite3
from datetime import datetime
from pathlib import Path
from typing import Any

from scorekeeper.game.chart import rules_name
from scorekeeper.game.rules import Rules
from scorekeeper.game.solo import Result
from scorekeeper.game.stored import load_rules
from scorekeeper.store import rule_sets, solo, standings
from scorekeeper.store.backups import Backups
from scorekeeper.store.database import Database
from scorekeeper.store.games import LARGEST_ID, Games
from scorekeeper.store.keys import Keys
from scorekeeper.store.saved_game import Place, checked_time
from scorekeeper.store.solved import SolvedGames
from scorekeeper.store.tables import Tables, seats_of

GAMES_A_PAGE = 20
NAMES_REMEMBERED = 30
_SEATS_SEARCHED_FOR_NAMES = 300


class Store:
    def __init__(self, data_dir: Path) -> None:
        self._database = Database(data_dir)
        self._backups = Backups(data_dir)
        self.games = Games(self._database, self._backups)
        self.tables = Tables(self._database)
        self.keys = Keys(self._database)
        self.solved = SolvedGames(data_dir)

    def close(self) -> None:
        self._backups.finish()
        self._database.close()

    def loss(self) -> str | None:
        """What is missing from the database, and how to get it back."""
        lost = self._database.loss
        return lost.described(self._database.data_dir) if lost else None

    def accept_loss(self) -> None:
        self._database.accept_loss()

    def history(self, before: int | None = None) -> dict[str, Any]:
        """A page of games, newest first."""
        with self._database.transaction() as db:
            rows = db.execute(
                """
                SELECT *, (
                    SELECT min(json_valid(actions) AND json_valid(events))
                    FROM steps WHERE game = id
                ) AS legible
                FROM games WHERE id < ? ORDER BY id DESC LIMIT ?
                """,
                (max(0, min(before or LARGEST_ID, LARGEST_ID)), GAMES_A_PAGE + 1),
            ).fetchall()
            games = [self._listed(db, row) for row in rows[:GAMES_A_PAGE]]
        return {"games": games, "more": len(rows) > GAMES_A_PAGE}

    def _listed(self, db: sqlite3.Connection, row: sqlite3.Row) -> dict[str, Any]:
        game = {"id": row["id"], "over": bool(row["over"]), "name": Place.of(row).name}
        try:
            players = [seat.model_dump() for seat in seats_of(db, row["id"])]
            if row["winner"] not in (None, *range(len(players))):
                raise ValueError("the winner has no seat")
            return game | {
                "started": checked_time(row["started"]),
                "updated": checked_time(row["updated"]),
                "winner": row["winner"],
                "rules_name": rules_name(load_rules(row["rules"])),
                "players": players,
                "damaged": not row["legible"] or row["id"] in self.games.found_damaged,
            }
        except (ValueError, TypeError, LookupError):
            unknown = dict.fromkeys(("started", "updated", "winner", "rules_name"))
            return game | unknown | {"players": [], "damaged": True}

    def recent_players(self) -> dict[str, list[Any]]:
        with self._database.transaction() as db:
            rows = db.execute(
                "SELECT game, player, CAST(name AS TEXT) AS name, name_key FROM seats"
                " ORDER BY game DESC, player DESC LIMIT ?",
                (_SEATS_SEARCHED_FOR_NAMES,),
            ).fetchall()
        rows.sort(key=lambda row: (-row["game"], row["player"]))
        names: dict[str, str] = {}
        for row in rows:
            names.setdefault(row["name_key"], row["name"])
        last_game, teams = [], []
        if rows and (latest := self.games.load_if_sound(rows[0]["game"])):
            position = latest.game.position
            last_game = [position.players[index].name for index in position.seats_next_time]
            teams = [team.model_dump() for team in position.teams_of(position.seats_next_time)]
        known = list(names.values())[:NAMES_REMEMBERED]
        return {"names": known, "last_game": last_game} | ({"last_teams": teams} if teams else {})

    def records(self) -> list[dict[str, Any]]:
        """Each player's record, under the name as it was last spelled; most wins first."""
        with self._database.transaction() as db:
            rows = db.execute(
                """
                SELECT
                    (SELECT CAST(name AS TEXT) FROM seats WHERE name_key = r.name_key
                        ORDER BY game DESC) AS name,
                    CAST((SELECT max(best_turn) FROM seats WHERE name_key = r.name_key)
                        AS INTEGER) AS best_turn,
                    games, wins, turns, farkles, 1.0 * farkles / max(turns, 1) AS farkle_rate
                FROM records AS r ORDER BY wins DESC, games DESC, name_key
                """
            )
            return [dict(row) for row in rows if row["name"] is not None]

    def standings(self, since: datetime | None, until: datetime | None) -> list[standings.Standing]:
        with self._database.transaction() as db:
            return standings.read(db, since, until)

    def solo_record(self, name: str, rules: Rules, before: int) -> Result | None:
        with self._database.transaction() as db:
            return solo.record(db, name, rules, before)

    def rule_sets(self) -> list[Rules]:
        with self._database.transaction() as db:
            return [rules for rules in rule_sets.read(db).values() if rules]

    def save_rule_set(self, name: str, rules: Rules) -> None:
        with self._database.transaction() as db:
            rule_sets.save(db, name, rules)

    def delete_rule_set(self, name: str) -> bool:
        with self._database.transaction() as db:
            return rule_sets.delete(db, name)

"""Everything kept in the data folder's database, and the lists made from it."""

from pathlib import Path
from typing import Any

from scorekeeper.game.chart import rules_name
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.rules import Rules
from scorekeeper.game.values import name_key
from scorekeeper.store.backups import Backups
from scorekeeper.store.database import Database
from scorekeeper.store.games import LARGEST_ID, Games
from scorekeeper.store.keys import Keys

GAMES_A_PAGE = 20
NAMES_REMEMBERED = 30
MAX_RULE_SETS = 50
_SEATS_SEARCHED_FOR_NAMES = 300


class Store:
    def __init__(self, data_dir: Path) -> None:
        self._database = Database(data_dir)
        self._backups = Backups(data_dir)
        self.games = Games(self._database, self._backups)
        self.keys = Keys(self._database)

    def close(self) -> None:
        self._backups.finish()
        self._database.close()

    def history(self, before: int | None = None) -> dict[str, Any]:
        """A page of games, newest first."""
        with self._database.transaction() as db:
            rows = db.execute(
                "SELECT * FROM games WHERE id < ? ORDER BY id DESC LIMIT ?",
                (max(0, min(before or LARGEST_ID, LARGEST_ID)), GAMES_A_PAGE + 1),
            ).fetchall()
            seats = "SELECT name, total FROM seats WHERE game = ? ORDER BY player"
            games = [
                {
                    **{key: row[key] for key in ("id", "started", "updated", "winner")},
                    "over": bool(row["over"]),
                    "rules_name": rules_name(Rules.model_validate_json(row["rules"])),
                    "players": [dict(seat) for seat in db.execute(seats, (row["id"],))],
                }
                for row in rows[:GAMES_A_PAGE]
            ]
        return {"games": games, "more": len(rows) > GAMES_A_PAGE}

    def recent_players(self) -> dict[str, list[str]]:
        with self._database.transaction() as db:
            rows = db.execute(
                "SELECT * FROM seats ORDER BY game DESC, player DESC LIMIT ?",
                (_SEATS_SEARCHED_FOR_NAMES,),
            ).fetchall()
        rows.sort(key=lambda row: (-row["game"], row["player"]))
        names: dict[str, str] = {}
        for row in rows:
            names.setdefault(row["name_key"], row["name"])
        return {
            "names": list(names.values())[:NAMES_REMEMBERED],
            "last_game": [row["name"] for row in rows if row["game"] == rows[0]["game"]],
        }

    def records(self) -> list[dict[str, Any]]:
        """Each player's record, under the name as it was last spelled; most wins first."""
        with self._database.transaction() as db:
            rows = db.execute(
                """
                SELECT
                    (SELECT name FROM seats WHERE name_key = r.name_key ORDER BY game DESC) AS name,
                    (SELECT max(best_turn) FROM seats WHERE name_key = r.name_key) AS best_turn,
                    games, wins, turns, farkles, 1.0 * farkles / turns AS farkle_rate
                FROM records AS r ORDER BY wins DESC, games DESC, name_key
                """
            )
            return [dict(row) for row in rows]

    def rule_sets(self) -> list[Rules]:
        with self._database.transaction() as db:
            rows = db.execute("SELECT rules FROM rule_sets ORDER BY name_key").fetchall()
        return [Rules.model_validate_json(row["rules"]) for row in rows]

    def save_rule_set(self, name: str, rules: Rules) -> None:
        named = rules.model_copy(update={"name": name}).model_dump_json()
        with self._database.transaction() as db:
            db.execute("INSERT OR REPLACE INTO rule_sets VALUES (?, ?)", (name_key(name), named))
            if db.execute("SELECT count(*) FROM rule_sets").fetchone()[0] > MAX_RULE_SETS:
                raise IllegalMove(f"{MAX_RULE_SETS} rule sets are saved already. Delete one first.")

    def delete_rule_set(self, name: str) -> bool:
        with self._database.transaction() as db:
            found = db.execute("DELETE FROM rule_sets WHERE name_key = ?", (name_key(name),))
            return found.rowcount > 0

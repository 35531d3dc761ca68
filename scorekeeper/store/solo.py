"""A player's best solo game."""

import json
import sqlite3
from contextlib import suppress

from scorekeeper.game.names import name_key
from scorekeeper.game.rules import Rules
from scorekeeper.game.solo import Result
from scorekeeper.game.stored import load_rules

_EARLIER_SOLO_GAMES = """
SELECT rules, json_group_array(json_array(turns, total)) AS results
FROM seats AS own JOIN games ON id = own.game
WHERE name_key = ? AND id < ? AND over
AND NOT EXISTS (SELECT 1 FROM seats WHERE game = id AND player > 0)
AND NOT EXISTS (
    SELECT 1 FROM steps WHERE game = id AND number <= head
    AND (instr(events, '"kind":"adjusted"') OR instr(events, '"kind":"rules_changed"'))
)
GROUP BY rules
"""


def record(db: sqlite3.Connection, name: str, rules: Rules, before: int) -> Result | None:
    """Among the games before that one, under the same rules by whatever name."""
    results: list[Result] = []
    for row in db.execute(_EARLIER_SOLO_GAMES, (name_key(name), before)):
        # A damaged game holds no record.
        with suppress(ValueError, TypeError):
            if _as_played(load_rules(row["rules"])) == _as_played(rules):
                results += [Result(int(a), int(b)) for a, b in json.loads(row["results"])]
    whole = (result for result in results if result.is_whole(rules))
    return min(whole, key=lambda result: result.rank(rules), default=None)


def _as_played(rules: Rules) -> dict[str, object]:
    return rules.model_dump(exclude={"name", "preset"})

"""The rule sets that a table has saved under names of its own."""

import sqlite3
from contextlib import suppress

from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.names import name_key
from scorekeeper.game.rules import Rules
from scorekeeper.game.stored import dump_rules, load_rules

MAX_RULE_SETS = 50


def read(db: sqlite3.Connection) -> dict[str, Rules | None]:
    """By the key that each is stored under; None for one that is damaged."""
    found: dict[str, Rules | None] = {}
    for key, text in db.execute("SELECT name_key, rules FROM rule_sets ORDER BY name_key"):
        found[key] = None
        with suppress(ValueError):
            found[key] = load_rules(text)
    return found


def save(db: sqlite3.Connection, name: str, rules: Rules) -> None:
    delete(db, name)
    key = name_key(name)
    if read(db).get(key):
        key = f"{key}\n{name}"
    named = rules.model_copy(update={"name": name})
    db.execute("INSERT OR REPLACE INTO rule_sets VALUES (?, ?)", (key, dump_rules(named)))
    if sum(map(bool, read(db).values())) > MAX_RULE_SETS:
        raise IllegalMove(f"{MAX_RULE_SETS} rule sets are saved already. Delete one first.")


def delete(db: sqlite3.Connection, name: str) -> bool:
    """Old sets can have names that now count as one, so the exact spelling goes first."""
    names = {key: rules.name or "" if rules else key for key, rules in read(db).items()}
    alike = [key for key in names if name_key(names[key]) == name_key(name)]
    if alike:
        key = min(alike, key=lambda key: names[key] != name)
        db.execute("DELETE FROM rule_sets WHERE name_key = ?", (key,))
    return bool(alike)

"""Looking a data folder over, and mending it from its backups without losing newer play."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

from scorekeeper.store import folder, loss, rule_sets, saved_game, schema, standings
from scorekeeper.store.backups import write_copy
from scorekeeper.store.folder import StoreError
from scorekeeper.store.loss import Cause, Loss


@dataclass(frozen=True)
class Damage:
    has_database: bool
    loss: Loss | None
    games: list[int]
    rule_sets: list[str]

    def __bool__(self) -> bool:
        return bool(self.loss or self.games or self.rule_sets)


@dataclass(frozen=True)
class Restored:
    games: dict[Path, list[int]]
    """What each backup gave."""
    still_damaged: list[int]
    set_aside: Path | None


def examine(data_dir: Path) -> Damage:
    """Changes nothing, and reads every game. Raises for a database that cannot be opened."""
    version = schema.check(data_dir)
    try:
        lost = loss.noted(data_dir) or loss.find(data_dir, version)
        with schema.scratch_copy(folder.database_file(data_dir) if version else None) as db:
            unreadable = [key for key, rules in rule_sets.read(db).items() if not rules]
            return Damage(version > 0, lost, saved_game.damaged_ids(db), unreadable)
    except sqlite3.Error as error:
        raise schema.explained(error, data_dir) from error


def restore(data_dir: Path, chosen: Path | None = None) -> Restored | None:
    """None if nothing is damaged and no backup was chosen."""
    if chosen and not schema.is_usable_backup(chosen):
        raise StoreError(f"{chosen} is not a sound backup that this version can read.")
    with folder.sole_use(data_dir, "Stop it, then restore."):
        try:
            damage = examine(data_dir)
        except schema.DamagedDatabase:
            damage = Damage(False, loss.noted(data_dir) or Loss(cause=Cause.MISSING), [], [])
        if not damage and not chosen:
            return None
        try:
            return _restore(data_dir, damage, chosen)
        except sqlite3.Error as error:
            raise schema.explained(error, data_dir) from error
        except OSError as error:
            raise StoreError(f"Cannot restore {data_dir}: {error.strerror}.") from error


def _restore(data_dir: Path, damage: Damage, chosen: Path | None) -> Restored:
    backups = list(schema.sound_backups(data_dir))
    # These give all that they have and the database lacks. The others only mend what is damaged.
    whole = [chosen] if chosen else []
    if damage.loss and not chosen:
        named = damage.loss.backup_in(data_dir)
        whole = [*backups[:1], *(file for file in backups[1:] if file == named)]
    file, draft = folder.database_file(data_dir), data_dir / "restoring"
    brought, damaged = {}, set(damage.games)
    with schema.scratch_copy(file if damage.has_database else None) as db:
        for backup in dict.fromkeys([*whole, *backups]):
            if backup in whole or damaged or None in rule_sets.read(db).values():
                with schema.scratch_copy(backup) as source, db:
                    if games := _bring_back(db, source, damaged, backup in whole):
                        brought[backup] = games
                    if backup in whole:
                        _bring_back_settings(db, source, damage)
                damaged -= set(games)
        with db:
            for key in (key for key, rules in rule_sets.read(db).items() if not rules):
                db.execute("DELETE FROM rule_sets WHERE name_key = ?", (key,))
            standings.sum_afresh(db)
        write_copy(db, draft)
    aside = None
    if old_files := folder.database_files(data_dir):
        aside = folder.new_place_aside(data_dir)
        for old in old_files:
            old.rename(aside / old.name)
    draft.rename(file)
    loss.forget(data_dir)
    return Restored(brought, sorted(damaged), aside)


def _bring_back(
    db: sqlite3.Connection, source: sqlite3.Connection, damaged: set[int], whole: bool
) -> list[int]:
    here, brought = loss.revisions(db), []
    for game_id, revision in sorted(loss.revisions(source).items()):
        wanted = game_id in damaged or (whole and here.get(game_id, -1) < revision)
        if wanted and saved_game.read_if_sound(source, game_id):
            _copy_game(db, source, game_id)
            brought.append(game_id)
    sets = rule_sets.read(db)
    for key, rules in rule_sets.read(source).items():
        if rules and not sets.get(key) and (whole or key in sets):
            _copy(db, source, "rule_sets", "name_key", key)
    return brought


def _copy_game(db: sqlite3.Connection, source: sqlite3.Connection, game_id: int) -> None:
    rematches = db.execute("SELECT id FROM games WHERE rematch_of = ?", (game_id,)).fetchall()
    db.execute("DELETE FROM games WHERE id = ?", (game_id,))
    # The game that this one is a rematch of may be gone.
    first = source.execute("SELECT rematch_of FROM games WHERE id = ?", (game_id,)).fetchone()[0]
    if not db.execute("SELECT 1 FROM games WHERE id = ?", (first,)).fetchone():
        source.execute("UPDATE games SET rematch_of = NULL WHERE id = ?", (game_id,))
    for table, column in (("games", "id"), ("steps", "game"), ("seats", "game")):
        _copy(db, source, table, column, game_id)
    for (rematch,) in rematches:
        db.execute("UPDATE games SET rematch_of = ? WHERE id = ?", (game_id, rematch))


def _bring_back_settings(
    db: sqlite3.Connection, source: sqlite3.Connection, damage: Damage
) -> None:
    if (damage.loss and damage.loss.cause is Cause.MISSING) or not damage.has_database:
        _copy(db, source, "settings", "key", "pairing")
    if max(saved_game.ids(db), default=0) <= loss.last_id(source):
        _copy(db, source, "settings", "key", "followed")
    loss.reserve_ids(db, source)


def _copy(
    db: sqlite3.Connection, source: sqlite3.Connection, table: str, column: str, value: int | str
) -> None:
    for row in source.execute(f"SELECT * FROM {table} WHERE {column} = ?", (value,)):
        db.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)

"""Noticing that the database has gone back in time.

SQLite takes a damaged write-ahead log for one that a power cut ended, and drops the rest of it
without a word. So the count of changes is also kept in a file beside it, written after each commit.
"""

import shutil
import sqlite3
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from pydantic import BaseModel

from scorekeeper.store import folder, schema

_FIRST_SCHEMA_WITH_TALLY = 2


class Cause(StrEnum):
    MISSING = "missing"
    BEHIND = "behind"


class Loss(BaseModel, frozen=True):
    cause: Cause
    backup: str | None = None
    """The name of the newest sound backup when the loss was noticed."""

    def backup_in(self, data_dir: Path) -> Path | None:
        return folder.backups_dir(data_dir) / self.backup if self.backup else None

    def described(self, data_dir: Path) -> str:
        what = {
            Cause.MISSING: "The saved games are missing: their database was removed or damaged.",
            Cause.BEHIND: "The saved games were damaged, and their latest changes are missing.",
        }[self.cause]
        if backup := self.backup_in(data_dir):
            return (
                f"{what} To bring back what the backup {backup} holds, stop the scorekeeper and "
                f"run {folder.restore_command(data_dir)}. Games played until then are kept."
            )
        return f"{what} There is no backup, so check the scores before you play on."


def tally_file(data_dir: Path) -> Path:
    return data_dir / "tally"


def _note_file(data_dir: Path) -> Path:
    return data_dir / "loss.json"


def noted(data_dir: Path) -> Loss | None:
    """The loss that an earlier start noticed, until it is restored or accepted."""
    with suppress(OSError, ValueError):
        return Loss.model_validate_json(_note_file(data_dir).read_bytes())
    return None


def note(data_dir: Path, loss: Loss) -> None:
    """Also copies the files aside, since opening them will write over what is left of the log."""
    if files := folder.database_files(data_dir):
        aside = folder.new_place_aside(data_dir)
        for file in files:
            shutil.copy(file, aside)
    _note_file(data_dir).write_text(loss.model_dump_json(), encoding="utf-8")


def forget(data_dir: Path) -> None:
    _note_file(data_dir).unlink(missing_ok=True)


def find(data_dir: Path, version: int) -> Loss | None:
    """Changes nothing. `version` is what `schema.check` said of the database."""
    tallied = None
    with suppress(OSError, ValueError):
        tallied = int(tally_file(data_dir).read_bytes())
    if version == 0:
        cause = Cause.MISSING if tallied or folder.backups(data_dir) else None
    else:
        cause = Cause.BEHIND if _is_behind(data_dir, version, tallied) else None
    if cause is None:
        return None
    backup = next(schema.sound_backups(data_dir), None)
    return Loss(cause=cause, backup=backup.name if backup else None)


def _is_behind(data_dir: Path, version: int, tallied: int | None) -> bool:
    file = folder.database_file(data_dir)
    if _is_a_backup_put_in_place(file):
        return False
    if tallied is not None:
        with schema.read_only(file) as db:
            return tallied > (changes(db) if version >= _FIRST_SCHEMA_WITH_TALLY else 0)
    backup = next(schema.sound_backups(data_dir), None)
    if backup is None:
        return False
    with schema.read_only(backup) as copy, schema.read_only(file) as db:
        then, now = revisions(copy), revisions(db)
        fell_back = any(now[game] < then[game] for game in then.keys() & now.keys())
        return fell_back or last_id(db) < last_id(copy)


def _is_a_backup_put_in_place(file: Path) -> bool:
    """The header says whether the file uses a write-ahead log, which only backups do not."""
    with file.open("rb") as opened:
        return opened.read(19)[18:] == b"\x01"


def changes(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT total(changes) FROM tally").fetchone()[0])


def revisions(db: sqlite3.Connection) -> dict[int, int]:
    return dict(map(tuple, db.execute("SELECT id, CAST(revision AS INTEGER) FROM games")))


def last_id(db: sqlite3.Connection) -> int:
    """The highest id that any game has had."""
    query = "SELECT total(seq) FROM sqlite_sequence WHERE name = 'games'"
    return int(db.execute(query).fetchone()[0])


def reserve_ids(db: sqlite3.Connection, backup: sqlite3.Connection) -> None:
    """New games must not take the ids of those that the backup can bring back."""
    highest = max(last_id(db), last_id(backup))
    db.execute("DELETE FROM sqlite_sequence WHERE name = 'games'")
    db.execute("INSERT INTO sqlite_sequence VALUES ('games', ?)", (highest,))

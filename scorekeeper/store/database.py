"""The database file: checking it, bringing its schema up to date, and transactions on it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from scorekeeper.store import folder
from scorekeeper.store.folder import StoreError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
"""The schema's version is the number of these that it has been through."""


def damaged(data_dir: Path) -> StoreError:
    file, backups = folder.database_file(data_dir), folder.backups(data_dir)
    remedy = "There is no backup yet, so the next start will have no games."
    if backups:
        remedy = f"Then copy the newest backup, {backups[-1]}, to {file} and start again."
    return StoreError(
        f"The database {file} is damaged, and has been left as it is. With the scorekeeper "
        f"stopped, move it to another folder, with any {file.name}-wal and {file.name}-shm "
        f"beside it. {remedy}"
    )


def _explained(error: sqlite3.Error, data_dir: Path) -> StoreError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return damaged(data_dir)
    cause = {
        sqlite3.SQLITE_FULL: "is full",
        sqlite3.SQLITE_READONLY: "is read-only",
        sqlite3.SQLITE_BUSY: "is busy with another program",
    }.get(code, f"is full, read-only or failing ({error})")
    return StoreError(f"The disk that holds {data_dir} {cause}, so nothing was changed.")


def check(data_dir: Path) -> int:
    """The schema's version, 0 for no database yet. Refuses a damaged or newer one, untouched."""
    file = folder.database_file(data_dir)
    if not file.exists():
        return 0
    # Merely reading makes a write-ahead log, unless SQLite is told that there is none to read.
    mode = "mode=ro" if file.with_name(f"{file.name}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?{mode}", uri=True)) as db:
            version: int = db.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise StoreError(
                    f"{file} was written by a newer version of the scorekeeper, and has been "
                    "left as it is. Update the scorekeeper, or use another --data-dir."
                )
            sound = db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
            tables = db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
    except sqlite3.Error as error:
        raise _explained(error, data_dir) from error
    # A file with no schema is new, unless it is someone else's or backups show that it had one.
    if not sound or (version <= 0 and (tables or folder.backups(data_dir))):
        raise damaged(data_dir)
    return version


class Database:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self._lock = threading.Lock()
        folder.make(data_dir)
        version = check(data_dir)
        try:
            self._db = sqlite3.connect(folder.database_file(data_dir), check_same_thread=False)
            self._db.row_factory = sqlite3.Row
            # FULL syncs every commit; with less, a power cut can take back the last few.
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON"
            )
            for number, migration in enumerate(MIGRATIONS[version:], version + 1):
                script = migration.read_text(encoding="utf-8")
                self._db.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT")
        except sqlite3.Error as error:
            raise _explained(error, data_dir) from error

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is on disk when the block ends, or none of it and a `StoreError`."""
        try:
            with self._lock, self._db:
                yield self._db
        except sqlite3.Error as error:
            raise _explained(error, self.data_dir) from error

    def close(self) -> None:
        with self._lock:
            self._db.close()

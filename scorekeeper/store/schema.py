"""Opening a database file: checking it, and bringing its schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from scorekeeper.store import folder, saved_game
from scorekeeper.store.folder import StoreError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
"""The schema's version is the number of these that it has been through."""


class DamagedDatabase(StoreError):
    def __init__(self, data_dir: Path) -> None:
        remedy = "sets it aside. There is no backup yet, so the table then starts with no games"
        if backup := next(sound_backups(data_dir), None):
            remedy = f"sets it aside, and brings the games back from the backup {backup}"
        super().__init__(
            f"The database {folder.database_file(data_dir)} is damaged, and has been left as it "
            f"is. With the scorekeeper stopped, {folder.restore_command(data_dir)} {remedy}."
        )


def explained(error: sqlite3.Error, data_dir: Path) -> StoreError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return DamagedDatabase(data_dir)
    cause = {
        sqlite3.SQLITE_FULL: "is full",
        sqlite3.SQLITE_READONLY: "is read-only",
        sqlite3.SQLITE_BUSY: "is busy with another program",
    }.get(code, f"is full, read-only or failing ({error})")
    return StoreError(f"The disk that holds {data_dir} {cause}, so nothing was changed.")


def connect(address: Path | str, uri: bool = False) -> sqlite3.Connection:
    db = sqlite3.connect(address, uri=uri, check_same_thread=False)
    db.row_factory = sqlite3.Row
    # One bad byte must not fail a whole query, and with it every game in a list.
    db.text_factory = lambda text: text.decode(errors="replace")
    db.execute("PRAGMA foreign_keys = ON")
    return db


def read_only(file: Path) -> closing[sqlite3.Connection]:
    # Merely reading makes a write-ahead log, unless SQLite is told that there is none to read.
    mode = "mode=ro" if file.with_name(f"{file.name}-wal").exists() else "immutable=1"
    return closing(connect(f"{file.resolve().as_uri()}?{mode}", uri=True))


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def is_sound(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")


def is_usable_backup(file: Path) -> bool:
    try:
        with read_only(file) as db:
            return 0 < version_of(db) <= len(MIGRATIONS) and is_sound(db)
    except sqlite3.Error:
        return False


def sound_backups(data_dir: Path) -> Iterator[Path]:
    """Newest first."""
    return filter(is_usable_backup, reversed(folder.backups(data_dir)))


def check(data_dir: Path) -> int:
    """The schema's version, 0 for no database yet. Refuses a damaged or newer one, untouched."""
    file = folder.database_file(data_dir)
    if not file.exists():
        return 0
    try:
        with read_only(file) as db:
            version = version_of(db)
            if version > len(MIGRATIONS):
                raise StoreError(
                    f"{file} was written by a newer version of the scorekeeper, and has been "
                    "left as it is. Update the scorekeeper, or use another --data-dir."
                )
            sound = is_sound(db)
            tables = db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
    except sqlite3.Error as error:
        raise explained(error, data_dir) from error
    emptied = file.stat().st_size == 0 and folder.backups(data_dir)
    if not sound or emptied or version < 0 or (version == 0 and tables):
        raise DamagedDatabase(data_dir)
    return version


def migrate(db: sqlite3.Connection) -> None:
    """All of it in one transaction."""
    scripts = [file.read_text(encoding="utf-8") for file in MIGRATIONS[version_of(db) :]]
    if not scripts:
        return
    with db:
        db.executescript(f"BEGIN; {''.join(scripts)} PRAGMA user_version = {len(MIGRATIONS)}")
        saved_game.refresh_seats(db)


@contextmanager
def scratch_copy(file: Path | None) -> Iterator[sqlite3.Connection]:
    """The file's contents, or with no file an empty database, in today's schema."""
    with closing(connect("")) as copy:
        if file:
            with read_only(file) as db:
                db.backup(copy)
        migrate(copy)
        yield copy

"""The data folder: where it is, what is in it, and keeping a second server out of it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import platformdirs


class StoreError(Exception):
    """The data folder cannot be read or written. The message says why, and what to do."""


def default_data_dir() -> Path:
    return platformdirs.user_data_path("farkle-scorekeeper", appauthor=False)


def restore_command(data_dir: Path) -> str:
    option = "" if data_dir == default_data_dir() else f' --data-dir "{data_dir.absolute()}"'
    return f"`scorekeeper restore{option}`"


def database_file(data_dir: Path) -> Path:
    return data_dir / "games.sqlite"


def database_files(data_dir: Path) -> list[Path]:
    """The database and SQLite's files beside it, as far as they exist."""
    files = (Path(f"{database_file(data_dir)}{ending}") for ending in ("", "-wal", "-shm"))
    return [file for file in files if file.exists()]


def backups_dir(data_dir: Path) -> Path:
    return data_dir / "backups"


def backups(data_dir: Path) -> list[Path]:
    """The backups of the database, oldest first."""
    return sorted(backups_dir(data_dir).glob(f"games-{'[0-9]' * 6}.sqlite"))


def new_place_aside(data_dir: Path) -> Path:
    """An empty folder for damaged files, which are never deleted."""
    places = (data_dir / "set-aside" / str(number) for number in count(1))
    place = next(place for place in places if not place.exists())
    place.mkdir(parents=True)
    return place


def make(data_dir: Path) -> None:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot make the data folder {data_dir}: {error.strerror}.") from error


@contextmanager
def sole_use(
    data_dir: Path, advice: str = "Stop that one, or give this one its own --data-dir."
) -> Iterator[None]:
    """Holds the folder for one server. SQLite's lock is portable, and dies with the process."""
    make(data_dir)
    try:
        lock = sqlite3.connect(data_dir / "server.lock", timeout=0)
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise StoreError(
                f"Another scorekeeper is already using {data_dir}. {advice}"
            ) from error
        raise StoreError(f"Cannot write to the data folder {data_dir}: {error}.") from error
    with closing(lock):
        yield

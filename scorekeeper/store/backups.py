"""Copies of the database, made after each game without holding up play."""

import logging
import sqlite3
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from scorekeeper.store import folder

BACKUPS_KEPT = 10

_log = logging.getLogger(__name__)


class Backups:
    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir
        self._worker = ThreadPoolExecutor(1, "backups")
        self._latest: Future[None] | None = None

    def request(self) -> None:
        if self._latest:
            self._latest.cancel()  # only if it is still waiting: this one will cover it
        self._latest = self._worker.submit(self._back_up)

    def finish(self) -> None:
        self._worker.shutdown()

    def _back_up(self) -> None:
        partial = folder.backups_dir(self._data_dir) / "partial"
        try:
            partial.parent.mkdir(exist_ok=True)
            partial.unlink(missing_ok=True)
            try:
                self._copy_to(partial)
                self._rotate_in(partial)
            finally:
                partial.unlink(missing_ok=True)
        except (OSError, sqlite3.Error) as error:
            _log.warning("The games could not be backed up to %s: %s", partial.parent, error)

    def _copy_to(self, file: Path) -> None:
        with (
            closing(sqlite3.connect(folder.database_file(self._data_dir))) as live,
            closing(sqlite3.connect(file)) as copy,
        ):
            live.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            # A copy of a damaged database must not push out the good ones.
            if copy.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError("the database is damaged")

    def _rotate_in(self, file: Path) -> None:
        # Numbered rather than dated, since a Pi with no network does not know the time.
        earlier = folder.backups(self._data_dir)
        number = int(earlier[-1].stem.removeprefix("games-")) + 1 if earlier else 1
        file.rename(file.with_name(f"games-{number:06}.sqlite"))
        for old in earlier[: 1 - BACKUPS_KEPT]:
            old.unlink()

"""Copies of the database, made after each game without holding up play, and kept by age."""

import logging
import sqlite3
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from datetime import date
from pathlib import Path

from scorekeeper.store import folder, loss, schema

GAMES_KEPT, DAYS_KEPT, MONTHS_KEPT = 10, 7, 6
"""The last backup stays of each of so many games, and of days and months with a game in them."""

_log = logging.getLogger(__name__)


class Backups:
    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir
        self._worker = ThreadPoolExecutor(1, "backups")
        self._latest: Future[None] | None = None
        self._made_after: dict[int, Path] = {}

    def request(self, game_id: int) -> None:
        if self._latest:
            self._latest.cancel()  # only if it is still waiting: this one will cover it
        self._latest = self._worker.submit(self._back_up, game_id)

    def finish(self) -> None:
        self._worker.shutdown()

    def _back_up(self, game_id: int) -> None:
        partial = folder.backups_dir(self._data_dir) / "partial"
        try:
            partial.parent.mkdir(exist_ok=True)
            try:
                with closing(sqlite3.connect(folder.database_file(self._data_dir))) as live:
                    write_copy(live, partial)
                made = partial.rename(self._next_name())
            finally:
                partial.unlink(missing_ok=True)
            outdated, self._made_after[game_id] = self._made_after.get(game_id), made
            self._thin_out(outdated)
        except (OSError, sqlite3.Error) as error:
            _log.warning("The games could not be backed up to %s: %s", partial.parent, error)

    def _next_name(self) -> Path:
        # Numbered rather than dated, since a Pi with no network does not know the time.
        earlier = folder.backups(self._data_dir)
        number = int(earlier[-1].stem.removeprefix("games-")) + 1 if earlier else 1
        return folder.backups_dir(self._data_dir) / f"games-{number:06}.sqlite"

    def _thin_out(self, outdated: Path | None) -> None:
        """`outdated` is the backup from when the same game ended before, and was undone."""
        files = folder.backups(self._data_dir)
        by_day = {date.fromtimestamp(file.stat().st_mtime): file for file in files}
        by_month = {day.replace(day=1): file for day, file in by_day.items()}
        lost = loss.noted(self._data_dir)
        kept = {
            *[file for file in files if file != outdated][-GAMES_KEPT:],
            *sorted(by_day.values())[-DAYS_KEPT:],
            *sorted(by_month.values())[-MONTHS_KEPT:],
            lost and lost.backup_in(self._data_dir),
        }
        for file in files:
            if file not in kept:
                file.unlink()


def write_copy(db: sqlite3.Connection, file: Path) -> None:
    """One whole file, with no write-ahead log."""
    file.unlink(missing_ok=True)
    with closing(sqlite3.connect(file)) as copy:
        db.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")
        # A copy of a damaged database must not push out the good ones.
        if not schema.is_sound(copy):
            raise sqlite3.DatabaseError("the database is damaged")

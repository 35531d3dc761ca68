"""The open database, and transactions on it."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scorekeeper.store import folder, loss, schema
from scorekeeper.store.folder import StoreError

_log = logging.getLogger(__name__)


class Database:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self._lock = threading.Lock()
        folder.make(data_dir)
        try:
            self._open()
        except sqlite3.Error as error:
            raise schema.explained(error, data_dir) from error
        except OSError as error:
            raise StoreError(f"Cannot use {error.filename}: {error.strerror}.") from error

    def _open(self) -> None:
        found = loss.find(self.data_dir, schema.check(self.data_dir))
        # An earlier loss stands, since only its backup holds what went then.
        self.loss = loss.noted(self.data_dir) or found
        if found and self.loss:
            loss.note(self.data_dir, self.loss)
        self._db = schema.connect(folder.database_file(self.data_dir))
        # FULL syncs every commit; with less, a power cut can take back the last few.
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
        schema.migrate(self._db)
        if self.loss:
            _log.warning("%s", self.loss.described(self.data_dir))
            backup = self.loss.backup_in(self.data_dir)
            if backup and schema.is_usable_backup(backup):
                with schema.read_only(backup) as copy, self._db:
                    loss.reserve_ids(self._db, copy)
        self._tally(loss.changes(self._db), "wb")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is on disk when the block ends, or none of it and a `StoreError`."""
        try:
            with self._lock:
                before, count = self._db.total_changes, None
                with self._db:
                    yield self._db
                    if self._db.total_changes > before:
                        self._db.execute("UPDATE tally SET changes = changes + 1")
                        count = loss.changes(self._db)
                if count:
                    self._tally(count)
        except sqlite3.Error as error:
            raise schema.explained(error, self.data_dir) from error

    def _tally(self, count: int, mode: str = "r+b") -> None:
        """Written in place and never synced: a count that lags raises no false alarm."""
        with suppress(OSError), loss.tally_file(self.data_dir).open(mode) as file:
            file.write(b"%d" % count)

    def accept_loss(self) -> None:
        try:
            loss.forget(self.data_dir)
        except OSError as error:
            raise StoreError(f"Cannot change {self.data_dir}: {error.strerror}.") from error
        self.loss = None

    def close(self) -> None:
        with self._lock:
            self._db.close()

"""Solved games, kept so that a rule set is solved once. Losing one costs only time."""

import hashlib
import io
import logging
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from scorekeeper.game.odds.sweep import Array

log = logging.getLogger(__name__)

MOST_BYTES = 50_000_000
_FORMAT = 1
"""Raise it when the solvers or their tables change."""


def packed(tables: dict[str, Array]) -> bytes:
    content = io.BytesIO()
    np.savez(content, **tables)  # type: ignore[arg-type]
    return content.getvalue()


def unpacked(content: bytes) -> dict[str, Array]:
    with np.lib.npyio.NpzFile(io.BytesIO(content)) as tables:
        return {name: np.asarray(table, float) for name, table in tables.items()}


class SolvedGames:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "solved"

    def load(self, terms: object) -> dict[str, Array] | None:
        file = self._file(terms)
        try:
            tables = unpacked(file.read_bytes())
        except (OSError, ValueError, EOFError, NotImplementedError, zipfile.BadZipFile):
            return None
        with suppress(OSError):
            file.touch()
        return tables

    def save(self, terms: object, content: bytes) -> None:
        """To make room, those longest unused are deleted."""
        try:
            self._folder.mkdir(exist_ok=True)
            room = MOST_BYTES - len(content)
            for file in sorted(self._folder.glob("*.npz"), key=lambda f: -f.stat().st_mtime):
                room -= file.stat().st_size
                if room < 0:
                    file.unlink()
            self._file(terms).write_bytes(content)
        except OSError as error:
            log.warning("A solved game could not be kept, so it will be solved again: %s", error)

    def _file(self, terms: object) -> Path:
        digest = hashlib.sha256(f"{_FORMAT} {terms!r}".encode()).hexdigest()
        return self._folder / f"{digest[:24]}.npz"

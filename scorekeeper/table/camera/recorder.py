"""The switch "Record this game": it starts a recording, and remembers how the last one ended."""

import itertools
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from scorekeeper.table.camera.errors import CameraRefusalError
from scorekeeper.table.camera.recording import MOST_BYTES, Ending, Recording, has_room
from scorekeeper.table.table import Table
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.throws import Throw

FOLDER = "recordings"

_WHY = {
    Ending.SWITCHED_OFF: "",
    Ending.GAME_OVER: "The game is over, and so is its recording.",
    Ending.FULL: f"Recording stopped at its limit of {MOST_BYTES // 10**9} GB.",
    Ending.NO_ROOM: "Recording stopped, to leave room on the disk for the games.",
    Ending.TOO_SLOW: "Recording stopped, since the disk cannot keep up.",
    Ending.FAILED: "Recording stopped, since it could not be written.",
}


class Recorder:
    def __init__(
        self, data_dir: Path, table: Table, reader: Reader, announce: Callable[[str], None]
    ) -> None:
        self._data_dir = data_dir
        self._table = table
        self._reader = reader
        self._announce = announce
        self._latest: Recording | None = None
        table.on_outcome = self._note_outcome

    @property
    def current(self) -> Recording | None:
        latest = self._latest
        return latest if latest and latest.ending is None else None

    def describe(self) -> dict[str, Any] | None:
        if (latest := self._latest) is None:
            return None
        return {
            "folder": f"{FOLDER}/{latest.folder.name}",
            "megabytes": round(latest.size / 10**6),
            "ended": _WHY[latest.ending] if latest.ending else "",
        }

    def start(self) -> None:
        if self.current:
            return
        try:
            if not has_room(self._data_dir):
                raise CameraRefusalError("The disk is too full to record. The games need the room.")
            folder = self._new_folder()
        except OSError as error:
            raise CameraRefusalError(f"A recording cannot be saved: {error.strerror}.") from error
        self._latest = Recording(folder, self._table, self._reader, self._tell)

    def stop(self) -> None:
        """Returns once all of it is on the disk."""
        if self._latest:
            self._latest.close()

    def _new_folder(self) -> Path:
        name = f"{datetime.now():%Y-%m-%d-%H%M}"
        names = itertools.chain([name], (f"{name}-{count}" for count in itertools.count(2)))
        folders = (self._data_dir / FOLDER / name for name in names)
        folder = next(folder for folder in folders if not folder.exists())
        folder.mkdir(mode=0o700, parents=True)
        return folder

    def _tell(self, ending: Ending) -> None:
        self._announce(_WHY[ending])

    def _note_outcome(self, throw: Throw, dice: tuple[int, ...] | None) -> None:
        if recording := self.current:
            recording.note_outcome(throw, dice)

"""One game being recorded. A thread of its own does the writing, so the game never waits for it."""

import json
import logging
import math
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

import cv2
import numpy as np

from scorekeeper.table.camera.recording_labels import Call, clip_labels, still_labels
from scorekeeper.table.table import Table, UnknownGame
from scorekeeper.vision.cameras import recorded
from scorekeeper.vision.cameras.mjpeg import decode
from scorekeeper.vision.cameras.source import Shot
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reading import Frame
from scorekeeper.vision.throws import Throw

log = logging.getLogger(__name__)

MOST_BYTES = 2 * 10**9
KEEP_FREE_BYTES = 10**9
"""The room on the disk that is left to the games and their backups."""
MOST_WAITING = 150
"""Frames that may wait for the disk: ten seconds' worth."""
AFTER_THE_GAME_S = 60.0
"""How long a recording outlasts the win, since the last roll may yet be corrected."""

_QUALITY = (cv2.IMWRITE_JPEG_QUALITY, 85)
_SETTLING_S = 1.5
"""Every frame is kept for this long after a change, and then one in _STILL_EVERY_S."""
_STILL_EVERY_S = 3.0
_CHANGED_LEVELS = 12
_CLOSE_S = 5.0
_POLL_S = 0.2


class Ending(Enum):
    SWITCHED_OFF = auto()
    GAME_OVER = auto()
    FULL = auto()
    NO_ROOM = auto()
    TOO_SLOW = auto()
    FAILED = auto()


def has_room(folder: Path) -> bool:
    return shutil.disk_usage(folder).free > KEEP_FREE_BYTES


class Recording:
    """`new_clip`, `film` and `note_call` are the vision thread's. No method touches the disk."""

    def __init__(
        self, folder: Path, table: Table, reader: Reader, on_end: Callable[[Ending], None]
    ) -> None:
        self.folder = folder
        self.size = 0
        self.ending: Ending | None = None
        self._table = table
        self._reader = reader
        self._on_end = on_end
        self._clips: list[str] = []
        self._calls: list[Call] = []
        self._camcorder = _Camcorder()
        self._time = 0.0
        self._game: int | None = None
        self._revision: int | None = None
        self._won_at = math.inf
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._thread = Thread(target=self._work, name="recording", daemon=True)
        self._thread.start()

    def new_clip(self) -> None:
        """A clip is all that one watcher saw, from its first frame."""
        self._clips.append(f"clip-{len(self._clips) + 1}.mjpeg")
        self._camcorder = _Camcorder()
        self._jobs.put(self._write_labels)

    def film(self, shot: Shot) -> Shot:
        """Gives back the frame and its time as a replay will have them. Watch those."""
        shot, jpeg = self._camcorder.film(shot)
        self._time = shot.time
        if self._jobs.qsize() > MOST_WAITING:
            self._end(Ending.TOO_SLOW)
        else:
            entry = recorded.entry(shot, jpeg)
            self._jobs.put(partial(self._append, self._clips[-1], entry))
        return shot

    def note_call(self, throw: Throw, shot: Shot) -> None:
        still = f"{len(self._calls) + 1:04}.jpg"
        seen = self._reader.read(shot.frame)
        self._calls.append(Call(self._clips[-1], self._time, throw, still, seen, shot.logo))
        self._jobs.put(partial(self._append, f"stills/{still}", self._camcorder.jpeg))
        self._jobs.put(self._write_labels)

    def note_outcome(self, throw: Throw, dice: tuple[int, ...] | None) -> None:
        for call in self._calls:
            if (call.throw.id, call.throw.time) == (throw.id, throw.time):
                call.became = dice
                self._jobs.put(self._write_labels)

    def close(self) -> None:
        self._end(Ending.SWITCHED_OFF)
        self._thread.join(_CLOSE_S)

    def _end(self, ending: Ending) -> None:
        if self.ending is None:
            self.ending = ending
            self._on_end(ending)

    def _work(self) -> None:
        try:
            look_at = 0.0
            while self.ending is None or not self._jobs.empty():
                with suppress(Empty):
                    self._jobs.get(timeout=_POLL_S)()
                if time.monotonic() >= look_at:
                    look_at = time.monotonic() + _POLL_S
                    self._follow_the_game()
        except Exception:
            log.exception("The recording could not be written.")
            self._end(Ending.FAILED)

    def _follow_the_game(self) -> None:
        """Notes each change to the game, since a typed roll shows what the camera missed."""
        followed = self._table.followed
        if self._game is None and self._calls:
            self._game = followed
        if self._game not in (None, followed):
            self._end(Ending.GAME_OVER)
        elif followed is not None and self._clips:
            with suppress(UnknownGame):
                self._note_state(followed)

    def _note_state(self, game_id: int) -> None:
        game = self._table.game(game_id).game
        if game.position.winner is None:
            self._won_at = math.inf
        elif self._revision is not None:
            self._won_at = min(self._won_at, time.monotonic())
        else:
            return  # The last game, which was over before this began.
        if game.revision != self._revision:
            self._revision, roll = game.revision, game.position.last_roll
            line = {
                "clip": self._clips[-1],
                "time": round(self._time, 2),
                "game": game_id,
                "revision": game.revision,
                "last_roll": roll and roll.dice,
            }
            self._append("game.jsonl", f"{json.dumps(line)}\n".encode())
        if time.monotonic() - self._won_at >= AFTER_THE_GAME_S:
            self._end(Ending.GAME_OVER)

    def _append(self, name: str, data: bytes) -> None:
        if self.size + len(data) > MOST_BYTES:
            self._end(Ending.FULL)
        elif not has_room(self.folder):
            self._end(Ending.NO_ROOM)
        if self.ending not in (Ending.FULL, Ending.NO_ROOM):
            (self.folder / name).parent.mkdir(exist_ok=True)
            with (self.folder / name).open("ab") as file:
                self.size += file.write(data)

    def _write_labels(self) -> None:
        stills = self.folder / "stills"
        calls = [call for call in list(self._calls) if (stills / call.still).exists()]
        for folder, lines in [
            (self.folder, clip_labels(list(self._clips), calls)),
            (stills, still_labels(calls)),
        ]:
            folder.mkdir(exist_ok=True)
            draft = folder / "labels.new"
            draft.write_text("".join(f"{json.dumps(line)}\n" for line in lines), "utf-8")
            draft.replace(folder / "labels.jsonl")


class _Camcorder:
    """Compresses one clip's frames. A table lies still for most of a game, and costs little."""

    def __init__(self) -> None:
        self._start: float | None = None
        self.jpeg = b""
        """The last picture kept."""
        self._kept: tuple[Frame, Frame] | None = None
        self._kept_at = self._changed_at = -math.inf

    def film(self, shot: Shot) -> tuple[Shot, bytes]:
        """The frame as it is kept, and its JPEG; or the last frame again, and no bytes."""
        self._start = shot.time if self._start is None else self._start
        shot = replace(shot, time=shot.time - self._start)
        sample = cv2.resize(shot.frame, (480, 270), interpolation=cv2.INTER_LINEAR)
        glance = np.asarray(cv2.resize(sample, (96, 54), interpolation=cv2.INTER_AREA), np.uint8)
        if not self._kept or shot.cut or cv2.absdiff(glance, self._kept[1]).max() > _CHANGED_LEVELS:
            self._changed_at = shot.time
        elif (
            shot.time - self._changed_at > _SETTLING_S
            and shot.time - self._kept_at < _STILL_EVERY_S
        ):
            return replace(shot, frame=self._kept[0]), b""
        self.jpeg = cv2.imencode(".jpg", shot.frame, _QUALITY)[1].tobytes()
        frame = decode(self.jpeg)
        assert frame is not None
        self._kept, self._kept_at = (frame, glance), shot.time
        return replace(shot, frame=frame), self.jpeg

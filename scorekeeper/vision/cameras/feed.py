"""The capture thread: it keeps a camera open, holds its newest frame and notices when it dies."""

import logging
import time
from contextlib import closing
from dataclasses import replace
from threading import Condition, Event, Thread

import numpy as np

from scorekeeper.vision.cameras.source import CameraError, Shot, Shots, Source
from scorekeeper.vision.reading import Frame

log = logging.getLogger(__name__)

STALE_S = 3.0
"""With no new picture for this long, the players are told."""

REOPEN_FROZEN_S = 10.0
"""A camera that repeats one picture for this long is opened anew."""

RETRY_S = 1.0
"""The wait before a camera that failed is tried again."""

_CLOSE_S = 0.3
"""How long closing waits for the capture thread. A driver may block it for much longer."""


class Feed:
    """Frames that nobody took in time are dropped, so a slow reader never falls behind."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._stop = Event()
        self._changed = Condition()
        self._newest: Shot | None = None
        self._last_frame: Frame | None = None
        self._last_new_at = time.monotonic()
        self._failure = ""
        self._repeating = False
        self._thread = Thread(target=self._keep_open, name="camera", daemon=True)
        self._thread.start()

    def next(self, timeout_s: float) -> Shot | None:
        """The newest frame not yet taken, if one comes in time. CameraError while it is down."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest is not None, timeout_s)
            shot, self._newest = self._newest, None
            if shot is None and (trouble := self._trouble()):
                raise CameraError(trouble)
            return shot

    def close(self) -> None:
        self._stop.set()
        self._thread.join(_CLOSE_S)

    def _trouble(self) -> str:
        if self._failure or self._last_frame is None or self._age() < STALE_S:
            return self._failure
        if self._repeating:
            return f"The picture from {self.source.name} is frozen, or its lens is covered."
        return f"{self.source.name} has stopped sending pictures."

    def _age(self) -> float:
        return time.monotonic() - self._last_new_at

    def _keep_open(self) -> None:
        while not self._stop.is_set():
            try:
                self._capture()
            except CameraError as error:
                self._failure = str(error)
            except Exception:
                failure = "The camera ran into an error, and is being opened again."
                if failure != self._failure:
                    log.exception(failure)
                self._failure = failure
            self._stop.wait(RETRY_S)

    def _capture(self) -> None:
        opened_at = time.monotonic()
        cut = True
        with closing(self.source.shots(self._stop)) as shots:
            for shot in shots:
                if self._stop.is_set():
                    return
                # A repeat is held back: dice frozen in mid-tumble would seem to have settled.
                self._repeating = self.source.live and _same(shot.frame, self._last_frame)
                if not self._repeating:
                    self._offer(shot, cut)
                    cut = False
                elif min(self._age(), time.monotonic() - opened_at) > REOPEN_FROZEN_S:
                    return

    def _offer(self, shot: Shot, cut: bool) -> None:
        with self._changed:
            dropped_a_cut = self._newest is not None and self._newest.cut
            cut = cut or shot.cut or dropped_a_cut or self._age() >= STALE_S
            self._newest = replace(shot, cut=cut)
            self._last_frame, self._last_new_at, self._failure = shot.frame, time.monotonic(), ""
            self._changed.notify_all()


def _same(frame: Frame, other: Frame | None) -> bool:
    return other is not None and np.array_equal(frame[::4], other[::4])


def follow(source: Source) -> Shots:
    """A source's newest frames, timed from the first, until it fails with a CameraError."""
    with closing(Feed(source)) as feed:
        start = None
        while True:
            if shot := feed.next(timeout_s=0.2):
                start = shot.time if start is None else start
                yield replace(shot, time=shot.time - start)

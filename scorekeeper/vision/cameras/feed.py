"""The capture thread: it keeps a camera open, holds its newest frame and notices when it dies."""

import logging
import math
import time
from collections import deque
from contextlib import closing
from dataclasses import replace
from threading import Condition, Event, Thread

from scorekeeper.vision.cameras.inspection import Inspector, explain
from scorekeeper.vision.cameras.source import CameraError, Fault, Shot, Shots, Source, Unreadable

log = logging.getLogger(__name__)

STALE_S = 3.0
"""With no frame at all for this long, the players are told."""

REOPEN_S = {Fault.FROZEN: 10.0, Fault.LATE: 2.0}
"""How long these faults may last before the camera is opened anew."""

RETRY_S = 1.0
"""The wait before a camera that failed is tried again."""

_CLOSE_S = 0.3
"""How long closing waits for the capture thread. A driver may block it for much longer."""

_RECENT, _OFTEN = 45, 4
"""The players are told when this many of that many frames were damaged."""


class UnreadableError(CameraError):
    """Frames are coming, and none can be read."""


class Feed:
    """Frames that nobody took in time are dropped, so a slow reader never falls behind."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.skipped: Unreadable | None = None
        """The last frame that was not fit to be read."""
        self._stop = Event()
        self._changed = Condition()
        self._inspector = Inspector(source.live)
        self._newest: Shot | None = None
        self._heard_at: float | None = None
        self._damaged: deque[bool] = deque(maxlen=_RECENT)
        self._often_damaged = False
        self._failure = ""
        self._fault: Fault | None = None
        self._thread = Thread(target=self._keep_open, name="camera", daemon=True)
        self._thread.start()

    @property
    def warning(self) -> str:
        """What is amiss with a camera that can still be read."""
        if not self._often_damaged:
            return ""
        return f"Some pictures from {self.source.name} arrive damaged, and are skipped."

    def next(self, timeout_s: float) -> Shot | None:
        """The newest frame not yet taken, if one comes in time. CameraError while it is down."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest is not None, timeout_s)
            shot, self._newest = self._newest, None
            if shot is not None:
                return shot
            if self._failure:
                raise CameraError(self._failure)
            if self._silent():
                raise CameraError(f"{self.source.name} has stopped sending pictures.")
            if self._fault:
                raise UnreadableError(explain(self._fault, self.source.name))
            return None

    def close(self) -> None:
        self._stop.set()
        self._thread.join(_CLOSE_S)

    def _silent(self) -> bool:
        return self._heard_at is not None and time.monotonic() - self._heard_at >= STALE_S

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
        cut, read_at = True, None
        with closing(self.source.shots(self._stop)) as captures:
            for capture in captures:
                if self._stop.is_set():
                    return
                cut |= self._silent()
                seen = self._inspector.inspect(capture)
                if isinstance(seen, Shot):
                    self._offer(replace(seen, cut=cut or seen.cut))
                    cut, read_at = False, seen.time
                    continue
                self._skip(seen)
                read_at = seen.time if read_at is None else read_at
                if self.source.live and seen.time - read_at > REOPEN_S.get(seen.fault, math.inf):
                    raise CameraError(explain(seen.fault, self.source.name))

    def _offer(self, shot: Shot) -> None:
        with self._changed:
            if dropped := self._newest:
                cut, afresh = shot.cut or dropped.cut, shot.afresh or dropped.afresh
                shot = replace(shot, cut=cut, afresh=afresh)
            self._newest, self._failure, self._fault = shot, "", None
            self._heard(damaged=False)
            self._changed.notify_all()

    def _skip(self, frame: Unreadable) -> None:
        with self._changed:
            if self._inspector.in_gap(frame.time):
                self._failure, self._fault = "", frame.fault
            self._heard(damaged=frame.fault is Fault.DAMAGED)
            self.skipped = frame

    def _heard(self, damaged: bool) -> None:
        self._heard_at = time.monotonic()
        self._damaged.append(damaged)
        # Once said, it stays until the damage stops, so that the message does not flicker.
        self._often_damaged = sum(self._damaged) >= (1 if self._often_damaged else _OFTEN)


def follow(source: Source) -> Shots:
    """A source's newest frames, timed from the first, until it fails with a CameraError.

    Frames that cannot be read are waited out, and logged.
    """
    with closing(Feed(source)) as feed:
        start, told = None, ""
        while True:
            try:
                shot, amiss = feed.next(timeout_s=0.2), feed.warning
            except UnreadableError as error:
                shot, amiss = None, str(error)
            if amiss not in ("", told):
                log.warning(amiss)
            told = amiss
            if shot:
                start = shot.time if start is None else start
                yield replace(shot, time=shot.time - start)

"""From the newest frame to a throw on the table, for as long as the server runs."""

import logging
import time
from threading import Event, RLock

from scorekeeper.table.table import Table
from scorekeeper.vision.cameras.feed import Feed
from scorekeeper.vision.cameras.source import CameraError, Shot, Source
from scorekeeper.vision.profile import Corners, ProfileFile
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reading import Frame
from scorekeeper.vision.throws import TableInView
from scorekeeper.vision.trial_throw import TrialResult, judge
from scorekeeper.vision.watcher import Watcher

log = logging.getLogger(__name__)

DEMO = "demo"
"""The name of the simulated table's source."""

TEST_DICE = 6
TEST_WAIT_S = 12.0
"""How long a test waits for a throw, before it judges whatever is in view."""

MISHAP_SHOWN_S = 10.0
_MISHAP = "The dice reader hit an error and started again. Check the last roll."
_BY_HAND = "The camera is off. Enter the dice by hand, or choose a camera in table set-up."
_POLL_S = 0.1


class CameraLoop:
    """`run` is the vision thread's; everything else may be called from any thread."""

    def __init__(self, table: Table, reader: Reader, profile: ProfileFile) -> None:
        self._table = table
        self._reader = reader
        self._profile = profile
        self._lock = RLock()
        self._feed: Feed | None = None
        self._watcher: Watcher | None = None
        self._watched: tuple[Source, Corners | None] | None = None
        self._start_afresh = False
        self._trouble = _BY_HAND
        self._mishap_until = 0.0
        self._test_until: float | None = None
        self.paused = False
        self.verdict: TrialResult | None = None
        self.view: tuple[Frame, TableInView] | None = None
        self.status = ("none", "", False)

    @property
    def source(self) -> Source | None:
        feed = self._feed
        return feed.source if feed else None

    @property
    def area(self) -> Corners | None:
        source = self.source
        return self._profile.profile.areas.get(source.name) if source else None

    @property
    def testing(self) -> bool:
        return self._test_until is not None

    def use(self, source: Source | None) -> None:
        with self._lock:
            if self._feed:
                self._feed.close()
            self._feed = Feed(source) if source else None
            self.view = self.verdict = self._test_until = None
            self._trouble = "Waiting for the camera's picture." if source else _BY_HAND
            self._publish()

    def pause(self, paused: bool) -> None:
        with self._lock:
            self._start_afresh |= self.paused and not paused
            self.paused = paused
            self._publish()

    def start_test(self) -> None:
        """The next throw is judged instead of scored."""
        with self._lock:
            self.verdict, self._test_until = None, time.monotonic() + TEST_WAIT_S
            self._publish()

    def run(self, stop: Event) -> None:
        while not stop.is_set():
            feed = self._feed
            try:
                if feed is None:
                    stop.wait(_POLL_S)
                elif shot := feed.next(_POLL_S):
                    self._look(feed, shot)
            except CameraError as error:
                self._lose_sight(feed, str(error))
            except Exception:
                self._recover()
        if self._feed:
            self._feed.close()

    def _look(self, feed: Feed, shot: Shot) -> None:
        sight = self._watcher_for(feed.source, shot).step(shot.frame, shot.time)
        with self._lock:
            if feed is not self._feed or self._start_afresh:
                return
            self.view, self._trouble = (shot.frame, sight), ""
            if self._test_until is not None:
                if sight.throw or time.monotonic() > self._test_until:
                    dice = sight.throw.dice if sight.throw else sight.dice
                    self.verdict, self._test_until = judge(shot.frame, dice, TEST_DICE), None
                    self._start_afresh = True
            elif sight.throw and not self.paused:
                self._table.on_throw(sight.throw)
            self._publish()

    def _watcher_for(self, source: Source, shot: Shot) -> Watcher:
        with self._lock:
            afresh, self._start_afresh = self._start_afresh, False
            watched = (source, self.area)
        if self._watcher is None or watched != self._watched:
            self._watcher, self._watched = Watcher(self._reader, area=watched[1]), watched
        elif afresh or shot.cut:
            self._watcher.reset()
        return self._watcher

    def _lose_sight(self, feed: Feed | None, trouble: str) -> None:
        with self._lock:
            if feed is self._feed and trouble != self._trouble:
                log.warning(trouble)
                self._trouble, self._test_until = trouble, None
                self._publish()

    def _recover(self) -> None:
        """An error that comes with every frame is logged once in MISHAP_SHOWN_S."""
        self._watcher = None
        with self._lock:
            if time.monotonic() > self._mishap_until:
                log.exception(_MISHAP)
                self._mishap_until = time.monotonic() + MISHAP_SHOWN_S
            self._trouble = _MISHAP
            self._publish()

    def _publish(self) -> None:
        demo = self.source is not None and self.source.name == DEMO
        if self._trouble or self.view is None:
            status = ("none", self._trouble, demo)
        elif self.testing:
            status = ("paused", "The next throw is a test, and is not scored.", demo)
        elif self.paused:
            status = ("paused", "", demo)
        else:
            mishap = _MISHAP if time.monotonic() < self._mishap_until else ""
            status = (self.view[1].activity.value, mishap, demo)
        if status != self.status:
            self.status = status
            self._table.set_camera_status(*status)

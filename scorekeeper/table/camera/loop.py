"""From the newest frame to a throw on the table, for as long as the server runs."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Event, RLock

from scorekeeper.table.camera.recorder import Recorder
from scorekeeper.table.camera.set_up import SetUp
from scorekeeper.table.camera_state import CameraState, Health
from scorekeeper.table.table import Table
from scorekeeper.vision.cameras.feed import Feed
from scorekeeper.vision.cameras.source import CameraError, Shot, Source, Unreadable
from scorekeeper.vision.profile import Corners, ProfileFile
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reading import Frame
from scorekeeper.vision.recall import recalled
from scorekeeper.vision.throws import Activity, TableInView
from scorekeeper.vision.watcher import Watcher

log = logging.getLogger(__name__)

DEMO = "demo"
"""The name of the simulated table's source."""

NEWS_SHOWN_S = 10.0
_MISHAP = "The dice reader hit an error and started again. Check the last roll."
_BY_HAND = "The camera is off. Enter the dice by hand."
_WAITING = "Waiting for the camera's picture."
_BACK = "The camera is back."
_SETTING_UP = "Table set-up is open, so throws are not scored."
_TESTING = "The next throw is a test, and is not scored."
_POLL_S = 0.1
_CALLED_WITHIN_S = 1.5
"""The demo's throw is given up on if it has not been called this long after it lands."""


class CameraLoop:
    """`run` is the vision thread's; everything else may be called from any thread."""

    def __init__(self, table: Table, reader: Reader, profile: ProfileFile) -> None:
        self._table = table
        self._reader = reader
        self._profile = profile
        self._lock = RLock()
        self._feed: Feed | None = None
        self._watcher: Watcher | None = None
        self._watched: object = None
        self._health, self._trouble = Health.OFF, _BY_HAND
        self._news, self._news_until = "", 0.0
        self._paused = False
        self._scoring, self._spell = True, 0
        """`_spell` rises whenever scoring stops or starts, so that no throw straddles that."""
        self._in_the_air_until: float | None = None
        self._looked_at: Frame | None = None
        self.set_up = SetUp()
        self.recorder = Recorder(profile.path.parent, table, reader, self._announce)
        self.view: tuple[Frame, TableInView] | None = None
        self.state = CameraState()

    @property
    def source(self) -> Source | None:
        feed = self._feed
        return feed.source if feed else None

    @property
    def area(self) -> Corners | None:
        source = self.source
        return self._profile.profile.areas.get(source.name) if source else None

    def has_dealt_with(self, shot: Shot | Unreadable) -> bool:
        """It has been looked at, or found unfit to be."""
        feed = self._feed
        skipped = feed and feed.skipped and feed.skipped.time == shot.time
        return bool(skipped) or (isinstance(shot, Shot) and self._looked_at is shot.frame)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """For any change to the loop or its set-up. The screens are told afterwards."""
        with self._lock:
            yield
            self._publish()

    def tell_screens(self) -> None:
        with self._lock:
            self._publish()

    def use(self, source: Source | None) -> None:
        with self.changing():
            if self._feed:
                self._feed.close()
            self._feed = Feed(source) if source else None
            self.view = self._in_the_air_until = None
            self.set_up.end_test()
            self._health = Health.WAITING if source else Health.OFF
            self._trouble = _WAITING if source else _BY_HAND

    def pause(self, paused: bool) -> None:
        with self.changing():
            self._paused = paused

    def throw_for_demo(self, throw: Callable[[], float]) -> None:
        """`throw` gives the time at which the dice will land. One throw is in the air at a time."""
        with self.changing():
            if self._in_the_air_until is None:
                self._in_the_air_until = throw() + _CALLED_WITHIN_S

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
            with self.changing():
                self.set_up.drop_silent_pages()
        self.recorder.stop()
        if self._feed:
            self._feed.close()

    def _look(self, feed: Feed, given: Shot) -> None:
        shot = replace(given, area=self.area, logo=self._profile.profile.logo)
        with self._lock:
            spell, scoring = self._spell, self._scoring
        recording = self.recorder.current if scoring else None
        watched = (feed, shot.area, spell, recording)
        if self._watcher is None or shot.afresh or watched != self._watched:
            self._watcher, self._watched = Watcher(self._reader, area=shot.area), watched
            if recording:
                recording.new_clip()
        if recording:
            shot = recording.film(shot)
        self._reader.logo = shot.logo
        sight = self._watcher.step(shot.frame, shot.time, shot.cut)
        if recording and (throw := sight.throw):
            # A clip's clock starts with the clip. The table's goes on.
            throw = replace(throw, time=throw.time + given.time - shot.time)
            sight = replace(sight, throw=throw)
            recording.note_call(throw, shot)
        if sight.throw and scoring:
            sight = replace(sight, throw=recalled(sight.throw, self._table.known_faces, shot.logo))
        with self.changing():
            if feed is not self._feed:
                return
            if self._health is Health.LOST and self.view and self._trouble != _MISHAP:
                self._announce(_BACK)
            self.view, self._health, self._trouble = (shot.frame, sight), Health.OK, ""
            if spell == self._spell:
                self._pass_on(shot.frame, given.time, sight)
        self._looked_at = given.frame

    def _pass_on(self, frame: Frame, at: float, sight: TableInView) -> None:
        if self.set_up.open or self.set_up.testing:
            self.set_up.see(frame, sight, self._table.dice_in_play())
        elif sight.throw and not self._paused:
            self._table.on_throw(sight.throw)
        if sight.throw or at > (self._in_the_air_until or 0):
            self._in_the_air_until = None

    def _lose_sight(self, feed: Feed | None, trouble: str) -> None:
        with self.changing():
            if feed is self._feed and trouble != self._trouble:
                log.warning(trouble)
                self._health, self._trouble = Health.LOST, trouble
                if self.set_up.testing:
                    self.set_up.end_test()

    def _recover(self) -> None:
        """An error that comes with every frame is logged once in NEWS_SHOWN_S."""
        self._watcher = None
        with self.changing():
            if self._current_news() != _MISHAP:
                log.exception(_MISHAP)
                self._announce(_MISHAP)
            self._health, self._trouble = Health.LOST, _MISHAP

    def _announce(self, news: str) -> None:
        self._news, self._news_until = news, time.monotonic() + NEWS_SHOWN_S

    def _current_news(self) -> str:
        return self._news if time.monotonic() < self._news_until else ""

    def _message(self) -> str:
        if self._trouble:
            return self._trouble
        if self.set_up.open or self.set_up.testing:
            return _SETTING_UP if self.set_up.open else _TESTING
        return self._current_news() or (self._feed.warning if self._feed else "")

    def _publish(self) -> None:
        setting_up = self.set_up.open or self.set_up.testing
        if self._scoring != (scoring := not (setting_up or self._paused)):
            self._scoring, self._spell = scoring, self._spell + 1
        # The first camera that works has no name until one is found.
        name = source.name if (source := self.source) else ""
        state = CameraState(
            health=self._health,
            message=self._message(),
            activity=self.view[1].activity if self.view else Activity.READY,
            paused=self._paused,
            setting_up=setting_up,
            recording=self.recorder.current is not None,
            demo=name == DEMO,
            throwing=self._in_the_air_until is not None,
            replaceable=name in ("", DEMO),
        )
        if state != self.state:
            self.state = state
            self._table.set_camera(state)

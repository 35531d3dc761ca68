"""Turns a stream of frames into throws."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from scorekeeper.vision.cameras.source import Shot
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reading import Frame, Spot
from scorekeeper.vision.throws import Activity, TableInView, Throw
from scorekeeper.vision.watcher.caller import Caller
from scorekeeper.vision.watcher.history import History, Look
from scorekeeper.vision.watcher.motion import Thumbnail
from scorekeeper.vision.watcher.readings import DiceReader
from scorekeeper.vision.watcher.scene import Scene
from scorekeeper.vision.watcher.search import Search
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sifter import Sifter
from scorekeeper.vision.watcher.sightings import TrackedFrame
from scorekeeper.vision.watcher.tracker import Tracker

Area = Sequence[tuple[float, float]]
"""The rolling area's corners, as fractions of the frame."""

DEFAULTS = Settings()


class Watcher:
    """Give it 10 to 15 frames a second, with rising times. It copes with 4.

    Dice thrown outside `area` do not count, though kept dice are followed there. It holds on to
    recent frames, so they must not be drawn on. The same frames and times give the same calls.
    """

    def __init__(
        self, reader: DiceReader, area: Area | None = None, settings: Settings = DEFAULTS
    ) -> None:
        self._reader, self._settings = reader, settings
        self._area = np.array(area, np.float32) if area else None
        self._caller = Caller(settings)
        self.reset()

    @property
    def die_size(self) -> float | None:
        """The width of this table's dice in pixels, learned from those read beyond doubt."""
        return self._search.die_size

    def reset(self) -> None:
        """Starts afresh: what lies on the table in the next frame is not a throw."""
        self._scene: Scene | None = None
        self._history = History(self._settings)
        self.tracker = Tracker(self._reader, self._history, self._settings)
        self._search = Search(self._reader, self.tracker, self._settings)
        self._sifter = Sifter(self._settings)
        self._caller.forget()
        self._view = TableInView(Activity.READY)
        self._cut = self._unchecked = False
        self._seen_at = self._checked_at = -math.inf

    def step(self, frame: Frame, time: float, cut: bool = False) -> TableInView:
        """`cut` says that the table went unseen before this frame, however short the time."""
        settings = self._settings
        self._cut |= cut
        if self._dozes(time):
            return self._view
        thumbnail = Thumbnail.of(frame, settings)
        if thumbnail.is_dark(settings) or time == self._seen_at:
            return self._view
        looks = self._history.looks
        if self._scene is None or frame.shape != looks[-1].frame.shape or time < self._seen_at:
            return self._begin(frame, thumbnail, time)
        seen_at, self._seen_at = self._seen_at, time
        last, scene = looks[-1], self._scene
        # Some cameras repeat frames, and a die that stops for one of those has not stopped.
        may_repeat = not scene.quiet_s and time - last.time < settings.repeat_s
        due = self._unchecked or self._caller.waiting or bool(self.tracker.lost)
        due = not may_repeat and (due or time - last.time >= settings.idle_look_s)
        if not (self._cut or due or thumbnail.differs_from(scene.thumbnail, settings)):
            return self._view
        if may_repeat:
            seen_at = last.time
        elif last.time < seen_at:
            # The frames that were passed over looked like the last that was not.
            self._history.add(replace(last, time=seen_at, unseen_s=time - seen_at, flying=()))
            self.tracker.lay_until(seen_at)
        unseen_s, self._cut = math.inf if self._cut else time - seen_at, False
        return self._look(frame, thumbnail, time, unseen_s, scene)

    def _dozes(self, time: float) -> bool:
        """Over a table that has been still a while, not every frame is even glanced at."""
        looks, settings = self._history.looks, self._settings
        if self._cut or not looks or not 0 < time - self._seen_at < settings.doze_s:
            return False
        return self._seen_at - looks[-1].time >= settings.rest_s

    def _begin(self, frame: Frame, thumbnail: Thumbnail, time: float) -> TableInView:
        self.reset()
        self._seen_at, self._scene = time, Scene(thumbnail, self._settings)
        size = self._search.size_in(max(frame.shape))
        look = self._scene.advance(frame, thumbnail, time, 0, size, ())
        self._history.add(look)
        self._search.everywhere(look, self._scene)
        self._due(look)
        return self._view

    def _look(
        self, frame: Frame, thumbnail: Thumbnail, time: float, unseen_s: float, scene: Scene
    ) -> TableInView:
        tracker, caller, search = self.tracker, self._caller, self._search
        last, size = self._history.looks[-1], search.size_in(max(frame.shape))
        look = scene.advance(frame, thumbnail, time, unseen_s, size, tracker.lying)
        self._history.add(look)
        tracker.follow(look, last, scene)
        search.note_landings(self._history, scene)
        search.where_things_stopped(look, scene)
        self._unchecked |= not scene.quiet_s or unseen_s > self._settings.gap_s
        due, throw = self._due(look), None
        # Whatever was made of the movement, the picture has the last word.
        calm = scene.quiet_s >= self._settings.rest_s
        # Until their size is known, large dice and their shadows can pass for a restless hand.
        blind = not search.shown_size and time - self._checked_at >= self._settings.sizing_s
        # While one die spins on, the coming of another that went unnoticed must not be forgotten.
        held_up = min(caller.waited_s, time - self._checked_at) >= self._settings.recheck_s
        if due or (self._unchecked and (calm or blind or held_up)):
            self._unchecked, self._checked_at = not (due or calm), time
            spots = search.everywhere(look, scene)
            tracker.read()
            search.what_is_left(self._history, scene, spots)
            due = self._due(look)
        if due:
            throw = caller.account()
            tracker.settle(look, caller.judged, caller.dice)
        if throw:
            search.learn(throw.dice)
        if throw and throw.tumbled and not throw.amends:
            tracker.logos.learn(throw.dice)
        view = caller.view(throw)
        self._view = replace(view, throw=None)
        return view

    def _due(self, look: Look) -> bool:
        """Reads what has been found, and says whether it is time to account for it."""
        self.tracker.read()
        self._search.learn()
        return self._caller.see(self._tracked(look))

    def _tracked(self, look: Look) -> TrackedFrame:
        search, height, width = self._search, *look.frame.shape[:2]
        half, size = self._settings.half_out, search.size_in(max(height, width))
        corners = None if self._area is None else self._area * np.array((width, height), np.float32)

        def inside(spot: Spot) -> float:
            if corners is None:
                return math.inf
            return float(cv2.pointPolygonTest(corners, (spot.x, spot.y), True) / spot.size / half)

        fits = partial(search.fits, size=search.shown_size)
        moving = [box.middle(size) for box in look.flying if not self.tracker.lies_in(box)]
        moving += self.tracker.restless
        moving = [spot for spot in moving if inside(spot) * half > -1]
        clear = [
            spot for spot in moving if look.margin(spot) > 0.8 and not look.hand_near(spot, 1.5)
        ]
        return TrackedFrame(
            look.time,
            self._sifter.rests(look, self.tracker.tracks, inside, fits),
            flying=bool(clear),
            flying_at_edge=len(clear) < len(moving),
            hand=bool(look.hands.any()),
            gap=look.unseen_s > self._settings.gap_s,
            spinning=any(spot in self.tracker.restless for spot in clear),
        )


def throws_in(
    shots: Iterable[Shot], reader: Reader, area: Area | None = None, settings: Settings = DEFAULTS
) -> Iterator[Throw]:
    """A recording brings the rolling area and the logo's face that it was made with.

    An `area` or a reader's logo that is given comes first.
    """
    watcher, logo = None, reader.logo
    for shot in shots:
        if watcher is None:
            watcher = Watcher(reader, area or shot.area, settings)
        reader.logo = logo or shot.logo
        if throw := watcher.step(shot.frame, shot.time, shot.cut).throw:
            yield throw

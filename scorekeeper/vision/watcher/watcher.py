"""Turns a stream of frames into throws."""

import math
import statistics
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from scorekeeper.vision.cameras.source import Shot
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reading import Frame, Spot, distance
from scorekeeper.vision.throws import Activity, TableInView, Throw
from scorekeeper.vision.watcher.caller import Caller
from scorekeeper.vision.watcher.history import Box, History, Look
from scorekeeper.vision.watcher.motion import Thumbnail
from scorekeeper.vision.watcher.readings import DiceReader, locate_in
from scorekeeper.vision.watcher.scene import Scene
from scorekeeper.vision.watcher.settings import Settings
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
        return statistics.median(self._sizes) if self._sizes else None

    def reset(self) -> None:
        """Starts afresh: what lies on the table in the next frame is not a throw."""
        self._scene: Scene | None = None
        self._sizes: deque[float] = deque(maxlen=18)
        self._history = History(self._settings)
        self.tracker = Tracker(self._reader, self._history, self._settings)
        self._caller.forget()
        self._view = TableInView(Activity.READY)
        self._cut = self._unchecked = self._odd_find = False
        self._searched_at = self._seen_at = -math.inf

    def step(self, frame: Frame, time: float, cut: bool = False) -> TableInView:
        """`cut` says that the table went unseen before this frame, however short the time."""
        settings = self._settings
        thumbnail = Thumbnail.of(frame, settings)
        self._cut |= cut
        if thumbnail.levels.max() < settings.dark_level or time == self._seen_at:
            return self._view
        looks = self._history.looks
        if self._scene is None or frame.shape != looks[-1].frame.shape or time < self._seen_at:
            return self._begin(frame, thumbnail, time)
        seen_at, self._seen_at = self._seen_at, time
        if not (
            self._cut
            or self._unchecked
            or self._caller.waiting
            or self.tracker.lost
            or time - looks[-1].time >= settings.idle_look_s
            or thumbnail.differs_from(self._scene.thumbnail, settings)
        ):
            return self._view
        if looks[-1].time < seen_at:
            # The frames that were passed over looked like the last that was not.
            self._history.add(replace(looks[-1], time=seen_at, unseen_s=time - seen_at, flying=()))
            self.tracker.lay_until(seen_at)
        unseen_s, self._cut = math.inf if self._cut else time - seen_at, False
        return self._look(frame, thumbnail, time, unseen_s, self._scene)

    def _begin(self, frame: Frame, thumbnail: Thumbnail, time: float) -> TableInView:
        self.reset()
        self._seen_at = time
        self._guessed_size = self._settings.usual_die * max(frame.shape)
        self._scene = Scene(thumbnail, self._settings)
        look = self._scene.advance(frame, thumbnail, time, 0, self._guessed_size, ())
        self._history.add(look)
        self._read_plainly(look, self._scene)
        self._caller.see(self._tracked(look))
        return self._view

    def _look(
        self, frame: Frame, thumbnail: Thumbnail, time: float, unseen_s: float, scene: Scene
    ) -> TableInView:
        tracker, caller, last = self.tracker, self._caller, self._history.looks[-1]
        look = scene.advance(frame, thumbnail, time, unseen_s, self._size, tracker.lying)
        self._history.add(look)
        tracker.follow(look, last, scene)
        self._unchecked |= not scene.quiet_s or unseen_s > self._settings.gap_s
        if time - self._searched_at >= self._settings.search_s:
            self._search(look, scene)
        self._read()
        due, throw = caller.see(self._tracked(look)), None
        # Whatever the searches made of the movement, the picture has the last word.
        quiet = scene.quiet_s >= self._settings.rest_s
        if self._unchecked and (due or quiet):
            self._read_plainly(look, scene)
            self._read()
            due = caller.see(self._tracked(look))
        if due:
            throw = caller.account()
            tracker.settle(look, caller.judged, caller.dice)
        view = caller.view(throw)
        if throw:
            self._sizes.extend(die.size for die in throw.dice if die.sure)
        self._view = replace(view, throw=None)
        return view

    @property
    def _size(self) -> float:
        return self._shown_size or self._guessed_size

    @property
    def _shown_size(self) -> float | None:
        """Before the first throw, the dice in view show it: for choice, those seen to come."""
        if self._sizes:
            return self.die_size
        tracks = [t for t in self.tracker.tracks if t.readings.die and t.readings.die.sure]
        sizes = [track.spot.size for track in [t for t in tracks if t.arrived] or tracks]
        return statistics.median(sizes) if sizes else None

    def _read(self) -> None:
        self.tracker.read()
        self._guessed_size = self._size

    def _search(self, look: Look, scene: Scene) -> None:
        """Runs the locator only where something has stopped, at the size of the table's dice."""
        size, settings = self._size, self._settings
        boxes = scene.places_to_search()
        for spot in self.tracker.lost:
            if all(box.distance_to(spot) for box in boxes):
                boxes.append(Box.around(spot, 1.5 * spot.size))
        if not boxes:
            return
        self._searched_at, self._unchecked = look.time, True
        spots = [spot for box in boxes for spot in locate_in(self._reader, look.frame, box, size)]
        self._odd_find |= not all(self._fits(spot, self.die_size) for spot in self._likely(spots))
        spots = [
            spot
            for spot in spots
            if self._fits(spot, self.die_size)
            and (
                spot.score >= settings.likely_score
                or (scene.is_new(spot) and look.hand_near(spot, 0.5) < settings.covered)
            )
        ]
        self.tracker.take_on(look, spots, scene)
        taken = [track.spot for track in self.tracker.tracks if track.in_place]
        unexplained = [
            spot
            for spot in scene.arrivals
            if all(distance(spot, other) > (spot.size + other.size) / 2 for other in taken)
        ]
        self.tracker.take_on(look, unexplained, scene)

    def _read_plainly(self, look: Look, scene: Scene) -> None:
        """Searches the whole picture, so that every die in it has to be accounted for."""
        self._unchecked = False
        if self.die_size and self._other_dice(look):
            self._sizes.clear()
        spots = self._reader.locate(look.frame, self.die_size)
        self.tracker.take_on(
            look, [spot for spot in self._likely(spots) if self._fits(spot, self.die_size)], scene
        )

    def _other_dice(self, look: Look) -> bool:
        """Something came, and no die is there: perhaps the dice, or the camera, were changed."""
        came = any(track.arrived and track.in_place for track in self.tracker.tracks)
        if self.tracker.lying or not (came or self._odd_find):
            return False
        self._odd_find = False
        spots = self._likely(self._reader.locate(look.frame))
        odd = [spot for spot in spots if not self._fits(spot, self.die_size)][
            : self._settings.best_looks
        ]
        return any(die.sure for die in self._reader.examine(look.frame, odd).dice)

    def _likely(self, spots: Iterable[Spot]) -> list[Spot]:
        return [spot for spot in spots if spot.score >= self._settings.likely_score]

    def _fits(self, spot: Spot, size: float | None) -> bool:
        least, most = self._settings.size_range
        return size is None or least <= spot.size / size <= most

    def _tracked(self, look: Look) -> TrackedFrame:
        size, height, width = self._size, *look.frame.shape[:2]
        half, shown_size = self._settings.half_out, self._shown_size
        corners = None if self._area is None else self._area * np.array((width, height), np.float32)

        def inside(spot: Spot) -> float:
            if corners is None:
                return math.inf
            return float(cv2.pointPolygonTest(corners, (spot.x, spot.y), True) / spot.size / half)

        moving = [box.middle(size) for box in look.flying] + self.tracker.restless
        moving = [spot for spot in moving if inside(spot) * half > -1]
        clear = [look.margin(spot) > 0.8 and not look.hand_near(spot, 1.5) for spot in moving]
        return TrackedFrame(
            look.time,
            self.tracker.rests(inside, lambda spot: self._fits(spot, shown_size)),
            flying=any(clear),
            flying_at_edge=not all(clear),
            hand=bool(look.hands.any()),
            gap=look.unseen_s > self._settings.gap_s,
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

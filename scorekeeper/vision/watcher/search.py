"""Runs the locator where it is needed, at the size of this table's dice, and learns that size."""

import math
import statistics
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from scorekeeper.vision.reading import Die, Spot, distance
from scorekeeper.vision.watcher.changes import changed_places
from scorekeeper.vision.watcher.fixtures import Fixtures
from scorekeeper.vision.watcher.history import Box, History, Look
from scorekeeper.vision.watcher.patches import patch_at
from scorekeeper.vision.watcher.readings import DiceReader, locate_in
from scorekeeper.vision.watcher.scene import Scene
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.tracker import Tracker


class Search:
    """Hands what it finds to the tracker."""

    def __init__(self, reader: DiceReader, tracker: Tracker, settings: Settings) -> None:
        self._reader, self._tracker, self._settings = reader, tracker, settings
        self._sizes: deque[float] = deque(maxlen=3 * settings.set_size)
        self._searched_at = -math.inf
        self._odd_find = False
        self._tried = Fixtures(settings)
        self._landings: list[tuple[Look, Spot]] = []
        self.shown_size: float | None = None
        """The dice's width. Before the first throw, it is that of the dice last seen."""

    @property
    def die_size(self) -> float | None:
        return statistics.median(self._sizes) if self._sizes else None

    def size_in(self, longer_side: int) -> float:
        return self.shown_size or self._settings.usual_die * longer_side

    def learn(self, thrown: Iterable[Die] = ()) -> None:
        self._sizes.extend(die.size for die in thrown if die.sure)
        tracks = [t for t in self._tracker.tracks if t.readings.die and t.readings.die.sure]
        in_view = [track.spot.size for track in [t for t in tracks if t.arrived] or tracks]
        if sizes := self._sizes or in_view:
            self.shown_size = statistics.median(sizes)

    def fits(self, spot: Spot, size: float | None) -> bool:
        least, most = self._settings.size_range
        return size is None or least <= spot.size / size <= most

    def note_landings(self, history: History, scene: Scene) -> None:
        """What flew to a place, and now lies still there, has landed, however faint it is."""
        look, settings = history.looks[-1], self._settings
        size, oldest = self.size_in(max(look.frame.shape)), history.looks[0].time
        self._landings = [(seen, spot) for seen, spot in self._landings if seen.time >= oldest]
        recent = [each for each in history.before(look) if look.time - each.time < settings.trail_s]
        for seen, box in ((each, box) for each in recent for box in each.flying):
            spot = look.place_of(box.middle(size), seen)
            if scene.changed_near(spot):
                continue
            spot = scene.centred(spot)
            if (
                box.length < settings.size_range[1] * size
                and scene.is_new(spot)
                and not scene.changed_near(spot)
                and all(distance(spot, other) > size for other in self._landed(look))
                and look.margin(spot) > 1
                and not any(each.hand_near(spot, 1) for each in recent)
            ):
                score = settings.solid_score * scene.is_solid(spot)
                self._landings.append((look, replace(spot, score=score)))

    def _landed(self, look: Look) -> list[Spot]:
        return [look.place_of(spot, seen) for seen, spot in self._landings]

    def where_things_stopped(self, look: Look, scene: Scene) -> None:
        # A find that did not keep still is forgotten after this look, so it cannot wait.
        if look.time - self._searched_at < self._settings.search_s and not self._tracker.restless:
            return
        boxes, size = scene.places_to_search(), self.size_in(max(look.frame.shape))
        for spot in self._tracker.lost:
            if all(box.distance_to(spot) for box in boxes):
                boxes.append(Box.around(spot, 1.5 * spot.size))
        if boxes:
            self._searched_at = look.time
        spots = [spot for box in boxes for spot in locate_in(self._reader, look.frame, box, size)]
        self._odd_find |= bool(self._odd(spots))
        self._take_on(look, spots, scene)

    def everywhere(self, look: Look, scene: Scene) -> list[Spot]:
        """So that every die in the picture has to be accounted for. Gives the locator's finds."""
        if self._sizes and self._other_dice(look):
            self._sizes.clear()
        landed, self._landings = self._landed(look), []
        self._tracker.fixtures.forget(look, landed)
        spots = self._reader.locate(look.frame, self.die_size)
        self._take_on(look, spots, scene, landed)
        return spots

    def what_is_left(self, history: History, scene: Scene, spots: Iterable[Spot]) -> None:
        """Tries the classifier wherever the table has changed, and on the locator's weak `spots`.

        On a bold cloth it reads many a die that the locator doubts, and that seemed not to move.
        """
        look, settings, tried = history.looks[-1], self._settings, self._tried
        size = self.size_in(max(look.frame.shape))
        tracks = self._tracker.tracks
        likely = [t for t in tracks if t.readings.die or t.spot.score >= settings.likely_score]
        known = [track.spot for track in likely if track.in_place and not track.cloth]
        gone = [track.spot for track in tracks if track.judged and not track.in_place]
        for place in changed_places(history, scene.thumbnail, known + gone, size, settings):
            reading = self._reader.examine(look.frame, [place])
            known += self._take_as_likely(look, (*reading.dice, *reading.suspects))
        weak = (
            replace(spot, size=size)
            for spot in _clear_of(known, spots, settings.touching)
            if settings.weak_score <= spot.score < settings.likely_score and self.fits(spot, size)
        )
        tried.expire(look.time)
        fresh = (spot for spot in weak if not tried.recognise(look, spot, arrived=False))
        for spot in islice(fresh, settings.most_tries):
            self._take_as_likely(look, self._reader.examine(look.frame, [spot]).dice)
            tried.add(look, spot, patch_at(look.frame, spot))

    def _take_as_likely(self, look: Look, seen: Iterable[Spot | Die]) -> list[Spot]:
        finds = (Spot(each.x, each.y, each.size, self._settings.likely_score) for each in seen)
        sized = (_sized(spot, self.die_size) for spot in finds if self.fits(spot, self.shown_size))
        clear = _clear_of(self._tracker.lying, sized, self._settings.touching)
        self._tracker.take_on(look, clear, came=lambda _: True)
        return clear

    def _take_on(
        self, look: Look, spots: Iterable[Spot], scene: Scene, landed: Sequence[Spot] = ()
    ) -> None:
        """A weak find counts where something came, and so does a thing with no find at all."""
        settings, tracker, size = self._settings, self._tracker, self.die_size

        def came(spot: Spot) -> bool:
            reach = settings.same_place * spot.size
            return scene.is_new(spot) or any(distance(spot, each) < reach for each in landed)

        finds = []
        for spot in (spot for spot in spots if self.fits(spot, size)):
            if spot.score >= settings.likely_score:
                finds.append(_sized(spot, size))
            elif came(spot) and look.hand_near(spot, 0.5) < settings.covered:
                finds.append(replace(spot, size=size or spot.size))  # Its own is a poor guess.
        tracker.take_on(look, finds, came)
        taken = [track.spot for track in tracker.tracks if track.in_place]
        tracker.take_on(look, _clear_of(taken, scene.arrivals), came)
        # A weak find beside a landing may be the table's own pattern, and so does not explain it.
        likely = [spot for spot in taken if spot.score >= settings.likely_score]
        tracker.take_on(look, _clear_of((*likely, *tracker.lying), landed), came)

    def _other_dice(self, look: Look) -> bool:
        """Something came, and no die is there: perhaps the dice, or the camera, were changed."""
        came = any(track.arrived and track.in_place for track in self._tracker.tracks)
        if self._tracker.lying or not (came or self._odd_find):
            return False
        self._odd_find = False
        odd = self._odd(self._reader.locate(look.frame))[: self._settings.best_looks]
        return any(die.sure for die in self._reader.examine(look.frame, odd).dice)

    def _odd(self, spots: Iterable[Spot]) -> list[Spot]:
        size, settings = self.die_size, self._settings
        likely = (spot for spot in spots if spot.score >= settings.likely_score)
        return [s for s in likely if size and max(s.size / size, size / s.size) > settings.odd_size]


def _sized(spot: Spot, size: float | None) -> Spot:
    """The less sure the locator is, the more of the table's pattern its box takes in."""
    return replace(spot, size=spot.size**spot.score * (size or spot.size) ** (1 - spot.score))


def _clear_of(taken: Sequence[Spot], spots: Iterable[Spot], apart: float = 1) -> list[Spot]:
    return [
        spot
        for spot in spots
        if all(distance(spot, other) > apart * (spot.size + other.size) / 2 for other in taken)
    ]

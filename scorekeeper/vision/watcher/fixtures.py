"""Things that proved to be no dice. They are not followed, only recognised."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from scorekeeper.vision.reading import Spot
from scorekeeper.vision.watcher.history import Look
from scorekeeper.vision.watcher.motion import Picture
from scorekeeper.vision.watcher.patches import find
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.track import same_place

_NO_FRAME = np.zeros((0, 0, 3), np.uint8)


class Fixtures:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._known: list[tuple[Look, Spot, Picture]] = []

    def add(self, look: Look, spot: Spot, patch: Picture) -> None:
        self._known.append((replace(look, frame=_NO_FRAME), spot, patch))

    def expire(self, time: float) -> None:
        oldest = time - self._settings.fixture_s
        self._known = [each for each in self._known if each[0].time > oldest]

    def forget(self, look: Look, places: Collection[Spot]) -> None:
        self._known = [
            (seen_in, spot, patch)
            for seen_in, spot, patch in self._known
            if not any(same_place(look.place_of(spot, seen_in), p, self._settings) for p in places)
        ]

    def recognise(self, look: Look, spot: Spot, arrived: bool) -> bool:
        """A die that lands on a bold pattern leaves much of it as it was."""
        settings = self._settings
        least = settings.unturned_match if arrived else settings.lying_match
        for index, (seen_in, was, patch) in enumerate(self._known):
            if same_place(place := look.place_of(was, seen_in), spot, settings):
                match = find(look.frame, place, patch, far=look.pose is not seen_in.pose)
                better = was.score < settings.likely_score < spot.score - 0.2
                if match.likeness >= least and not better:
                    self._known[index] = replace(look, frame=_NO_FRAME), match.spot, patch
                    return True
        return False

"""When things last moved at the table, and so whether lying dice must wait to be called."""

import math

from scorekeeper.vision.watcher.newcomers import Newcomers
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import TrackedFrame


class Bustle:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._time = 0.0
        self._flown_at = self._clearly_flown_at = self._hand_at = self._calm_at = -math.inf
        self._calm, self._spins = True, 0
        self.spun_at = -math.inf
        """When a die last kept spinning through several frames."""
        self.flurry = math.inf
        """Things have been in flight, with hardly a break, since this time."""

    @property
    def flying(self) -> bool:
        return self._time - self._flown_at < self._settings.calm_s

    @property
    def flew_lately(self) -> bool:
        return self._time - self._clearly_flown_at < self._settings.blink_s

    def see(self, frame: TrackedFrame, new: Newcomers) -> None:
        settings, time = self._settings, frame.time
        if frame.flying or (frame.flying_at_edge and new.lain_s < settings.edge_patience_s):
            self._flown_at = time
        # However far apart the frames are, a spinning die may go unnoticed in one of them.
        just_flew = self._clearly_flown_at == self._time
        if frame.flying:
            if self._time - self._clearly_flown_at > settings.calm_s:
                self.flurry = time
            self._clearly_flown_at = time
        # A frame is seen a second time after the whole picture has been searched.
        self._spins = max(1, self._spins + (time > self._time)) if frame.spinning else 0
        if self._spins >= settings.least_frames:
            self.spun_at = time
        if frame.hand:
            self._hand_at = time
        self._time = time
        self._calm = not (self.flying or just_flew)
        if self._calm:
            self._calm_at = time
        elif frame.spinning:
            self._calm_at = -math.inf

    def end_flurry(self) -> None:
        self.flurry, self._clearly_flown_at = math.inf, -math.inf

    def allows(self, new: Newcomers) -> bool:
        """Has enough stopped for these to be accounted for?"""
        settings = self._settings
        hand_at_work = self._time - self._hand_at < settings.rest_s
        return (self._calm or new.lain_s >= settings.patience_s) and new.settled(hand_at_work)

    def outlasted(self, new: Newcomers) -> bool:
        """A flickering cloth, or a hand of its colour, could hold up a throw until the next."""
        landed, settings = new.landed, self._settings
        patience_s = settings.calm_patience_s if self._calm_at > landed else settings.patience_s
        return self._time - landed >= patience_s

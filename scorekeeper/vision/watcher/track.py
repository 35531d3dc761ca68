"""What is known of one find, from when it stopped until it goes."""

import math
from dataclasses import dataclass, field

from scorekeeper.vision.reading import Spot, distance
from scorekeeper.vision.watcher.arrival import Clues, Sight
from scorekeeper.vision.watcher.motion import Picture
from scorekeeper.vision.watcher.readings import Readings
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import Arrival, Whereabouts


@dataclass(eq=False)
class Track:
    key: int
    spot: Spot
    patch: Picture
    readings: Readings
    since: float
    until: float
    frames: int
    arrived: bool
    """Something was seen to come to this place."""
    first: Sight | None
    """Its first frame at rest, until its arrival has been traced from there."""
    arrival: dict[Arrival, float] = field(default_factory=dict)
    clues: Clues | None = None
    last_seen: Spot = field(init=False)
    """Its place in the frame at `until`. `spot` goes on with the camera, and may stray."""
    superseded: bool = False
    """Another find has its place, and has yet to prove a die."""
    whereabouts: Whereabouts = Whereabouts.LYING
    touched: float = 0
    lost_s: float = 0
    checked_at: float = 0
    unbroken: int = 0
    """How many of its frames have come in a row. A spinning die looks the same now and then."""
    turned_at: float = -math.inf
    """When something last moved in its place, and it was not to be seen there."""
    disturbed: bool = False
    """It has been out of sight, or under a hand, since it was last known to be a die."""
    shadow: bool = False
    """It is another die's shadow."""
    judged: bool = False
    """The caller has accounted for it."""

    def __post_init__(self) -> None:
        self.last_seen = self.spot

    @property
    def in_place(self) -> bool:
        return self.whereabouts in (Whereabouts.LYING, Whereabouts.HELD)

    @property
    def stopped(self) -> bool:
        """What the very first frame shows is taken to be lying, in case the camera then jerks."""
        return self.frames > 1 or Arrival.FOUND in self.arrival

    @property
    def cloth(self) -> bool:
        """It has always lain there, and was read as no die."""
        readings = self.readings
        return Arrival.FOUND in self.arrival and readings.count > 0 and not readings.suspect

    def lie(self, spot: Spot, time: float) -> None:
        self.spot, self.until, self.lost_s, self.touched = spot, time, 0, 0
        self.last_seen = spot
        self.frames += 1
        self.unbroken += 1


def same_place(one: Spot, other: Spot, settings: Settings) -> bool:
    """A die takes in the finds within it, but something far larger is no die."""
    small, large = sorted((one.size, other.size))
    size = 0.85 * large if large < settings.size_range[1] * small else small
    return distance(one, other) < settings.same_place * max(size, small)

"""What the tracker hands to the caller: the dice that lie or lay in view, and how each came."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from scorekeeper.vision.reading import Spot
from scorekeeper.vision.throws import FollowedDie


class Arrival(Enum):
    TUMBLED = auto()
    """It rolled there by itself."""
    HANDLED = auto()
    """It was pushed or put there, or a hand or a cup uncovered it."""
    APPEARED = auto()
    """It came from nowhere, as on a screen."""
    FOUND = auto()
    """It has lain there for as long as its place has been in view."""
    UNSEEN = auto()
    """It came during a gap in the picture."""


class Whereabouts(Enum):
    LYING = auto()
    HELD = auto()
    """It is in a palm, or a hand has yet to let go of it."""
    HIDDEN = auto()
    """A hand is in the way."""
    LOST = auto()
    """It is not to be seen in its place, and may be gone."""
    GONE = auto()


@dataclass(frozen=True)
class Rest:
    """Something like a die, at rest in one place. Once it tumbles, it is another rest."""

    key: int
    spot: Spot
    since: float
    until: float
    """When it was first and last seen there."""
    arrival: Mapping[Arrival, float]
    """The chance of each way in which it may have come."""
    die: FollowedDie | None
    """All the looks at it, combined; its id is the caller's to give. None if it is unreadable."""
    presence: float = 1
    """The chance that it is a die."""
    whereabouts: Whereabouts = Whereabouts.LYING
    touched: float = 0
    """The chance that it was a hand that took it from its place."""
    brief: bool = False
    """It was seen in too few frames to be known to have stopped."""
    glimpsed: bool = False
    """It was seen in few frames in a row, though they may span a long time."""
    clearing: bool = False
    """Its reading is unsure, and further looks may help."""
    inside: float = 1
    """How far it is within the rolling area, in halves of its width: -1 is wholly outside."""

    def came(self, how: Arrival) -> float:
        return self.arrival.get(how, 0)

    @property
    def in_area(self) -> bool:
        """At least in part."""
        return self.inside > -1

    @property
    def in_place(self) -> bool:
        return self.whereabouts in (Whereabouts.LYING, Whereabouts.HELD)


@dataclass(frozen=True)
class TrackedFrame:
    time: float
    rests: tuple[Rest, ...]
    flying: bool = False
    """Something the size of a die is moving in the rolling area, clear of any hand."""
    flying_at_edge: bool = False
    """The same at the edge of the picture or beside a hand, where it may be a fingertip."""
    hand: bool = False
    """A hand is at work."""
    gap: bool = False
    """The table went unseen before this frame."""
    spinning: bool = False
    """Something that looks like a die, and not only moves like one, has not kept still."""

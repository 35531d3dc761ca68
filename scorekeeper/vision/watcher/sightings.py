"""What the tracker hands to the caller: the dice lying in view, and how each got there."""

from dataclasses import dataclass
from enum import Enum, auto

from scorekeeper.vision.reading import Die, Spot

LIKELY_DIE = 0.5
"""Locator score from which a spot is followed and waited for, wherever it is."""


class Arrival(Enum):
    TUMBLED = auto()
    """It came to rest on its own, with no hand or large shadow near."""
    APPEARED = auto()
    """No hand was on it, but one was close, or nothing was seen to move."""
    HANDLED = auto()
    """A hand or a cup was on it when it stopped, or uncovered it."""
    FOUND = auto()
    """It was lying there when its place came into view."""


@dataclass(frozen=True)
class LyingDie:
    """Something like a die, lying in one place. Once it tumbles it is a new sighting."""

    key: int
    spot: Spot
    since: float
    """When it came to rest."""
    arrival: Arrival
    die: Die | None
    """All the looks at it, combined. None if it is not, or not yet, known to be a die."""
    suspect: bool = False
    """It could not be read, but may be a die."""
    hidden: bool = False
    """A hand is in the way."""
    in_hand: bool = False
    """It lies in a palm, or a hand has yet to let go of it."""
    unread: bool = False
    """It has only just been found."""


@dataclass(frozen=True)
class TrackedFrame:
    time: float
    sightings: tuple[LyingDie, ...]
    stirring: bool = False
    """Something the size of a die is moving, clear of any hand."""
    stirring_at_edge: bool = False
    """The same at the edge of the picture, where it may as well be a fingertip."""

"""What every kind of camera offers."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from threading import Event
from typing import Protocol

from scorekeeper.vision.reading import Frame

LOOKS_PER_SECOND = 15
"""More finds the moment of rest sooner; fewer costs less."""

WIDTH, HEIGHT = 1280, 720
"""The picture asked of a camera that lets us choose, in pixels."""

LARGEST_SIDE = 2560
"""A larger picture is shrunk. It would show the dice no better, and cost far more."""

TIMEOUT_S = 5
"""How long a connection may stay silent before it is made anew."""


class CameraError(Exception):
    """A sentence for the players. It never holds a password."""


@dataclass(frozen=True)
class Shot:
    frame: Frame
    time: float
    """Seconds on the source's own clock."""
    cut: bool = False
    """The table went unseen before this frame, so whatever lies on it now was not seen thrown."""
    afresh: bool = False
    """This frame does not follow from the last one at all: a video file has begun again."""
    area: Sequence[tuple[float, float]] | None = None
    """In a recorded game, the rolling area."""
    logo: int | None = None
    """In a recorded game, what a logo was worth."""


class Fault(Enum):
    DAMAGED = auto()
    BLACK = auto()
    FROZEN = auto()
    LATE = auto()


@dataclass(frozen=True)
class Unreadable:
    """Stands for a frame that came, and must not be read."""

    time: float
    fault: Fault = Fault.DAMAGED


Shots = Generator[Shot, None, None]
Captures = Generator[Shot | Unreadable, None, None]


class Source(Protocol):
    name: str
    """Fit for a page or a log, and the same from one run to the next."""
    live: bool
    """Its frames come from a sensor as they are, so one that repeats may have frozen."""

    def shots(self, stop: Event) -> Captures:
        """Open the camera and give LOOKS_PER_SECOND frames a second, or raise CameraError."""
        ...


class Pacer:
    """Picks LOOKS_PER_SECOND frames a second from a faster stream, before they are decoded."""

    _INTERVAL_S = 1 / LOOKS_PER_SECOND
    # Timestamps jitter, and a frame that is a hair early beats one that is a whole frame late.
    _SLACK_S = _INTERVAL_S / 4

    def __init__(self) -> None:
        self._due = float("-inf")

    def wants(self, time: float) -> bool:
        if time < self._due - self._SLACK_S:
            return False
        on_schedule = time < self._due + self._INTERVAL_S / 2
        self._due = (self._due if on_schedule else time) + self._INTERVAL_S
        return True

    def try_again(self) -> None:
        """The frame that was wanted is no good, so the next one is wanted in its place."""
        self._due = float("-inf")

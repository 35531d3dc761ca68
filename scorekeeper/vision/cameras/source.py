"""What every kind of camera offers."""

from collections.abc import Generator
from dataclasses import dataclass
from threading import Event
from typing import Protocol

from scorekeeper.vision.reading import Frame

LOOKS_PER_SECOND = 15
"""More finds the moment of rest sooner; fewer costs less."""

WIDTH, HEIGHT = 1280, 720
"""The picture asked of a camera that lets us choose, in pixels."""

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


Shots = Generator[Shot, None, None]


class Source(Protocol):
    name: str
    """Fit for a page or a log, and the same from one run to the next."""
    live: bool
    """A real sensor never gives the same frame twice, so a live source that does is frozen."""

    def shots(self, stop: Event) -> Shots:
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

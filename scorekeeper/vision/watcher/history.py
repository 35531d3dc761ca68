"""The last two seconds: each frame, with where the camera, the hands and things in flight were."""

import math
from collections import deque
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from scorekeeper.vision.reading import Frame, Spot
from scorekeeper.vision.watcher.motion import Picture, Shift
from scorekeeper.vision.watcher.settings import Settings


@dataclass(frozen=True)
class Box:
    """In the frame's pixels."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, spot: Spot, reach: float) -> "Box":
        return cls(spot.x - reach, spot.y - reach, spot.x + reach, spot.y + reach)

    @property
    def length(self) -> float:
        return max(self.right - self.left, self.bottom - self.top)

    def distance_to(self, spot: Spot) -> float:
        across = max(self.left - spot.x, spot.x - self.right, 0)
        return math.hypot(across, max(self.top - spot.y, spot.y - self.bottom, 0))

    def middle(self, size: float) -> Spot:
        return Spot((self.left + self.right) / 2, (self.top + self.bottom) / 2, size, 0)


@dataclass(frozen=True)
class Pose:
    """Takes a point of the table, as a complex number, to the frame: times `turn`, plus `shift`."""

    turn: complex = 1
    shift: complex = 0


@dataclass(frozen=True, eq=False)
class Look:
    frame: Frame
    time: float
    unseen_s: float
    """The time since the frame before; endless after a cut."""
    pose: Pose
    hands: Picture
    """A mask of the thumbnail's size."""
    looming: Picture
    """The same for all that is large and moving: hands, blurred hands and shadows."""
    flying: tuple[Box, ...] = ()
    """Things about the size of dice that are moving, clear of any hand."""

    def place_of(self, spot: Spot, seen_in: "Look") -> Spot:
        """Where that place of the table is in this look."""
        if seen_in.pose is self.pose:
            return spot
        turn = self.pose.turn / seen_in.pose.turn
        place = turn * (complex(spot.x, spot.y) - seen_in.pose.shift) + self.pose.shift
        return Spot(place.real, place.imag, spot.size * abs(turn), spot.score)

    def shift_from(self, earlier: "Look", scale: float) -> Shift:
        """The same for a whole picture, of so many pixels to one of the frame's."""
        turn = self.pose.turn / earlier.pose.turn
        slid = (self.pose.shift - turn * earlier.pose.shift) * scale
        return np.array([[turn.real, -turn.imag, slid.real], [turn.imag, turn.real, slid.imag]])

    def flying_at(self, spot: Spot) -> bool:
        return any(not box.distance_to(spot) for box in self.flying)

    def hand_near(self, spot: Spot, reach: float) -> float:
        """The share that hands fill of the square reaching so many widths from the spot."""
        return share_of(self.hands, spot, reach, self.hands.shape[1] / self.frame.shape[1])

    def looming_near(self, spot: Spot, reach: float) -> float:
        return share_of(self.looming, spot, reach, self.hands.shape[1] / self.frame.shape[1])

    @cached_property
    def hand_area(self) -> float:
        """In the frame's pixels."""
        return float(
            cv2.countNonZero(self.hands) * (self.frame.shape[1] / self.hands.shape[1]) ** 2
        )

    def margin(self, spot: Spot) -> float:
        """From the spot to the nearest edge of the frame, in its own widths."""
        height, width = self.frame.shape[:2]
        return min(spot.x, spot.y, width - spot.x, height - spot.y) / spot.size


class History:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.looks: deque[Look] = deque()
        """The oldest first."""
        self.began = math.inf

    def add(self, look: Look) -> None:
        """One look from before the span is kept too, so that a gap has two sides."""
        looks, settings = self.looks, self._settings
        looks.append(look)
        self.began = min(self.began, look.time)
        most = max(2 * settings.best_looks + 2, settings.history_bytes // look.frame.nbytes)
        while len(looks) > most // 3 and look.time - looks[1].time > settings.history_s:
            looks.popleft()
        if len(looks) > most:
            del looks[self._least_missed()]

    def _least_missed(self) -> int:
        """Of frames too large to keep them all, the older ones are thinned out."""
        looks, settings = self.looks, self._settings
        steps = {
            index: looks[index + 1].time - looks[index - 1].time
            for index in range(1, len(looks) - settings.best_looks - 1)
            if looks[index].unseen_s <= settings.blink_s
        }
        index = min(steps, key=lambda index: steps[index], default=0)
        return index if steps.get(index, 0) <= settings.blink_s else 0

    def hand_s(self, since: float) -> float:
        """For how long a hand has been seen since then."""
        return sum(look.unseen_s for look in self.looks if look.time > since and look.hands.any())

    def before(self, look: Look) -> list[Look]:
        """The newest first."""
        return [each for each in reversed(self.looks) if each.time < look.time]


def share_of(mask: Picture, spot: Spot, reach: float, scale: float) -> float:
    half = max(1, round(reach * spot.size * scale))
    x = min(max(int(spot.x * scale), 0), mask.shape[1] - 1)
    y = min(max(int(spot.y * scale), 0), mask.shape[0] - 1)
    part = mask[max(0, y - half) : y + half + 1, max(0, x - half) : x + half + 1]
    return float(cv2.countNonZero(part) / part.size)

"""The table's recent past, pixel by pixel: when each place last changed, and last had a hand on it.

This is how a thrown die is told from one put down, without having seen the die on its way.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from scorekeeper.vision.reading import Spot
from scorekeeper.vision.watcher.hands import HandFinder
from scorekeeper.vision.watcher.motion import (
    Picture,
    Shift,
    Thumbnail,
    camera_shift,
    carried,
    changed_pixels,
)
from scorekeeper.vision.watcher.sightings import Arrival

FREE_FLIGHT_S = 0.2
"""A die tumbled if no hand was near its place for this long before it stopped."""
TRAIL_S = 0.5
"""How long before a die stopped its surroundings are searched for movement."""
SEARCH_S = 0.3
"""A place is searched for dice for this long after it changed."""
LEAST_PIXELS = 6
"""Fewer changed thumbnail pixels than this are noise, and not worth a search."""
LEAST_STIR = 0.12
"""Share of a die's area that must change for something to count as a moving die."""
FINGERS = 2.5
"""Dice areas. Something larger that reaches in from the edge of the picture is no die."""

_NEVER = -1e9
_HALF = 0.5  # Hands are large, so they are found at half the thumbnail's size.


class Scene:
    """Spots and sizes are given in the frame's pixels."""

    def __init__(self, first: Thumbnail, time: float) -> None:
        self.thumbnail = first
        self._time = time
        self._seconds = 0.0
        self._hands = HandFinder(_halved(first.colour))
        shape = first.colour.shape[:2]
        self._changed: Picture = np.zeros(shape, np.uint8)
        self._solid: Picture = self._changed
        self._looming: Picture = self._changed
        self._outlined: Picture = self._changed
        self._foreign: Picture = self._changed
        self._changed_at: Picture = np.full(shape, _NEVER)
        self._solid_at: Picture = np.full(shape, _NEVER)
        self._looming_at: Picture = np.full(shape, _NEVER)
        self._in_view_from: Picture = np.full(shape, float(time))
        self._shift: Shift | None = None

    def advance(self, thumbnail: Thumbnail, time: float) -> Shift | None:
        """Takes in the next look, and gives the camera's movement in the frame's pixels."""
        busy: Picture = cv2.dilate(self._looming | self._changed, np.ones((7, 7), np.uint8))
        shift = self._shift = camera_shift(self.thumbnail, thumbnail, ~busy)
        self._changed = changed_pixels(self.thumbnail, thumbnail, shift)
        self.thumbnail, self._time, self._seconds = thumbnail, time, time - self._time
        if shift is not None:
            never = np.full_like(self._changed_at, _NEVER)
            self._changed_at, self._solid_at, self._looming_at = (
                carried(times, shift, onto=never, smooth=False)
                for times in (self._changed_at, self._solid_at, self._looming_at)
            )
            self._in_view_from = carried(
                self._in_view_from, shift, np.full_like(never, time), False
            )
        self._changed_at[self._changed > 0] = time
        return _rescaled(shift, 1 / thumbnail.scale)

    def find_hands(self, dice: Sequence[Spot], die_size: float) -> None:
        scale = self.thumbnail.scale * _HALF
        picture = _halved(self.thumbnail.colour)
        discs = np.zeros(picture.shape[:2], np.uint8)
        for die in dice:
            centre = round(die.x * scale), round(die.y * scale)
            cv2.circle(discs, centre, round(0.5 * die.size * scale), (255,), cv2.FILLED)
        still_for = self._time - self._changed_at[::2, ::2]
        shift = _rescaled(self._shift, _HALF)
        self._hands.update(picture, shift, self._seconds, still_for, discs, die_size * scale)
        # A hand that covered a place on the last look left it only by this one.
        solid, looming = _doubled(self._hands.solid), _doubled(self._hands.looming)
        self._solid_at[(solid | self._solid) > 0] = self._time
        self._looming_at[(looming | self._looming) > 0] = self._time
        self._solid, self._looming = solid, looming
        self._outlined = _doubled(self._hands.outlined)
        # A smooth die of the table's own shade shows little change of detail as it arrives.
        foreign = _doubled(self._hands.foreign)
        known = cv2.dilate(self._foreign | looming, np.ones((5, 5), np.uint8))
        self._changed_at[foreign > known] = self._time
        self._foreign = foreign

    def changed_box(self, inside: Picture) -> tuple[float, ...] | None:
        """Left, top, right and bottom of what has lately come into the mask."""
        since = self._time - max(SEARCH_S, 1.5 * self._seconds)
        recent = (self._changed_at >= since).view(np.uint8) & inside & self._foreign
        if cv2.countNonZero(recent) < LEAST_PIXELS:
            return None
        left, top, width, height = cv2.boundingRect(recent)
        edges = left, top, left + width, top + height
        return tuple(edge / self.thumbnail.scale for edge in edges)

    def still_since(self, spot: Spot) -> float:
        """When the place last changed, or else came into view."""
        return max(self._latest(self._changed_at, spot), self._latest(self._in_view_from, spot))

    def arrival(self, spot: Spot, since: float) -> Arrival:
        if since <= self._latest(self._in_view_from, spot):
            return Arrival.FOUND
        if np.mean(self._around(self._solid_at, spot, 0.8) >= since) > 0.12:
            return Arrival.HANDLED
        if np.mean(self._around(self._looming_at, spot, 1.0) >= since - FREE_FLIGHT_S) > 0.1:
            return Arrival.APPEARED
        far, near = (
            np.count_nonzero(self._around(self._changed_at, spot, reach) >= since - TRAIL_S)
            for reach in (3.0, 1.1)
        )
        left_a_trail = far - near > LEAST_STIR * (spot.size * self.thumbnail.scale) ** 2
        return Arrival.TUMBLED if left_a_trail else Arrival.APPEARED

    @property
    def unsettled(self) -> bool:
        """Did something just arrive, which only the next look can search for?"""
        return cv2.countNonZero(self._changed & self._foreign) >= LEAST_PIXELS

    @property
    def has_hand(self) -> bool:
        return bool(self._hands.solid.any())

    def changed_near(self, spot: Spot) -> bool:
        return self._share(self._changed, spot, 0.6) > 0

    def may_hide(self, spot: Spot) -> bool:
        return self._share(self._looming, spot, 0.7) > 0.1

    def is_new(self, spot: Spot) -> bool:
        """Has something come to this place, or is it only the table's own pattern?"""
        return self._share(self._foreign, spot, 0.3) > 0.25

    def holds(self, spot: Spot) -> bool:
        """Is a hand touching it, or all around it?"""
        return (
            self._share(self._solid, spot, 1) > 0.15 or self._share(self._outlined, spot, 1) > 0.5
        )

    def stirring(self, die_size: float, inside: Picture) -> tuple[bool, bool]:
        """Is something die-sized moving clear of any hand: within the picture, and at its edge?"""
        size = die_size * self.thumbnail.scale * _HALF
        reach = np.ones((round(size) + 3,) * 2, np.uint8)
        foreign = self._hands.foreign
        changed = (self._changed & inside)[::2, ::2] & foreign
        changed[cv2.dilate(self._hands.looming, reach) > 0] = 0
        if cv2.countNonZero(changed) < LEAST_STIR * size**2:
            return False, False
        count, labels, things, _ = cv2.connectedComponentsWithStats(foreign)
        moving = np.bincount(labels[changed > 0], minlength=count) >= LEAST_STIR * size**2
        height, width = foreign.shape
        within = at_edge = False
        for left, top, across, down, area in things[moving & (things[:, 2:4].min(1) >= size / 2)]:
            if min(left, top, width - left - across, height - top - down) > 0:
                within = True
            elif area < FINGERS * size**2:
                at_edge = True
        return within, at_edge

    def _latest(self, times: Picture, spot: Spot) -> float:
        """The time by which most of the spot's middle was done; a few pixels are always noisy."""
        ordered = np.sort(self._around(times, spot, 0.4), axis=None)
        return float(ordered[int(0.85 * ordered.size)])

    def _share(self, mask: Picture, spot: Spot, reach: float) -> float:
        part = self._around(mask, spot, reach)
        return float(np.count_nonzero(part) / part.size)

    def _around(self, picture: Picture, spot: Spot, reach: float) -> Picture:
        """The square that reaches so many of the spot's widths from its centre."""
        scale = self.thumbnail.scale
        half = max(1, round(reach * spot.size * scale))
        x = min(max(int(spot.x * scale), 0), picture.shape[1] - 1)
        y = min(max(int(spot.y * scale), 0), picture.shape[0] - 1)
        return picture[max(0, y - half) : y + half + 1, max(0, x - half) : x + half + 1]


def _rescaled(shift: Shift | None, factor: float) -> Shift | None:
    return None if shift is None else shift * [1, 1, factor]


def _halved(picture: Picture) -> Picture:
    return cv2.resize(picture, None, fx=_HALF, fy=_HALF, interpolation=cv2.INTER_AREA)


def _doubled(mask: Picture) -> Picture:
    return cv2.resize(mask, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)

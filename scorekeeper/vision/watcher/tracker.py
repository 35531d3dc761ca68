"""Follows each lying die from frame to frame by its own picture, and reads it a few times.

A die is where it was for as long as it looks as it did, whether or not the locator finds it
again. One that tumbles no longer matches, and starts afresh wherever it is found next.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import cv2
import numpy as np

from scorekeeper.vision.reading import Die, Frame, Reading, Spot, distance
from scorekeeper.vision.watcher.fusion import DieReadings
from scorekeeper.vision.watcher.motion import LOG_LEVELS, Picture, Shift
from scorekeeper.vision.watcher.scene import Scene
from scorekeeper.vision.watcher.sightings import LIKELY_DIE, Arrival, LyingDie

PATCH = 20
"""Pixels across the picture kept of each die."""
SEARCH = 4
"""Patch pixels around its expected place in which a die is looked for."""
LYING_MATCH = 0.72
"""Correlation with its first picture that shows a die has not turned."""
SETTLING_MATCH, SETTLING_S = 0.87, 0.4
"""For this long after it stopped, it must also match its picture of the last look this well."""
CREEP = 0.08
"""Dice widths that a settling die may stray from one look to the next, the camera aside."""
SAME_PLACE = 0.45
"""Dice widths within which two finds are one die."""
LEAST_SCORE = 0.4
"""An unclear die that the locator never once scored this high is only a suspect."""
SLIDE_S, SLIDE_REACH, SLIDE_MATCH = 0.2, 2.0, 0.8
"""A die that turns up this soon, within so many widths, and looking this alike, is sliding."""
RECHECK_S = 0.5
"""How often a die is looked for when nothing near it seems to change."""
LOST_LOOKS = 3
"""DieReadings for which a lying die may fail to match, with no hand over it, before it is gone."""


class DiceReader(Protocol):
    def locate(self, frame: Frame, die_size: float | None = None) -> list[Spot]: ...

    def examine(self, frame: Frame, spots: list[Spot]) -> Reading: ...


@dataclass(eq=False)
class _Track:
    key: int
    spot: Spot
    patch: Picture
    last_patch: Picture
    since: float
    arrival: Arrival
    matched_at: float
    patterned: bool
    """The table looked like this before anything rolled over the place."""
    looks: DieReadings = field(default_factory=DieReadings)
    followed: bool = False
    """It has been seen in the same place twice. Reading a die in flight would be wasted."""
    misses: int = 0
    missed_from: float = 0
    hidden: bool = False
    free_looks: int = 0
    """For how many looks running no hand has been on it."""

    @property
    def let_go(self) -> bool:
        """It was seen to lie on the table by itself, whatever has reached for it since."""
        return self.arrival is Arrival.TUMBLED or self.free_looks >= 2

    @property
    def in_hand(self) -> bool:
        return not self.let_go and not self.free_looks

    @property
    def settling(self) -> bool:
        return self.matched_at - self.since < SETTLING_S

    @property
    def wants_a_look(self) -> bool:
        return self.looks.wanted and not self.misses and not self.in_hand

    def sighting(self) -> LyingDie:
        die, suspect = self.looks.die(self.spot), self.looks.suspect
        if not any(look.sure for look in self.looks.dice):
            if self.patterned:
                die, suspect = None, False
            elif die and self.spot.score < LEAST_SCORE:
                die, suspect = None, True
        state = suspect, self.hidden, self.in_hand, not self.looks.count
        return LyingDie(self.key, self.spot, self.since, self.arrival, die, *state)


class Tracker:
    def __init__(self, reader: DiceReader) -> None:
        self._reader = reader
        self._tracks: list[_Track] = []
        self._keys = itertools.count()
        self._just_moved: list[Spot] = []

    @property
    def sightings(self) -> tuple[LyingDie, ...]:
        return tuple(track.sighting() for track in self._tracks if track.hidden or not track.misses)

    @property
    def dice_spots(self) -> list[Spot]:
        return [track.spot for track in self._tracks if track.looks.dice and not track.misses]

    @property
    def wants_a_look(self) -> bool:
        return any(
            track.wants_a_look or (track.misses and not track.hidden) for track in self._tracks
        )

    def follow(self, frame: Frame, time: float, shift: Shift | None, scene: Scene) -> None:
        """DieReadings for each known die where the camera's movement should have put it."""
        self._just_moved = []
        for track in self._tracks:
            quiet = shift is None and not (track.settling or scene.changed_near(track.spot))
            if (
                quiet
                and track.followed
                and not track.misses
                and time - track.matched_at < RECHECK_S
            ):
                continue
            expected = _shifted(track.spot, shift)
            # Dice stand above the table, so a moving camera displaces them a little more.
            slack = CREEP * expected.size + 0.3 * distance(expected, track.spot)
            found, match = _search(frame, expected, track.patch)
            lying = match >= LYING_MATCH
            if lying and track.settling:
                patch = _cut(frame, found, margin=0)
                steady = cv2.matchTemplate(patch, track.last_patch, cv2.TM_CCOEFF_NORMED).item()
                lying = steady >= SETTLING_MATCH and distance(found, expected) <= slack
                track.last_patch = patch
            if lying:
                track.followed = True
                track.spot, track.matched_at, track.misses = found, time, 0
            else:
                if not track.misses:
                    self._just_moved.append(expected)
                    track.missed_from = time
                track.spot, track.misses = expected, track.misses + 1

    def update(self, frame: Frame, time: float, scene: Scene, spots: Sequence[Spot]) -> None:
        """Drops the dice that have gone, takes on new ones, and reads those that need it."""
        for track in self._tracks:
            track.hidden = bool(track.misses) and not track.settling and scene.may_hide(track.spot)
            if track.hidden:
                track.misses = 1
        self._tracks = [
            track for track in self._tracks if track.misses < (1 if track.settling else LOST_LOOKS)
        ]
        self._drop_doubles()
        for spot in sorted(spots, key=lambda spot: -spot.score):
            self._take_on(frame, time, scene, spot)
        for track in self._tracks:
            if not track.let_go:
                track.free_looks = 0 if scene.holds(track.spot) else track.free_looks + 1
        self._read(frame)

    def _drop_doubles(self) -> None:
        """A die found afresh while a finger half hid it is the old one, once that shows again."""
        seen = [track for track in self._tracks if not track.misses]
        doubles = {
            newer if older.looks.dice else older
            for older, newer in itertools.combinations(seen, 2)
            if _same_place(older.spot, newer.spot)
        }
        self._tracks = [track for track in self._tracks if track not in doubles]

    def _take_on(self, frame: Frame, time: float, scene: Scene, spot: Spot) -> None:
        for track in [t for t in self._tracks if not t.misses and _same_place(t.spot, spot)]:
            if track.spot.score < LIKELY_DIE <= spot.score and not track.looks.sure:
                # A weak find is often badly centred, which spoils every look at it.
                self._tracks.remove(track)
            else:
                track.spot = replace(track.spot, score=max(spot.score, track.spot.score))
                return
        if self._slid_to(frame, time, spot):
            return
        if scene.holds(spot) and any(t.hidden and _same_place(t.spot, spot) for t in self._tracks):
            return
        moved = any(_same_place(spot, last) for last in self._just_moved)
        since = time if moved else scene.still_since(spot)
        patch = _cut(frame, spot, margin=0)
        arrival = scene.arrival(spot, since)
        patterned = arrival is not Arrival.FOUND and not scene.is_new(spot)
        self._tracks.append(
            _Track(next(self._keys), spot, patch, patch, since, arrival, time, patterned)
        )

    def _slid_to(self, frame: Frame, time: float, spot: Spot) -> bool:
        """Moves a die that has just left a place nearby, if it looks the same here."""
        for track in self._tracks:
            left = track.misses and track.looks.sure and time - track.missed_from <= SLIDE_S
            if left and distance(track.spot, spot) <= SLIDE_REACH * spot.size:
                found, match = _search(frame, replace(track.spot, x=spot.x, y=spot.y), track.patch)
                if match >= SLIDE_MATCH:
                    track.spot, track.patch = found, _cut(frame, found, margin=0)
                    track.matched_at, track.misses, track.hidden = time, 0, False
                    return True
        return False

    def _read(self, frame: Frame) -> None:
        due = [track for track in self._tracks if track.wants_a_look and track.followed]
        if not due:
            return
        reading = self._reader.examine(frame, [track.spot for track in due])
        for track in due:
            die = next((die for die in reading.dice if _same_place(die, track.spot)), None)
            suspect = any(_same_place(spot, track.spot) for spot in reading.suspects)
            track.looks = track.looks.plus(die, suspect)


def _same_place(one: Spot | Die, other: Spot | Die) -> bool:
    return distance(one, other) < SAME_PLACE * max(one.size, other.size)


def _shifted(spot: Spot, shift: Shift | None) -> Spot:
    if shift is None:
        return spot
    x, y = shift @ (spot.x, spot.y, 1)
    return Spot(float(x), float(y), spot.size * math.hypot(*shift[0, :2]), spot.score)


def _step(spot: Spot) -> float:
    """Frame pixels to one patch pixel. The patch stops short of the die's neighbours."""
    return 0.8 * spot.size / PATCH


def _cut(frame: Frame, spot: Spot, margin: int) -> Picture:
    """The fine detail around a spot, which shadows and exposure leave alone."""
    side, step = 2 * (PATCH + 2 * SEARCH), _step(spot) / 2
    corner = step * (side - 1) / 2
    to_frame = np.array([[step, 0, spot.x - corner], [0, step, spot.y - corner]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(frame, to_frame, (side, side), None, flags, cv2.BORDER_REPLICATE)
    levels = cv2.LUT(cv2.cvtColor(cv2.pyrDown(cut), cv2.COLOR_BGR2GRAY), LOG_LEVELS)
    smooth = cv2.GaussianBlur(levels.astype(np.float32), (3, 3), 0)
    detail: Picture = smooth - cv2.blur(smooth, (9, 9))
    skip = SEARCH - margin
    return detail[skip : side // 2 - skip, skip : side // 2 - skip]


def _search(frame: Frame, spot: Spot, patch: Picture) -> tuple[Spot, float]:
    """Where near the spot the patch fits best, and how well."""
    fit = cv2.matchTemplate(_cut(frame, spot, SEARCH), patch, cv2.TM_CCOEFF_NORMED)
    _, match, _, (column, row) = cv2.minMaxLoc(fit)
    x = spot.x + (_peak(fit[row], column) - SEARCH) * _step(spot)
    y = spot.y + (_peak(fit[:, column], row) - SEARCH) * _step(spot)
    return replace(spot, x=x, y=y), match


def _peak(values: Picture, best: int) -> float:
    """The top of a parabola through the best value and its neighbours."""
    if not 0 < best < len(values) - 1:
        return best
    before, top, after = map(float, values[best - 1 : best + 2])
    return best + (after - before) / max(2 * (2 * top - before - after), 1e-6)

"""Reads one lying die from the best frames since it stopped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

import cv2

from scorekeeper.vision.doubt import Doubt, is_sure, weakest
from scorekeeper.vision.reader.crops import crop
from scorekeeper.vision.reading import Die, Frame, Reading, Spot, distance
from scorekeeper.vision.throws import FollowedDie
from scorekeeper.vision.watcher.arrival import Sight
from scorekeeper.vision.watcher.history import Box
from scorekeeper.vision.watcher.settings import Settings

PICTURE_PIXELS = 96

AnyDie = TypeVar("AnyDie", bound=Die)


class DiceReader(Protocol):
    def locate(self, frame: Frame, die_size: float | None = None) -> list[Spot]: ...

    def examine(self, frame: Frame, spots: list[Spot]) -> Reading: ...

    def fuse(self, looks: Sequence[Die], missed: int = 0) -> Die: ...


def locate_in(reader: DiceReader, frame: Frame, box: Box, size: float) -> list[Spot]:
    left, top = (max(0, int(edge - size / 2)) for edge in (box.left, box.top))
    right, bottom = (max(0, int(edge + size / 2)) for edge in (box.right, box.bottom))
    part = frame[top:bottom, left:right]
    if min(part.shape[:2]) < size / 2:
        return []
    spots = [replace(s, x=s.x + left, y=s.y + top) for s in reader.locate(part, size)]
    return [spot for spot in spots if not box.distance_to(spot)]


def granted(die: AnyDie) -> AnyDie:
    """Its reading, once it is taken to be a die."""
    face = die.probability / die.presence
    doubts = (die.doubts - {Doubt.MAYBE_NO_DIE}) or weakest({Doubt.UNCLEAR_FACE: face})
    return replace(die, probability=face, presence=1, doubts=doubts)


@dataclass(frozen=True)
class _Read:
    quality: float
    die: Die | None
    suspicion: float
    """The reader's chance that it is a die, if that is too low to call it one."""


class Readings:
    def __init__(self, reader: DiceReader, settings: Settings) -> None:
        self._reader, self._settings = reader, settings
        self._unread: list[tuple[float, Sight]] = []
        self._reads: list[_Read] = []
        self._picture = b""
        self.die: FollowedDie | None = None

    def add(self, sight: Sight) -> None:
        """Only the best few frames are held on to."""
        hand = sight.look.hand_near(sight.match.spot, 0.7)
        quality = sight.match.sharpness * sight.match.likeness * (1 - 0.8 * hand)
        self._unread.append((quality, sight))
        self._unread.sort(key=lambda entry: entry[0])
        del self._unread[: -self._settings.best_looks]

    def close(self) -> None:
        self._unread.clear()

    @property
    def count(self) -> int:
        return len(self._reads)

    @property
    def suspect(self) -> bool:
        return any(read.suspicion or read.die for read in self._best)

    @property
    def presence(self) -> float:
        """The chance that this is a die, going by its looks alone."""
        if self.die is None:
            return max((read.suspicion for read in self._best), default=0)
        return self.die.presence

    @property
    def numerals(self) -> bool:
        return bool(self.die and Doubt.NUMERALS in self.die.doubts and self.die.confidence < 0.5)

    @property
    def wanted(self) -> bool:
        """Would another look help?"""
        clear = not self.suspect
        if die := self.die:  # A whole throw of such dice would be sure.
            clear = is_sure(die.probability**self._settings.set_size, die.doubts)
        return self.count < (self._settings.least_looks if clear else self._settings.most_looks)

    def read(self, score: float, most: int = 1) -> None:
        """`score` is the best that the locator has given it."""
        for _ in range(most):
            if self._unread and self.wanted and self._worth_reading(self._unread[-1][0]):
                self._read(*self._unread.pop(), score)

    def _worth_reading(self, quality: float) -> bool:
        return self.count < self._settings.best_looks or quality > self._best[-1].quality

    @property
    def _best(self) -> list[_Read]:
        return self._reads[: self._settings.best_looks]

    def _read(self, quality: float, sight: Sight, score: float) -> None:
        frame, spot = sight.look.frame, replace(sight.match.spot, score=score)
        reading = self._reader.examine(frame, [spot])
        die = next((die for die in reading.dice if distance(die, spot) < 0.6 * spot.size), None)
        if die and not any(read.die and read.quality > quality for read in self._reads):
            self._picture = cv2.imencode(".jpg", crop(frame, spot, PICTURE_PIXELS))[1].tobytes()
        self._reads.append(_Read(quality, die, (1 - reading.complete) * bool(reading.suspects)))
        self._reads.sort(key=lambda read: -read.quality)
        dice = [read.die for read in self._best if read.die]
        self.die = self._fused(dice, missed=len(self._best) - len(dice)) if dice else None

    def _fused(self, looks: Sequence[Die], missed: int) -> FollowedDie:
        """What it shows is kept apart from whether it is a die, on which its arrival bears too."""
        face = self._reader.fuse([granted(look) for look in looks])
        seen = len(looks) / (len(looks) + missed)
        presence = 1 - (1 - max(look.presence for look in looks)) ** seen
        doubts = face.doubts | weakest({Doubt.MAYBE_NO_DIE: presence})
        die = replace(face, probability=face.probability * presence, presence=presence)
        return FollowedDie(**vars(replace(die, doubts=doubts)), id=0, picture=self._picture)

"""Reads one lying die from the best frames since it stopped."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple, Protocol, TypeVar

import cv2

from scorekeeper.vision.doubt import SURE, Doubt, is_sure, weakest
from scorekeeper.vision.reader.calibration import log_odds
from scorekeeper.vision.reader.crops import crop
from scorekeeper.vision.reader.fusion import viewed
from scorekeeper.vision.reader.logos import NO_THROWS, Precedent
from scorekeeper.vision.reading import Die, Frame, Reading, Spot
from scorekeeper.vision.throws import FollowedDie
from scorekeeper.vision.watcher.arrival import Clues, Sight
from scorekeeper.vision.watcher.history import Box
from scorekeeper.vision.watcher.motion import Picture
from scorekeeper.vision.watcher.patches import find, patch_at
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import Arrival

PICTURE_PIXELS = 96

AnyDie = TypeVar("AnyDie", bound=Die)


class DiceReader(Protocol):
    def locate(self, frame: Frame, die_size: float | None = None) -> list[Spot]: ...

    def examine(self, frame: Frame, spots: list[Spot]) -> Reading: ...

    def look(
        self,
        frame: Frame,
        spot: Spot,
        view: int,
        others: Sequence[tuple[Frame, Spot]],
        earlier: Precedent,
    ) -> Die: ...

    def fuse(self, looks: Sequence[Die]) -> Die: ...


def locate_in(reader: DiceReader, frame: Frame, box: Box, size: float) -> list[Spot]:
    left, top = (max(0, int(edge - size / 2)) for edge in (box.left, box.top))
    right, bottom = (max(0, int(edge + size / 2)) for edge in (box.right, box.bottom))
    part = frame[top:bottom, left:right]
    if min(part.shape[:2]) < size / 2:
        return []
    spots = [replace(s, x=s.x + left, y=s.y + top) for s in reader.locate(part, size)]
    return [spot for spot in spots if not box.distance_to(spot)]


def picture_of(frame: Frame, spot: Spot) -> bytes:
    return cv2.imencode(".jpg", crop(frame, spot, PICTURE_PIXELS))[1].tobytes()


def granted(die: AnyDie) -> AnyDie:
    """Its reading, once it is taken to be a die."""
    face = die.probability / die.presence
    doubts = (die.doubts - {Doubt.MAYBE_NO_DIE}) or weakest({Doubt.UNCLEAR_FACE: face})
    return replace(die, probability=face, presence=1, doubts=doubts)


class Signs(NamedTuple):
    """That a thing is a die. A still picture has only its looks; the watcher also saw it come."""

    always: float
    looks: float
    """The reader's log odds."""
    tumbled: float
    handled: float
    flew: float
    """It tumbled, and something moved towards it. Print that flickers can seem to tumble too."""
    familiar: float
    """As in `arrival.Clues`."""


@dataclass
class _Frame:
    quality: float
    sight: Sight
    reads: int = 0


@dataclass(frozen=True)
class _Read:
    quality: float
    die: Die
    """As `DiceReader.look` gives it."""


class Readings:
    def __init__(
        self, reader: DiceReader, settings: Settings, earlier: Precedent = NO_THROWS
    ) -> None:
        self._reader, self._settings, self._earlier = reader, settings, earlier
        self._frames: list[_Frame] = []
        self._reads: list[_Read] = []
        self._face: FollowedDie | None = None
        self._landed = False
        self.signs: Signs | None = None
        self.presence = 0.0
        """The chance that this is a die."""
        self.die: FollowedDie | None = None
        """None unless it more likely is one."""

    def add(self, sight: Sight) -> None:
        """Only the best few frames are held on to."""
        hand = sight.look.hand_near(sight.match.spot, 0.7)
        quality = sight.match.sharpness * sight.match.likeness * (1 - 0.8 * hand)
        self._frames.append(_Frame(quality, sight))
        self._frames.sort(key=lambda frame: -frame.quality)
        del self._frames[self._settings.stacked :]

    def drop_its_landing(self) -> Picture | None:
        """Forgets a first frame that is unlike the next two, and gives a patch from those.

        A die may land on a face that is only alike, and that frame would spoil every average.
        """
        settings = self._settings
        if self._landed or len(self._frames) < settings.least_frames:
            return None
        self._landed = True
        sights = (frame.sight for frame in self._frames)
        first, second, third, *_ = sorted(sights, key=lambda sight: sight.look.time)
        alike = all(s.match.likeness >= settings.unturned_match for s in (first, second, third))
        if alike or third.look.hand_near(third.match.spot, 0.9):
            return None
        patch = patch_at(second.look.frame, second.match.spot)
        was, stays = (find(s.look.frame, s.match.spot, patch).likeness for s in (first, third))
        if stays < max(settings.unturned_match, was + settings.turned_over):
            return None
        self._frames = [_Frame(f.quality, f.sight) for f in self._frames if f.sight is not first]
        self._reads, self._face = [], None
        return patch

    def close(self) -> None:
        self._frames.clear()

    @property
    def count(self) -> int:
        return len(self._reads)

    @property
    def suspect(self) -> bool:
        return self.presence > 1 - SURE

    @property
    def looks(self) -> float:
        """The log odds that it is a die, however it came. They are even until it is read."""
        return self.signs.looks if self.signs else 0

    @property
    def numerals(self) -> bool:
        return bool(self.die and Doubt.NUMERALS in self.die.doubts and self.die.confidence < 0.5)

    @property
    def wanted(self) -> bool:
        """Would another look help?"""
        clear = not self.suspect
        if die := self.die:  # A whole throw of such dice would be sure.
            clear = is_sure(die.probability**self._settings.set_size, die.doubts)
            looks = [read.die for read in self._best]
            split = any(e.value != die.value or Doubt.PIPS_DIFFER in e.doubts for e in looks)
            clear &= not split or len(looks) < self.count
        return self.count < (self._settings.least_looks if clear else self._settings.most_looks)

    def read(
        self, score: float, arrival: Mapping[Arrival, float], clues: Clues | None, most: int
    ) -> None:
        """`score` is the best that the locator has given it."""
        self._weigh(arrival, clues)
        for _ in range(most):
            if self.wanted and (frame := self._worth_reading()):
                frame.reads += 1
                self._read(frame.quality, frame.sight, score)
                self._weigh(arrival, clues)

    @property
    def _plain(self) -> bool:
        """There is no grain to average away."""
        die = self.die
        return bool(die and is_sure(die.probability**self._settings.plain_dice, die.doubts))

    def _worth_reading(self) -> _Frame | None:
        """Frames take turns, and in the end only one that is better than those read counts."""
        best = self._frames[: self._settings.best_looks]
        frame = min(best, key=lambda frame: frame.reads, default=None)
        if frame is None or frame.reads >= self._settings.views:
            return None
        enough = self.count >= self._settings.views * self._settings.best_looks
        return None if enough and frame.quality <= self._best[-1].quality else frame

    @property
    def _best(self) -> list[_Read]:
        return self._reads[: self._settings.views * self._settings.best_looks]

    def _read(self, quality: float, sight: Sight, score: float) -> None:
        frame, spot = sight.look.frame, replace(sight.match.spot, score=score)
        others = [
            (each.sight.look.frame, each.sight.match.spot)
            for each in self._frames
            if each.sight is not sight and each.quality >= self._settings.as_good * quality
        ]
        others = [] if not self.count or self._plain else others
        die = self._reader.look(frame, spot, self.count, others, self._earlier)
        if others and self.count >= self._settings.least_looks:
            # People will be shown an unclear die, and the grain hides its pips from them too.
            picture = picture_of(*viewed([(frame, spot), *others], 0))
        elif self._face is None or quality > self._reads[0].quality:
            picture = picture_of(frame, spot)
        else:
            picture = self._face.picture
        self._reads.append(_Read(quality, die))
        self._reads.sort(key=lambda read: -read.quality)
        face = self._reader.fuse([read.die for read in self._best])
        self._face = FollowedDie(**vars(face), id=0, picture=picture)

    def _weigh(self, arrival: Mapping[Arrival, float], clues: Clues | None) -> None:
        """What it shows is kept apart from whether it is a die, on which its arrival bears too."""
        if (face := self._face) is None:
            return
        looks = fmean(log_odds(read.die.presence) for read in self._best)
        tumbled, handled = (arrival.get(how, 0) for how in (Arrival.TUMBLED, Arrival.HANDLED))
        flight, familiar = (clues.flight, clues.familiar) if clues else (0, 0)
        self.signs = Signs(1, looks, tumbled, handled, tumbled * flight, familiar)
        total = sum(a * b for a, b in zip(self._settings.die, self.signs, strict=True))
        self.presence = presence = (1 + math.tanh(total / 2)) / 2
        doubts = face.doubts | weakest({Doubt.MAYBE_NO_DIE: presence})
        die = replace(face, probability=face.probability * presence, presence=presence)
        self.die = replace(die, doubts=doubts) if presence > 0.5 else None

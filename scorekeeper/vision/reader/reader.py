"""Reads the dice in one frame: locate them, classify each, count its pips, weigh it all."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from scorekeeper.vision.reader.calibration import Calibration
from scorekeeper.vision.reader.candidates import (
    PLAINLY,
    SIZE_RATIO,
    Candidate,
    apart,
    repeats,
    ruled_out,
    typical_size,
)
from scorekeeper.vision.reader.classifier import Classifier
from scorekeeper.vision.reader.company import BY_ITSELF
from scorekeeper.vision.reader.crops import crop, resized
from scorekeeper.vision.reader.evidence import Evidence, taken_for_a_die
from scorekeeper.vision.reader.fusion import fuse, viewed
from scorekeeper.vision.reader.lighting import lighting_clues
from scorekeeper.vision.reader.locator import Locator
from scorekeeper.vision.reader.logos import NO_THROWS, Precedent
from scorekeeper.vision.reader.pips import count_pips
from scorekeeper.vision.reader.sides import Sides
from scorekeeper.vision.reader.whirls import whirl_at
from scorekeeper.vision.reading import Die, Frame, Reading, Spot

_BEST_SIZE = 17
"""The locator sees a die this many pixels wide. More is slower; less misses touching dice."""
_SURVEY_SIDES = 320, 160, 80
"""A frame's long side, in pixels, for the first looks at dice of unknown size."""
_CLOSER_SIDES = 640, 1280
"""Tried in turn while no die has been found."""
_LARGEST_SIDE = 1600
_WORTH_COUNTING = 0.02
_BODY = 0.6
"""A crop for a die of this share of the size holds next to no table."""


class Reader:
    def __init__(
        self, models_dir: Path, logo: int | None = None, calibration: Calibration | None = None
    ) -> None:
        self.logo = logo
        """The face that a picture in place of pips counts as, once somebody has said."""
        self._locator = Locator(models_dir / "locator.onnx")
        self._classifier = Classifier(models_dir / "classifier.onnx")
        self.calibration = calibration or Calibration.load(models_dir / "thresholds.json")

    def read(self, frame: Frame, die_size: float | None = None) -> Reading:
        """Knowing the dice's size, in pixels, spares the search through scales."""
        finds, expected = self.gather(frame, die_size), die_size is not None
        lighting = lighting_clues(frame)
        return Evidence(finds, self.calibration, self.logo, expected, lighting).reading()

    def locate(self, frame: Frame, die_size: float | None = None) -> list[Spot]:
        """Where dice may be, weak spots included, without reading them."""
        if die_size is None:
            return _distinct(self._survey(frame) + self._at_side(frame, _CLOSER_SIDES[0]))
        zoom = min(_BEST_SIZE / die_size, _LARGEST_SIDE / max(frame.shape), 2)
        return _distinct(self._locator.find(frame, zoom))

    def examine(self, frame: Frame, spots: Sequence[Spot]) -> Reading:
        """Each spot goes by itself: the rest of the picture may be anything but tidy."""
        finds = [self._candidate(frame, spot) for spot in spots]
        calibration = replace(self.calibration, company=BY_ITSELF)
        return Evidence(finds, calibration, self.logo, expected=True).reading()

    def look(
        self,
        frame: Frame,
        spot: Spot,
        view: int,
        others: Sequence[tuple[Frame, Spot]] = (),
        earlier: Precedent = NO_THROWS,
    ) -> Die:
        """The spot, taken for a die: `presence` is no part of its probability or its doubts.

        Views count from 0, and each shows it to the classifier in another way. `others` are its
        places in further frames, which are averaged with this one.
        """
        find = self.glance(frame, spot, view, others)
        return taken_for_a_die(find, self.calibration, self.logo, earlier)

    def glance(
        self, frame: Frame, spot: Spot, view: int, others: Sequence[tuple[Frame, Spot]]
    ) -> Candidate:
        """A look's evidence, before it is weighed."""
        find = self._candidate(*viewed([(frame, spot), *others], view))
        height, width = frame.shape[:2]
        margin = min(spot.x, spot.y, width - spot.x, height - spot.y) / spot.size
        return replace(find, classification=replace(find.classification, spot=spot), margin=margin)

    def fuse(self, looks: Sequence[Die]) -> Die:
        """One reading from several of a lying die."""
        return fuse(looks, self.calibration.followed)

    def gather(self, frame: Frame, die_size: float | None = None) -> list[Candidate]:
        """All the evidence in a frame, before it is weighed."""
        if die_size is None:
            finds = self._search(frame)
        else:
            finds = self._add(frame, [], self.locate(frame, die_size))
        return _with_whirls(frame, Sides(self._classifier, frame).settled(finds))

    def _search(self, frame: Frame) -> list[Candidate]:
        finds = self._add(frame, [], _distinct(self._survey(frame)))
        searched = _SURVEY_SIDES[0]
        for side in _CLOSER_SIDES:
            if any(find.likelihood > PLAINLY for find in finds):
                break
            if searched < max(frame.shape):
                finds = self._add(frame, finds, _distinct(self._at_side(frame, side)))
                searched = side
        if dice := [find for find in apart(finds) if find.likelihood > 0.5]:
            size = typical_size(dice)
            if size * searched / max(frame.shape) < 0.85 * _BEST_SIZE:
                finds = self._add(frame, finds, self.locate(frame, size))
        return finds

    def _survey(self, frame: Frame) -> list[Spot]:
        height, width = frame.shape[:2]
        shrink = max(max(height, width) / _SURVEY_SIDES[0], 1)
        small = resized(frame, max(1, round(width / shrink)), max(1, round(height / shrink)))
        across, down = width / small.shape[1], height / small.shape[0]
        return [
            Spot((s.x + 0.5) * across - 0.5, (s.y + 0.5) * down - 0.5, s.size * shrink, s.score)
            for side in _SURVEY_SIDES
            for s in self._at_side(small, side)
        ]

    def _at_side(self, frame: Frame, side: int) -> list[Spot]:
        return self._locator.find(frame, min(side / max(frame.shape), 1))

    def _add(self, frame: Frame, finds: list[Candidate], spots: Sequence[Spot]) -> list[Candidate]:
        finds = list(finds)
        for spot in spots:
            if not ruled_out(spot, finds):
                finds.append(self._candidate(frame, spot))
        return finds

    def _candidate(self, frame: Frame, spot: Spot) -> Candidate:
        classification = self._classifier.judge(frame, spot)
        spot, (height, width) = classification.spot, frame.shape[:2]
        counted = classification.presence > _WORTH_COUNTING
        pips = count_pips(frame, spot) if counted else None
        margin = min(spot.x, spot.y, width - spot.x, height - spot.y) / spot.size
        body = crop(frame, replace(spot, size=spot.size * _BODY), 20)
        samples = np.sort(body[::2, ::2].reshape(-1, 3), axis=0)
        looks = samples[len(samples) // 2].tolist(), float(cv2.meanStdDev(body)[1].max())
        find = Candidate(classification, pips, margin, self.calibration.die, *looks)
        return Sides(self._classifier, frame).checked(find)


def _with_whirls(frame: Frame, finds: list[Candidate]) -> list[Candidate]:
    if not (dice := [find for find in finds if find.likelihood > 0.5]):
        return finds
    size = typical_size(dice)
    return [
        replace(find, whirl=whirl_at(frame, find.spot, size))
        if find.likelihood < PLAINLY and find.spot.size < SIZE_RATIO * size
        else find
        for find in finds
    ]


def _distinct(spots: Sequence[Spot]) -> list[Spot]:
    """Strongest first, leaving out spots that repeat a stronger one in place and size."""
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.score):
        if not any(repeats(spot, other) for other in kept):
            kept.append(spot)
    return kept

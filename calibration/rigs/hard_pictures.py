"""Pictures that the networks never trained on, made hard enough to be misread now and then."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from models.training.examples import Array, decoded, load_photos, render
from models.training.labels import Label
from scorekeeper.simulation.optics import photograph
from scorekeeper.simulation.paint import blurred, log_uniform, noise, three, to_bytes
from scorekeeper.simulation.scene import LOGO
from scorekeeper.vision.photos import open_photo
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reader.crops import resized
from scorekeeper.vision.reader.evidence import SMALLEST_SURE
from scorekeeper.vision.reading import Die, Frame, Spot, distance

LOGO_FACE = 1
"""What the reader is told that a logo is worth, in these pictures."""
_WORSE_COPIES = 3


class Kind(StrEnum):
    PHOTO = "photos"
    WORSE = "worse copies"
    CLUTTERED = "beside clutter"
    RENDER = "hard renders"


@dataclass(frozen=True)
class Truth:
    kind: Kind
    values: list[int] | None
    """None where no reader could tell: a die is cut off, tiny or illegible."""
    dice: Array | None
    """Rows of x, y, size and value, as in a scene. None where only the values are known."""
    source: str = ""
    all_boxed: bool = True
    """People who draw boxes leave some dice out."""

    @property
    def logo(self) -> int | None:
        """A table is told what a logo is worth only if its dice have one."""
        return LOGO_FACE if self.dice is not None and LOGO in self.dice[:, 3] else None

    def value_at(self, spot: Spot | Die) -> int | None:
        """Of the die that this spot is a fair box for: 0 if illegible, None if there is none."""
        for die, value in self._placed:
            if distance(die, spot) < 0.35 * die.size and 0.55 < spot.size / die.size < 1.6:
                return _worth(value)
        return None

    def on_a_die(self, spot: Spot) -> bool:
        return any(distance(die, spot) < 0.5 * die.size for die, _ in self._placed)

    @cached_property
    def _placed(self) -> list[tuple[Spot, float]]:
        assert self.dice is not None
        return [(Spot(x, y, size, 1), value) for x, y, size, value in self.dice.tolist()]


def hard_pictures(
    rng: Generator, labels: Sequence[Label], scenes: int, reader: Reader
) -> Iterator[tuple[Frame, Truth]]:
    things = [label.file for label in labels if not label.values]
    for label in labels:
        frame = open_photo(label.file, label.file.name)
        boxes = boxes_in(label, frame, reader)
        truth = Truth(Kind.PHOTO, label.values, boxes, label.source, all_boxed=not label.boxes)
        yield frame, truth
        if label.values and things:
            clutter = open_photo(file := things[rng.integers(len(things))], file.name)
            beside = resized(clutter, int(len(frame) * rng.uniform(0.6, 1)), len(frame))
            yield np.hstack([frame, beside]), replace(truth, kind=Kind.CLUTTERED)
        for _ in range(_WORSE_COPIES):
            zoom = rng.uniform(260, 640) / max(frame.shape)
            small = resized(frame, int(frame.shape[1] * zoom), int(frame.shape[0] * zoom))
            dice = None if truth.dice is None else truth.dice * (zoom, zoom, zoom, 1)
            worse = photograph(rng, small.astype(np.float32) / 255, 20)
            yield worse, replace(truth, kind=Kind.WORSE, dice=dice)
    for scene in render(rng, scenes, load_photos(labels)):
        picture, (x, y, size, value) = scene.picture(), scene.dice.T
        whole = np.minimum(np.minimum(x, y), len(picture) - np.maximum(x, y)) > size / 2
        fair = np.all(whole & (value > 0) & (size >= SMALLEST_SURE))
        yield picture, Truth(Kind.RENDER, sorted(map(_worth, value)) if fair else None, scene.dice)


def filmed(rng: Generator, picture: Frame, frames: int) -> Iterator[Frame]:
    """A still picture as a webcam's frames of it: trembling, grainy, and in and out of focus."""
    height, width = picture.shape[:2]
    grain, quality = log_uniform(rng, 0.003, 0.03), int(rng.integers(35, 90))
    for _ in range(frames):
        shift = np.column_stack([np.eye(2), rng.normal(0, 0.7, 2)])
        frame = cv2.warpAffine(picture, shift, (width, height), borderMode=cv2.BORDER_REPLICATE)
        soft = blurred(frame.astype(np.float32) / 255, rng.uniform(0, 1.2))
        noisy = to_bytes(soft + three(noise(rng, height, width, 1.3) * grain))
        yield decoded(cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, quality])[1])


def _worth(value: float) -> int:
    return LOGO_FACE if value == LOGO else int(value)


def boxes_in(label: Label, frame: Frame, reader: Reader) -> Array | None:
    """A photo without boxes takes the reader's likeliest, if they have the right values."""
    if label.boxes is not None:
        return load_photos([label])[0].dice
    dice = sorted(reader.read(frame).dice, key=lambda die: -die.probability)[: len(label.values)]
    rows = np.array([(die.x, die.y, die.size, die.value) for die in dice]).reshape(-1, 4)
    return rows if sorted(rows[:, 3]) == label.values else None

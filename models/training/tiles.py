"""Makes every kind of example into a tile: a picture of one size, with its truth in fixed rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from models.training.examples import (
    SCENE_PIXELS,
    TOPS_PIXELS,
    Array,
    Example,
    Origin,
    decoded,
    rendered,
)
from models.training.pasting import pasted
from scorekeeper.simulation.paint import blend, log_uniform, noise
from scorekeeper.vision.reader.crops import resized, square_at
from scorekeeper.vision.reading import Frame

MOST_DICE, MOST_DECOYS = 24, 6

_TIGHTER = 0.95
"""People draw boxes loosely."""
_SMALLEST_RENDERED, _SMALLEST_REAL = 20, 32 * _TIGHTER
"""Pixels. A smaller die is found, but not read."""
_WHOLE = 0.38
"""A die is read if its centre is so many of its sizes within the picture."""
_ROUND_THINGS, _AWKWARD = 0.11, 0.35
"""Shares of the renders."""
_STREAMED = {
    Origin.RENDER: 0.12,
    Origin.DICE_PHOTO: 0.4,
    Origin.EMPTY_PHOTO: 0.3,
    Origin.PASTED: 0.75,
}
"""Renders have been through a poor camera already."""
_REAL = Origin.PASTED, Origin.DICE_PHOTO, Origin.EMPTY_PHOTO, Origin.PASTED, Origin.EMPTY_PHOTO
_MIX = [origin for real in _REAL for origin in (Origin.RENDER, real, Origin.RENDER)]


class Tiles(NamedTuple):
    """Arrays or tensors, with a row for each tile. An unused die or decoy has a size of 0."""

    pictures: Any
    tops: Any
    dice: Any
    """As in an example."""
    readable: Any
    """For each of those: whether it is whole, legible and large enough."""
    decoys: Any
    """The x, y and size of places that might be taken for a die. Some may be one."""
    origins: Any
    any_way_up: Any


class TileMaker:
    def __init__(self, photos: Sequence[Example]) -> None:
        self._photos = photos
        self._with_dice = [
            replace(photo, dice=photo.dice * (1, 1, _TIGHTER, 1))
            for photo in photos
            if len(photo.dice)
        ]
        self._empty = [photo for photo in photos if not len(photo.dice)]
        self._loose = [
            (photo, die)
            for photo in self._with_dice
            for die in photo.dice[_readable(photo, _SMALLEST_REAL, whole=0.6)]
            if np.sum(np.hypot(*(photo.dice[:, :2] - die[:2]).T) < 1.1 * die[2]) == 1
        ]
        stock = {
            Origin.DICE_PHOTO: self._with_dice,
            Origin.EMPTY_PHOTO: self._empty,
            Origin.PASTED: self._loose,
        }
        self._mix = [origin for origin in _MIX if stock.get(origin, True)]

    def tiles(self, rng: Generator, count: int) -> Tiles:
        tiles = (self._tile(rng, origin) for origin in islice(cycle(self._mix), count))
        return Tiles(*map(np.stack, zip(*tiles, strict=True)))

    def _tile(self, rng: Generator, origin: Origin) -> Tiles:
        example, readable = self._example(rng, origin)
        while len(example.dice) > MOST_DICE:
            example, readable = self._example(rng, origin)
        picture, tops = example.picture(), example.tops
        decoys = np.array(list(_decoys(rng, example))).reshape(-1, 3)
        return Tiles(
            _streamed(rng, picture) if rng.random() < _STREAMED[origin] else picture,
            np.zeros((TOPS_PIXELS, TOPS_PIXELS, 2), np.uint8) if tops is None else tops,
            _filled(example.dice.astype(np.float32), MOST_DICE),
            _filled(readable & _readable(example, _SMALLEST_RENDERED), MOST_DICE),
            _filled(rng.permutation(decoys)[:MOST_DECOYS].astype(np.float32), MOST_DECOYS),
            np.array(origin),
            np.array(example.any_way_up),
        )

    def _example(self, rng: Generator, origin: Origin) -> tuple[Example, Array | bool]:
        """With the dice that could be read before they were enlarged."""
        if origin is Origin.RENDER:
            round_things, awkward = rng.random(2) < (_ROUND_THINGS, _AWKWARD)
            return rendered(rng, self._photos, round_things, awkward), True
        if origin is Origin.PASTED:
            return pasted(rng, self._loose, self._photos, self._empty), True
        if origin is Origin.EMPTY_PHOTO:
            one, other = (self._empty[i] for i in rng.integers(len(self._empty), size=2))
            part = _part_of(rng, one)
            return _jumbled(rng, part, _part_of(rng, other)) if rng.random() < 0.4 else part, True
        photo = self._with_dice[rng.integers(len(self._with_dice))]
        part = _part_of(rng, photo)
        x, y, size, _ = part.dice.T
        near = np.maximum(np.abs(x - SCENE_PIXELS / 2), np.abs(y - SCENE_PIXELS / 2))
        seen = near < (SCENE_PIXELS + size) / 2
        return replace(part, dice=part.dice[seen]), _readable(photo, _SMALLEST_REAL)[seen]


def _readable(example: Example, smallest: float, whole: float = _WHOLE) -> Array:
    height, width = example.stored.shape[:2] if example.tops is None else 2 * [SCENE_PIXELS]
    x, y, size, value = example.dice.T
    within = np.min([x, y, width - x, height - y], axis=0) > size * whole
    return np.asarray((value > 0) & within & (size >= smallest))


def _filled(rows: Array, count: int) -> Array:
    return np.concatenate([rows, np.zeros((count - len(rows), *rows.shape[1:]), rows.dtype)])


def _part_of(rng: Generator, photo: Example) -> Example:
    height, width = photo.stored.shape[:2]
    side = max(64, int(min(height, width) * log_uniform(rng, 0.2, 1.25)))
    x, y = rng.uniform(-0.5, 0.5, 2) * (width - side, height - side) + (width / 2, height / 2)
    if len(photo.dice) and rng.random() < 0.9:
        x, y, size, _ = photo.dice[rng.integers(len(photo.dice))]
        zoom = log_uniform(rng, 20, 76) / size
        side = int(np.clip(SCENE_PIXELS / zoom, 64, 1.5 * max(width, height)))
        x, y = np.clip(rng.uniform(-0.35, 0.35, 2) * side + (x, y), 0, (width - 1, height - 1))
    picture = resized(square_at(photo.stored, x, y, side), SCENE_PIXELS, SCENE_PIXELS)
    zoom, middle = SCENE_PIXELS / side, (SCENE_PIXELS - 1) / 2
    dice = (photo.dice - (x, y, 0, 0)) * (zoom, zoom, zoom, 1) + (middle, middle, 0, 0)
    return replace(photo, stored=picture, dice=dice)


def _jumbled(rng: Generator, one: Example, other: Example) -> Example:
    """The photos are few enough to be learned by heart, but their mixtures are not."""
    field = noise(rng, SCENE_PIXELS, SCENE_PIXELS, log_uniform(rng, 20, 90))
    cover = np.clip(field * log_uniform(rng, 0.3, 12) + 0.5, 0, 1)
    mixed = blend(one.stored, np.ascontiguousarray(np.rot90(other.stored)), cover)
    return replace(one, stored=mixed.astype(np.uint8))


def _decoys(rng: Generator, example: Example) -> Iterator[tuple[float, float, float]]:
    yield from ((spot.x, spot.y, spot.size) for spot in example.decoys if rng.random() < 0.4)
    if rng.random() < 0.1:
        yield rng.uniform(0, SCENE_PIXELS), rng.uniform(0, SCENE_PIXELS), log_uniform(rng, 20, 120)
    if not len(example.dice):
        return
    x, y, size, _ = example.dice[rng.integers(len(example.dice))].tolist()
    if rng.random() < 0.3:
        # A part of a die, the gap between two, or a whole heap.
        across, down = rng.normal(0, 0.3, 2) * size
        yield x + across, y + down, size * rng.choice([0.3, 0.45, 1, 1, 2.3])
    for other_x, other_y, other_size, _ in example.dice.tolist():
        span = max(abs(other_x - x), abs(other_y - y))
        if 0 < span < size and rng.random() < 0.5:
            both = (span + (size + other_size) / 2) * rng.uniform(0.7, 1)
            yield (x + other_x) / 2, (y + other_y) / 2, both


def _streamed(rng: Generator, picture: Frame) -> Frame:
    """As video has it: dim, soft, grainy and in blocks."""
    soft = cv2.GaussianBlur(picture, (0, 0), log_uniform(rng, 0.3, 1.3))
    light = log_uniform(rng, 0.4, 1.3)
    grain = rng.standard_normal(picture.shape, np.float32)
    strength = rng.uniform(0, 0.15) * light * float(cv2.meanStdDev(soft)[1].mean())
    noisy = cv2.addWeighted(soft, light, grain, strength, 0, dtype=cv2.CV_8U)
    quality = [cv2.IMWRITE_JPEG_QUALITY, round(log_uniform(rng, 20, 95))]
    return decoded(cv2.imencode(".jpg", noisy, quality)[1])

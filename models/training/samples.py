"""Turns examples into endless, varied batches for each network."""

from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from models.training.examples import SCENE_PIXELS, Array, Example, decoded
from scorekeeper.simulation.paint import log_uniform
from scorekeeper.vision.reader.crops import CROP_PIXELS, crop, resized
from scorekeeper.vision.reader.locator import STRIDE, TYPICAL_SIZE
from scorekeeper.vision.reading import Frame, Spot

Sample = tuple[Array, ...]
Sampler = Callable[[Generator, Example], list[Sample]]

WINDOW = SCENE_PIXELS // 2
MAP_CELLS = CROP_PIXELS // 4
_SMALLEST_FOUND, _LARGEST_FOUND = 7.5, 56
_SMALLEST_READ = 20
_PHOTO_SHARE = 0.2
_SHUFFLED_BATCHES = 16


def batches(
    rng: Generator,
    sampler: Sampler,
    renders: Sequence[Example],
    photos: Sequence[Example],
    size: int,
) -> Iterator[Sample]:
    while True:
        pool: list[Sample] = []
        while len(pool) < size * _SHUFFLED_BATCHES:
            examples = photos if photos and rng.random() < _PHOTO_SHARE else renders
            pool += sampler(rng, examples[int(rng.integers(len(examples)))])
        order = rng.permutation(len(pool))[: size * _SHUFFLED_BATCHES]
        for chosen in order.reshape(-1, size):
            yield tuple(np.stack(part) for part in zip(*(pool[i] for i in chosen), strict=True))


def locator_samples(rng: Generator, example: Example) -> list[Sample]:
    """A window, with maps of: heat, which cells count, box targets, and the boxes' weights."""
    picture, dice = example.picture(), example.dice
    if example.rendered:
        side = int(SCENE_PIXELS * min(1, rng.uniform(0.7, 1.15)))
        left, top = rng.integers(SCENE_PIXELS - side + 1, size=2)
        picture, dice = picture[top : top + side, left : left + side], dice - (left, top, 0, 0)
    else:
        picture, dice = _photo_window(rng, example)
    zoom = WINDOW / picture.shape[0]
    window = _recoloured(rng, resized(picture, WINDOW, WINDOW), example.rendered)
    x, y, size = (dice[:, 0] + 0.5) * zoom, (dice[:, 1] + 0.5) * zoom, dice[:, 2] * zoom
    if rng.random() < 0.5:
        window, x = window[:, ::-1], WINDOW - x
    if rng.random() < 0.1:
        window, x, y = window.transpose(1, 0, 2), y, x
    rows = np.column_stack([x / STRIDE, y / STRIDE, size, dice[:, 3]])
    return [(window, *_locator_maps(rows, example.rendered))]


def classifier_samples(rng: Generator, example: Example) -> list[Sample]:
    """Crops, each with: its class (0 is no die), box correction, top-face maps, and if rendered."""
    picture = example.picture()
    height, width = picture.shape[:2]
    tops = None if example.tops is None else decoded(example.tops)
    samples: list[Sample] = []

    def add(spot: Spot, value: int, box: Sequence[float] = (0, 0, 0)) -> None:
        maps = np.zeros((MAP_CELLS, MAP_CELLS, 2), np.uint8)
        if tops is not None and value:
            maps = crop(tops, spot, MAP_CELLS)[..., :2]
        cut = crop(picture, spot) if example.rendered else _warped_crop(rng, picture, spot)
        cut, shift = _recoloured(rng, cut, example.rendered), np.array(box, np.float32)
        if rng.random() < 0.5:
            cut, maps, shift[0] = cut[:, ::-1], maps[:, ::-1], -shift[0]
        samples.append((cut, np.array(value), shift, maps, np.array(example.rendered)))

    for x, y, size, value in rng.permutation(example.dice)[:6]:
        whole = min(x, y, width - x, height - y) > size * 0.38
        if size >= _SMALLEST_READ * (1 if example.rendered else 1.4) and whole and value:
            dx, dy = np.clip(rng.normal(0, 0.055, 2), -0.18, 0.18) * size
            seen = size * np.exp(rng.normal(0 if example.rendered else -0.05, 0.1))
            box = -dx / seen, -dy / seen, np.log(size / seen)
            add(Spot(x + dx, y + dy, seen, 0), int(value), box)
    for spot in _decoys(rng, example, width, height):
        if example.is_decoy(spot):
            add(spot, 0)
    return samples


def _decoys(rng: Generator, example: Example, width: int, height: int) -> Iterator[Spot]:
    for index in rng.permutation(len(example.decoys))[:4]:
        decoy = example.decoys[index]
        dx, dy = rng.normal(0, 0.06, 2) * decoy.size
        yield Spot(decoy.x + dx, decoy.y + dy, decoy.size * rng.uniform(0.85, 1.2), 0)
    if rng.random() < 0.25:
        yield Spot(rng.uniform(0, width), rng.uniform(0, height), log_uniform(rng, 20, 120), 0)
    if len(example.dice) and rng.random() < 0.3:
        # A part of a die, the gap between two, or a whole heap.
        x, y, size, _ = example.dice[rng.integers(len(example.dice))]
        dx, dy = rng.normal(0, 0.3, 2) * size
        yield Spot(x + dx, y + dy, size * rng.choice([0.3, 0.45, 1, 1, 2.3]), 0)


def _photo_window(rng: Generator, example: Example) -> tuple[Frame, Array]:
    height, width = example.stored.shape[:2]
    x, y, size = rng.uniform(0, width), rng.uniform(0, height), log_uniform(rng, 25, 200)
    if len(example.dice) and rng.random() < 0.8:
        x, y, size, _ = example.dice[rng.integers(len(example.dice))]
    side = int(np.clip(WINDOW * size / log_uniform(rng, 10, 44), 64, 2 * max(width, height)))
    shift = rng.uniform(-0.4, 0.4, 2) * side
    x, y = np.clip(shift + np.array([x, y]), 0, (width - 1, height - 1))
    window = np.asarray(cv2.getRectSubPix(example.stored, (side, side), (x, y)), np.uint8)
    return window, example.dice - (x - (side - 1) / 2, y - (side - 1) / 2, 0, 0)


def _locator_maps(dice: Array, exact: bool) -> Sample:
    cells = WINDOW // STRIDE
    rows, columns = np.indices((cells, cells), np.float32) + 0.5
    heat, weight = np.zeros((2, cells, cells), np.float32)
    counted = np.ones((cells, cells), np.float32)
    boxes = np.zeros((3, cells, cells), np.float32)
    for die_x, die_y, die_size, value in dice:
        apart = np.hypot(columns - die_x, rows - die_y) / (die_size / STRIDE)
        inside = 0 <= die_x < cells and 0 <= die_y < cells
        if not inside or not value or not _SMALLEST_FOUND < die_size < _LARGEST_FOUND:
            counted[apart < (0.25 if inside and die_size > TYPICAL_SIZE else 0.7)] = 0
            continue
        bump = np.minimum(np.exp(-0.5 * (apart / 0.17) ** 2), 0.99)
        bump[int(die_y), int(die_x)] = 1
        own = (bump > heat) & (bump > 0.3)
        target = [
            die_x - columns,
            die_y - rows,
            np.full_like(rows, np.log(die_size / TYPICAL_SIZE)),
        ]
        boxes[:, own] = np.stack(target)[:, own]
        # People draw boxes loosely, so sizes are learned mostly from renders.
        weight[own] = bump[own] / bump[bump > 0.3].sum() * (1 if exact else 0.2)
        heat = np.maximum(heat, bump).astype(np.float32)
    return heat, counted, boxes, weight


def _warped_crop(rng: Generator, picture: Frame, spot: Spot) -> Frame:
    """Photos are few, so each crop of one is also turned and squeezed."""
    pixels = CROP_PIXELS * 2
    wide = crop(picture, Spot(spot.x, spot.y, spot.size * 4 / 3, 0), pixels)
    linear = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 14), 4 / 3)[:, :2]
    linear = linear @ np.diag(rng.permutation([1, rng.uniform(0.8, 1)]))
    centre = np.full(2, (pixels - 1) / 2)
    warp = np.column_stack([linear, centre - linear @ centre])
    turned = cv2.warpAffine(wide, warp, (pixels, pixels), borderMode=cv2.BORDER_REPLICATE)
    return resized(turned, CROP_PIXELS, CROP_PIXELS)


def _recoloured(rng: Generator, picture: Frame, rendered: bool) -> Frame:
    mix = np.eye(3)
    if rng.random() < (0.25 if rendered else 0.5):
        mix = mix[rng.permutation(3)]
    grey = rng.uniform(-0.2, 0.5) * (rng.random() < 0.4)
    mix = (mix * (1 - grey) + grey / 3) * np.exp(rng.normal(-0.05, 0.15) + rng.normal(0, 0.04, 3))
    return np.asarray(cv2.transform(picture, mix), np.uint8)

"""The locator's lessons: windows on examples, with maps of where the dice are."""

import cv2
import numpy as np
from numpy.random import Generator

from models.training.deck import Sample, recoloured
from models.training.examples import SCENE_PIXELS, Array, Example, Origin
from scorekeeper.simulation.paint import log_uniform
from scorekeeper.vision.reader.crops import resized
from scorekeeper.vision.reader.locator import STRIDE, TYPICAL_SIZE
from scorekeeper.vision.reading import Frame

WINDOW = SCENE_PIXELS // 2
_SMALLEST_FOUND, _LARGEST_FOUND = 7.5, 56


def window_sample(rng: Generator, example: Example) -> Sample:
    """A window, with maps of: heat, which cells count, box targets, and the boxes' weights."""
    picture, dice = example.picture(), example.dice
    rendered = example.origin is Origin.RENDER
    if rendered:
        side = int(SCENE_PIXELS * min(1, rng.uniform(0.7, 1.15)))
        left, top = rng.integers(SCENE_PIXELS - side + 1, size=2)
        picture, dice = picture[top : top + side, left : left + side], dice - (left, top, 0, 0)
    else:
        picture, dice = _photo_window(rng, example)
    zoom = WINDOW / picture.shape[0]
    window = recoloured(rng, resized(picture, WINDOW, WINDOW), example.origin)
    x, y, size = (dice[:, 0] + 0.5) * zoom, (dice[:, 1] + 0.5) * zoom, dice[:, 2] * zoom
    if rng.random() < 0.5:
        window, x = window[:, ::-1], WINDOW - x
    if rng.random() < (0.5 if example.any_way_up else 0.1):
        window, x, y = window.transpose(1, 0, 2), y, x
    rows = np.column_stack([x / STRIDE, y / STRIDE, size, dice[:, 3]])
    return window, *_locator_maps(rows, rendered)


def _photo_window(rng: Generator, example: Example) -> tuple[Frame, Array]:
    height, width = example.stored.shape[:2]
    x, y, size = rng.uniform(0, width), rng.uniform(0, height), log_uniform(rng, 25, 200)
    if len(example.dice) and rng.random() < 0.8:
        x, y, size, _ = example.dice[rng.integers(len(example.dice))]
    side = int(np.clip(WINDOW * size / log_uniform(rng, 10, 44), 64, 1.5 * max(width, height)))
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

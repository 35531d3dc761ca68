"""Real dice on other tables. The photos of dice have only a few tables among them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from models.training.examples import SCENE_PIXELS, Array, Example, empty_patch
from scorekeeper.simulation.clutter import draw_clutter
from scorekeeper.simulation.paint import blend, blurred, heading, log_uniform, three, to_bytes
from scorekeeper.simulation.surfaces import random_surface
from scorekeeper.vision.reader.crops import resized, square_at
from scorekeeper.vision.reading import Spot

_ROOM = 2
"""A cut-out's side, in die sizes."""
_TURNED = 0.6
"""The share that lie any way up, though some were seen from low down."""
_NO_DICE = 0.3
"""The share of cut-outs that are of other things, or every cut-out would pass for a die."""


def pasted(
    rng: Generator,
    dice: Sequence[tuple[Example, Array]],
    photos: Sequence[Example],
    empty: Sequence[Example],
) -> Example:
    """`dice` are rows, each with its photo, that lie clear of their neighbours.

    `empty` are those of the photos that have no dice.
    """
    table = empty_patch(rng, photos) if rng.random() < 0.5 else None
    table = random_surface(rng, SCENE_PIXELS) if table is None else table
    usual = log_uniform(rng, 28, 64)
    for _ in range(rng.choice([0, 0, 1, 2])):
        draw_clutter(rng, table, usual * 0.75, True)
    reach, depth = rng.normal(0, rng.choice([0.12, 0.12, 0.4]), 2), rng.uniform(0.05, 0.8)
    rows: list[tuple[int, int, float, float]] = []
    for _ in range(18):
        half = round(_ROOM * usual * rng.uniform(0.9, 1.1) / 2)
        x, y = rng.integers(half, SCENE_PIXELS - half, size=2).tolist()
        if any(np.hypot(x - row[0], y - row[1]) < 1.15 * usual for row in rows):
            continue
        photo, die = dice[int(rng.integers(len(dice)))]
        if empty and rng.random() < _NO_DICE:
            photo, die = _any_thing(rng, empty[int(rng.integers(len(empty)))])
        colours = _turned_cut(rng, photo, die, 2 * half + 1)
        cover = blurred(_cover(rng, colours), log_uniform(rng, 0.5, 1.5))
        fall = np.column_stack([np.eye(2), reach.clip(-0.4, 0.4) * usual])
        shadow = blurred(cv2.warpAffine(cover, fall, cover.shape), log_uniform(rng, 0.7, 5))
        part = table[y - half : y + half + 1, x - half : x + half + 1]
        part[:] = blend(part * three(1 - depth * shadow), colours, cover)
        rows.append((x, y, len(colours) / _ROOM, die[3]))
    things = [Spot(x, y, size, 0) for x, y, size, value in rows if not value]
    laid = np.array(rows, np.float32)
    return Example(to_bytes(table), laid[laid[:, 3] > 0], decoys=things)


def _any_thing(rng: Generator, photo: Example) -> tuple[Example, Array]:
    height, width = photo.stored.shape[:2]
    x, y = rng.uniform(0.2, 0.8, 2) * (width, height)
    return photo, np.array([x, y, min(height, width) * log_uniform(rng, 0.06, 0.4), 0])


def _turned_cut(rng: Generator, photo: Example, die: Array, side: int) -> Array:
    x, y, size, _ = die.tolist()
    cut = resized(square_at(photo.stored, x, y, round(_ROOM * size)), side, side)
    degrees = rng.uniform(0, 360) if rng.random() < _TURNED else rng.normal(0, 12)
    turn = cv2.getRotationMatrix2D((side // 2, side // 2), degrees, 1)
    turned = cv2.warpAffine(cut, turn, (side, side), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    return np.asarray(turned * np.float32(log_uniform(rng, 0.75, 1.35) / 255), np.float32)


def _cover(rng: Generator, colours: Array) -> Array:
    """Whatever is unlike its own table, or now and then a patch of that table too."""
    down, across = (np.indices(colours.shape[:2], np.float32) / (len(colours) - 1) - 0.5) * _ROOM
    out = np.hypot(across, down)
    if rng.random() < 0.28:
        (cos, sin), (x, y) = heading(rng.uniform(0, 7)), rng.normal(0, 0.07, 2)
        along, aside = (across - x) * cos + (down - y) * sin, (down - y) * cos - (across - x) * sin
        power = rng.uniform(2, 6)
        own = (np.abs(along) ** power + np.abs(aside) ** power) ** (1 / power)
        kept = (own < rng.uniform(0.45, 0.68)) | (out < 0.47)
    else:
        ground = np.median(colours[::3, ::3][(out[::3, ::3] > 0.75)], axis=0)
        unlike = np.abs(colours - ground).max(2) > log_uniform(rng, 0.07, 0.3)
        kept = (unlike & (out < rng.uniform(0.52, 0.66))) | (out < 0.42)
    hull = cv2.convexHull(np.argwhere(kept.T).astype(np.int32))
    return np.asarray(cv2.fillConvexPoly(np.zeros_like(out), hull, (1,)))

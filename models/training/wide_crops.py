"""Crops of which more are real, on other tables, and as video has them.

The checker learns from these throughout, and the classifier only at the end: one is there to catch
the other's mistakes, so they must not learn alike.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from models.training.deck import Sample
from models.training.examples import Array, Origin, decoded
from models.training.patches import CLOSE, Framing, Patch, crisper, crop_sample
from scorekeeper.simulation.paint import blend, log_uniform
from scorekeeper.vision.reader.crops import CROP_PIXELS, WIDE_MARGIN, resized
from scorekeeper.vision.reading import Frame

WIDE = Framing(
    crop=WIDE_MARGIN,
    patch=2.3,
    dice_shares={Origin.RENDER: 0.47, Origin.DICE_PHOTO: 0.17},
    decoy_shares={Origin.RENDER: 0.21, Origin.DICE_PHOTO: 0.02, Origin.EMPTY_PHOTO: 0.13},
    turned_photos=0.4,
)
CLOSE_AT_LAST = replace(CLOSE, dice_shares={Origin.RENDER: 0.55, Origin.DICE_PHOTO: 0.14})
_MOVED = {Origin.RENDER: 0.1, Origin.DICE_PHOTO: 0.45, Origin.EMPTY_PHOTO: 0.15}
"""The share that are put on another table. The photos of dice have only a few among them."""
_STREAMED = {Origin.RENDER: 0.08, Origin.DICE_PHOTO: 0.45, Origin.EMPTY_PHOTO: 0.25}
"""Renders have been through a poor camera already."""
_GRAIN = np.random.default_rng(0).standard_normal((256, 256, 3), np.float32)
"""Parts of this serve as a sensor's noise: drawing it afresh is slow."""


def wide_sample(tables: Sequence[Patch], rng: Generator, patch: Patch) -> Sample:
    cut, *rest = crop_sample(rng, patch, doubted=0)
    if rng.random() < _MOVED[patch.origin]:
        cut = _moved(rng, cut, tables[int(rng.integers(len(tables)))], patch.framing.crop)
    if rng.random() < _STREAMED[patch.origin]:
        cut = _streamed(rng, cut)
    return crisper(rng, cut), *rest


@cache
def _sizes_out(margin: float) -> Array:
    """From the middle, with contours square enough to spare a die's corners."""
    across = np.abs(np.linspace(-margin / 2, margin / 2, CROP_PIXELS, dtype=np.float32))
    return np.asarray((across**3 + across[:, None] ** 3) ** (1 / 3))


def _moved(rng: Generator, cut: Frame, table: Patch, margin: float) -> Frame:
    picture = decoded(table.jpeg)
    part = picture[: rng.integers(len(picture) // 4, len(picture)) + 1]
    ground = resized(part[:, : len(part)], CROP_PIXELS, CROP_PIXELS).astype(np.float32)
    beyond = (_sizes_out(margin) - rng.uniform(0.53, 0.72)) * log_uniform(rng, 5, 30)
    return np.asarray(blend(cut, ground, np.clip(beyond, 0, 1)), np.uint8)


def _streamed(rng: Generator, cut: Frame) -> Frame:
    """Dim, soft, grainy and in blocks."""
    pixels, (across, down) = int(rng.integers(46, 80)), rng.integers(16, size=2).tolist()
    small = cv2.resize(cv2.GaussianBlur(cut, (5, 5), rng.uniform(0.1, 0.95)), (pixels, pixels))
    top, left = rng.integers(len(_GRAIN) - pixels, size=2)
    grain, light = _GRAIN[top : top + pixels, left : left + pixels], log_uniform(rng, 0.35, 1.3)
    strength = rng.uniform(0, 0.2) * light * float(cv2.meanStdDev(small)[1].mean())
    small = cv2.addWeighted(small, light, grain, strength, 0, dtype=cv2.CV_8U)
    # JPEG's blocks do not line up with a die.
    shifted = cv2.copyMakeBorder(small, down, 0, across, 0, cv2.BORDER_REPLICATE)
    jpeg = cv2.imencode(".jpg", shifted, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 95))])[1]
    return resized(decoded(jpeg)[down:, across:], CROP_PIXELS, CROP_PIXELS)

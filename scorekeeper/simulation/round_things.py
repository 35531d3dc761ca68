"""Fruit, sweets, marbles and coins. A glint on one passes for a pip, and its stamp for a logo."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from scorekeeper.simulation.emblems import random_logo
from scorekeeper.simulation.paint import (
    Floats,
    blend,
    blurred,
    dimmed,
    log_uniform,
    noise,
    random_colour,
    three,
    tinted,
)

_TILE = 64
_DOWN, _ACROSS = np.mgrid[-1.25 : 1.25 : _TILE * 1j, -1.25 : 1.25 : _TILE * 1j].astype(np.float32)
_MOST_IN_A_HEAP = 40

_Sprite = tuple[Floats, Floats]
"""Colours and cover."""


def strew(rng: Generator, picture: Floats, size: float) -> list[tuple[float, float]]:
    """Draws like things on a square picture, apart or heaped, and says where the top ones are."""
    side, make = len(picture), _balls(rng) if rng.random() < 0.7 else _coins(rng)
    sprites = [make() for _ in range(4)]
    heap = min(_MOST_IN_A_HEAP, 1.5 * (side / size) ** 2)
    count = int(heap if rng.random() < 0.35 else rng.integers(2, 8))
    spread = min(side, size * (count**0.5 * rng.uniform(0.8, 2.5)))
    places = side / 2 + rng.uniform(-0.5, 0.5, (count, 2)) * spread
    reach, depth = rng.normal(0, 0.1, 2) * size, rng.uniform(0.1, 0.8)
    for place in places:
        colours, cover = sprites[rng.integers(len(sprites))]
        zoom = size * rng.uniform(0.8, 1.2) * 1.25 / _TILE
        move = np.column_stack([np.eye(2) * zoom, place - zoom * _TILE / 2])
        colours, cover = (cv2.warpAffine(each, move, (side, side)) for each in (colours, cover))
        shadow = np.roll(blurred(cover, size * 0.08), reach.astype(int), (0, 1))
        picture[:] = blend(picture * three(1 - shadow * depth), colours, cover)
    return [(x, y) for x, y in places[-8:].tolist()]


def _balls(rng: Generator) -> Callable[[], _Sprite]:
    colour, mixed = random_colour(rng, brightness=(0.15, 1)), rng.random() < 0.25
    lamps = rng.normal(0, 0.22, (rng.choice([1, 1, 1, 1, 2, 3]), 2))
    glint, gloss = log_uniform(rng, 0.05, 0.28), rng.uniform(0.3, 1.6) * (rng.random() < 0.92)
    lumps, ambient = log_uniform(rng, 0.01, 0.09), rng.uniform(0.25, 0.9)

    def ball() -> _Sprite:
        across, down = (
            each * rng.uniform(0.92, 1.15) + noise(rng, _TILE, _TILE, 24) * lumps
            for each in (_ACROSS, _DOWN)
        )
        height = np.sqrt(np.maximum(1 - across**2 - down**2, 0))
        lit = np.clip(height + across * lamps[0, 0] * 2 + down * lamps[0, 1] * 2, 0, 1)
        light = (ambient + (1 - ambient) * lit) * (1 + noise(rng, _TILE, _TILE, 9) * 0.04)
        if rng.random() < 0.3:
            x, y = rng.normal(0, 0.25, 2)
            stalk = np.hypot(across - x, down - y) / rng.uniform(0.06, 0.2)
            light *= 1 - rng.uniform(0.3, 0.9) * np.exp(-(stalk**2))
        body = tinted(light, random_colour(rng) if mixed else dimmed(colour, rng.uniform(0.8, 1)))
        for x, y in lamps + rng.normal(0, 0.06, lamps.shape):
            shine = gloss * np.exp(-((np.hypot(across - x, down - y) / glint) ** 2))
            body = blend(body, (1, 1, 1), np.minimum(shine, 1).astype(np.float32))
        return body, np.clip((1 - np.hypot(across, down)) * 20, 0, 1).astype(np.float32)

    return ball


def _coins(rng: Generator) -> Callable[[], _Sprite]:
    radius, slant = np.hypot(_ACROSS, _DOWN * rng.uniform(1, 1.3)), rng.normal(0, 1, 2)

    def coin() -> _Sprite:
        ring, middle = (random_colour(rng, (0.03, 0.14), (0, 0.7), (0.3, 1)) for _ in range(2))
        body = tinted(np.ones_like(radius), ring)
        if rng.random() < 0.3:
            body = blend(body, middle, (radius < 0.7).astype(np.float32))
        stamp = np.maximum(random_logo(rng, _TILE), radius > 0.9).astype(np.float32)
        down, across = np.gradient(blurred(stamp, 0.8))
        relief = across * slant[0] + down * slant[1] + stamp * rng.normal(0, 0.15)
        wear = noise(rng, _TILE, _TILE, log_uniform(rng, 2, 20)) * rng.uniform(0, 0.12)
        return body * three(1 + relief + wear), np.clip((1 - radius) * 20, 0, 1).astype(np.float32)

    return coin

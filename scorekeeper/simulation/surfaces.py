"""Table tops: wood, felt, cloth, stone and paper."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from scorekeeper.simulation.paint import (
    Colour,
    Floats,
    blend,
    blurred,
    dimmed,
    heading,
    log_uniform,
    noise,
    random_colour,
    three,
    tinted,
)


def felt(rng: Generator, height: int, width: int, colour: Colour = (0.25, 0.42, 0.12)) -> Floats:
    nap = noise(rng, height, width, rng.uniform(1, 2.5)) * rng.uniform(0.01, 0.07)
    return tinted(1 + nap + noise(rng, height, width, 60) * 0.03, colour)


def wood(rng: Generator, height: int, width: int) -> Floats:
    rings = noise(rng, height, width, rng.uniform(15, 60), 6) * rng.uniform(2, 12)
    fibres = noise(rng, height, width, rng.uniform(1, 4), rng.uniform(4, 40))
    grain = np.sin(rings) ** 3 * rng.uniform(0.02, 0.2) + fibres * rng.uniform(0.02, 0.14)
    knots = np.ones((height, width), np.float32)
    for _ in range(rng.poisson(0.6)):
        centre = int(rng.integers(width)), int(rng.integers(height))
        axes = int(rng.integers(4, 20)), int(rng.integers(3, 10))
        cv2.ellipse(knots, centre, axes, 0, 0, 360, rng.uniform(0.3, 0.7), -1)
    colour = random_colour(rng, (0.02, 0.12), (0.15, 0.85), (0.2, 0.95))
    return tinted((1 + grain) * blurred(knots, 2), colour)


def random_surface(rng: Generator, side: int) -> Floats:
    """A square of some table, at any angle."""
    kinds: list[Callable[[Generator, int, int], Floats]] = [
        _plain, _plain, _pale, _pale, _pale, _dark, _dark, wood, wood, wood, _carpet, _carpet,
        _weave, _checks, _dots, _print, _print, _stone,
    ]  # fmt: skip
    surface = kinds[rng.integers(len(kinds))](rng, side, side)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1.1)
    return cv2.warpAffine(surface, turn, (side, side), borderMode=cv2.BORDER_REFLECT)


def _plain(rng: Generator, height: int, width: int) -> Floats:
    pale = rng.random() < 0.45
    colour = random_colour(rng, (0, 1), (0, 0.12), (0.6, 1)) if pale else random_colour(rng)
    return felt(rng, height, width, colour) * 0.5 + tinted(_ones(height, width) * 0.5, colour)


def _pale(rng: Generator, height: int, width: int) -> Floats:
    """Paper and laminate, on which a white die shows little more than its pips."""
    colour = random_colour(rng, (0, 1), (0, 0.1), (0.7, 1))
    return tinted(1 + noise(rng, height, width, 2) * rng.uniform(0, 0.015), colour)


def _dark(rng: Generator, height: int, width: int) -> Floats:
    """Black felt and leather, with dust that catches the light."""
    grain = noise(rng, height, width, log_uniform(rng, 1, 5))
    dust = np.maximum(noise(rng, height, width, rng.uniform(1.5, 4)) - rng.uniform(1.8, 3.2), 0)
    patches = noise(rng, height, width, log_uniform(rng, 8, 90)) * rng.uniform(0, 0.4)
    colour = random_colour(rng, saturation=(0, 0.4), brightness=(0.01, 0.14))
    if rng.random() < 0.4:
        patches -= (noise(rng, height, width, 150) > 0.4) * rng.uniform(0.5, 1)
    return np.asarray(tinted(1 + grain * rng.uniform(0, 0.5) + patches, colour) + three(dust * 0.3))


def _carpet(rng: Generator, height: int, width: int) -> Floats:
    pile = noise(rng, height, width, log_uniform(rng, 1, 6)) * rng.uniform(0.05, 0.35)
    patches = noise(rng, height, width, log_uniform(rng, 6, 40)) * rng.uniform(0, 0.15)
    return tinted(1 + pile + patches, random_colour(rng, brightness=(0.08, 0.8)))


def _waves(rng: Generator, height: int, width: int, period: float) -> tuple[Floats, Floats]:
    y, x = np.indices((height, width), np.float32) * float(2 * np.pi / period)
    wobble = noise(rng, height, width, 50) * rng.uniform(0, 0.8)
    return np.sin(x * rng.uniform(0.7, 1.3) + wobble), np.sin(y + wobble)


def _weave(rng: Generator, height: int, width: int) -> Floats:
    warp, weft = _waves(rng, height, width, log_uniform(rng, 3, 16))
    threads = warp * weft + noise(rng, height, width, rng.uniform(2, 6)) * rng.uniform(0, 0.8)
    ground = tinted(_ones(height, width), random_colour(rng, saturation=(0, 0.7)))
    cover = np.clip(threads * rng.uniform(0.5, 3), 0, 1) * rng.uniform(0.2, 1)
    return blend(ground, random_colour(rng, saturation=(0, 0.5)), cover)


def _checks(rng: Generator, height: int, width: int) -> Floats:
    """Gingham, tiles, stripes and squared paper."""
    warp, weft = _waves(rng, height, width, log_uniform(rng, 10, 110))
    level = float(rng.choice([0, 0, 0.9, 0.98]))
    across, down = (warp > level).astype(np.float32), (weft > level).astype(np.float32)
    cover = [(across + down) / 2, np.abs(across - down), np.maximum(across, down), down]
    ground = _plain(rng, height, width)
    return blend(ground, random_colour(rng), blurred(cover[rng.integers(4)], 0.7))


def _dots(rng: Generator, height: int, width: int) -> Floats:
    surface = _plain(rng, height, width)
    step = log_uniform(rng, 9, 60)
    radius, colour = max(1, int(step * rng.uniform(0.1, 0.33))), random_colour(rng)
    stagger, scatter = rng.choice([0, 0.5]), rng.choice([0, 0, step * 0.3])
    for row, y in enumerate(np.arange(0, height, step)):
        for x in np.arange(row % 2 * stagger * step, width, step):
            centre = int(x + rng.normal() * scatter), int(y + rng.normal() * scatter)
            cv2.circle(surface, centre, radius, colour, -1)
    return blurred(surface, 0.7)


def _print(rng: Generator, height: int, width: int) -> Floats:
    """Flowers, leaves and blots, as on a tablecloth."""
    surface = _plain(rng, height, width)
    palette = [random_colour(rng) for _ in range(4)]
    size, seeds = log_uniform(rng, 6, 45), rng.choice([0, 0, 5, 12])
    for _ in range(rng.integers(8, 50)):
        x, y = int(rng.integers(width)), int(rng.integers(height))
        colour = dimmed(palette[rng.integers(4)], rng.uniform(0.8, 1.1))
        axes = int(size * rng.uniform(0.5, 1.2)), int(size * rng.uniform(0.15, 0.5))
        petals = int(rng.integers(1, 5))
        for angle in rng.uniform(0, 180) + np.arange(petals) * 180 / petals:
            cv2.ellipse(surface, (x, y), axes, angle, 0, 360, colour, -1)
        if petals > 2:
            cv2.circle(surface, (x, y), axes[1], palette[0], -1)
        for _ in range(seeds):
            dx, dy = (heading(rng.uniform(0, 7)) * size * rng.uniform(0.5, 0.9)).astype(int)
            cv2.circle(surface, (x + dx, y + dy), int(size / 9) + 1, dimmed(palette[1], 0.4), -1)
    return blurred(surface, 0.7)


def _stone(rng: Generator, height: int, width: int) -> Floats:
    surface = _plain(rng, height, width)
    for _ in range(2):
        field = noise(rng, height, width, log_uniform(rng, 2, 40))
        veined = rng.random() < 0.3
        cover = 1 - np.abs(field) * 6 if veined else (field - rng.uniform(0, 1.6)) * 4
        colour = random_colour(rng, saturation=(0, 0.5))
        surface = blend(surface, colour, np.clip(cover, 0, 1) * rng.uniform(0.3, 1))
    return np.asarray(surface * three(1 + noise(rng, height, width, 1.5) * 0.03))


def _ones(height: int, width: int) -> Floats:
    return np.ones((height, width), np.float32)

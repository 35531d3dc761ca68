"""What makes real dice hard to read: glare, dark ink on a dark body, odd pips and bold print."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from scorekeeper.simulation.finish import TILE, Finish, Pips, drill
from scorekeeper.simulation.paint import (
    Floats,
    blend,
    blurred,
    heading,
    log_uniform,
    noise,
    random_colour,
    three,
    tinted,
)

_SHEET = TILE, 6 * TILE
_ACROSS, _DOWN = (np.tile(way, 6) for way in np.mgrid[-1 : 1 : TILE * 1j, -1 : 1 : TILE * 1j][::-1])
"""Each texel's place on its own face."""


def with_odd_one(rng: Generator, pips: Pips) -> Pips:
    """Now and then the 1 fills its face, or is a mere dot."""
    if (draw := rng.random()) > 0.4:
        return pips
    radius = rng.uniform(0.42, 0.74) if draw < 0.25 else rng.uniform(0.09, 0.15)
    one = drill([(np.zeros((1, 2)), radius)])
    cover, slope = pips.cover[:, TILE:], pips.slope[:, TILE:]
    return Pips(np.hstack([one.cover, cover]), np.hstack([one.slope, slope]))


def awkward_finish(rng: Generator, finish: Finish) -> Finish:
    for change, share in (_dark_on_dark, 0.2), (_ringed, 0.15), (_ground, 0.25), (_glaring, 0.45):
        if rng.random() < share:
            finish = change(rng, finish)
    return finish


def print_boldly(rng: Generator, picture: Floats, edge: float) -> None:
    """Letters and rings as large as dice, as on a box lid."""
    ink = np.zeros(picture.shape[:2], np.uint8)
    for _ in range(rng.integers(3, 14)):
        place, size = rng.integers(len(ink), size=2).tolist(), edge * log_uniform(rng, 0.6, 3)
        width = max(1, round(size * rng.uniform(0.06, 0.25)))
        if rng.random() < 0.4:
            cv2.circle(ink, place, round(size / 2), (255,), width)
        else:
            cv2.putText(ink, chr(rng.integers(65, 91)), place, 0, size / 22, (255,), width)
    colour = random_colour(rng, saturation=(0, rng.choice([0.2, 1])))
    picture[:] = blend(picture, colour, blurred(ink / np.float32(255), 0.6))


def washed_out(rng: Generator, picture: Floats, edge: float) -> Floats:
    """Out of focus, under a lamp that is too close."""
    glowing = blurred(picture, edge * rng.uniform(0.015, 0.06)) * rng.uniform(1, 1.9)
    if rng.random() < 0.5:
        glowing = three(glowing.mean(2))
    return np.asarray(np.minimum(glowing, 1), np.float32)


def _dark_on_dark(rng: Generator, finish: Finish) -> Finish:
    """The pips differ in hue, and hardly in brightness."""
    body, other = (random_colour(rng, (0, 1), (0, 0.9), (0.12, 0.5)) for _ in range(2))
    swirl = np.clip(noise(rng, *_SHEET, log_uniform(rng, 2, 20)) * 0.5 + 0.3, 0, 1)
    marbled = blend(tinted(np.ones_like(swirl), body), other, swirl * rng.uniform(0, 0.8))
    hue = (-0.03, 0.03) if rng.random() < 0.65 else (0, 1)
    ink = random_colour(rng, hue, (0.6, 1), (0.5, 0.95))
    return replace(finish, colours=blend(marbled, ink, finish.pips.cover), clarity=0)


def _ringed(rng: Generator, finish: Finish) -> Finish:
    """Each pip is a ring, or a ring round a dot."""
    outward = np.hypot(*finish.pips.slope.transpose(2, 0, 1))
    inner = 1e-3 if rng.random() < 0.5 else rng.uniform(0.15, 0.4)
    bare = (outward > inner) * (outward < rng.uniform(0.55, 0.75)) * (finish.pips.cover > 0.99)
    body = np.median(finish.colours[finish.pips.cover == 0], axis=0)
    wiped = blurred(bare.astype(np.float32), 0.6) * rng.uniform(0.4, 1)
    return replace(finish, colours=blend(finish.colours, tuple(body), wiped))


def _ground(rng: Generator, finish: Finish) -> Finish:
    """The flat of each face is a disc or a square, in another shade than its bevel."""
    power = rng.choice([2, 2, 6])
    outward = (np.abs(_ACROSS) ** power + np.abs(_DOWN) ** power) ** (1 / power)
    bevel = np.clip((outward - rng.uniform(0.72, 0.95)) * rng.uniform(6, 25), 0, 1)
    part = bevel if rng.random() < 0.6 else 1 - bevel
    part = part * (1 - finish.pips.cover) * rng.uniform(0.1, 0.5)
    shade = (1.0, 1.0, 1.0) if rng.random() < 0.5 else (0.0, 0.0, 0.0)
    return replace(finish, colours=blend(finish.colours, shade, part.astype(np.float32)))


def _glaring(rng: Generator, finish: Finish) -> Finish:
    """A strip light or a window, mirrored in the top face."""
    glare = np.zeros(_SHEET)
    for _ in range(rng.choice([1, 1, 2, 3])):
        (x, y), (cos, sin) = rng.uniform(-0.65, 0.65, 2), heading(rng.uniform(0, np.pi))
        along = (_ACROSS - x) * cos + (_DOWN - y) * sin
        aside = (_DOWN - y) * cos - (_ACROSS - x) * sin + along**2 * rng.normal(0, 0.3)
        strip = rng.random() < 0.65
        width = log_uniform(rng, 0.025, 0.12) if strip else rng.uniform(0.2, 0.6)
        within = np.minimum(width - np.abs(aside), rng.uniform(0.35, 1.1) - np.abs(along))
        strength = rng.uniform(0.35, 0.95) if strip else rng.uniform(0.1, 0.45)
        glare = np.maximum(glare, np.clip(within * rng.uniform(10, 40) + 0.5, 0, 1) * strength)
    broken = np.clip(1 + noise(rng, *_SHEET, log_uniform(rng, 2, 14)) * rng.uniform(0, 0.4), 0, 1)
    varnish = glare * broken * (1 - finish.pips.cover * rng.uniform(0.6, 1))
    return replace(finish, varnish=varnish.astype(np.float32))

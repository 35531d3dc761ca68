"""What a die is made of: its colours, and the pips on its six faces."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from scorekeeper.simulation.paint import (
    Colour,
    Floats,
    blend,
    dimmed,
    log_uniform,
    luminance,
    noise,
    random_colour,
    three,
    tinted,
)

TILE = 48
"""Pixels along one face of a texture, which holds the faces 1 to 6 side by side."""

_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_PLACES = {
    1: [(0, 0)],
    2: _CORNERS[:2],
    3: [*_CORNERS[:2], (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}
_ACROSS = np.linspace(-1, 1, TILE, dtype=np.float32)


@dataclass(frozen=True)
class Pips:
    """Six faces of marks: how far each texel is covered, and the slope of the drilled hollow."""

    cover: Floats
    slope: Floats


@dataclass(frozen=True)
class Finish:
    colours: Floats
    pips: Pips
    gloss: float = 0.4
    clarity: float = 0
    """From 0 (opaque) to 1 (the far pips show through plainly)."""
    hollow: float = 0.5
    varnish: Floats | None = None
    """How much of the room the flat of the top face mirrors, texel by texel."""


def plain_finish(body: Colour = (0.9, 0.94, 0.95), ink: Colour = (0.08, 0.07, 0.07)) -> Finish:
    pips = drill([(np.array(places) * 0.5, 0.18) for places in _PLACES.values()])
    return Finish(blend(tinted(np.ones_like(pips.cover), body), ink, pips.cover), pips)


def random_pips(rng: Generator, asian: bool = False) -> Pips:
    spread = rng.uniform(0.36, 0.58)
    radius = float(np.clip(spread * rng.uniform(0.27, 0.49), 0.115, 0.25))
    faces = []
    for value, layout in _PLACES.items():
        places = np.array(layout, float) * spread * rng.uniform(0.96, 1.04)
        size = radius
        if value == 1 and (asian or rng.random() < 0.25):
            size = rng.uniform(0.28, 0.58) if asian else radius * rng.uniform(1, 1.6)
        if value == 2 and rng.random() < (0.5 if asian else 0.06):
            places = np.array([(-1.0, 0), (1, 0)]) * rng.uniform(max(0.25, size * 1.45), 0.48)
        if value in (2, 3, 4) and rng.random() < 0.3:
            places *= rng.uniform(0.78, 1)
        if value in (2, 4) and asian:
            size *= rng.uniform(1, 1.25)
        if value == 6 and rng.random() < (0.7 if asian else 0.3):
            # Two long rows, close together.
            places *= rng.uniform(1, 1.1), max(rng.uniform(0.5, 0.9), size * 1.2 / spread)
        elif value == 6 and rng.random() < 0.4:
            places *= rng.uniform(0.68, 1), rng.uniform(1, 1.12)
        if rng.random() < 0.5:
            places = places[:, ::-1] * (1, -1)
        faces.append((places + rng.normal(0, 0.012, places.shape), size))
    return drill(faces)


def marked(pips: Pips, marks: Mapping[int, Floats]) -> Pips:
    """With flat marks in place of the pips of some faces."""
    cover, slope = pips.cover.copy(), pips.slope.copy()
    for value, mark in marks.items():
        face = np.s_[:, (value - 1) * TILE : value * TILE]
        cover[face], slope[face] = mark, 0
    return Pips(cover, slope)


def random_finish(rng: Generator, pips: Pips, asian: bool = False) -> Finish:
    kinds = ["white", "black", "colour", "wood", "marble", "clear"]
    odds = [0.7, 0.02, 0.1, 0.03, 0.05, 0.1] if asian else [0.3, 0.07, 0.22, 0.16, 0.09, 0.16]
    kind = str(rng.choice(kinds, p=odds))
    colour = _body_colour(rng, kind)
    body = _body(rng, kind, colour)
    inks = [_ink(rng, kind, colour)] * 6
    if asian and kind == "white":
        red = random_colour(rng, (-0.03, 0.03), (0.7, 1), (0.5, 0.95))
        if rng.random() < 0.6:
            inks = [random_colour(rng, (0.55, 0.68), (0.6, 1), (0.2, 0.7))] * 6
        inks[0] = red
        inks[3] = red if rng.random() < 0.75 else inks[3]
    elif kind == "white" and rng.random() < 0.06:
        inks = [random_colour(rng, (0, 1), (0.7, 1), (0.2, 0.7)) for _ in range(6)]
    ink = np.repeat(np.array([inks], np.float32), TILE, axis=1).repeat(TILE, axis=0)
    painted = pips.cover
    if rng.random() < 0.25:
        wear = noise(rng, TILE, TILE * 6, rng.uniform(2, 14)) * rng.uniform(0.05, 0.2)
        painted = painted * np.clip(0.92 + wear, 0.35, 1)
    if rng.random() < 0.08:
        # Where the corners are ground round, the flat of each face shows as a disc.
        corners = np.clip((np.hypot(_ACROSS, _ACROSS[:, None]) - rng.uniform(0.75, 1)) * 12, 0, 1)
        shades = rng.permutation([1, rng.uniform(0.55, 0.9)])
        body = body * three(np.tile(shades[0] + corners * (shades[1] - shades[0]), 6))
    return Finish(
        blend(body, ink, painted),
        pips,
        gloss=rng.uniform(0, 0.25) if kind == "wood" else rng.uniform(0.05, 1),
        clarity=rng.uniform(0.2, 1) if kind == "clear" else 0,
        hollow=rng.uniform(0, 0.95),
        varnish=_varnish(rng, kind) * (1 - pips.cover) if rng.random() < 0.35 else None,
    )


def _varnish(rng: Generator, kind: str) -> Floats:
    grain = noise(rng, TILE, TILE * 6, rng.uniform(1, 2.5), rng.uniform(1, 4))
    patches = noise(rng, TILE, TILE * 6, rng.uniform(12, 40)) * rng.uniform(0, 0.6)
    shine = 1 + patches + grain * rng.uniform(0, 0.5 if kind == "wood" else 0.15)
    return np.asarray(np.clip(shine * rng.uniform(0.08, 0.4), 0, 0.7))


def drill(faces: list[tuple[Floats, float]]) -> Pips:
    covers, slopes = [], []
    for places, radius in faces:
        centres = places.astype(np.float32)[:, :, None, None]
        across, down = _ACROSS - centres[:, 0], _ACROSS[:, None] - centres[:, 1]
        inside = np.clip((float(radius) - np.hypot(across, down)) * TILE / 2 + 0.5, 0, 1)
        covers.append(inside.max(0))
        slopes.append(np.dstack([(inside * way).sum(0) / -radius for way in (across, down)]))
    return Pips(np.hstack(covers).astype(np.float32), np.hstack(slopes).astype(np.float32))


def _body_colour(rng: Generator, kind: str) -> Colour:
    if kind == "white":
        return random_colour(rng, (0.06, 0.2), (0, rng.choice([0.06, 0.35])), (0.8, 1))
    if kind == "black":
        return random_colour(rng, (0, 1), (0, 0.4), (0.04, 0.22))
    if kind == "wood":
        return random_colour(rng, (0.02, 0.12), (0.25, 0.8), (0.3, 0.95))
    hue = (-0.03, 0.03) if rng.random() < 0.25 else (0, 1)
    return random_colour(rng, hue, (0.3 if rng.random() < 0.3 else 0.75, 1), (0.3, 1))


def _body(rng: Generator, kind: str, colour: Colour) -> Floats:
    size = TILE, TILE * 6
    body = tinted(np.ones(size, np.float32), colour)
    if kind == "wood":
        grain = noise(rng, *size, rng.uniform(1.2, 5), rng.uniform(4, 15))
        return np.asarray(body * three(1 + grain * rng.uniform(0.02, 0.11)))
    if kind == "marble":
        swirl = noise(rng, *size, log_uniform(rng, 1.5, 22), rng.uniform(1, 3))
        other = random_colour(rng) if rng.random() < 0.5 else dimmed(colour, rng.uniform(0.3, 1.5))
        return blend(body, other, np.clip(swirl * 0.5 + 0.3, 0, 1) * rng.uniform(0.3, 0.8))
    return np.asarray(body * three(1 + noise(rng, *size, 12) * rng.uniform(0, 0.03)))


def _ink(rng: Generator, kind: str, body: Colour) -> Colour:
    light = luminance(body)
    dark = random_colour(rng, (0, 1), (0, 0.4), (0.02, 0.2))
    white = random_colour(rng, (0.05, 0.2), (0, 0.15), (0.8, 1))
    gold = random_colour(rng, (0.09, 0.15), (0.35, 0.8), (0.65, 1))
    draw = rng.random()
    if kind == "white":
        return dark if draw < 0.85 else random_colour(rng, (0, 1), (0.7, 1), (0.25, 0.75))
    if kind == "wood" and draw < 0.3:
        return dimmed(body, rng.uniform(0.25, 0.55))
    if light > 0.75 or (light > 0.3 and draw > (0.9 if kind == "clear" else 0.6)):
        return dark
    if kind == "black" and draw > 0.85:
        return random_colour(rng, (0, 1), (0.5, 1), (0.8, 1))
    return gold if light < 0.45 and rng.random() < 0.25 else white

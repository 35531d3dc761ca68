"""Things that lie on tables and are not dice. Each is drawn about the origin, in die edges."""

from collections.abc import Sequence
from itertools import pairwise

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
    luminance,
    noise,
    random_colour,
    three,
)

_LETTERS = list("ABCDEFGHIJKLMNOPQRSTUVWXYZabdegopq0123456689008#%&@+=<>?")
Point = Sequence[float] | Floats


class _Sketch:
    """A transparent sheet to draw one thing on."""

    def __init__(self, rng: Generator, side: int, edge: float) -> None:
        self.rng, self.side, self.edge = rng, side, edge
        self.colours = np.zeros((side, side, 3), np.uint8)
        self.cover = np.zeros((side, side), np.uint8)

    def pixel(self, point: Point) -> tuple[int, int]:
        return int(point[0] * self.edge + self.side / 2), int(point[1] * self.edge + self.side / 2)

    def _inks(self, colour: Colour) -> list[tuple[Floats, list[float]]]:
        return [(self.colours, [255 * channel for channel in colour]), (self.cover, [255.0])]

    def _width(self, width: float) -> int:
        return max(1, int(width * self.edge))

    def disc(self, centre: Point, radius: float, colour: Colour, ring: float = 0) -> None:
        for sheet, ink in self._inks(colour):
            width = self._width(ring) if ring else -1
            cv2.circle(sheet, self.pixel(centre), self._width(radius), ink, width)

    def stroke(self, points: Sequence[Point], width: float, colour: Colour) -> None:
        path = np.array([self.pixel(point) for point in points])
        for sheet, ink in self._inks(colour):
            cv2.polylines(sheet, [path], False, ink, self._width(width))

    def shape(self, points: Sequence[Point], colour: Colour) -> None:
        for sheet, ink in self._inks(colour):
            cv2.fillPoly(sheet, [np.array([self.pixel(point) for point in points])], ink)

    def slab(self, centre: Point, width: float, height: float, colour: Colour) -> None:
        radius = min(width, height) * self.rng.uniform(0.02, 0.2)
        half = np.array([width, height]) / 2 - radius
        corners = [centre + half * way for way in ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))]
        self.shape(corners, colour)
        self.stroke(corners, radius * 2, colour)

    def write(self, start: Point, letters: int, height: float, colour: Colour) -> None:
        text = "".join(self.rng.choice(_LETTERS, letters))
        scale, font = max(height * self.edge / 22, 0.2), int(self.rng.choice([0, 2, 3, 6]))
        for sheet, ink in self._inks(colour):
            cv2.putText(sheet, text, self.pixel(start), font, scale, ink, 1 + int(scale * 1.3))

    def neutral(self) -> Colour:
        if self.rng.random() < 0.25:
            return random_colour(self.rng, saturation=(0, 0.3), brightness=(0.02, 0.2))
        return random_colour(self.rng, saturation=(0, self.rng.choice([0.1, 0.1, 1])))

    def against(self, colour: Colour) -> Colour:
        brightness = (0.02, 0.3) if luminance(colour) > 0.45 else (0.7, 1)
        return random_colour(self.rng, (0, 1), (0, 0.4), brightness)

    def glint(self) -> Colour:
        return dimmed(self.metal(), self.rng.choice([0.15, 1, 1.4]))

    def metal(self) -> Colour:
        return random_colour(self.rng, (0.05, 0.15), (0, self.rng.choice([0.1, 0.7])), (0.4, 0.9))


def draw_clutter(
    rng: Generator, picture: Floats, edge: float, like_dice: bool = False
) -> tuple[float, float]:
    """Draws one random thing on a square picture, and says where."""
    side = picture.shape[0]
    sketch = _Sketch(rng, side, edge * log_uniform(rng, 0.6, 1.5))
    things = _LIKE_DICE if like_dice else _THINGS
    things[rng.integers(len(things))](sketch, rng)
    x, y = rng.uniform(0.05, 0.95, 2) * side
    place = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1)
    place[1] *= rng.uniform(0.65, 1.1)
    place[:, 2] += (x, y) - place @ (side / 2, side / 2, 1)
    cover, colours = (
        cv2.warpAffine(sheet, place, (side, side)).astype(np.float32) / 255
        for sheet in (sketch.cover, sketch.colours)
    )
    relief = blurred(cover, edge * rng.uniform(0.04, 0.2))
    shadow = np.roll(relief, (rng.normal(0, 0.12, 2) * edge).astype(int), (0, 1))
    picture *= three(1 - shadow * rng.uniform(0.1, 0.7))
    ripple = noise(rng, side, side, edge * rng.uniform(0.1, 0.8))
    colours *= three(0.55 + 0.5 * relief + ripple * rng.uniform(0, 0.12))
    if rng.random() < 0.4:
        colours += three(np.clip((ripple - rng.uniform(0.9, 1.6)) * 3, 0, 0.8))
    picture[:] = blend(picture, colours, cover)
    return x, y


def _keyboard(sketch: _Sketch, rng: Generator) -> None:
    key, pitch = sketch.neutral(), rng.uniform(1.05, 1.35)
    rows, columns, ink = rng.integers(1, 5), rng.integers(1, 8), sketch.against(key)
    if rng.random() < 0.8:
        sketch.slab((0, 0), (columns + 0.8) * pitch, (rows + 0.4) * pitch, sketch.neutral())
    stagger, height = rng.choice([0, 0.3]), log_uniform(rng, 0.12, 0.55)
    inset = rng.uniform(0.05, 0.33)
    for row, column in np.ndindex(int(rows), int(columns)):
        centre = np.array([column - columns / 2 + 0.5 + row % 2 * stagger, row - rows / 2 + 0.5])
        sketch.slab(centre * pitch, 1, 1, dimmed(key, 0.7))
        sketch.slab(centre * pitch, 0.85, 0.82, key)
        for line in range(2 if height < 0.28 and rng.random() < 0.5 else 1):
            start = centre * pitch + (-inset, height - 0.3 + line * 0.35)
            sketch.write(start, int(rng.choice([1, 1, 2, 3 if height < 0.2 else 1])), height, ink)


def _paper(sketch: _Sketch, rng: Generator) -> None:
    width, height, colour = log_uniform(rng, 1, 7), log_uniform(rng, 0.8, 5), sketch.neutral()
    if rng.random() < 0.7:
        sketch.slab((0, 0), width, height, colour)
    line, ink = min(log_uniform(rng, 0.2, 1.2), height * 0.6), sketch.against(colour)
    for y in np.arange(-height / 2 + line * 1.3, height / 2, line * 1.5):
        sketch.write((-width / 2 + 0.1, y), max(1, int(width / line)), line, ink)


def _pen(sketch: _Sketch, rng: Generator) -> None:
    half, width = rng.uniform(1, 4.5), rng.uniform(0.35, 1)
    cuts = np.sort([-half, half, *rng.uniform(-half, half, rng.integers(1, 4))])
    for start, end in pairwise(cuts):
        sketch.slab(((start + end) / 2, 0), end - start + 0.1, width, sketch.neutral())
    sketch.shape([(half, -width / 2), (half + width * 1.5, 0), (half, width / 2)], sketch.metal())
    for _ in range(rng.integers(1, 12)):
        # Clips, grips and broken streaks of reflection.
        x, y = rng.uniform(-half, half), rng.uniform(-0.4, 0.4) * width
        end = (min(x + log_uniform(rng, 0.1, 3), half), y) if rng.random() < 0.75 else (x, -y)
        sketch.stroke([(x, y), end], width * rng.uniform(0.04, 0.25), sketch.glint())
    sketch.write((-half / 2, width / 4), int(rng.integers(1, 7)), width / 2, sketch.neutral())


def _coins(sketch: _Sketch, rng: Generator) -> None:
    for _ in range(rng.integers(1, 4)):
        centre, radius, colour = rng.normal(0, 1, 2), rng.uniform(0.35, 0.9), sketch.metal()
        sketch.disc(centre, radius, colour)
        if rng.random() < 0.3:
            sketch.disc(centre, radius * 0.7, sketch.metal())
        sketch.disc(centre, radius * rng.uniform(0.6, 0.95), dimmed(colour, 0.75), 0.05)
        for relief in rng.uniform(-0.55, 0.55, (rng.integers(0, 10), 2, 2)) * radius:
            shade = dimmed(colour, rng.uniform(0.5, 1.4))
            sketch.stroke(list(centre + relief), rng.uniform(0.03, 0.15), shade)
        sketch.write(centre + np.array([-0.5, 0.3]) * radius, 2, radius * 0.6, dimmed(colour, 0.6))


def _round_thing(sketch: _Sketch, rng: Generator) -> None:
    """Cups, lids, poker chips, dials and cogs."""
    radius, colour = log_uniform(rng, 0.4, 3), sketch.neutral()
    sketch.disc((0, 0), radius, colour)
    if radius > 1.2:
        sketch.stroke([(radius, 0), (radius * 1.4, 0)], 0.6, colour)
    if rng.random() < 0.7:
        inner = rng.uniform(0.68, 0.92)
        sketch.disc(rng.normal(0, 0.04 * radius, 2), radius * inner, sketch.neutral())
    for share in rng.uniform(0.3, 0.95, rng.choice([0, 0, 1, 3])):
        marks, ink = int(rng.integers(8, 30)), sketch.against(colour)
        for angle in np.arange(marks) * 2 * np.pi / marks:
            way = heading(angle) * radius * share
            sketch.stroke([way * 0.85, way], radius * share * 1.6 / marks, ink)


def _keys(sketch: _Sketch, rng: Generator) -> None:
    sketch.disc((0, 0), rng.uniform(0.5, 0.9), sketch.metal(), 0.09)
    for angle in rng.uniform(0, 4, rng.integers(1, 5)):
        way, colour = heading(angle), sketch.metal()
        sketch.stroke([way, way * 3.4], 0.42, colour)
        sketch.stroke([way * 2, way * 3.3], 0.08, dimmed(colour, 0.5))
        sketch.disc(way * 1.2, rng.uniform(0.5, 0.75), colour if angle < 2.5 else sketch.neutral())
        sketch.disc(way * 0.8, 0.13, dimmed(colour, 0.3))


def _cable(sketch: _Sketch, rng: Generator) -> None:
    turns = np.cumsum(np.cumsum(rng.normal(0, 0.07, 40)))
    path = np.cumsum([heading(angle) * 0.3 for angle in turns], axis=0)
    colour = sketch.neutral()
    sketch.stroke(list(path), rng.uniform(0.08, 0.35), colour)
    sketch.slab((-0.4, 0), rng.uniform(0.8, 1.6), rng.uniform(0.5, 1), colour)
    sketch.slab((-1.4, 0), 0.7, 0.6, sketch.metal())


def _tray_wall(sketch: _Sketch, rng: Generator) -> None:
    colour, width = sketch.neutral(), log_uniform(rng, 0.15, 1.5)
    path = [heading(rng.uniform(1.4, 3.2)) * 20, np.zeros(2), np.array([20.0, 0])]
    sketch.stroke(path, width * 1.8, dimmed(colour, 0.6))
    sketch.stroke(path, width, colour)
    for x in rng.uniform(0, 4, rng.integers(0, 3)):
        sketch.disc((x, 0), width * 0.3, sketch.against(colour))


def _gadget(sketch: _Sketch, rng: Generator) -> None:
    """Phones, remote controls and speakers: long slabs with rows of round buttons."""
    width, height, colour = rng.uniform(3.5, 8), rng.uniform(1, 3.5), sketch.neutral()
    sketch.slab((0, 0), width, height, colour)
    step, ink = rng.uniform(0.25, 0.9), sketch.against(colour)
    for x in np.arange(-width / 2 + step, rng.uniform(-1, 0.5) * width, step):
        for y in np.arange(-height / 2 + step * 0.7, height / 2 - step / 2, step):
            sketch.disc((x, y), step * 0.27, ink)


def _scraps(sketch: _Sketch, rng: Generator) -> None:
    """Sweets, pawns, erasers and crumpled things."""
    for _ in range(rng.integers(1, 6)):
        centre, colour = rng.normal(0, 1.3, 2), random_colour(rng)
        if rng.random() < 0.3:
            sketch.slab(centre, rng.uniform(0.6, 1.8), rng.uniform(0.6, 1.2), colour)
            continue
        for _ in range(rng.integers(1, 5)):
            corners = centre + rng.normal(0, 0.45, (rng.integers(3, 7), 2))
            hull = cv2.convexHull(corners.astype(np.float32))[:, 0]
            sketch.shape(list(hull), dimmed(colour, rng.uniform(0.4, 1.2)))


def _trinket(sketch: _Sketch, rng: Generator) -> None:
    """Caps, plugs, clips and wrappers: glossy things of about a die's size, with no round pips."""
    for _ in range(rng.integers(1, 5)):
        centre, (width, height) = rng.normal(0, 1.2, 2), rng.uniform(0.6, 1.5, 2)
        colour = sketch.neutral()
        sketch.slab(centre + rng.normal(0, 0.2, 2), width, height, dimmed(colour, 0.6))
        sketch.slab(centre, width, height, colour)
        for _ in range(rng.integers(0, 5)):
            start = centre + rng.uniform(-0.4, 0.4, 2) * (width, height)
            way = heading(rng.choice([0, np.pi / 2, rng.uniform(0, 7)])) * rng.uniform(0.15, 0.4)
            sketch.stroke([start - way, start + way], rng.uniform(0.03, 0.16), sketch.glint())


def _playing_card(sketch: _Sketch, rng: Generator) -> None:
    width = log_uniform(rng, 0.9, 4)
    ink = (0.1, 0.1, float(rng.choice([0.1, 0.8])))
    sketch.slab((0, 0), width, width * 1.42, dimmed((0.95, 0.97, 1), rng.uniform(0.75, 1)))
    rows, lobed = np.linspace(-0.42, 0.42, rng.integers(2, 5)), rng.random() < 0.6
    for x in (-0.2, 0.2) if rng.random() < 0.75 else (0,):
        for y in rows:
            centre, reach = np.array([x, y]) * width, width * 0.11
            sketch.shape(
                [centre + heading(k * np.pi / 2) * (0.75, 1) * reach for k in range(4)], ink
            )
            for side in (-0.4, 0.4) * lobed:
                sketch.disc(centre + np.array([side, -0.3]) * reach, reach / 2, ink)
    for x, y in ((-0.47, -0.52), (0.36, 0.66)):
        sketch.write((x * width, y * width), 1, width * 0.13, ink)


def _connector(sketch: _Sketch, rng: Generator, at: Point = (0, 0)) -> None:
    """A metal shell with square holes, on a stick or a lead."""
    x, y = at
    colour, width, height = sketch.metal(), rng.uniform(0.8, 1.3), rng.uniform(0.7, 1.1)
    sketch.slab((x - 1.7, y), 2.6, height * rng.uniform(1, 1.6), sketch.neutral())
    sketch.shape([(x + a * width / 2, y + b * height / 2) for a, b in _SQUARE], colour)
    hole, along = rng.uniform(0.06, 0.12, 2), rng.uniform(-0.2, 0.2)
    for side in (-0.22, 0.22):
        centre = np.array([x + along, y + side * height])
        sketch.shape([centre + hole * way for way in _SQUARE], dimmed(colour, rng.uniform(0, 0.4)))


def _circuit(sketch: _Sketch, rng: Generator) -> None:
    sketch.slab((0, 0), 7, 5, random_colour(rng, (0.25, 0.7), (0.4, 1), (0.1, 0.7)))
    for centre in rng.uniform(-1, 1, (rng.integers(6, 30), 2)) * (3, 2.2):
        size, colour = log_uniform(rng, 0.15, 1.2), sketch.glint()
        sketch.shape([centre + size / 2 * np.array(way) for way in _SQUARE], colour)
        for pin in np.arange(-size / 2, size / 2, 0.2):
            sketch.disc(centre + np.array([pin, size * 0.6]), 0.05, sketch.glint())
    _connector(sketch, rng, (3.2, rng.uniform(-2, 2)))


def _holed_discs(sketch: _Sketch, rng: Generator) -> None:
    """Buttons, washers, wall sockets and eyes: spots on something round, not square."""
    for _ in range(rng.integers(1, 4)):
        centre, radius, colour = rng.normal(0, 1.3, 2), rng.uniform(0.45, 0.8), sketch.neutral()
        holes, ink = int(rng.choice([1, 2, 2, 4])), sketch.against(colour)
        if rng.random() < 0.3:
            sketch.slab(centre, radius * 4, radius * 4, dimmed(colour, rng.uniform(0.8, 1.1)))
        sketch.disc(centre, radius, colour)
        sketch.disc(centre, radius * rng.uniform(0.7, 1), dimmed(colour, 0.7), 0.04)
        apart = 0 if holes == 1 else radius * rng.uniform(0.22, 0.42)
        size = radius * (rng.uniform(0.15, 0.6) if holes == 1 else rng.uniform(0.08, 0.15))
        for angle in np.arange(holes) * 2 * np.pi / holes:
            sketch.disc(centre + heading(angle) * apart, size, ink)


_SQUARE = (-1, -1), (1, -1), (1, 1), (-1, 1)
_THINGS = [
    _keyboard, _keyboard, _keyboard, _paper, _paper, _pen, _pen, _coins, _round_thing,
    _keys, _cable, _tray_wall, _tray_wall, _gadget, _scraps, _trinket, _trinket,
    _coins, _playing_card, _playing_card, _connector, _connector, _circuit, _holed_discs,
]  # fmt: skip
_LIKE_DICE = [_keyboard, _keyboard, _connector, _connector, _connector, _trinket, _holed_discs]

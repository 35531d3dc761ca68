"""Random still lifes of dice, with the truth about each die, for training and tests."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from scorekeeper.simulation.awkward import awkward_finish, print_boldly, washed_out, with_odd_one
from scorekeeper.simulation.clutter import draw_clutter
from scorekeeper.simulation.cube import Shape, Tracing, resting, trace
from scorekeeper.simulation.die import (
    Light,
    Placed,
    cast_shadows,
    draw_die,
    face_values,
    shade,
    stamp,
)
from scorekeeper.simulation.emblems import random_logo, random_numerals, random_scratches
from scorekeeper.simulation.finish import TILE, Pips, marked, random_finish, random_pips
from scorekeeper.simulation.hand import draw_hand, random_skin
from scorekeeper.simulation.optics import photograph
from scorekeeper.simulation.paint import Floats, heading, log_uniform, to_bytes
from scorekeeper.simulation.surfaces import random_surface

LOGO, NUMERALS = 7, 8
"""What a scene gives for a die's value when its top face has no pips."""

_SHAPES = [
    Shape(0.03, 1.8), Shape(0.08, 1.8), Shape(0.15, 1.8), Shape(0.25, 1.8), Shape(0.38, 1.8),
    Shape(0.05, 1.39), Shape(0.06, 1.44), Shape(0.1, 1.5), Shape(0.2, 1.43), Shape(0.16, 1.56),
]  # fmt: skip
_TILT_STEP, _TILTS = np.radians(4), 15
_YAW_STEP, _YAWS = np.pi / 24, 12
_TOP_VALUES = 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6
"""A 1 is the easiest face to overlook, so it comes up more often."""
_ANY_WAY_UP = 10
"""Up to this many tilt steps the top face is plain to see; beyond, the picture must be upright."""


@dataclass(frozen=True)
class Scene:
    photo: NDArray[np.uint8]
    dice: Floats
    """A row for each die: x, y, size, value."""
    tops: NDArray[np.uint8]
    """Channel 0 marks the dice's top faces, and channel 1 the pips on them."""
    distractions: list[tuple[float, float]]
    any_way_up: bool
    """Whether it could as well have been taken with the camera turned."""


@dataclass(frozen=True)
class _Seat:
    """A die's place on the table, in die edges."""

    at: Floats
    yaw: int
    flush: bool = False


def random_scene(
    rng: Generator, side: int, edge: float, surface: Floats | None = None, awkward: bool = False
) -> Scene:
    picture = random_surface(rng, side) if surface is None else surface
    if awkward and rng.random() < 0.15:
        print_boldly(rng, picture, edge)
    things = rng.choice([0, 0, 0, 1, 1, 2, 2, 5])
    distractions = [draw_clutter(rng, picture, edge, awkward) for _ in range(things)]
    if rng.random() < 0.1:
        x, y = rng.uniform(0, side, 2)
        draw_hand(picture, x, y, edge, rng.uniform(0, 7), random_skin(rng), rng.uniform(0.2, 1))

    lamp = np.append(heading(rng.uniform(0, 7)) * rng.uniform(0.1, 1.3), -1)
    tilt = int(rng.integers(_TILTS) if rng.random() < 0.6 else rng.integers(7))
    placed = _place_dice(rng, side, edge, lamp, tilt, awkward)
    dice = [die for die, _ in placed]
    if dice and rng.random() < 0.1:
        # Dice of the table's own colour.
        sprite = dice[0].sprite
        body = np.median(sprite.colours[sprite.top_face > 0.9], axis=0) * rng.uniform(0.8, 1.15)
        picture = picture * 0.15 + (body * 0.85).astype(np.float32)
    for _ in range(rng.choice([1, 1, 1, 2])):
        reach = -lamp[:2] * rng.uniform(0.1, 1.3) + rng.normal(0, 0.2, 2)
        softness, depth = log_uniform(rng, 0.02, 0.3), rng.uniform(0.02, rng.choice([0.3, 0.85]))
        cast_shadows(picture, dice, (reach[0], reach[1]), softness, depth)
    tops = np.zeros_like(picture)
    stretch = np.ones(2)
    if rng.random() < 0.2:
        # Pixels that are not square, as in a picture scaled to another shape.
        stretch[rng.integers(2)] = rng.uniform(1, 1.5)
    truth = []
    for die, value in placed:
        draw_die(picture, die)
        if not value:
            distractions.append((die.x, die.y))
            continue
        sprite = die.sprite
        stamp(tops, die, cv2.merge([sprite.top_face, sprite.top_pips, sprite.cover]))
        low, high = die.outline.min(0) * stretch, die.outline.max(0) * stretch
        truth.append([*(low + high) / 2, (high - low).max() + 1, value])
    rows = np.array(truth, np.float32).reshape(-1, 4)
    if stretch.max() > 1:
        warp = np.column_stack([np.diag(stretch), (0, 0)])
        picture, tops = (cv2.warpAffine(layer, warp, (side, side)) for layer in (picture, tops))
    if awkward and rng.random() < 0.15:
        picture = washed_out(rng, picture, edge)
    places = [(x * stretch[0], y * stretch[1]) for x, y in distractions]
    return Scene(photograph(rng, picture, edge), rows, to_bytes(tops), places, tilt < _ANY_WAY_UP)


@cache
def _tracing(shape: int, tilt: int, yaw: int) -> Tracing:
    distance = (9, 14, 30)[(shape + tilt + yaw) % 3]
    return trace(_SHAPES[shape], resting(tilt * _TILT_STEP, yaw * _YAW_STEP), 80, distance)


def _random_faces(rng: Generator, asian: bool, awkward: bool) -> tuple[Pips, dict[int, int]]:
    """A set of faces, and what each of those without pips counts as: 0 if the cube is no die."""
    pips, kind, faces = random_pips(rng, asian), rng.random(), range(1, 7)
    if awkward:
        pips = with_odd_one(rng, pips)
    if kind < 0.2:
        face = int(rng.choice([1, 6]))
        return marked(pips, {face: random_logo(rng, TILE)}), {face: LOGO}
    if kind < 0.25:
        numerals = dict(zip(faces, random_numerals(rng, TILE), strict=True))
        return marked(pips, numerals), dict.fromkeys(faces, NUMERALS)
    if kind < 0.27:
        scratches = {face: random_scratches(rng, TILE) for face in faces}
        return marked(pips, scratches), dict.fromkeys(faces, 0)
    return pips, {}


def _place_dice(
    rng: Generator, side: int, edge: float, lamp: Floats, tilt: int, awkward: bool
) -> list[tuple[Placed, int]]:
    """Dice from far to near, each with its value, or 0 for a cube that is no die."""
    roll = rng.uniform(0, 2 * np.pi) if tilt < _ANY_WAY_UP else rng.normal(0, 0.2)
    light = Light(
        ambient=rng.uniform(0.25, 1.05),
        sharpness=log_uniform(rng, 12, 200),
        sheen=rng.uniform(0, 0.55) * (rng.random() < 0.25),
    )
    mixed = rng.random() < 0.5
    placed: list[tuple[Placed, int]] = []
    for seat in sorted(_seats(rng, side / edge), key=lambda seat: seat.at[1]):
        if not placed or (mixed and rng.random() < 0.7):
            asian = rng.random() < 0.2
            pips, unpipped = _random_faces(rng, asian, awkward)
            finish, shape = random_finish(rng, pips, asian), int(rng.integers(len(_SHAPES)))
            if awkward:
                finish = awkward_finish(rng, finish)
        own_tilt, own_roll, own_edge = tilt, roll, edge
        if not seat.flush:
            own_tilt = int(np.clip(tilt + rng.integers(-1, 2), 0, _TILTS - 1))
            own_roll += rng.normal(0, 0.1)
            own_edge *= rng.uniform(0.72, 1.08) if mixed else 1
        across, down = seat.at * edge * (1, np.cos(tilt * _TILT_STEP))
        x, y = side / 2 + heading(roll) * across + heading(roll + np.pi / 2) * down
        if not (-edge / 2 < x < side + edge / 2 and -edge / 2 < y < side + edge / 2):
            continue
        right, below = (float(lamp[:2] @ heading(own_roll + turn)) for turn in (0, np.pi / 2))
        top = int(rng.choice(list(unpipped) if unpipped and rng.random() < 0.35 else _TOP_VALUES))
        values = face_values(top, int(rng.integers(8)))
        tracing = _tracing(shape, own_tilt, seat.yaw)
        sprite = shade(tracing, finish, values, replace(light, direction=(right, below, -1)))
        placed.append((Placed(sprite, x, y, own_edge, own_roll), unpipped.get(top, top)))
    return placed


def _seats(rng: Generator, room: float) -> list[_Seat]:
    seats: list[_Seat] = []
    if rng.random() < 0.22:
        yaw, pitch = int(rng.integers(_YAWS)), rng.uniform(1, 1.08)
        axes = [heading(yaw * _YAW_STEP + quarter * np.pi / 2) for quarter in rng.permutation(2)]
        rows, columns = int(rng.choice([1, 1, 2, 2, 3])), int(rng.integers(2, 6))
        start = rng.normal(0, room / 7, 2) - axes[0] * columns / 2 - axes[1] * rows / 2
        for row, column in list(np.ndindex(rows, columns))[:9]:
            at = start + (axes[0] * column + axes[1] * row) * pitch + rng.normal(0, 0.02, 2)
            seats.append(_Seat(at, yaw, flush=True))
    touching = rng.choice([0.1, 0.4, 0.85])
    for _ in range(rng.integers(0 if seats or rng.random() < 0.2 else 2, 10)):
        seat = _Seat(rng.uniform(-0.46, 0.46, 2) * room, int(rng.integers(_YAWS)))
        if seats and rng.random() < touching:
            other, angle = seats[rng.integers(len(seats))], rng.uniform(0, 2 * np.pi)
            seat = replace(seat, at=other.at + heading(angle) * _spacing(seat, other, angle) * 1.01)
        if all(_clear_of(seat, other) for other in seats):
            seats.append(seat)
    return seats


def _spacing(one: _Seat, other: _Seat, angle: float) -> float:
    """About how far apart two dice are when they touch along `angle`."""
    turns = (angle - seat.yaw * _YAW_STEP for seat in (one, other))
    return float(sum(0.5 + 0.13 * abs(np.sin(2 * turn)) for turn in turns))


def _clear_of(one: _Seat, other: _Seat) -> bool:
    across, down = one.at - other.at
    return bool(np.hypot(across, down) >= _spacing(one, other, np.arctan2(down, across)))

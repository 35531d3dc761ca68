"""Rendered photos of known dice."""

from functools import cache

import numpy as np

from scorekeeper.simulation.cube import Shape, resting, trace
from scorekeeper.simulation.die import Light, Placed, cast_shadows, draw_die, face_values, shade
from scorekeeper.simulation.emblems import random_logo
from scorekeeper.simulation.finish import TILE, Finish, marked, plain_finish
from scorekeeper.simulation.paint import blend, tinted, to_bytes
from scorekeeper.simulation.surfaces import felt

ROLL = [1, 2, 3, 4, 5, 6]
PLACES = [(0.2, 0.25), (0.5, 0.2), (0.8, 0.3), (0.25, 0.7), (0.55, 0.6), (0.8, 0.75)]


def still_life(
    values=ROLL, size=(640, 480), edge=44, tilt=15, places=PLACES, yaw=None, finish=None,
    shape=None, table=None,
):  # fmt: skip
    width, height = size
    picture = _felt(height, width).copy() if table is None else table
    dice = []
    for index, (value, (x, y)) in enumerate(zip(values, places, strict=False)):
        turn = index * 0.5 + 0.2 if yaw is None else yaw
        tracing = _traced(shape or Shape(), tilt, turn, min(max(88, edge * 2), 200))
        sprite = shade(tracing, finish or _plain_finish(), face_values(value, index), Light())
        dice.append(Placed(sprite, x * width, y * height, edge))
    cast_shadows(picture, dice)
    for die in dice:
        draw_die(picture, die)
    return to_bytes(picture)


_plain_finish = cache(plain_finish)


@cache
def _felt(height, width):
    return felt(np.random.default_rng(1), height, width)


@cache
def _traced(shape, tilt, yaw, pixels):
    return trace(shape, resting(np.radians(tilt), yaw), pixels)


def printed(marks):
    """White dice with these marks in place of some faces' pips."""
    pips = marked(_plain_finish().pips, marks)
    body = tinted(np.ones_like(pips.cover), (0.9, 0.94, 0.95))
    return Finish(blend(body, (0.08, 0.07, 0.07), pips.cover), pips)


def with_logo(seed=0, face=6):
    return printed({face: random_logo(np.random.default_rng(seed), TILE)})

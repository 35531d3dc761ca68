"""Draws a moment at the table from cut-outs, and films it with a faulty camera."""

import functools
import math
from collections.abc import Collection

import cv2
import numpy as np
from numpy.random import Generator

from calibration.rigs.cutouts import (
    HAND_EDGE,
    PALM,
    SIDE,
    Cutout,
    Props,
    drawn_hand,
)
from calibration.rigs.faulty_camera import MARGIN, Fault, FaultyCamera
from scorekeeper.simulation.optics import smear
from scorekeeper.simulation.paint import blurred, three, to_bytes
from scorekeeper.simulation.stage import YAWS, Bytes, DiePose, Layer, Moment
from scorekeeper.simulation.tabletop import SCREEN_X, Point

_VIEWS = (640, 24), (640, 21), (800, 28), (960, 32)
"""A frame's width, in pixels and in die edges."""


class Collage:
    """One table, with its dice, its hand and its camera. Set `time` before each frame."""

    def __init__(
        self, rng: Generator, props: Props, faults: Collection[Fault], tablet: bool
    ) -> None:
        self._rng, self.time = rng, 0.0
        width, across = _VIEWS[rng.integers(len(_VIEWS))]
        self._size = width, width * 9 // 16 if across > 24 else width * 3 // 4
        self.edge = width / across
        self.span: tuple[float, float] = across, self._size[1] / self.edge
        self._margin = round(MARGIN * self.edge)
        self._table = self._lay_table(props, tablet)
        self.real_dice = bool(rng.random() < 0.7)
        self._dice = props.real_dice(rng) if self.real_dice else props.rendered_dice(rng)
        self.low_lamp = bool(rng.random() < 0.2)
        """Shadows are long, dark and sharp."""
        reach, depth = (
            (1.2, rng.uniform(0.6, 0.85)) if self.low_lamp else (0.25, rng.uniform(0.15, 0.55))
        )
        self._shadow = rng.uniform(-reach, reach, 2), depth
        self._die = functools.cache(self._draw_die)
        hand = props.real_hand(rng) if rng.random() < 0.6 else drawn_hand(rng)
        self._hand = self._draw_hand(hand, rng.uniform(-25, 25))
        self._camera = FaultyCamera(rng, faults, self._size, self.edge, self._margin)
        self._drawn: tuple[Moment, Bytes] = Moment(), self._table

    def frame(self, moment: Moment, light: float = 1) -> Bytes:
        if moment != self._drawn[0]:
            self._drawn = moment, self._draw(moment)
        return self._camera.shoot(self._drawn[1], self.time, light)

    def in_frame(self, place: Point) -> Point:
        x, y = self._camera.aim() @ (*(self._margin + self.edge * each for each in place), 1)
        return float(x), float(y)

    def _draw(self, moment: Moment) -> Bytes:
        picture = self._table.copy()
        poses = sorted(moment.drawn + moment.dice, key=lambda pose: pose.tumble is not None)
        layers = [
            (self._die(DiePose(0, 0, p.face, p.yaw, p.tumble, p.blur)), p.x, p.y) for p in poses
        ]
        if moment.hand:
            layers.append((self._hand, moment.hand.x, moment.hand.y))
        for layer, x, y in layers:
            layer.lay(picture, self._margin + x * self.edge, self._margin + y * self.edge)
        return picture

    def _lay_table(self, props: Props, tablet: bool) -> Bytes:
        rng, edge, margin = self._rng, self.edge, self._margin
        width, height = (side + 2 * margin for side in self._size)
        table = to_bytes(props.table(rng, height, width))
        for _ in range(rng.integers(4)):
            side = round(rng.uniform(2, 5) * edge)
            thing = _layer(props.thing(rng, side), (side // 2,) * 2, (0.2 * edge,) * 2, 0.3)
            thing.lay(table, rng.uniform(0, width), height - margin - rng.uniform(0, 2) * edge)
        if tablet:
            left, right = (margin + round((SCREEN_X + side) * edge) for side in (-1.4, 1.4))
            table[margin : margin + round(12 * edge), left:right] = 50, 70, 20
        return table

    def _draw_die(self, pose: DiePose) -> Layer:
        side = round((2.6 + 2 * self.low_lamp) * self.edge) + round(pose.blur[0] * self.edge / 4)
        face, angle, squash = pose.face, pose.yaw * 180 / YAWS, 1.0
        if pose.tumble is not None:
            face, angle, squash = 1 + pose.tumble % 6, pose.tumble * 47, 0.8 + pose.tumble % 5 / 10
        move = cv2.getRotationMatrix2D((SIDE / 2,) * 2, angle, 1.45 * self.edge / (SIDE * 2 / 3))
        move[1] *= squash
        move[:, 2] += side / 2 - move @ (SIDE / 2, SIDE / 2, 1)
        die = self._dice[face]
        colours, cover = (
            cv2.warpAffine(blurred(layer, 0.6), move, (side, side))
            for layer in (die.colours, die.cover)
        )
        if length := pose.blur[0] * self.edge / 4:
            lit = smear(colours * three(cover), length, pose.blur[1] * np.pi / 4)
            cover = smear(cover, length, pose.blur[1] * np.pi / 4)
            colours = lit / three(np.maximum(cover, 1e-3))
        reach, depth = self._shadow
        die = Cutout(colours, cover)
        return _layer(die, (side // 2,) * 2, tuple(reach * self.edge), depth, self.low_lamp)

    def _draw_hand(self, hand: Cutout, angle: float) -> Layer:
        zoom = self.edge / HAND_EDGE
        palm = round((10 + 0.5 * max(0, -angle)) * self.edge), round(9 * self.edge)
        size = round((20 + 0.5 * abs(angle)) * self.edge), round(30 * self.edge)
        move = cv2.getRotationMatrix2D(PALM, angle, zoom)
        move[:, 2] += np.subtract(palm, PALM)
        colours, cover = (cv2.warpAffine(layer, move, size) for layer in (hand.colours, hand.cover))
        reach, depth = self._shadow
        height = 2 if self.low_lamp else 6
        hand = Cutout(colours, cover)
        return _layer(hand, palm, tuple(height * reach * self.edge), depth, self.low_lamp)


def _layer(
    thing: Cutout,
    origin: tuple[int, ...],
    reach: tuple[float, ...],
    depth: float,
    hard: bool = False,
) -> Layer:
    """The thing with its shadow, which falls `reach` pixels off. A hard one reaches all the way."""
    moves = (
        np.column_stack([np.eye(2), np.multiply(reach, s)]) for s in (1, 0.67, 0.33)[: 1 + 2 * hard]
    )
    shadow = np.max(
        [cv2.warpAffine(thing.cover, move, thing.cover.shape[::-1]) for move in moves], 0
    )
    lit = 1 - float(depth) * blurred(shadow, 1 if hard else 1 + math.hypot(*reach) / 3)
    through, added = three(lit * (1 - thing.cover)), thing.colours * three(thing.cover)
    return Layer(to_bytes(through), to_bytes(added), (origin[0], origin[1]))

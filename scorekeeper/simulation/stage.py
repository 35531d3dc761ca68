"""Draws one moment at the table as a camera's frame. Places are in die edges."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from scorekeeper.simulation import cube
from scorekeeper.simulation.die import Light, Placed, cast_shadows, draw_die, face_values, shade
from scorekeeper.simulation.finish import plain_finish
from scorekeeper.simulation.hand import draw_hand
from scorekeeper.simulation.optics import smear
from scorekeeper.simulation.paint import Floats, blurred, to_bytes
from scorekeeper.simulation.surfaces import felt

Bytes = NDArray[np.uint8]
Surface = Callable[[np.random.Generator, int, int], Floats]
"""Makes a table top of a height and a width."""

WIDTH, HEIGHT = 32, 18
"""The part of the table that is in view."""
YAWS, TUMBLES = 12, 24
"""How many ways a die is drawn lying, and in the air. Each is drawn once and kept."""
TILT = 0.3
"""Radians between the camera and straight down."""
_NOISE_SPREAD = 16


@dataclass(frozen=True)
class DiePose:
    x: float
    y: float
    face: int
    yaw: int
    tumble: int | None = None
    """Which of the ways of being in the air, if it is."""
    blur: tuple[int, int] = (0, 0)
    """Motion blur: its length in quarters of an edge, and its direction in eighths of a turn."""
    on_hand: bool = False


@dataclass(frozen=True)
class HandPose:
    """The middle of the palm. The arm comes in from the bottom of the picture."""

    x: float
    y: float
    open: bool = False
    cup: bool = False


@dataclass(frozen=True)
class Moment:
    dice: tuple[DiePose, ...] = ()
    hand: HandPose | None = None
    shadow: float | None = None
    """Where across the table someone's shadow falls."""
    sway: tuple[float, float] = (0, 0)
    """How far the camera is off its place."""
    drawn: tuple[DiePose, ...] = ()
    """Dice on a screen."""


@dataclass(frozen=True)
class Layer:
    """Something to lay over a picture: the share of it that shows through, and the light added."""

    through: Bytes
    added: Bytes
    origin: tuple[int, int]

    @classmethod
    def of(
        cls, draw: Callable[[Floats], Floats], size: tuple[int, int], origin: tuple[int, int]
    ) -> "Layer":
        black, white = (draw(np.full((*size[::-1], 3), level, np.float32)) for level in (0, 1))
        return cls(to_bytes(white - black), to_bytes(black), origin)

    def lay(self, picture: Bytes, x: float, y: float) -> None:
        left, top = round(x) - self.origin[0], round(y) - self.origin[1]
        height, width = self.added.shape[:2]
        under = picture[max(0, top) : max(0, top + height), max(0, left) : max(0, left + width)]
        if under.size:
            row, column = max(0, -top), max(0, -left)
            part = np.s_[row : row + under.shape[0], column : column + under.shape[1]]
            under[:] = cv2.add(
                cv2.multiply(under, self.through[part], scale=1 / 255), self.added[part]
            )


class Scenery(Protocol):
    span: tuple[float, float]
    """The width and height of the part of the table that is in view."""

    def frame(self, moment: Moment, light: float = 1) -> Bytes: ...


class Stage:
    """`width` is the frame's, in pixels."""

    span: tuple[float, float] = WIDTH, HEIGHT

    def __init__(
        self,
        rng: np.random.Generator,
        width: int = 1280,
        surface: Surface = felt,
    ) -> None:
        self._rng = rng
        self._edge = width / WIDTH
        height = round(HEIGHT * self._edge)
        self._table = to_bytes(surface(rng, height, width))
        self.grain = 3.0
        """The sensor noise's spread, in levels."""
        self._drawn = Moment(), self._table

    def frame(self, moment: Moment, light: float = 1) -> Bytes:
        if moment != self._drawn[0]:
            self._drawn = moment, self._draw(moment)
        return grainy(self._rng, self._drawn[1], light, self.grain)

    def _draw(self, moment: Moment) -> Bytes:
        edge = self._edge
        layers: list[tuple[int, Layer, float, float]] = [
            (2 * die.on_hand, _die(edge, die.face, die.yaw, die.tumble, die.blur), die.x, die.y)
            for die in sorted(moment.dice + moment.drawn, key=lambda die: die.y)
        ]
        if hand := moment.hand:
            layers.append((1, _hand(edge, hand.open, hand.cup), hand.x, hand.y))
        if moment.shadow is not None:
            layers.append((3, _shadow(edge), moment.shadow, HEIGHT / 2))
        picture = self._table.copy()
        for _, layer, x, y in sorted(layers, key=lambda entry: entry[0]):
            layer.lay(picture, x * edge, y * edge)
        if any(moment.sway):
            shift = np.column_stack([np.eye(2), np.array(moment.sway) * edge])
            swayed = cv2.warpAffine(
                picture, shift, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT
            )
            return np.asarray(swayed, np.uint8)
        return picture


def grainy(rng: np.random.Generator, picture: Bytes, light: float, grain: float) -> Bytes:
    """The picture in so much light, with sensor noise of that spread."""
    noise = _noise(picture.size)[rng.integers(picture.size) :][: picture.size]
    gain = grain / _NOISE_SPREAD
    noisy = cv2.addWeighted(picture, light, noise.reshape(picture.shape), gain, -128 * gain)
    return np.asarray(noisy, np.uint8)


@functools.lru_cache(maxsize=4)
def _noise(size: int) -> Bytes:
    """Two frames' worth. Each frame takes another stretch, which is far cheaper than new noise."""
    spread = np.random.default_rng(0).standard_normal(2 * size, np.float32) * _NOISE_SPREAD
    return np.asarray(np.clip(spread + 128.5, 0, 255), np.uint8)


@functools.cache
def _tracing(yaw: int, tumble: int | None) -> cube.Tracing:
    if tumble is None:
        return cube.trace(cube.Shape(), cube.resting(TILT, yaw * np.pi / YAWS))
    return cube.trace(cube.Shape(), cv2.Rodrigues(np.random.default_rng(tumble).normal(0, 2, 3))[0])


_finish = functools.cache(plain_finish)


@functools.lru_cache(maxsize=400)
def _die(edge: float, face: int, yaw: int, tumble: int | None, blur: tuple[int, int]) -> Layer:
    middle = round(1.8 * edge)
    sprite = shade(_tracing(yaw, tumble), _finish(), face_values(face), Light())
    placed = Placed(sprite, middle, middle, edge)

    def draw(picture: Floats) -> Floats:
        cast_shadows(picture, [placed])
        draw_die(picture, placed)
        return smear(picture, blur[0] * edge / 4, blur[1] * np.pi / 4) if blur[0] else picture

    return Layer.of(draw, (2 * middle, 2 * middle), (middle, middle))


@functools.cache
def _hand(edge: float, spread: bool, cup: bool) -> Layer:
    palm = round(6 * edge), round(8 * edge)

    def draw(picture: Floats) -> Floats:
        draw_hand(picture, *palm, edge, -np.pi / 2, reach=1 if spread else 0.35)
        if cup:
            for radius, colour in (2.8, (0.15, 0.22, 0.4)), (2.3, (0.08, 0.12, 0.25)):
                cv2.circle(picture, palm, round(radius * edge), colour, cv2.FILLED)
        return picture

    return Layer.of(draw, (2 * palm[0], palm[1] + round(HEIGHT * edge)), palm)


@functools.cache
def _shadow(edge: float) -> Layer:
    middle = round(8 * edge), round(HEIGHT / 2 * edge)

    def draw(picture: Floats) -> Floats:
        light = np.ones_like(picture)
        light[:, middle[0] // 2 : middle[0] * 3 // 2] = 0.55
        return picture * blurred(light, edge)

    return Layer.of(draw, (2 * middle[0], 2 * middle[1] + 1), middle)

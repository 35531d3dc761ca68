"""Spoils pictures as poor cameras and poor light do."""

import math
from collections.abc import Collection
from enum import StrEnum, auto

import cv2
import numpy as np
from numpy.random import Generator

from scorekeeper.simulation.paint import Floats, to_bytes
from scorekeeper.simulation.stage import Bytes, grainy

MARGIN = 1.5
"""Die edges of table beyond the picture, for the camera to sway over."""


class Fault(StrEnum):
    SWAY = auto()
    FOCUS = auto()
    EXPOSURE = auto()
    BANDS = auto()
    DIM = auto()
    SHADOW = auto()
    JPEG = auto()


def some_faults(rng: Generator, count: int) -> list[Fault]:
    return sorted(list(Fault)[each] for each in rng.permutation(len(Fault))[:count])


class FaultyCamera:
    """`size` is a frame's, and `edge` a die's. It is given `margin` more pixels on every side."""

    def __init__(
        self,
        rng: Generator,
        faults: Collection[Fault],
        size: tuple[int, int],
        edge: float,
        margin: int,
    ) -> None:
        self._rng, self._faults, self._time = rng, faults, 0.0
        self._size, self._edge, self._margin = size, edge, margin
        self._phases, self._rates = rng.uniform(0, 7, 8), rng.uniform(0.6, 1.4, 8)
        self._strength = rng.uniform(0.5, 1)

    def shoot(self, table: Bytes, time: float, light: float = 1) -> Bytes:
        self._time = time
        picture, faults, strength = self._view(table), self._faults, self._strength
        if Fault.FOCUS in faults and (hunt := self._wave(3, 0.3) - 0.5) > 0.1:
            picture = cv2.GaussianBlur(picture, (0, 0), hunt * strength * self._edge / 6)
        if Fault.BANDS in faults or Fault.SHADOW in faults:
            picture = cv2.multiply(picture, self._shading(), scale=1 / 255)
        if Fault.EXPOSURE in faults:
            light *= 1 + 0.3 * strength * self._wave(4, 0.6)
        dim = strength * (Fault.DIM in faults)
        picture = grainy(self._rng, picture, light * (1 - 0.6 * dim), 2 + 5 * dim)
        if Fault.JPEG in faults:
            quality = [cv2.IMWRITE_JPEG_QUALITY, round(55 - 35 * strength)]
            jpeg = cv2.imencode(".jpg", picture, quality)[1]
            return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)
        return np.asarray(picture, np.uint8)

    def _wave(self, which: int, per_second: float) -> float:
        return math.sin(
            math.tau * per_second * self._rates[which] * self._time + self._phases[which]
        )

    def aim(self) -> Floats:
        """Takes a point of the table to the frame that was last shot."""
        sway = self._strength * (Fault.SWAY in self._faults)
        move = cv2.getRotationMatrix2D(
            (self._size[0] / 2, self._size[1] / 2), sway * self._wave(2, 0.25), 1
        )
        for axis in 0, 1:
            off = 0.8 * self._wave(axis, 0.4) + 0.08 * self._wave(6 + axis, 2.2)
            move[axis, 2] += sway * off * self._edge - self._margin
        return move

    def _view(self, table: Bytes) -> Floats:
        if Fault.SWAY in self._faults:
            return cv2.warpAffine(table, self.aim(), self._size)
        return table[self._margin : -self._margin, self._margin : -self._margin]

    def _shading(self) -> Floats:
        """The share of the light that rolling bands and a passer-by's shadow leave, of 255."""
        down, across = np.ogrid[0:1:48j, 0:1:24j]
        light = np.ones((48, 24))
        if Fault.BANDS in self._faults:
            roll = math.tau * (3 * self._rates[5] * down + 1.3 * self._time)
            light *= 1 - 0.1 * self._strength * (1 + np.sin(roll))
        if Fault.SHADOW in self._faults:
            off = across + 0.3 * down - 0.65 - 0.8 * self._wave(5, 0.15)
            light *= 1 - 0.5 * self._strength * np.exp(-((off / 0.17) ** 4))
        return cv2.cvtColor(cv2.resize(to_bytes(light), self._size), cv2.COLOR_GRAY2BGR)

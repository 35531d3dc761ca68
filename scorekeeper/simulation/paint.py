"""Colours, noise and blending. Pictures here are float32 BGR, from 0 to 1."""

import colorsys
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Floats = NDArray[Any]
Colour = tuple[float, float, float]
Range = tuple[float, float]


def hsv(hue: float, saturation: float, brightness: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, brightness)
    return blue, green, red


def random_colour(
    rng: Generator, hue: Range = (0, 1), saturation: Range = (0, 1), brightness: Range = (0.05, 1)
) -> Colour:
    return hsv(rng.uniform(*hue), rng.uniform(*saturation), rng.uniform(*brightness))


def dimmed(colour: Colour, factor: float) -> Colour:
    return colour[0] * factor, colour[1] * factor, colour[2] * factor


def luminance(colour: Colour) -> float:
    return 0.114 * colour[0] + 0.587 * colour[1] + 0.299 * colour[2]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def heading(angle: float | Floats) -> Floats:
    return np.array([np.cos(angle), np.sin(angle)])


def noise(rng: Generator, height: int, width: int, cell: float, stretch: float = 1) -> Floats:
    """Smooth noise of about unit spread, with features `cell` pixels tall."""
    rows, columns = int(height / cell) + 2, int(width / cell / stretch) + 2
    coarse = rng.standard_normal((rows, columns), dtype=np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def three(plane: Floats) -> Floats:
    # OpenCV's copy is several times faster than NumPy's broadcasting over a short last axis.
    return cv2.cvtColor(plane.astype(np.float32, copy=False), cv2.COLOR_GRAY2BGR)


def tinted(plane: Floats, colour: Colour) -> Floats:
    return cv2.merge([plane * np.float32(channel) for channel in colour])


def blend(under: Floats, over: Floats | Colour, cover: Floats) -> Floats:
    laid = tinted(cover, over) if isinstance(over, tuple) else over * three(cover)
    return np.asarray(under * three(1 - cover) + laid)


def blurred(picture: Floats, sigma: float) -> Floats:
    if sigma > 2.5:
        width = int(sigma * 2.4) | 1
        return cv2.blur(cv2.blur(picture, (width, width)), (width, width))
    return cv2.GaussianBlur(picture, (0, 0), max(sigma, 0.1))


def to_bytes(picture: Floats) -> NDArray[np.uint8]:
    return np.asarray(cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255), np.uint8)

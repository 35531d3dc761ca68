"""What a room's light and a cheap camera do to a scene."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from scorekeeper.simulation.paint import (
    Floats,
    blurred,
    heading,
    log_uniform,
    noise,
    three,
    tinted,
    to_bytes,
)


def smear(picture: Floats, length: float, angle: float) -> Floats:
    """Motion blur, `length` pixels long."""
    half = int(length / 2) + 1
    step = (heading(angle) * length / 2).round().astype(int)
    kernel = np.zeros((2 * half + 1, 2 * half + 1), np.float32)
    cv2.line(kernel, (half - step).tolist(), (half + step).tolist(), 1)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


def photograph(rng: Generator, picture: Floats, edge: float) -> NDArray[np.uint8]:
    """The scene under random light through a random camera, leaving dice of `edge` legible."""
    picture = _light(rng, picture)
    if rng.random() < 0.06:
        picture *= rng.uniform(1.3, 2.2)
    # Cameras set their own exposure, from the average and the highlights.
    sample = picture[::4, ::4]
    picture *= float(np.clip(0.65 / (sample.mean() + 0.3 * sample.max()), 0.95, rng.uniform(1, 3)))
    if rng.random() < 0.6:
        picture = blurred(picture, rng.uniform(0.3, 0.35 + edge * rng.choice([0.02, 0.02, 0.05])))
    if rng.random() < 0.1:
        picture = smear(picture, rng.uniform(0.05, 0.2) * edge, rng.uniform(0, np.pi))
    height, width = picture.shape[:2]
    grain = noise(rng, height, width, rng.uniform(1, 2)) * log_uniform(rng, 0.002, 0.035)
    picture = picture + three(grain)
    if rng.random() < 0.25:
        picture += (picture - blurred(picture, rng.uniform(1, 2.4))) * rng.uniform(0.3, 1.2)
    exposure = log_uniform(rng, 0.2, 0.7) if rng.random() < 0.15 else rng.uniform(0.75, 1.2)
    crushed = rng.uniform(0, 0.25) * (rng.random() < 0.25)
    tones = np.maximum(np.arange(256) / 255 - crushed, 0) / (1 - crushed * rng.uniform(1, 2))
    balance = np.exp(rng.normal(0, 0.05, 3) + np.array([-1, 0, 0.6]) * rng.normal(0.04, 0.14))
    levels = tones[:, None] ** log_uniform(rng, 0.75, 1.4) * exposure * balance
    haze = rng.uniform(0, 0.2) * (rng.random() < 0.25)
    curve = to_bytes((levels * (1 - haze) + haze * exposure * 0.7)[None].astype(np.float32))
    photo = cv2.LUT(to_bytes(picture), curve)
    if rng.random() < 0.06:
        photo = cv2.cvtColor(cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    return np.asarray(photo, np.uint8)


def _light(rng: Generator, picture: Floats) -> Floats:
    height, width = picture.shape[:2]
    light = 1 + noise(rng, height, width, 200) * rng.uniform(0, 0.16)
    if rng.random() < 0.25:
        shadow = (noise(rng, height, width, rng.uniform(60, 200)) > 0.3).astype(np.float32)
        light *= 1 - blurred(shadow, log_uniform(rng, 1, 14)) * rng.uniform(0.25, 0.7)
    picture = picture * three(light)
    if rng.random() < 0.15:
        glare = np.clip(noise(rng, height, width, rng.uniform(40, 160)) - 0.4, 0, 1)
        picture += tinted(glare * rng.uniform(0.1, 0.45), (rng.uniform(0.7, 1), 0.95, 1))
    return picture

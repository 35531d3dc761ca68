"""A hand and forearm, seen from above."""

import cv2
import numpy as np
from numpy.random import Generator

from scorekeeper.simulation.paint import (
    Colour,
    Floats,
    blend,
    blurred,
    heading,
    random_colour,
    three,
    tinted,
)

# From the middle of the palm, in die edges: the knuckle's offset, the finger's angle and length.
_FINGERS = [
    ((1.9, -1.6), -0.16, 3.9),
    ((2.2, -0.5), -0.04, 4.4),
    ((2.1, 0.6), 0.08, 4.0),
    ((1.7, 1.6), 0.24, 3.1),
    ((-0.7, -2.0), -0.75, 3.3),
]


def random_skin(rng: Generator) -> Colour:
    return random_colour(rng, (0.02, 0.08), (0.22, 0.6), (0.3, 0.95))


def draw_hand(
    picture: Floats,
    x: float,
    y: float,
    edge: float,
    angle: float,
    skin: Colour = (0.52, 0.62, 0.84),
    reach: float = 1,
) -> None:
    """The palm is at x, y and points along `angle`; `edge` is a die's edge, for scale.

    `reach` runs from 0.2 (a fist) to 1 (fingers stretched out).
    """
    along, across = heading(angle) * edge, heading(angle + np.pi / 2) * edge
    palm = np.array([x, y])
    mask, nails = np.zeros((2, *picture.shape[:2]), np.uint8)

    def limb(layer: Floats, start: Floats, end: Floats, width: float) -> None:
        ends = (start.astype(int).tolist(), end.astype(int).tolist())
        cv2.line(layer, ends[0], ends[1], 1, max(1, int(width * edge)))

    limb(mask, palm - 3 * along, palm - 60 * along, 3.4)
    limb(mask, palm - 0.7 * along, palm + 0.4 * along, 4.5)
    for (forward, sideways), splay, length in _FINGERS:
        knuckle = palm + forward * along + sideways * across
        pointing = heading(angle + splay * reach) * edge
        tip = knuckle + pointing * length * reach
        limb(mask, knuckle, tip, 1)
        limb(nails, tip - pointing * 0.15, tip + pointing * 0.1, 0.55)

    solid = mask.astype(np.float32)
    shift = np.array([[1, 0, 0.6 * edge], [0, 1, 0.8 * edge]])
    picture *= three(1 - 0.35 * blurred(cv2.warpAffine(solid, shift, mask.shape[::-1]), edge / 2))
    rounded = 0.35 + 0.65 * blurred(solid, edge * 0.22) + 0.15 * nails.astype(np.float32)
    picture[:] = blend(picture, tinted(rounded, skin), blurred(solid, 0.8))

"""Dice whose published labels are wrong. The corrections are model-labelled.

The networks learn a wrong label by heart: two green 3s marked as 2s cast doubt on every like 3.
"""

import math

from models.training.labels import Box, Label

_FACES = {
    "byler/001.jpg": [(138, 223, 3)],
    "byler/064.jpg": [(316, 482, 3)],
    "byler/131.jpg": [(332, 386, 4)],
    "byler/142.jpg": [(161, 264, 6)],
    "byler/177.jpg": [(240, 339, 3)],
    "byler/179.jpg": [(137, 362, 3)],
    "byler/182.jpg": [(430, 278, 0)],
    "byler/247.jpg": [(433, 438, 5)],
    "rune-trays/025.jpg": [(260, 248, 3)],
    "rune-trays/040.jpg": [(314, 315, 4)],
    "rune-trays/051.jpg": [(281, 244, 1)],
    "rune-trays/072.jpg": [(334, 432, 3)],
    "rune-trays/074.jpg": [(479, 389, 1)],
    "rune-trays/075.jpg": [(360, 171, 5), (370, 208, 5), (204, 351, 4)],
    "rune-trays/079.jpg": [(395, 434, 3)],
    "rune-trays/084.jpg": [(466, 380, 4)],
    "rune-trays/090.jpg": [(340, 348, 4)],
    "rune-trays/096.jpg": [(415, 158, 3)],
}
"""Each die's x and y, and its top face, or 0 where that cannot be made out."""


def true_face(label: Label, box: Box) -> int:
    listed = _FACES.get(f"{label.source}/{label.file.name}", ())
    faces = (face for x, y, face in listed if math.hypot(x - box.x, y - box.y) < 1)
    return next(faces, box.value)


def has_errata(label: Label) -> bool:
    return any(true_face(label, box) != box.value for box in label.boxes or ())

"""Counts the pips on a top face with plain OpenCV, as a second opinion on the classifier."""

import cv2
import numpy as np
from numpy.typing import NDArray

from scorekeeper.vision.crops import crop
from scorekeeper.vision.reading import Frame, Spot

_PIXELS = 72
_PIP_AREA = 0.008, 0.42
"""The least and most of a face that one pip covers. The most is the big 1 of Asian dice."""
_LIKE_THE_LARGEST = 0.35
"""Pips on one face are alike: a blob under this share of the largest is a glint or a speck."""


def count_pips(frame: Frame, spot: Spot, top_face: NDArray[np.float32]) -> int | None:
    """The number of pips where `top_face` is positive, or None where no clean count can be had."""
    face = cv2.resize(np.ascontiguousarray(top_face), (_PIXELS, _PIXELS)) > 0
    inner = cv2.erode(face.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    if inner.sum() < 100:
        return None
    cut = cv2.GaussianBlur(crop(frame, spot, _PIXELS), (3, 3), 0).astype(np.float32)
    unlike_body = cut - np.median(cut[inner], axis=0).astype(np.float32)
    # Project on the pips' own colour, so that glints on dark pips and shade on light ones vanish.
    strength = np.linalg.norm(unlike_body[inner], axis=1)
    ink = np.median(unlike_body[inner][strength >= np.percentile(strength, 94)], axis=0)
    inked = unlike_body @ (ink / max(float(ink @ ink), 1))
    counts = [_count_blobs(inked > level, face) for level in (0.4, 0.55, 0.7)]
    return next((count for count in counts if count and counts.count(count) > 1), None)


def _count_blobs(inked: NDArray[np.bool_], face: NDArray[np.bool_]) -> int | None:
    contours, _ = cv2.findContours(
        (inked & face).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    least, most = (share * face.sum() for share in _PIP_AREA)
    areas = []
    for contour in contours:
        area, outline = cv2.contourArea(contour), cv2.arcLength(contour, closed=True)
        if least < area < most and 4 * np.pi * area > 0.55 * outline**2:
            areas.append(area)
    count = sum(area > _LIKE_THE_LARGEST * max(areas) for area in areas)
    return count if 1 <= count <= 6 else None

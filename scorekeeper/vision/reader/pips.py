"""Counts the pips on a top face with plain OpenCV, as a second opinion on the classifier."""

import cv2
import numpy as np
from numpy.typing import NDArray

from scorekeeper.vision.reader.crops import crop
from scorekeeper.vision.reading import Frame, Spot

_PIXELS = 72
_WITHIN_DIE = np.hypot(*(np.indices((_PIXELS, _PIXELS)) - _PIXELS / 2)) < 0.41 * _PIXELS
_INK_LEVELS = 0.65, 0.5, 0.8, 0.35
"""Cuts between the body's colour (0) and the pips' (1). Two must give the same count."""
_PIP_AREA = 0.008, 0.42
"""The least and most of a face that one pip covers. The most is the big 1 of Asian dice."""
_LIKE_THE_LARGEST = 0.35
"""Pips on one face are alike: a blob under this share of the largest is a glint or a speck."""


def count_pips(frame: Frame, spot: Spot, top_face: NDArray[np.float32]) -> int | None:
    """The number of pips where `top_face` is positive, or None where no clean count can be had."""
    face = _own_face(top_face)
    inner = np.flatnonzero(cv2.erode(face.astype(np.uint8), np.ones((3, 3), np.uint8)))[::3]
    if len(inner) < 30:
        return None
    cut = cv2.GaussianBlur(crop(frame, spot, _PIXELS), (3, 3), 0).astype(np.float32)
    samples = cut.reshape(-1, 3)[inner]
    body = np.sort(samples, axis=0)[len(samples) // 2]
    unlike_body = samples - body
    most_unlike = np.argsort((unlike_body**2).sum(1))[-len(samples) // 16 :]
    ink = np.sort(unlike_body[most_unlike], axis=0)[len(most_unlike) // 2]
    # Project on the pips' own colour, so that glints on dark pips and shade on light ones vanish.
    toward_ink = ink / max(float(ink @ ink), 1)
    inked = cv2.transform(cut, toward_ink[None]) - body @ toward_ink
    counts: list[int | None] = []
    for level in _INK_LEVELS:
        count = _count_blobs(inked > level, face)
        if count and count in counts:
            return count
        counts.append(count)
    return None


def _own_face(top_face: NDArray[np.float32]) -> NDArray[np.bool_]:
    """The map also shows the neighbours' faces: keep the largest patch within this die's box."""
    mapped = (cv2.resize(np.ascontiguousarray(top_face), (_PIXELS, _PIXELS)) > 0) & _WITHIN_DIE
    patches, _ = cv2.findContours(mapped.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    face = np.zeros(mapped.shape, np.uint8)
    if patches:
        cv2.fillConvexPoly(face, cv2.convexHull(max(patches, key=cv2.contourArea)), (1,))
    return face > 0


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

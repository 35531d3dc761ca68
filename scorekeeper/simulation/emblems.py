"""Marks in place of pips: made-up logos, numerals and scratches. Each is one face's ink cover."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from scorekeeper.simulation.paint import Floats, heading, log_uniform, noise

_SIDE = 96
_MIDDLE = _SIDE // 2
_CAPITALS = list("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
_LONE_LETTERS = list("ABCDFGHKMNPQRTUVWXY")
"""Those that cannot be taken for a pip or, turned some way, for a numeral."""


def random_logo(rng: Generator, pixels: int) -> Floats:
    for _ in range(20):
        mark = _fitted(_LOGOS[rng.integers(len(_LOGOS))](rng), rng.uniform(0.55, 0.88))
        if rng.random() < 0.25:
            mark = _framed(rng, mark)
        if mark.mean() > 12 and not _like_a_pip(mark):
            break
    return _on_face(mark, 45 if rng.random() < 0.25 else 0, pixels)


def random_numerals(rng: Generator, pixels: int) -> list[Floats]:
    """The faces 1 to 6 in one typeface."""
    font, weight = _typeface(rng)
    height, width, serif = rng.uniform(0.4, 0.78), rng.uniform(0.7, 1.3), rng.random() < 0.4
    faces = []
    for value in range(1, 7):
        text = "6." if value == 6 and rng.random() < 0.3 else str(value)
        mark = _written(text, font, weight)
        left, top, across, down = cv2.boundingRect(mark)
        if value == 1 and rng.random() < 0.3:
            mark[:] = 0
            mark[top : top + down, left : left + weight // 90 + 2] = 255
        elif (value == 1 and serif) or (text == "6" and rng.random() < 0.4):
            foot, reach = top + down + (0 if value == 1 else 7), across // 2 * (value == 1)
            cv2.line(mark, (left, foot), (left + across + reach, foot), 255, weight // 150 + 1)
        mark = cv2.resize(mark, None, fx=width, fy=1)
        faces.append(_on_face(_fitted(mark, height), 90 * int(rng.integers(4)), pixels))
    return faces


def random_scratches(rng: Generator, pixels: int) -> Floats:
    mark = _blank()
    for start, end in rng.integers(-10, _SIDE + 10, (rng.integers(0, 4), 2, 2)):
        cv2.line(mark, start.tolist(), end.tolist(), 255, int(rng.integers(1, 10)))
    return _on_face(mark, 0, pixels)


def _blank() -> Floats:
    return np.zeros((_SIDE, _SIDE), np.uint8)


@cache
def _font(name: str) -> cv2.FontFace:
    return cv2.FontFace(name)


def _typeface(rng: Generator) -> tuple[cv2.FontFace, int]:
    return _font(str(rng.choice(["sans", "sans", "italic", "uni"]))), int(rng.integers(300, 900))


def _written(text: str, font: cv2.FontFace, weight: int) -> Floats:
    sheet = np.zeros((_SIDE, 60 * (len(text) + 1)), np.uint8)
    cv2.putText(sheet, text, (20, 68), (255,), font, 56, weight)
    return sheet


def _trimmed(mark: Floats) -> Floats:
    left, top, width, height = cv2.boundingRect(mark)
    return mark[top : top + height, left : left + width] if width else mark


def _fitted(mark: Floats, share: float) -> Floats:
    """In the middle of a face, with its longer side this share of it."""
    mark, face = _trimmed(mark), _blank()
    height, width = (max(1, round(side * share * _SIDE / max(mark.shape))) for side in mark.shape)
    top, left = (_SIDE - height) // 2, (_SIDE - width) // 2
    shrunk = cv2.resize(mark, (width, height), interpolation=cv2.INTER_AREA)
    face[top : top + height, left : left + width] = shrunk
    return face


def _on_face(mark: Floats, degrees: float, pixels: int) -> Floats:
    turn = cv2.getRotationMatrix2D((_MIDDLE, _MIDDLE), degrees, 1)
    turned = cv2.warpAffine(mark, turn, (_SIDE, _SIDE))
    small = cv2.resize(turned, (pixels, pixels), interpolation=cv2.INTER_AREA)
    return np.asarray(small / np.float32(255), np.float32)


def _like_a_pip(mark: Floats) -> bool:
    inked = cv2.findNonZero((mark > 127).astype(np.uint8))
    return inked is None or len(inked) > 0.72 * np.pi * cv2.minEnclosingCircle(inked)[1] ** 2


def _framed(rng: Generator, mark: Floats) -> Floats:
    """Inside a ring, or cut out of a disc."""
    frame, radius = _blank(), int(rng.integers(34, 44))
    width = -1 if rng.random() < 0.25 else int(rng.integers(2, 6))
    cv2.circle(frame, (_MIDDLE, _MIDDLE), radius, 255, width)
    return cv2.absdiff(frame, _fitted(mark, radius / _SIDE * rng.uniform(1.3, 1.75)))


def _letter(rng: Generator) -> Floats:
    return _written(str(rng.choice([*_LONE_LETTERS, "&", "$", "#", "@"])), *_typeface(rng))


def _word(rng: Generator) -> Floats:
    word = "".join(rng.choice(_CAPITALS, rng.integers(2, 8)))
    line = _trimmed(_written(word.title() if rng.random() < 0.4 else word, *_typeface(rng)))
    return cv2.resize(line, (_SIDE, max(16, int(_SIDE / len(word) * rng.uniform(1, 2.2)))))


def _words(rng: Generator) -> Floats:
    """Lines of text, or a picture with a word under it."""
    first = _word(rng) if rng.random() < 0.5 else _fitted(_silhouette(rng), 0.9)[::2]
    gap = np.zeros((4, _SIDE), np.uint8)
    return np.vstack([first, gap, *(_word(rng)[:30] for _ in range(rng.integers(1, 3)))])


def _mirrored(rng: Generator, mark: Floats) -> Floats:
    return np.maximum(mark, mark[:, ::-1]) if rng.random() < 0.65 else mark


def _engraved(rng: Generator, mark: Floats) -> Floats:
    """Solid, outlined, or cut by fine lines and holes."""
    style, cuts = rng.random(), _blank()
    if style < 0.2:
        return cv2.morphologyEx(mark, cv2.MORPH_GRADIENT, np.ones((rng.integers(3, 6),) * 2))
    if style < 0.5:
        for start, end in rng.integers(10, _SIDE - 10, (rng.integers(2, 10), 2, 2)):
            cv2.line(cuts, start.tolist(), end.tolist(), 255, int(rng.integers(1, 4)))
    elif style < 0.7:
        for centre in rng.integers(25, _SIDE - 25, (rng.integers(1, 4), 2)):
            cv2.circle(cuts, centre.tolist(), int(rng.integers(3, 9)), 255, -1)
    return cv2.subtract(mark, _mirrored(rng, cuts))


def _silhouette(rng: Generator) -> Floats:
    """Beasts, crests and hearts: a body with limbs."""
    mark = _blank()
    for _ in range(rng.integers(2, 7)):
        centre = rng.normal(_MIDDLE, 13, 2)
        if rng.random() < 0.5:
            corners = centre + rng.normal(0, 16, (3, 2))
            cv2.fillPoly(mark, [corners.astype(np.int32)], (255,))
        else:
            axes = rng.uniform(16, 52), rng.uniform(6, 26)
            cv2.ellipse(mark, (centre.tolist(), axes, rng.uniform(0, 180)), (255,), -1)
    return _engraved(rng, _mirrored(rng, mark))


def _rosette(rng: Generator) -> Floats:
    """Stars, suns, clovers and crosses."""
    points, depth = int(rng.choice([3, 4, 4, 5, 5, 5, 6, 8, 12])), rng.uniform(0.35, 0.8)
    angles = np.linspace(0, 2 * np.pi, points * int(rng.choice([2, 2, 12])), endpoint=False)
    radii = 42 * (1 - depth * np.abs(np.sin(angles * points / 2)) ** rng.choice([1, 4]))
    mark = _blank()
    cv2.fillPoly(mark, [(_MIDDLE + heading(angles) * radii).T.astype(np.int32)], (255,))
    return _engraved(rng, mark)


def _drawing(rng: Generator) -> Floats:
    """Line art and signatures."""
    mark, width = _blank(), int(rng.integers(2, 7))
    for _ in range(rng.integers(2, 6)):
        turns = rng.uniform(0, 7) + np.cumsum(rng.normal(rng.normal(0, 0.3), 0.45, 14))
        path = rng.normal(_MIDDLE, 12, 2) + np.cumsum(heading(turns).T * 5, axis=0)
        cv2.polylines(mark, [path.astype(np.int32)], False, (255,), width)
    return _mirrored(rng, mark)


def _filigree(rng: Generator) -> Floats:
    """Detail too fine to make out, within an outline."""
    pattern = noise(rng, _SIDE, _SIDE, log_uniform(rng, 4, 14), log_uniform(rng, 0.4, 3)) > 0
    outline = cv2.dilate(_silhouette(rng), np.ones((5, 5), np.uint8))
    return _mirrored(rng, outline * pattern)


_LOGOS = [_letter, _word, _words, _silhouette, _silhouette, _rosette, _drawing, _filigree]

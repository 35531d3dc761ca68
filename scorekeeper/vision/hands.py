"""Finds hands, arms and cups: whatever is far thicker than a die and is not the table."""

from collections.abc import Iterator

import cv2
import numpy as np

from scorekeeper.vision.motion import Picture, Shift, carried

THICKNESS = 1.7
"""Dice widths. A thing that is this thick somewhere is no die, nor a row of them."""
FOREIGN_LEVELS, FOREIGN_SHARE = 9, 0.10
"""A pixel is not the table if it is off by this many levels plus this share of its brightness."""
TINT_LEVELS, TINT_SHARE = 7, 0.10
"""The same for its hue alone. Darker than the table but of its hue is taken for shadow."""
DEEPEST_SHADOW = 0.25
"""Share of the light that the deepest shadow leaves."""
SMALL_SETTLES_S = 0.4
"""A small thing, such as a die, becomes part of the table after lying still this long."""
LARGE_SETTLES_S = 1.5
"""The same for a shadow, or a large thing that no arm joins to the edge of the picture."""
ARM_SETTLES_S = 8.0
"""The same for what may be an arm. Dice in a palm held this still are taken to lie on the table."""

_NEIGHBOURS = np.ones((3, 3), np.uint8)
_MEAN = np.full((1, 3), 1 / 3, np.float32)


class HandFinder:
    """Compares each look with a remembered picture of the table, which keeps up with the light."""

    def __init__(self, picture: Picture) -> None:
        self._table: Picture = picture.astype(np.float32)
        self.solid: Picture = np.zeros(picture.shape[:2], np.uint8)
        """A mask of what is certainly a hand or the like."""
        self.looming: Picture = self.solid
        """A mask of that and of large shadows, which a hand on bare wood may resemble."""

    def update(
        self, picture: Picture, shift: Shift | None, still_for: Picture, dice: Picture, size: float
    ) -> None:
        """`still_for` is in seconds for each pixel; `dice` masks the dice, `size` pixels wide."""
        now = picture.astype(np.float32)
        if shift is not None:
            self._table = carried(self._table, shift, onto=now)
        self._match_light(now)
        foreign, solid = self._compare(now)
        looming = np.zeros_like(foreign)
        for blob in _thick_blobs(foreign & ~dice, size):
            if self._is_table(blob, solid, now, still_for):
                cv2.copyTo(now, cv2.dilate(blob, _NEIGHBOURS), self._table)
            else:
                looming |= blob
        self.looming = looming
        self.solid = np.zeros_like(looming)
        for blob in _thick_blobs(solid & looming, size):
            self.solid |= blob

        clear: Picture = cv2.bitwise_not(cv2.dilate(looming, _NEIGHBOURS))
        cv2.accumulateWeighted(now, self._table, 0.3, clear & ~foreign)
        cv2.copyTo(now, clear & _mask(still_for > SMALL_SETTLES_S), self._table)

    def _match_light(self, now: Picture) -> None:
        sample = np.s_[::4, ::4]
        bare = self.looming[sample] == 0
        if bare.any():
            gain = np.median((now[sample][bare] + 1) / (self._table[sample][bare] + 1), axis=0)
            self._table = cv2.transform(self._table, np.diag(gain))

    def _compare(self, now: Picture) -> tuple[Picture, Picture]:
        """Masks of what differs from the table, and of what differs by more than a shadow."""
        light, table_light = cv2.transform(now, _MEAN) + 1, cv2.transform(self._table, _MEAN) + 1
        share: Picture = light / table_light
        off = _largest(cv2.absdiff(now, self._table))
        tint = _largest(cv2.absdiff(now, self._table * cv2.merge([share] * 3)))
        foreign = off > FOREIGN_LEVELS + FOREIGN_SHARE * table_light
        shadow = (share < 1) & (share > DEEPEST_SHADOW) & (tint < TINT_LEVELS + TINT_SHARE * light)
        return _mask(foreign), _mask(foreign & ~shadow)

    def _is_table(self, blob: Picture, solid: Picture, now: Picture, still_for: Picture) -> bool:
        outline = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, _NEIGHBOURS)
        # An outline found only in the remembered picture is of something that has gone.
        if _edge_strength(now, outline) < 0.4 * _edge_strength(self._table, outline):
            return True
        inside = blob > 0
        at_edge = inside[[0, -1]].any() or inside[:, [0, -1]].any()
        is_arm = at_edge and np.mean(solid[inside] > 0) > 0.2
        patience = ARM_SETTLES_S if is_arm else LARGE_SETTLES_S
        return bool(np.mean(still_for[inside] < patience) < 0.02)


def _thick_blobs(mask: Picture, die_size: float) -> Iterator[Picture]:
    width = max(3, round(THICKNESS * die_size))
    if cv2.countNonZero(mask) < width**2:
        return
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _NEIGHBOURS)
    square = np.ones((width, width), np.uint8)
    cores = cv2.erode(mask, square, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
    _, labels = cv2.connectedComponents(mask)
    for label in np.unique(labels[cores > 0]):
        yield _mask(labels == label)


def _edge_strength(picture: Picture, outline: Picture) -> float:
    return sum(cv2.mean(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _NEIGHBOURS), outline))


def _largest(difference: Picture) -> Picture:
    blue, green, red = cv2.split(difference)
    return cv2.max(cv2.max(blue, green), red)


def _mask(where: Picture) -> Picture:
    return where.view(np.uint8) * np.uint8(255)

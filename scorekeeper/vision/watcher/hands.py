"""Finds hands, arms and cups: whatever is far thicker than a die and is not the table."""

from collections.abc import Iterator

import cv2
import numpy as np

from scorekeeper.vision.watcher.motion import Picture, Shift, carried

THICKNESS = 1.7
"""Dice widths. A thing that is this thick somewhere is no die, nor a row of them."""
LEAST_HAND = 7
"""Dice areas. Less may be a few dice in flight, with their black shadows."""
FOREIGN_LEVELS, FOREIGN_SHARE = 9, 0.10
"""A pixel is not the table if it is off by this many levels plus this share of its brightness."""
TINT_LEVELS, TINT_SHARE = 7, 0.10
"""The same for its hue alone. What has the table's hue may be a shadow, come or gone."""
DEEPEST_SHADOW = 0.25
"""Share of the light that the deepest shadow leaves."""
SHARP_OUTLINE = 12
"""Levels of contrast across an outline from which it is a thing's, and not a soft shadow's."""
DRIFT = 1.0
"""How quickly, per second, the remembered table follows slight changes."""
SETTLES_S = 1.2
"""A die, a shadow or a plate becomes part of the table after lying still this long."""
ARM_SETTLES_S = 8.0
"""The same for what may be an arm. Dice in a palm held this still are taken to lie on the table."""

_NEIGHBOURS = np.ones((3, 3), np.uint8)
_MEAN = np.full((1, 3), 1 / 3, np.float32)


class HandFinder:
    """Compares each look with a remembered picture of the table, which keeps up with the light."""

    def __init__(self, picture: Picture) -> None:
        self._table: Picture = picture.astype(np.float32)
        self._foreign_for: Picture = np.zeros(picture.shape[:2], np.float32)
        self.foreign: Picture = np.zeros(picture.shape[:2], np.uint8)
        """A mask of all that has lately come onto the table, dice included."""
        self.looming: Picture = self.foreign
        """The large things among that: hands, and shadows, which a hand on wood may resemble."""
        self.outlined: Picture = self.foreign
        """Those that have a sharp outline."""
        self.solid: Picture = self.foreign
        """Those whose colour is not the table's, so that they are no shadow."""

    def update(
        self,
        picture: Picture,
        shift: Shift | None,
        seconds: float,
        still_for: Picture,
        dice: Picture,
        die_size: float,
    ) -> None:
        """Takes in a look made `seconds` after the last. `dice` masks the dice that are in it."""
        now = picture.astype(np.float32)
        if shift is not None:
            self._table = carried(self._table, shift, onto=now)
            self._foreign_for = carried(self._foreign_for, shift, onto=self._foreign_for)
        self._match_light(now)
        was_foreign = self.foreign > 0
        self.foreign, tinted = self._compare(now)
        self._foreign_for = (self._foreign_for + was_foreign * np.float32(seconds)) * (
            self.foreign > 0
        )
        lain = np.minimum(self._foreign_for, still_for)

        self.looming, self.outlined, self.solid = np.zeros((3, *lain.shape), np.uint8)
        for blob in _thick_blobs(self.foreign, dice, die_size):
            sharpness = self._sharpness(blob, now)
            outlined = sharpness > SHARP_OUTLINE
            is_arm = _reaches_in(blob) and (outlined or cv2.mean(tinted, blob)[0] > 50)
            settled = np.quantile(lain[blob > 0], 0.02) > (ARM_SETTLES_S if is_arm else SETTLES_S)
            # An outline found only in the remembered picture is of something that has gone.
            if settled or sharpness < -SHARP_OUTLINE:
                cv2.copyTo(now, cv2.dilate(blob, _NEIGHBOURS), self._table)
                continue
            self.looming |= blob
            if outlined:
                self.outlined |= blob
        for blob in _thick_blobs(tinted & self.looming, dice, die_size):
            if cv2.countNonZero(blob) >= LEAST_HAND * die_size**2:
                self.solid |= blob

        clear: Picture = cv2.bitwise_not(cv2.dilate(self.looming, _NEIGHBOURS))
        cv2.accumulateWeighted(now, self._table, min(1, DRIFT * seconds), clear & ~self.foreign)
        cv2.copyTo(now, clear & _mask(lain > SETTLES_S), self._table)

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
        shadow = (share > DEEPEST_SHADOW) & (tint < TINT_LEVELS + TINT_SHARE * light)
        return _mask(foreign), _mask(foreign & ~shadow)

    def _sharpness(self, blob: Picture, now: Picture) -> float:
        """How many levels stronger the edges along its outline are than the table's own."""
        outline = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, _NEIGHBOURS)
        return _edge_strength(now, outline) - _edge_strength(self._table, outline)


def _reaches_in(blob: Picture) -> bool:
    """From the edge, but not over most of the picture, as a new cloth or a moved camera does."""
    at_edge = blob[[0, -1]].any() or blob[:, [0, -1]].any()
    return bool(at_edge and cv2.countNonZero(blob) < blob.size / 2)


def _thick_blobs(mask: Picture, dice: Picture, die_size: float) -> Iterator[Picture]:
    """Dice add nothing to a thing's thickness, and are part of it only where it surrounds them."""
    width = max(3, round(THICKNESS * die_size))
    if cv2.countNonZero(mask) < width**2:
        return
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _NEIGHBOURS)
    square = np.ones((width, width), np.uint8)
    cores = cv2.erode(mask & ~dice, square, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
    span = np.ones((2 * width + 1,) * 2, np.uint8)
    _, labels = cv2.connectedComponents(mask)
    for label in np.unique(labels[cores > 0]):
        blob = _mask(labels == label)
        yield blob & cv2.morphologyEx(blob & ~dice, cv2.MORPH_CLOSE, span)


def _edge_strength(picture: Picture, outline: Picture) -> float:
    return max(cv2.mean(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _NEIGHBOURS), outline))


def _largest(difference: Picture) -> Picture:
    blue, green, red = cv2.split(difference)
    return cv2.max(cv2.max(blue, green), red)


def _mask(where: Picture) -> Picture:
    return where.view(np.uint8) * np.uint8(255)

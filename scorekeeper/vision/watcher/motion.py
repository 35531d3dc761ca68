"""What moved between two looks: the camera itself, and anything against it.

Everything here works on a thumbnail of the frame, so a still table costs next to nothing.
"""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from scorekeeper.vision.reading import Frame

Picture = Any
"""An OpenCV image or mask. Its own type stubs allow no arithmetic on them."""
Shift = NDArray[np.float64]
"""A 2x3 matrix that takes a point of the last look to the same point of the table in this one."""

THUMBNAIL_SIDE = 320
"""Pixels along the longer side. Larger sees smaller dice move, and costs more on every frame."""
STIR_LEVELS = 14
"""Change in a thumbnail pixel (about 15% of its brightness) that counts as something happening."""
STIR_PIXELS = 3
"""So many changed pixels open the gate. Fewer wakes the reader for sensor noise."""
CHANGE_LEVELS = 9
"""Change in a pixel's contrast with its surroundings that counts as a thing having moved there."""
CLEAN_NOISE, MOST_NOISINESS = 2, 2.5
"""Both rise with the noise from so many levels on, by up to this factor."""
DARK_LEVEL = 12
"""Mean brightness, of 255, below which the lights are out and the frame says nothing."""
LEAST_SHIFT = 0.2
"""Thumbnail pixels. A smaller camera movement is measuring noise."""
LEAST_CORNERS = 5
"""Corners that must agree before the camera is believed to have moved."""

# On a logarithmic scale a change of light adds the same amount everywhere, so it subtracts out.
LOG_LEVELS = np.round(97 * np.log1p(np.arange(256) / 20)).astype(np.uint8)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Thumbnail:
    colour: Picture
    levels: Picture
    """`colour` on the logarithmic scale."""
    glance: Picture
    """Every other pixel of that."""
    light: tuple[float, ...]
    """The mean level of each channel."""
    scale: float
    """Thumbnail pixels to one frame pixel."""

    @classmethod
    def of(cls, frame: Frame) -> "Thumbnail":
        scale = THUMBNAIL_SIDE / max(frame.shape[:2])
        width, height = (max(2, round(side * scale / 2) * 2) for side in frame.shape[1::-1])
        # Sampling and then blurring never touches most of the frame, as averaging would.
        colour = cv2.blur(
            cv2.resize(frame, (width, height), interpolation=cv2.INTER_LINEAR), (3, 3)
        )
        levels = cv2.LUT(colour, LOG_LEVELS)
        glance = cv2.resize(levels, (width // 2, height // 2), interpolation=cv2.INTER_NEAREST)
        return cls(colour, levels, glance, tuple(cv2.mean(glance)[:3]), scale)

    @property
    def dark(self) -> bool:
        return bool(max(self.light) < LOG_LEVELS[DARK_LEVEL])

    def differs_from(self, other: "Thumbnail", inside: Picture) -> bool:
        """The cheap gate: has anything but the light changed within the mask?"""
        brighter = np.array([*np.subtract(self.light, other.light), 0.0])
        difference = cv2.absdiff(self.glance, cv2.add(other.glance, brighter))
        stirred = _any_above(difference, STIR_LEVELS * _noisiness(difference))
        return cv2.countNonZero(stirred & inside[::2, ::2]) >= STIR_PIXELS


def camera_shift(before: Thumbnail, after: Thumbnail, table: Picture) -> Shift | None:
    """How the picture slid, from corners within the mask `table`. None if the camera held still."""
    old, new = (cv2.cvtColor(look.levels, cv2.COLOR_BGR2GRAY) for look in (before, after))
    new = cv2.add(new, np.array([float(np.mean(before.light) - np.mean(after.light))]))
    corners = cv2.goodFeaturesToTrack(old, 40, 0.01, 14, mask=table)
    if corners is None or len(corners) < LEAST_CORNERS:
        return None
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        old, new, corners, corners.copy(), winSize=(13, 13), maxLevel=3
    )
    followed = found.ravel() == 1
    start, end = corners.reshape(-1, 2)[followed], moved.reshape(-1, 2)[followed]
    if len(start) < LEAST_CORNERS or (slid := _typical(end - start)) < LEAST_SHIFT:
        return None
    shift, agree = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=0.8)
    if shift is None or agree.sum() < LEAST_CORNERS:
        return None
    # On a bare table the corners are sensor noise, and go every way: no shift explains them.
    unexplained = _typical(start @ shift[:, :2].T + shift[:, 2] - end)
    return np.asarray(shift, np.float64) if unexplained < 0.4 * slid else None


def _typical(steps: Picture) -> float:
    """The length that a third of the steps are within. The rest may be a hand's or a die's."""
    return float(np.sort(np.hypot(*steps.T))[len(steps) // 3])


def carried(picture: Picture, shift: Shift, onto: Picture, smooth: bool = True) -> Picture:
    """`picture` as the shifted camera would see it; what has just come into view is from `onto`."""
    flags = cv2.INTER_LINEAR if smooth else cv2.INTER_NEAREST
    size = picture.shape[1::-1]
    return cv2.warpAffine(picture, shift, size, onto.copy(), flags, cv2.BORDER_TRANSPARENT)


def changed_pixels(before: Thumbnail, after: Thumbnail, shift: Shift | None) -> Picture:
    """A mask of where things moved. Soft shadows and changes of light leave no mark on it."""
    new = _detail(after.levels)
    old = _detail(before.levels)
    if shift is not None:
        old = carried(old, shift, onto=new)
    # A hand-held picture never lines up exactly, so a pixel may match any of its neighbours.
    difference = cv2.max(_outside(old, new), _outside(new, old))
    return _any_above(difference, CHANGE_LEVELS * _noisiness(cv2.absdiff(old, new)))


def _noisiness(difference: Picture) -> float:
    """By how much to raise a threshold, so that a grainy camera does not seem to show movement."""
    step = max(1, len(difference) // 16)
    sample = np.sort(difference[::step, ::step].reshape(-1, 3), axis=0)
    noise = float(sample[len(sample) * 3 // 4].max())
    return min(max(1, noise / CLEAN_NOISE), MOST_NOISINESS)


def _detail(levels: Picture) -> Picture:
    return cv2.addWeighted(levels, 1, cv2.blur(levels, (11, 11)), -1, 128)


def _outside(picture: Picture, other: Picture) -> Picture:
    above = cv2.subtract(picture, cv2.dilate(other, _NEIGHBOURS))
    return cv2.max(above, cv2.subtract(cv2.erode(other, _NEIGHBOURS), picture))


def _any_above(difference: Picture, limit: float) -> Picture:
    return cv2.bitwise_not(cv2.inRange(difference, np.zeros(3), np.full(3, float(limit))))

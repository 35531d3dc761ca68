"""What changed between two looks, other than the light.

Everything here works on a thumbnail of the frame, so a still table costs next to nothing.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from scorekeeper.vision.reading import Frame
from scorekeeper.vision.watcher.settings import Settings

Picture = Any
"""An OpenCV image or mask. Its own type stubs allow no arithmetic on them."""
Shift = NDArray[np.float64]
"""A 2x3 matrix that takes a point of the last look to the same point of the table in this one."""

# On a logarithmic scale a change of light adds the same amount everywhere, so it subtracts out.
LOG_LEVELS = np.round(97 * np.log1p(np.arange(256) / 20)).astype(np.uint8)
_PALER = 0.64 * np.eye(3) + 0.12
"""A channel that a vivid cloth leaves near 0 is mostly noise, which that scale would magnify."""
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Thumbnail:
    levels: Picture
    """The frame's colours on the logarithmic scale."""
    light: tuple[float, ...]
    """The mean level of each channel."""
    scale: float
    """Thumbnail pixels to one frame pixel."""

    @classmethod
    def of(cls, frame: Frame, settings: Settings) -> "Thumbnail":
        scale = math.sqrt(settings.thumbnail_pixels / (frame.shape[0] * frame.shape[1]))
        width, height = (max(8, round(side * scale)) for side in frame.shape[1::-1])
        # Sampling and then averaging never touches most of the frame.
        sampled = cv2.resize(frame, (2 * width, 2 * height), interpolation=cv2.INTER_NEAREST)
        colour = cv2.GaussianBlur(cv2.resize(sampled, (width, height)), (3, 3), 0)
        levels = cv2.LUT(cv2.transform(colour, _PALER), LOG_LEVELS)
        return cls(levels, tuple(cv2.mean(levels[::4])[:3]), scale)

    @cached_property
    def shading(self) -> Picture:
        """The levels without their detail, in grey."""
        return cv2.blur(cv2.cvtColor(self.levels, cv2.COLOR_BGR2GRAY), (5, 5))

    @cached_property
    def detail(self) -> Picture:
        """Each pixel's contrast with its surroundings, which soft shadows leave alone."""
        return cv2.addWeighted(self.levels, 1, cv2.blur(self.levels, (9, 9)), -1, 128)

    @cached_property
    def bounds(self) -> tuple[Picture, Picture]:
        """The least and the most of that around each pixel."""
        return _bounds(self.detail)

    @cached_property
    def grey(self) -> Picture:
        return cv2.cvtColor(self.detail, cv2.COLOR_BGR2GRAY)

    def is_dark(self, settings: Settings) -> bool:
        return max(self.light) < settings.dark_level and self.levels.max() < settings.dark_level

    def differs_from(self, other: "Thumbnail", settings: Settings) -> bool:
        """The cheap gate: has anything but the light changed?"""
        old = _brightened(other.levels, np.subtract(self.light, other.light))
        limit = settings.stir_levels * noisiness(old, self.levels, settings)
        return cv2.countNonZero(above(cv2.absdiff(old, self.levels), limit)) >= settings.stir_pixels


def carried(picture: Picture, shift: Shift, onto: Picture, smooth: bool = True) -> Picture:
    """`picture` as the shifted camera would see it; what has just come into view is from `onto`."""
    flags = cv2.INTER_LINEAR if smooth else cv2.INTER_NEAREST
    size = picture.shape[1::-1]
    return cv2.warpAffine(picture, shift, size, onto.copy(), flags, cv2.BORDER_TRANSPARENT)


def unlike(old: Picture, now: Thumbnail, limit: float, settings: Settings) -> Picture:
    """A mask of where the detail is not as of old. They never line up exactly, so a pixel may match
    any of its neighbours, and is allowed a share of their contrast besides."""
    (old_low, old_high), new, (new_low, new_high) = _bounds(old), now.detail, now.bounds
    came = cv2.max(cv2.subtract(new, old_high), cv2.subtract(old_low, new))
    went = cv2.max(cv2.subtract(old, new_high), cv2.subtract(new_low, old))
    shared = cv2.min(cv2.subtract(old_high, old_low), cv2.subtract(new_high, new_low))
    return above(cv2.addWeighted(cv2.max(came, went), 1, shared, -settings.pattern, 0), limit)


def _bounds(detail: Picture) -> tuple[Picture, Picture]:
    return cv2.erode(detail, _NEIGHBOURS), cv2.dilate(detail, _NEIGHBOURS)


def relit(old: Picture, new: Picture, table: Picture) -> Picture:
    """`old` in the light of `new`, going by the mask `table`."""
    sample = np.s_[3::8, 3::8]
    gains = np.sort((new[sample].astype(np.int16) - old[sample])[table[sample] > 0], axis=0)
    return _brightened(old, gains[len(gains) // 2]) if len(gains) else old


def _brightened(levels: Picture, gains: Picture) -> Picture:
    """By so many levels in each channel. This takes a tenth of the time of `cv2.add`."""
    if max(map(abs, gains.tolist())) < 0.5:
        return levels
    return cv2.transform(levels, np.column_stack([np.eye(3), gains]))


def tinted_pixels(old: Picture, new: Picture, settings: Settings, grain: float) -> Picture:
    """A mask of where two pictures on the logarithmic scale differ in more than their light."""
    blue, green, red = cv2.split(cv2.addWeighted(new, 0.5, old, -0.5, 128))
    most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    light = cv2.absdiff(cv2.addWeighted(most, 0.5, least, 0.5, 0), np.full(4, 128.0))
    tint = cv2.addWeighted(cv2.subtract(most, least), 2, light, -2 * settings.shadow_tint, 0)
    return cv2.erode(
        cv2.threshold(tint, settings.tint * grain, 255, cv2.THRESH_BINARY)[1], _NEIGHBOURS
    )


def noisiness(old: Picture, new: Picture, settings: Settings) -> float:
    """By how much to raise a threshold, so that a grainy camera does not seem to show movement."""
    sample = np.sort(cv2.absdiff(old[::11, ::11], new[::11, ::11]).reshape(-1, 3), axis=0)
    noise = float(sample[len(sample) * 2 // 3].max())
    return min(max(1, noise / settings.clean_noise), settings.most_noisiness)


def above(difference: Picture, limit: float) -> Picture:
    """A mask of where any channel exceeds the limit."""
    beyond = cv2.threshold(difference, limit, 255, cv2.THRESH_BINARY)[1]
    return cv2.threshold(cv2.cvtColor(beyond, cv2.COLOR_BGR2GRAY), 0, 255, cv2.THRESH_BINARY)[1]


def grown(mask: Picture, side: float) -> Picture:
    return cv2.dilate(mask, _square(side))


def closed(mask: Picture, gap: float) -> Picture:
    """With gaps narrower than this filled."""
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _square(gap))


def opened(mask: Picture, thickness: float) -> Picture:
    """Without what is thinner than this."""
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _square(thickness))


@lru_cache(maxsize=64)
def _square(side: float) -> Picture:
    return np.ones((max(1, round(side)) | 1,) * 2, np.uint8)

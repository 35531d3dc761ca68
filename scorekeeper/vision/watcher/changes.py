"""Compares a look closely with an earlier one, for dice and hands that the scene has missed.

The scene has to let much pass, or a bold cloth would always seem to move. A die in the cloth's own
colours passes too. Here two pictures are lined up, and compared over a die's area or more.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from scorekeeper.vision.reader.crops import CROP_MARGIN, crop
from scorekeeper.vision.reading import Frame, Spot
from scorekeeper.vision.watcher.history import History, Look
from scorekeeper.vision.watcher.motion import LOG_LEVELS, Picture, Thumbnail, carried, grown
from scorekeeper.vision.watcher.settings import Settings

_COVERS = 0.7
"""A die accounts for the change within so many widths of its centre."""
_AROUND = 5
"""The width, in dice, of a die's surroundings."""
_SPARSE = 24
"""One pixel in so many tells a frame's light."""
_LEAST_NOISE = 20
"""In squared levels. A stream that repeats its still parts exactly seems to have none."""


def changed_places(
    history: History, now: Thumbnail, known: Iterable[Spot], size: float, settings: Settings
) -> Iterator[Spot]:
    """Where something of a die's size has come or gone, other than the `known` dice.

    The clearest come first.
    """
    width = size * now.scale
    changed = _changed(history, now, width, settings)
    for spot in known:
        _erase(changed, (int(spot.x * now.scale), int(spot.y * now.scale)), _COVERS * width)
    for _ in range(settings.most_tries):
        shares = cv2.GaussianBlur(changed, (0, 0), width / 3, borderType=cv2.BORDER_CONSTANT)
        _, share, _, (column, row) = cv2.minMaxLoc(shares)
        if share < 255 * settings.changed_share:
            return
        yield Spot((column + 0.5) / now.scale, (row + 0.5) / now.scale, size, settings.solid_score)
        _erase(changed, (column, row), _COVERS * width)


def share_stirred(earlier: Look, look: Look, spot: Spot, settings: Settings) -> float:
    """How much of the table around a spot of `look` was otherwise in the earlier one."""
    (old, old_whole), (new, new_whole) = (
        (_around(each.frame, each.place_of(spot, look)), _levels(each.frame[::_SPARSE, ::_SPARSE]))
        for each in (earlier, look)
    )
    change = np.abs(new - old - np.median(new_whole - old_whole))
    return float((change.max(2) > settings.sweep_levels).mean())


def _around(frame: Frame, spot: Spot) -> Picture:
    wide = replace(spot, size=_AROUND * spot.size / CROP_MARGIN)
    return _levels(crop(frame, wide, 4 * _AROUND))


def _levels(picture: Frame) -> Picture:
    return LOG_LEVELS[picture].astype(np.int16)


def _changed(history: History, now: Thumbnail, width: float, settings: Settings) -> Picture:
    """A mask. What a hand hid in the oldest look is taken from the first without one."""
    oldest, look = history.looks[0], history.looks[-1]
    changed = _differing(oldest, look, now, settings)
    if oldest.hands.any():
        counted = ~grown(oldest.hands, 2 * width)
        clear = next((each for each in history.looks if not each.hands.any()), look)
        if clear is not look:
            counted |= _differing(clear, look, now, settings)
        changed &= counted
    return changed & ~grown(look.hands, width)


def _differing(earlier: Look, look: Look, now: Thumbnail, settings: Settings) -> Picture:
    old = Thumbnail.of(earlier.frame, settings).detail
    if earlier.pose is not look.pose:
        old = carried(old, look.shift_from(earlier, now.scale), onto=now.detail)
    difference = _energy(cv2.subtract(old, now.detail, dtype=cv2.CV_32F))
    pattern = _energy(old.astype(np.float32) - 128)
    differences, patterns = difference[::4, ::4], pattern[::4, ::4]
    middle = np.median(patterns)
    noise = max(float(np.median(differences[patterns <= middle])), _LEAST_NOISE)
    # Under a camera that has moved or refocused, the pattern itself differs a little.
    flicker = float(np.median((differences / (patterns + _LEAST_NOISE))[patterns >= middle]))
    usual = noise + min(flicker, settings.changed_pattern) * pattern
    return cv2.compare(difference, settings.changed_noise * usual, cv2.CMP_GT)


def _energy(levels: Picture) -> Picture:
    return cv2.blur(cv2.transform(levels * levels, np.ones((1, 3))), (3, 3))


def _erase(mask: Picture, centre: tuple[int, int], radius: float) -> None:
    cv2.circle(mask, centre, round(radius), (0,), cv2.FILLED)

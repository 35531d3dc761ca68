"""Finds a hand of the table's own hue, as on wood, where it differs only as a shadow would.

Unlike a shadow, it has an outline all round, and the table's grain does not show through it.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from scorekeeper.vision.watcher.motion import Picture, Thumbnail, closed, grown, opened
from scorekeeper.vision.watcher.settings import Settings

_LEAST_NOISE = 0.5
"""In levels. A stream that repeats its still parts exactly seems to have none."""


def outlined_hands(
    now: Thumbnail,
    table: Picture,
    table_detail: Picture,
    foreign: Picture,
    things: Picture,
    width: float,
    settings: Settings,
) -> Picture:
    """A mask of them. `foreign` masks all that is not as the table was, and `things` what is known
    to be no shadow. `width` is a die's."""
    hands = np.zeros_like(foreign)
    least = settings.least_outlined * width**2
    if cv2.countNonZero(foreign & ~things) < least:
        return hands
    blobs = [
        blob
        for blob in _from_the_edge(opened(closed(foreign, 0.5 * width), 1.2 * width), least)
        if 2 * cv2.countNonZero(blob & things) < cv2.countNonZero(blob)
        # A grain that is merely out of line is on the whole as light as it was.
        and math.dist(cv2.mean(now.levels, blob), cv2.mean(table, blob)) > settings.change_levels
    ]
    if not blobs:
        return hands
    new, old = (
        each.astype(np.float32) - 128
        for each in (now.grey, cv2.cvtColor(table_detail, cv2.COLOR_BGR2GRAY))
    )
    change = cv2.sqrt(cv2.blur(np.square(new - old), (5, 5)))
    limit = settings.outline_noise * (float(np.median(change[::4, ::4])) + _LEAST_NOISE)
    drawn = grown(cv2.inRange(change, limit, np.inf), 5)
    for blob in blobs:
        inside = ~grown(~blob, 3)
        outline = cv2.mean(drawn, blob & ~inside)[0] / 255
        both, *each = (cv2.mean(a * b, inside)[0] for a, b in ((new, old), (new, new), (old, old)))
        if outline > settings.outline and both <= settings.grain_shows * np.sqrt(np.prod(each)):
            # Beyond its outline, a passer-by's shadow may join on.
            hands |= blob & closed(drawn, settings.hand_width * width)
    return hands


def _from_the_edge(mask: Picture, least: float) -> Iterator[Picture]:
    """Its parts that reach in from the picture's edge, and have so many pixels."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, ltype=cv2.CV_16U)
    edges = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    for label in np.unique(edges[edges > 0]).tolist():
        if stats[label, cv2.CC_STAT_AREA] >= least:
            yield cv2.inRange(labels, label, label)

"""Tells a frozen picture from a still table, and from dice that have just stopped.

Both repeat, and a camera's clock may tick on over either, so only the middle of the picture counts.
What tells them apart is what came before. Most cameras have grain, which stirs every frame all
over, and only a freeze stops that at a stroke. A clean or heavily compressed one has none, and its
still table repeats exactly; it has frozen only if the dice stopped dead at full speed.
"""

from collections import deque

import cv2
import numpy as np

from scorekeeper.vision.reading import Frame

SAMPLE = 320, 200
"""The width and height, in pixels, of the samples compared."""
MIDDLE = slice(40, 160)
"""The rows of a sample that no clock is drawn on."""

_CELL = 20
_MOVED_LEVELS = 20
_MOVED_PIXELS = 12
_GRAINY = 0.5
"""The share of cells stirred in a frame with grain."""
_HUSHED = 0.25
"""The share that a video codec may still stir, as it polishes a picture that froze."""
_USUALLY = 0.8
_FEWEST_FRAMES = 5
_FULL_SPEED = 0.5
"""Of the most motion in the last second."""
_DUPLICATES_S = 0.25
"""How long a camera may repeat a frame, in filling a faster stream than it can film."""


class FreezeDetector:
    def __init__(self, live: bool) -> None:
        self._live = live
        self._last: Frame | None = None
        self._changed_at = 0.0
        self._grain: deque[bool] = deque(maxlen=150)
        self._motion: deque[Frame] = deque(maxlen=15)
        self._frozen_in_motion = False
        self._grain_since_freeze = 0

    def frozen(self, sample: Frame, time: float) -> bool:
        grey = np.asarray(cv2.cvtColor(sample, cv2.COLOR_BGR2GRAY), np.uint8)
        last, self._last = self._last, grey
        if last is None:
            self._changed_at = time
            return False
        stirred = _stirred(grey[MIDDLE], last[MIDDLE])
        motion = _motion(grey, last)
        if not _any(motion[MIDDLE]) and self._holds(stirred, time):
            return True
        self._frozen_in_motion = False
        if stirred:
            self._changed_at = time
        self._grain.append(stirred >= _GRAINY)
        self._motion.append(motion)
        return False

    def _holds(self, stirred: float, time: float) -> bool:
        """Whether a frame in which nothing has moved is to be taken for frozen."""
        if self._frozen_in_motion:
            if stirred >= _GRAINY and time - self._changed_at < _DUPLICATES_S:
                return False
            # A key frame stirs a frozen picture too, but not for long.
            self._grain_since_freeze = self._grain_since_freeze + 1 if stirred >= _GRAINY else 0
            return self._grain_since_freeze < _FEWEST_FRAMES
        repeated = self._live and not stirred
        if self._had_grain():
            in_motion = stirred <= _HUSHED and _any(self._motion[-1][MIDDLE])
        else:
            in_motion = repeated and self._at_full_speed()
        if in_motion:
            self._frozen_in_motion, self._grain_since_freeze = True, 0
            return True
        return repeated and (self._had_grain() or time - self._changed_at < _DUPLICATES_S)

    def _had_grain(self) -> bool:
        seen = self._grain
        return len(seen) >= _FEWEST_FRAMES and seen[-1] and sum(seen) >= _USUALLY * len(seen)

    def _at_full_speed(self) -> bool:
        if len(self._motion) < 2 or not _any(self._motion[-1][MIDDLE]):
            return False
        areas = [np.count_nonzero(motion) for motion in self._motion]
        sustained = min(areas[-2:]) > 0 and areas[-1] >= _FULL_SPEED * max(areas)
        return bool(sustained) and any(_loose(self._motion[back]) for back in (-1, -2))


def _stirred(grey: Frame, last: Frame) -> float:
    """The share of cells that differ at all, of those that are not burnt out or pitch black."""
    shape = (-1, _CELL, SAMPLE[0] // _CELL, _CELL)
    differ = (grey != last).reshape(shape).any(axis=(1, 3))
    telling = ((grey > 2) & (grey < 253)).reshape(shape).any(axis=(1, 3)) | differ
    return float(differ.sum() / max(1, telling.sum()))


def _motion(grey: Frame, last: Frame) -> Frame:
    change = cv2.absdiff(cv2.blur(grey, (3, 3)), cv2.blur(last, (3, 3)))
    return np.asarray(change > _MOVED_LEVELS, np.uint8)


def _any(motion: Frame) -> bool:
    return bool(np.count_nonzero(motion) >= _MOVED_PIXELS)


def _loose(motion: Frame) -> bool:
    """Whether something moved that does not reach in from the picture's edge, as an arm does."""
    _, things = cv2.connectedComponents(cv2.dilate(motion, np.ones((9, 9), np.uint8)))
    at_edge = np.unique(np.concatenate([things[0], things[-1], things[:, 0], things[:, -1]]))
    return _any(motion[MIDDLE][~np.isin(things[MIDDLE], at_edge)])

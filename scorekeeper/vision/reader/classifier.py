"""Says of each spot whether it is a die, and what is on top."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from scorekeeper.vision.reader.crops import crop
from scorekeeper.vision.reader.runtime import open_model
from scorekeeper.vision.reading import Frame, Spot

_OFF_CENTRE = 0.1
"""A box that is out by more than this share of its size is cut again before it is believed."""
_PLAIN = 0.99
"""An answer less likely than this gets further looks, with the better box."""
_FURTHER_LOOKS = (1, -1), (1.12, 1), (0.94, 1), (1.06, -1)
"""Each one's scale, and -1 for a mirrored one. They count twice as much as the first."""
_SOFTNESS = 0.6
"""The crops that it learned from were resampled twice, so a fresh one is crisper."""


@dataclass(frozen=True)
class Classification:
    spot: Spot
    """The place, with its box corrected if that was needed."""
    presence: float
    """The network's probability that this is a die. The rest assume that it is one."""
    faces: tuple[float, ...]
    logo: float = 0
    numerals: float = 0


class Classifier:
    def __init__(self, path: Path) -> None:
        self._model = open_model(path)

    def judge(self, frame: Frame, spot: Spot) -> Classification:
        logits, (across, down, growth) = self._look(crop(frame, spot))
        chances, looks = _softmax(logits), [logits]
        misplaced = max(abs(across), abs(down), abs(growth) / 2) > _OFF_CENTRE
        if chances[0] < _PLAIN and (misplaced or chances.max() < _PLAIN):
            x, y = spot.x + across * spot.size, spot.y + down * spot.size
            spot = Spot(x, y, spot.size * float(np.exp(growth)), spot.score)
            for scale, mirror in _FURTHER_LOOKS:
                cut = crop(frame, replace(spot, size=spot.size * scale))[:, ::mirror]
                looks.append(self._look(cut)[0])
                chances = _softmax((2 * np.sum(looks, 0) - logits) / (2 * len(looks) - 1))
                if chances.max() >= _PLAIN:
                    break
        tops = (chances[1:] / chances[1:].sum()).tolist()
        return Classification(spot, float(1 - chances[0]), tuple(tops[:6]), *tops[6:])

    def _look(self, cut: Frame) -> tuple[NDArray[np.float64], Sequence[float]]:
        soft = cv2.GaussianBlur(cut, (3, 3), _SOFTNESS)
        logits, box = self._model.run(["logits", "box"], {"crops": soft[None]})
        return logits[0].astype(np.float64), np.clip(box[0], -0.4, 0.4).tolist()


def _softmax(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum())

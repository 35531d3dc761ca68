"""Says of each spot whether it is a die, and what is on top."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from scorekeeper.vision.reader.crops import CROP_MARGIN, WIDE_MARGIN, crop
from scorekeeper.vision.reader.runtime import open_model
from scorekeeper.vision.reading import Frame, Spot

_Logits = NDArray[np.float64]

_OFF_CENTRE = 0.1
"""A box that is out by more than this share of its size is cut again before it is believed."""
_PLAIN = 0.99
"""An answer less likely than this gets further looks, with the better box."""
_FURTHER_LOOKS = (1, -1), (1.12, 1), (0.94, 1), (1.06, -1)
"""Each one's scale, and -1 for a mirrored one. They count twice as much as the first."""
_CHECKERS_SAY = 2 / 3
"""Its share of the answer. It is the larger network, and sees a thing's outline."""
_SOFTNESS = 0.6
"""The crops that they learned from were resampled twice, so a fresh one is crisper."""


@dataclass(frozen=True)
class Classification:
    spot: Spot
    """The place, with its box corrected if that was needed."""
    presence: float
    """The networks' probability that this is a die. The rest assume that it is one."""
    faces: tuple[float, ...]
    logo: float = 0
    numerals: float = 0


class _Network:
    def __init__(self, path: Path, margin: float) -> None:
        self._model, self._zoom = open_model(path), margin / CROP_MARGIN

    def look(
        self, frame: Frame, spot: Spot, scale: float = 1, mirror: int = 1
    ) -> tuple[_Logits, Sequence[float]]:
        cut = crop(frame, replace(spot, size=spot.size * scale * self._zoom))[:, ::mirror]
        soft = cv2.GaussianBlur(cut, (3, 3), _SOFTNESS)
        logits, box = self._model.run(["logits", "box"], {"crops": soft[None]})
        return logits[0].astype(np.float64), np.clip(box[0], -0.4, 0.4).tolist()


class Classifier:
    """One network reads a close crop. Unless that dismisses it, a second checks a wider one."""

    def __init__(self, path: Path) -> None:
        self._close = _Network(path, CROP_MARGIN)
        self._wide = _Network(path.with_name("checker.onnx"), WIDE_MARGIN)

    def judge(self, frame: Frame, spot: Spot) -> Classification:
        logits, (across, down, growth) = self._close.look(frame, spot)
        if _softmax(logits)[0] < _PLAIN:
            if max(abs(across), abs(down), abs(growth) / 2) > _OFF_CENTRE or not _plain(logits):
                x, y = spot.x + across * spot.size, spot.y + down * spot.size
                spot = Spot(x, y, spot.size * float(np.exp(growth)), spot.score)
                logits = self._looked_again(frame, spot, logits)
            logits = self._checked(frame, spot, logits)
        chances = _softmax(logits)
        tops = (chances[1:] / chances[1:].sum()).tolist()
        return Classification(spot, float(1 - chances[0]), tuple(tops[:6]), *tops[6:])

    def _looked_again(self, frame: Frame, spot: Spot, first: _Logits) -> _Logits:
        looks = [first]
        for scale, mirror in _FURTHER_LOOKS:
            looks += 2 * [self._close.look(frame, spot, scale, mirror)[0]]
            if _plain(logits := np.mean(looks, 0)):
                break
        return np.asarray(logits)

    def _checked(self, frame: Frame, spot: Spot, close: _Logits) -> _Logits:
        looks = []
        for mirror in 1, -1:
            looks.append(self._wide.look(frame, spot, mirror=mirror)[0])
            if _plain(logits := close + _CHECKERS_SAY * (np.mean(looks, 0) - close)):
                break
        return np.asarray(logits)


def _plain(logits: _Logits) -> bool:
    return bool(_softmax(logits).max() >= _PLAIN)


def _softmax(logits: _Logits) -> NDArray[np.float64]:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum())

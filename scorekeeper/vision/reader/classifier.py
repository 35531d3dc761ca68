"""Says of each spot whether it is a die, and which face is up."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scorekeeper.vision.reader.crops import crop
from scorekeeper.vision.reader.runtime import open_model
from scorekeeper.vision.reading import Frame, Spot

_OFF_CENTRE = 0.1
"""A box that is out by more than this share of its size is cut again before it is believed."""
_PLAIN = 0.97
"""An answer less likely than this gets a second look, mirrored and with the better box."""


@dataclass(frozen=True)
class Classification:
    spot: Spot
    """The place that was cut out for the last look."""
    presence: float
    """The probability that this is a die."""
    faces: tuple[float, ...]
    top_face: NDArray[np.float32]
    """A coarse map of the crop, positive on the top face."""


class Classifier:
    def __init__(self, path: Path) -> None:
        self._model = open_model(path)

    def judge(self, frame: Frame, spot: Spot) -> Classification:
        chances, (across, down, growth), top_face = self._look(crop(frame, spot))
        misplaced = max(abs(across), abs(down), abs(growth) / 2) > _OFF_CENTRE
        if chances[0] < _PLAIN and (misplaced or chances.max() < _PLAIN):
            x, y = spot.x + across * spot.size, spot.y + down * spot.size
            spot = Spot(x, y, spot.size * float(np.exp(growth)), spot.score)
            second, _, mirrored_face = self._look(crop(frame, spot)[:, ::-1])
            chances, top_face = (chances + 2 * second) / 3, mirrored_face[:, ::-1]
        faces = chances[1:] / chances[1:].sum()
        return Classification(spot, float(1 - chances[0]), tuple(faces.tolist()), top_face)

    def _look(self, cut: Frame) -> tuple[NDArray[np.float64], Sequence[float], NDArray[np.float32]]:
        logits, box, tops = self._model.run(None, {"crops": np.ascontiguousarray(cut[None])})
        odds = np.exp(logits[0].astype(np.float64) - logits.max())
        return odds / odds.sum(), np.clip(box[0], -0.4, 0.4).tolist(), tops[0, 0]

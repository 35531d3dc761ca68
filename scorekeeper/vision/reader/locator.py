"""Finds places that look like dice, at one scale of a frame."""

from pathlib import Path

import cv2
import numpy as np

from scorekeeper.vision.reader.crops import resized
from scorekeeper.vision.reader.runtime import open_model
from scorekeeper.vision.reading import Frame, Spot

STRIDE = 4
"""Pixels for each cell of the network's heat map."""
TYPICAL_SIZE = 20
"""The network gives a die's size as the log of its ratio to this many pixels."""
WEAKEST_PEAK = 0.12
MOST_SPOTS = 64
_GRID = 8


class Locator:
    def __init__(self, path: Path) -> None:
        self._model = open_model(path)

    def find(self, frame: Frame, zoom: float, weakest: float = WEAKEST_PEAK) -> list[Spot]:
        """The strongest spots first. The network sees dice that are 9 to 50 px once zoomed."""
        height, width = frame.shape[:2]
        columns, rows = (max(2, round(side * zoom / _GRID)) * _GRID for side in (width, height))
        (maps,) = self._model.run(None, {"picture": resized(frame, columns, rows)[None]})
        logits, across, down, log_size = maps[0]
        heat = 1 / (1 + np.exp(-np.maximum(logits, -20)))
        peaks = (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat > weakest)
        cells = np.argwhere(peaks)[np.argsort(-heat[peaks])[:MOST_SPOTS]]
        x_scale, y_scale = width / columns, height / rows
        return [
            Spot(
                x=float((column + 0.5 + across[row, column]) * STRIDE * x_scale - 0.5),
                y=float((row + 0.5 + down[row, column]) * STRIDE * y_scale - 0.5),
                size=float(np.exp(log_size[row, column]) * TYPICAL_SIZE * (x_scale + y_scale) / 2),
                score=float(heat[row, column]),
            )
            for row, column in cells
        ]

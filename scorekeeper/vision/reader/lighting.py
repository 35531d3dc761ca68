"""How much of a picture is in glare or deep shade, where a die can lie unseen."""

import math

import cv2
import numpy as np

from scorekeeper.vision.reader.calibration import Clues
from scorekeeper.vision.reader.crops import resized
from scorekeeper.vision.reading import Frame

_PIXELS, _BLUR = 48, 1.5
_BLACK, _BLOWN_OUT = 10, 250


def lighting_clues(frame: Frame) -> Clues:
    levels = resized(frame, _PIXELS, _PIXELS).max(2).astype(float)
    light = np.log(cv2.GaussianBlur(levels, (0, 0), _BLUR) + _BLACK)
    return {"uneven_light": float(light.std()), "glare": math.sqrt((levels > _BLOWN_OUT).mean())}

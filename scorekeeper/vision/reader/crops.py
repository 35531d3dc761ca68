"""The one way to cut a die out of a frame, shared by the reader and its training."""

import cv2
import numpy as np

from scorekeeper.vision.reading import Frame, Spot

CROP_PIXELS = 48
CROP_MARGIN = 1.25
"""A crop's side, as a multiple of the die's size."""
WIDE_MARGIN = 1.6
"""The checker's. Its crops have as many pixels, and show a thing's whole outline."""
VIEW_SIDE = 2.4
"""That of a turned picture of a die. It leaves the classifier room to correct the box."""


def crop(frame: Frame, spot: Spot, pixels: int = CROP_PIXELS) -> Frame:
    side = max(4, round(spot.size * CROP_MARGIN))
    return resized(square_at(frame, spot.x, spot.y, side), pixels, pixels)


def square_at(frame: Frame, x: float, y: float, side: int) -> cv2.typing.MatLike:
    """A centre beyond the frame is moved to its edge."""
    height, width = frame.shape[:2]
    centre = float(min(max(x, 0), width - 1)), float(min(max(y, 0), height - 1))
    return cv2.getRectSubPix(frame, (side, side), centre)


def resized(picture: cv2.typing.MatLike, width: int, height: int) -> Frame:
    """Scales without aliasing. Exact halvings are several times faster than one area resize."""
    while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height:
        half = picture.shape[1] // 2, picture.shape[0] // 2
        picture = cv2.resize(picture, half, interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.resize(picture, (width, height)), np.uint8)

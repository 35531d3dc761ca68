"""The pictures that pages ask for: the camera's, with its dice marked, and a photo of a roll."""

import logging
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from typing import IO, Any

import cv2
import numpy as np

from scorekeeper.table.camera.errors import CameraRefusalError
from scorekeeper.vision.marking import mark
from scorekeeper.vision.photos import PhotoError, open_photo
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reading import Die, Frame
from scorekeeper.vision.throws import TableInView

log = logging.getLogger(__name__)

_UNREAD = "That photo could not be read. This computer may be short of memory: try a smaller copy."
_PICTURE_PX = 960
_QUALITY = (cv2.IMWRITE_JPEG_QUALITY, 75)


class Pictures:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        # One thread handles all pictures. Left to the server's many, each keeps megabytes for good.
        self._darkroom = ThreadPoolExecutor(1, "pictures")
        self._pictured: tuple[object, bytes] = (None, b"")

    def marked(self, view: tuple[Frame, TableInView]) -> bytes:
        return self._darkroom.submit(self._marked, view).result()

    def read_photo(self, photo: IO[bytes]) -> dict[str, Any]:
        """The photo is not kept."""
        return self._darkroom.submit(self._read, photo).result()

    def _marked(self, view: tuple[Frame, TableInView]) -> bytes:
        if view is not self._pictured[0]:
            small, scale = _shrunk(view[0])
            dice = [
                replace(die, x=die.x * scale, y=die.y * scale, size=die.size * scale)
                for die in view[1].dice
            ]
            self._pictured = view, _jpeg(mark(small, dice))
        return self._pictured[1]

    def _read(self, photo: IO[bytes]) -> dict[str, Any]:
        try:
            frame = open_photo(BytesIO(photo.read()), "That file")
        except PhotoError as error:
            raise CameraRefusalError(f"{error}.") from error
        try:
            reading = self._reader.read(frame)
        except Exception as error:  # onnxruntime and OpenCV each report no memory in their own way
            log.exception(_UNREAD)
            raise CameraRefusalError(_UNREAD) from error
        if not reading.dice:
            raise CameraRefusalError("No dice were found in that photo. Take it from closer up.")
        small = _shrunk(frame)[0]
        return {
            "values": reading.values,
            "sure": reading.sure,
            "dice": [placed(die, frame) for die in reading.dice],
            "width": small.shape[1],
            "height": small.shape[0],
            "picture": f"data:image/jpeg;base64,{b64encode(_jpeg(small)).decode()}",
        }


def placed(die: Die, frame: Frame) -> dict[str, Any]:
    """`x` and `size` are fractions of the picture's width, and `y` of its height."""
    height, width = frame.shape[:2]
    place = {"x": die.x / width, "y": die.y / height, "size": die.size / width}
    rounded = {name: round(float(share), 4) for name, share in place.items()}
    return {"value": die.value, "sure": die.sure, "doubts": sorted(die.doubts), **rounded}


def _shrunk(frame: Frame) -> tuple[Frame, float]:
    scale = min(1, _PICTURE_PX / max(frame.shape))
    return np.asarray(cv2.resize(frame, None, fx=scale, fy=scale), np.uint8), scale


def _jpeg(frame: Frame) -> bytes:
    return cv2.imencode(".jpg", frame, _QUALITY)[1].tobytes()

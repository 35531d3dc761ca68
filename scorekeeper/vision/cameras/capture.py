"""OpenCV's VideoCapture, which reads webcams, RTSP streams and video files."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from scorekeeper.vision.cameras.source import Pacer, Shot, Shots

# FFmpeg and OpenCV write a stream's address, password and all, straight to the terminal.
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


@contextmanager
def released(capture: cv2.VideoCapture) -> Iterator[cv2.VideoCapture]:
    try:
        yield capture
    finally:
        capture.release()


def paced_shots(capture: cv2.VideoCapture, clock: Callable[[], float] = time.monotonic) -> Shots:
    """Take every frame, so that none grows stale in a queue, but unpack only those wanted."""
    pacer = Pacer()
    while capture.grab():
        now = clock()
        if pacer.wants(now):
            unpacked, frame = capture.retrieve()
            if unpacked:
                yield Shot(np.asarray(frame, np.uint8), now)

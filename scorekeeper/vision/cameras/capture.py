"""OpenCV's VideoCapture, which reads webcams, RTSP streams and video files."""

import math
import os
import platform
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from scorekeeper.vision.cameras.backends import asked_for
from scorekeeper.vision.cameras.source import (
    LARGEST_SIDE,
    Captures,
    Fault,
    Pacer,
    Shot,
    Shots,
    Unreadable,
)

# FFmpeg and OpenCV write a stream's address, password and all, straight to the terminal.
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

BACKENDS = asked_for(sys.platform, platform.machine())

LATE_S = 1.0
"""A frame that has waited this long in a stream's queue is not read."""
_BUSY = 0.25
"""Falling behind with less than this share of a core in use is not for want of speed."""


def backend(name: str) -> int:
    return int(getattr(cv2, f"CAP_{name}"))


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
                if (shrink := 1 / math.ceil(max(frame.shape) / LARGEST_SIDE)) < 1:
                    frame = cv2.resize(frame, None, None, shrink, shrink, cv2.INTER_AREA)
                yield Shot(np.asarray(frame, np.uint8), now)


def on_time(shots: Shots, capture: cv2.VideoCapture) -> Captures:
    """Holds back the frames of a stream that is decoded more slowly than it comes.

    Compressed video cannot skip ahead, so only opening it anew is rid of the queue.
    """
    least_delay, kept_up = math.inf, (0.0, 0.0)
    for shot in shots:
        delay, worked = shot.time - capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, time.thread_time()
        late = delay - least_delay
        if late > LATE_S and worked - kept_up[1] > _BUSY * (shot.time - kept_up[0]):
            yield Unreadable(shot.time, Fault.LATE)
            continue
        # Late with time to spare means that the camera's clock is slow, or the network stalled.
        if late < 0 or late > LATE_S:
            least_delay = delay
        if delay - least_delay < LATE_S / 4:
            kept_up = shot.time, worked
        yield shot

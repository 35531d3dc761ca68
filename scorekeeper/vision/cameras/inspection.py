"""Keeps frames that are cut short, black or frozen from being read, whatever their source."""

import logging
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from scorekeeper.vision.cameras.freezing import MIDDLE, SAMPLE, FreezeDetector
from scorekeeper.vision.cameras.source import Fault, Shot, Shots, Unreadable
from scorekeeper.vision.reading import Frame

log = logging.getLogger(__name__)

GAP_S = 0.45
"""Unreadable frames for longer than this are a gap, in which a throw may have landed."""

_PITCH_BLACK, _DARK = 14, 40
"""Levels of 255. Under the first a picture is black; under the second, if it is blank and grey."""
_GREY = 8
"""How far apart the channels of a picture without colour may be."""
_BLOCK = 8
_UNDECODED = 128
"""What a JPEG decoder paints where the data has run out."""

_SENTENCES = {
    Fault.DAMAGED: "The pictures from {} arrive damaged. Check its cable or its Wi-Fi.",
    Fault.BLACK: "The picture from {} is black. Its lens is covered, or it is too dark.",
    Fault.FROZEN: "The picture from {} is frozen.",
    Fault.LATE: "This computer cannot keep up with {}. Set the camera to 720p.",
}


def explain(fault: Fault, camera: str) -> str:
    return _SENTENCES[fault].format(camera)


class Inspector:
    """Takes one source's frames in order. It has no clock but theirs."""

    def __init__(self, live: bool) -> None:
        self._freezing = FreezeDetector(live)
        self._grey_foot = 1.0
        self._read_at: float | None = None
        self._skipped = self._cut = self._afresh = False

    def inspect(self, capture: Shot | Unreadable) -> Shot | Unreadable:
        """The first good frame after a gap comes back marked as cut."""
        if isinstance(capture, Shot):
            self._cut |= capture.cut
            self._afresh |= capture.afresh
            if fault := self._fault(capture):
                capture = Unreadable(capture.time, fault)
        if self._read_at is None:
            self._read_at = capture.time
        if isinstance(capture, Unreadable):
            self._skipped = True
            return capture
        gap = self._skipped and capture.time - self._read_at > GAP_S
        shot = replace(capture, cut=self._cut or gap, afresh=self._afresh)
        self._read_at = shot.time
        self._skipped = self._cut = self._afresh = False
        return shot

    def in_gap(self, time: float) -> bool:
        return self._skipped and self._read_at is not None and time - self._read_at > GAP_S

    def _fault(self, shot: Shot) -> Fault | None:
        # A webcam's JPEGs are decoded by OpenCV, so this grey is the only sign of a short one.
        grey_foot = float(np.mean(shot.frame[-2, ::_BLOCK] == _UNDECODED))
        if grey_foot == 1 and self._grey_foot < 0.5:
            return Fault.DAMAGED
        self._grey_foot = grey_foot
        picked = cv2.resize(shot.frame, SAMPLE, interpolation=cv2.INTER_NEAREST)
        sample = np.asarray(picked, np.uint8)
        if _black(sample[MIDDLE]):
            return Fault.BLACK
        return Fault.FROZEN if self._freezing.frozen(sample, shot.time) else None


def readable(captures: Iterable[Shot | Unreadable], name: str) -> Shots:
    """The frames of a file that can be read. Each gap is logged once."""
    inspector, told = Inspector(live=False), False
    for capture in map(inspector.inspect, captures):
        if isinstance(capture, Shot):
            told = False
            yield capture
        elif inspector.in_gap(capture.time) and not told:
            log.warning("%.2f s: %s", capture.time, explain(capture.fault, name))
            told = True


def _black(sample: Frame) -> bool:
    """Averaging takes out the noise, which a camera turns up in the dark."""
    blocks = cv2.resize(sample, None, None, 1 / _BLOCK, 1 / _BLOCK, cv2.INTER_AREA)
    lightest = blocks.max()
    if lightest >= _DARK:
        return False
    blank = blocks.std(axis=(0, 1)).max() < 1.5 + sample.std(axis=(0, 1)).max() / 5
    grey = np.ptp(blocks.mean(axis=(0, 1))) < _GREY
    return bool(lightest < _PITCH_BLACK or (blank and grey))

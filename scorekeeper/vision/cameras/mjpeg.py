"""Motion JPEG: whole pictures one after another, so those not wanted are never decoded."""

import time
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from scorekeeper.vision.cameras.source import CameraError, Pacer, Shot, Shots

CHUNK_BYTES = 1 << 18
MAX_JPEG_BYTES = 16_000_000

_CATCH_UP_S = 0.01
"""Pictures that are there this soon after a decode had queued up behind it, and are old."""

_START, _SCAN, _END = b"\xff\xd8\xff", b"\xff\xda", b"\xff\xd9"
_MARKER = 0xFF


def split_jpegs(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each picture as soon as its last byte is in. Whatever lies between pictures is skipped."""
    pending = bytearray()
    for chunk in chunks:
        pending += chunk
        while (start := pending.find(_START)) >= 0 and (end := _end_of_jpeg(pending, start)):
            yield bytes(pending[start:end])
            del pending[:end]
        if len(pending) > MAX_JPEG_BYTES:
            raise CameraError("The camera is sending something other than JPEG pictures.")


def _end_of_jpeg(data: bytearray, start: int) -> int | None:
    # Step over the headers by their lengths: an EXIF thumbnail in one has an end mark of its own.
    at = start + 2
    while at + 4 <= len(data) and data[at] == _MARKER and data[at : at + 2] != _SCAN:
        padding = data[at + 1] == _MARKER
        at += 1 if padding else 2 + int.from_bytes(data[at + 2 : at + 4])
    end = data.find(_END, at)
    return end + len(_END) if end >= 0 else None


def decode_wanted(jpegs: Iterable[bytes]) -> Shots:
    pacer, caught_up = Pacer(), 0.0
    for jpeg in jpegs:
        now = time.monotonic()
        if now >= caught_up and pacer.wants(now):
            frame = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
            if frame is not None:
                yield Shot(np.asarray(frame, np.uint8), now)
            caught_up = time.monotonic() + _CATCH_UP_S

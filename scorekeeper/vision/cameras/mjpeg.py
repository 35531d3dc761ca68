"""Motion JPEG: whole pictures one after another, so those not wanted are never decoded."""

import math
import re
import time
from collections import deque
from collections.abc import Iterable, Iterator
from threading import Condition, Thread

import numpy as np
import simplejpeg

from scorekeeper.vision.cameras.source import (
    LARGEST_SIDE,
    CameraError,
    Captures,
    Pacer,
    Shot,
    Unreadable,
)
from scorekeeper.vision.reading import Frame

CHUNK_BYTES = 1 << 18
MAX_JPEG_BYTES = 16_000_000
_MAX_PIXELS = 64_000_000

_START, _SCAN, _END = b"\xff\xd8\xff", b"\xff\xda", b"\xff\xd9"
_START_OR_END = re.compile(rb"\xff[\xd8\xd9]")
_MARKER = 0xFF

_LOST_DATA = re.compile("premature end|bad huffman|instead of RST", re.IGNORECASE)
_HABIT = 3
"""A lesser flaw in this many pictures running is the camera's way, such as padding at the end."""


def split_jpegs(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each picture as soon as its last byte is in. Whatever lies between pictures is skipped.

    One that has lost its end goes as far as the start of the next.
    """
    pending, searched = bytearray(), 0
    for chunk in chunks:
        pending += chunk
        while (start := pending.find(_START)) >= 0:
            mark = _START_OR_END.search(pending, max(_past_headers(pending, start), searched))
            if mark is None:
                searched = len(pending) - 1
                break
            end = mark.end() if mark[0] == _END else mark.start()
            yield bytes(pending[start:end])
            del pending[:end]
            searched = 0
        if len(pending) > MAX_JPEG_BYTES:
            raise CameraError("The camera is sending something other than JPEG pictures.")


def _past_headers(data: bytearray, start: int) -> int:
    # Step over the headers by their lengths: an EXIF thumbnail in one has marks of its own.
    at = start + 2
    while at + 4 <= len(data) and data[at] == _MARKER and data[at : at + 2] != _SCAN:
        padding = data[at + 1] == _MARKER
        at += 1 if padding else 2 + int.from_bytes(data[at + 2 : at + 4])
    return at


def decode(jpeg: bytes) -> Frame | None:
    """None if it is cut short or damaged. OpenCV would paint the rest grey and say nothing."""
    return Decoder().decode(jpeg)


class Decoder:
    """Decodes one camera's pictures, and comes to overlook a harmless flaw that all share."""

    def __init__(self) -> None:
        self._flawed = 0

    def decode(self, jpeg: bytes) -> Frame | None:
        try:
            frame = _decode(jpeg, strict=True)
        except ValueError as flaw:
            if _LOST_DATA.search(str(flaw)):
                return None
            self._flawed += 1
            try:
                return _decode(jpeg, strict=False) if self._flawed >= _HABIT else None
            except ValueError:
                return None
        self._flawed = 0
        return frame


def _decode(jpeg: bytes, strict: bool) -> Frame:
    height, width, *_ = simplejpeg.decode_jpeg_header(jpeg, strict=strict)
    if height * width > _MAX_PIXELS:
        raise ValueError("too large")
    shrink = math.ceil(max(height, width) / LARGEST_SIDE)
    frame = simplejpeg.decode_jpeg(
        jpeg, "BGR", min_height=height // shrink, min_width=width // shrink, strict=strict
    )
    return np.asarray(frame, np.uint8)


def decode_wanted(jpegs: Iterable[tuple[bytes, float]]) -> Captures:
    """Takes each picture with its time."""
    pacer, decoder = Pacer(), Decoder()
    for jpeg, at in jpegs:
        if not pacer.wants(at):
            continue
        if (frame := decoder.decode(jpeg)) is None:
            pacer.try_again()
            yield Unreadable(at)
        else:
            yield Shot(frame, at)


def decode_newest(jpegs: Iterable[bytes]) -> Captures:
    """For a live stream: however slow the decoding, no picture waits in a queue."""
    return decode_wanted(_newest(jpegs))


def _newest(jpegs: Iterable[bytes]) -> Iterator[tuple[bytes, float]]:
    """Drains the stream on a thread of its own, and gives the last picture in with its time."""
    changed = Condition()
    newest: deque[tuple[bytes, float]] = deque(maxlen=1)
    ended: list[Exception | None] = []

    def drain() -> None:
        failure = None
        try:
            for jpeg in jpegs:
                with changed:
                    if ended:
                        return
                    newest.append((jpeg, time.monotonic()))
                    changed.notify()
        except Exception as error:
            failure = error
        with changed:
            ended.append(failure)
            changed.notify()

    Thread(target=drain, name="stream", daemon=True).start()
    try:
        while True:
            with changed:
                changed.wait_for(lambda: newest or ended)
                if not newest:
                    break
                picture = newest.pop()
            yield picture
        if ended[0]:
            raise ended[0]
    finally:
        ended.append(None)

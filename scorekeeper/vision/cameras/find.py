"""From what a user typed to the source that it means."""

import re
from pathlib import Path

from scorekeeper.vision.cameras.attached import Webcam
from scorekeeper.vision.cameras.feed import follow
from scorekeeper.vision.cameras.network import NetworkCamera
from scorekeeper.vision.cameras.pi import PiCamera
from scorekeeper.vision.cameras.source import Shots, Source
from scorekeeper.vision.cameras.video import VideoFile

_MAX_DEVICE_DIGITS = 2
_BARE_ADDRESS = re.compile(r"[\w.-]+:(\d+(/|$)|.*@)")
"""HOST:PORT or NAME:PASSWORD@HOST, which must not be shown as a missing file's name."""


def find_source(text: str) -> Source:
    """Nothing is opened yet, so a source that is not there fails only when it is read."""
    word = text.strip()
    if word.isdecimal() and len(word) <= _MAX_DEVICE_DIGITS:
        return Webcam(int(word))
    if word.lower() == "pi":
        return PiCamera()
    path = Path(text)
    if "://" in word or (_BARE_ADDRESS.match(word) and not path.is_file()):
        return NetworkCamera(word)
    if word.startswith("/dev/") and not path.is_file():
        return Webcam(word)
    return VideoFile(path)


def shots(text: str) -> Shots:
    """A file once, as fast as it decodes; any other source as it happens."""
    source = find_source(text)
    return source.read_once() if isinstance(source, VideoFile) else follow(source)

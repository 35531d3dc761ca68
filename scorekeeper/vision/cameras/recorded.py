"""A recorded game's clip: Motion JPEG, with a line of JSON before each picture.

The line holds all else that the watcher was given, so a replay makes the same calls. A still table
is a line with no picture. The file is only ever added to, so a power cut costs just its end.
"""

from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from scorekeeper.vision.cameras.mjpeg import MAX_JPEG_BYTES, decode
from scorekeeper.vision.cameras.source import Shot, Shots
from scorekeeper.vision.profile import Corners, Face

_LONGEST_LINE = 1000


class _Line(BaseModel):
    farkle: int = Field(le=1)
    time: float
    jpeg: int = Field(ge=0, le=MAX_JPEG_BYTES)
    """The length of the picture that follows, or 0 for the last one again."""
    cut: bool = False
    area: Corners | None = None
    logo: Face | None = None


def entry(shot: Shot, jpeg: bytes) -> bytes:
    facts = {"time": shot.time, "cut": shot.cut, "area": shot.area, "logo": shot.logo}
    line = _Line.model_validate({"farkle": 1, "jpeg": len(jpeg), **facts})
    return line.model_dump_json(exclude_defaults=True).encode() + b"\n" + jpeg


def replay(path: Path) -> Shots:
    """As far as the file is whole."""
    frame = None
    with path.open("rb") as file:
        while True:
            try:
                line = _Line.model_validate_json(file.readline(_LONGEST_LINE))
            except ValidationError:
                return
            if line.jpeg:
                frame = decode(file.read(line.jpeg))
            if frame is None:
                return
            yield Shot(frame, line.time, line.cut, area=line.area, logo=line.logo)

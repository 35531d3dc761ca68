"""The table profile: what was chosen in table set-up, kept as a small JSON file."""

import json
import os
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

FILE_NAME = "table.json"
VERSION = 2

_MIN_AREA = 0.01
"""The least share of the picture that a rolling area may cover."""

Fraction = Annotated[float, Field(ge=0, le=1)]
Corner = tuple[Fraction, Fraction]
Corners = tuple[Corner, Corner, Corner, Corner]
Face = Annotated[int, Field(strict=True, ge=1, le=6)]


def check_area(corners: Corners) -> Corners:
    def turn(a: Corner, b: Corner, c: Corner) -> float:
        return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])

    turns = [turn(corners[i - 2], corners[i - 1], corners[i]) for i in range(4)]
    # Sides that cross turn twice each way; and the four turns add up to four times the area.
    if sum(t > 0 for t in turns) == sum(t < 0 for t in turns) == 2:
        raise ValueError("The sides of the rolling area cross each other.")
    if abs(sum(turns)) / 4 < _MIN_AREA:
        raise ValueError("That rolling area is too small to throw dice in.")
    return corners


class _Versioned(BaseModel):
    version: int = Field(ge=1)


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    version: int = VERSION
    set_up: bool = False
    camera: str | None = None
    """The name of the camera chosen, or "none"; with no choice made, the first that works."""
    areas: dict[str, Annotated[Corners, AfterValidator(check_area)]] = {}
    """Each camera's rolling area, as fractions of its picture's width and height."""
    logo: Face | None = None
    """What a picture in place of pips is worth, once somebody has said."""


class NewerProfileError(Exception):
    pass


class ProfileFile:
    """A file that cannot be read or written costs only the remembering; `problem` says so."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.profile = Profile()
        self.problem = ""
        self._damaged = False
        self._lock = Lock()
        try:
            self.profile = self._read()
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RecursionError) as error:
            self._damaged = True
            self.problem = (
                f"{self.path} cannot be read ({_cause(error)}), so the table set-up is not "
                "remembered. Mend or delete that file, then start again."
            )

    def update(self, **changes: Any) -> None:
        with self._lock:
            self.profile = self.profile.model_copy(update=changes)
            if self._damaged:
                return
            try:
                write_whole(self.path, self.profile.model_dump_json(indent=2))
                self.problem = ""
            except OSError as error:
                self.problem = f"The table set-up could not be saved: {_cause(error)}."

    def _read(self) -> Profile:
        stored = json.loads(self.path.read_bytes())
        if _Versioned.model_validate(stored).version > VERSION:
            raise NewerProfileError(
                f"{self.path} is from a newer version of the scorekeeper, and was left as it is. "
                "Upgrade, or choose another folder with --data-dir."
            )
        # Version 1 lacks only the logo. Its file stays as it is until something is changed.
        return Profile.model_validate(stored | {"version": VERSION})


def write_whole(path: Path, text: str) -> None:
    """A power cut leaves the old file or the new, never half of either. Only we can read it."""
    draft = path.with_suffix(".new")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    with draft.open("wb") as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'])) or 'all of it'}: {first['msg']}"
    return getattr(error, "strerror", None) or str(error)

"""One line of the doctor's report."""

from dataclasses import dataclass
from enum import StrEnum


class Grade(StrEnum):
    OK = "ok"
    NOTE = "note"
    """The table runs, but someone may want to act."""
    FAULT = "FAULT"


@dataclass(frozen=True)
class Finding:
    grade: Grade
    subject: str
    words: str

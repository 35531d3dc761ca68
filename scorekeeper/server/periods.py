"""The stretch of time that standings cover, in the table's own time zone."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum, auto
from urllib.parse import urlencode

from flask import abort

NIGHT_ENDS = time(5)
"""Games after midnight belong to the evening before."""

# Not every system can tell the local time outside these.
_EARLIEST, _LATEST = date(1970, 1, 3), date(2999, 1, 1)


class Range(StrEnum):
    TONIGHT = auto()
    DATES = auto()
    ALL = auto()


@dataclass(frozen=True)
class Period:
    range: Range
    first: date | None = None
    last: date | None = None

    @classmethod
    def of(cls, query: Mapping[str, str]) -> "Period":
        first, last = _day(query, "from"), _day(query, "to")
        if first and last and first > last:
            first, last = last, first
        wanted = query.get("range", Range.DATES if first or last else Range.TONIGHT)
        if wanted not in list(Range):
            abort(400, '"range" must be tonight, dates or all.')
        if wanted == Range.TONIGHT:
            evening = (datetime.now() - timedelta(hours=NIGHT_ENDS.hour)).date()
            return cls(Range.TONIGHT, evening, evening)
        if wanted == Range.DATES and (first or last):
            return cls(Range.DATES, first, last)
        return cls(Range.ALL)

    @property
    def bounds(self) -> tuple[datetime | None, datetime | None]:
        if self.first and self.range is Range.TONIGHT:
            return _start_of(self.first, NIGHT_ENDS), None
        since = _start_of(self.first) if self.first and self.first > _EARLIEST else None
        until = _start_of(min(self.last, _LATEST) + timedelta(days=1)) if self.last else None
        return since, until

    @property
    def query(self) -> str:
        days = {"from": self.first, "to": self.last} if self.range is Range.DATES else {}
        return urlencode({"range": self.range} | {key: day for key, day in days.items() if day})

    @property
    def title(self) -> str:
        first, last = (day and f"{day.day} {day:%B %Y}" for day in (self.first, self.last))
        if self.first and self.first == self.last:
            return f"{self.first:%A} {first}"
        if first and last:
            return f"{first} to {last}"
        return f"Since {first}" if first else f"Up to {last}" if last else "All time"

    @property
    def file_stem(self) -> str:
        if self.first == self.last:
            return str(self.first or "all-time")
        return f"{self.first or 'up'}-to-{self.last or 'now'}"


def _day(query: Mapping[str, str], key: str) -> date | None:
    text = query.get(key, "").strip()
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        abort(400, f'"{key}" must be a date, such as 2026-12-25.')


def _start_of(day: date, at: time = time.min) -> datetime:
    return datetime.combine(min(max(day, _EARLIEST), _LATEST), at).astimezone()

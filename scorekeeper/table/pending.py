"""The move in progress: what players have seen on screen that is not yet in the game's log.

It is stored as JSON beside the game, so its fields, and those of the referee's values, are a
stored format: add to them with defaults, and never rename one.
"""

import json
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from scorekeeper.table.referee import Referee

TAPS_REMEMBERED = 20
_BEFORE_RESTART = 2**48


@dataclass(frozen=True)
class Pending:
    tapped: tuple[int, ...] | None = None
    """Places in the open roll; None until one is tapped."""
    referee: Referee = field(default_factory=Referee)
    taps: tuple[str, ...] = ()
    """The ids of the latest taps that counted, so that one sent again does not."""


_SHAPE = TypeAdapter(Pending)


def dump(pending: Pending) -> str:
    plain = _SHAPE.dump_python(pending, warnings=False)
    return json.dumps(plain, default=_storable, separators=(",", ":"))


def load(text: str) -> Pending:
    return _SHAPE.validate_python(json.loads(text or "{}", object_hook=_from_before))


def _storable(value: Any) -> Any:
    if isinstance(value, bytes):
        return ""  # A die's picture stays in memory.
    return sorted(value) if isinstance(value, frozenset) else float(value)


def _from_before(fields: dict[str, Any]) -> dict[str, Any]:
    """A new watcher gives out its ids afresh, so the stored dice are moved out of their way."""
    if "faces" in fields and fields["id"]:
        fields["id"] -= _BEFORE_RESTART
    return fields

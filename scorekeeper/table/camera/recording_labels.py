"""What the watcher called and what the players made of it, as labels for clips and for stills."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from scorekeeper.vision.reading import Die, Reading, Spot, distance
from scorekeeper.vision.throws import Throw

Line = dict[str, Any]

_REST_BEFORE_CALL_S = 0.25
"""Nobody marks the moment of rest, so it is put the watcher's usual wait before the call."""
_FAR_LIKELIER = 10
_MOST_DICE = 6


@dataclass
class Call:
    clip: str
    time: float
    """From the start of the clip."""
    throw: Throw
    still: str
    seen: Reading
    """A plain reading of the still."""
    logo: int | None
    became: tuple[int, ...] | None = field(default=None, init=False)
    """The roll that it stands as in the game, if any."""


def clip_labels(clips: Sequence[str], calls: Sequence[Call]) -> Iterator[Line]:
    for clip in clips:
        own = [call for call in calls if call.clip == clip]
        yield {
            "file": clip,
            "throws": [
                {"values": sorted(faces), "rest_s": round(call.time - _REST_BEFORE_CALL_S, 2)}
                for call, faces in _rolls(own)
            ],
            "calls": [
                {
                    "time": round(call.time, 2),
                    "values": call.throw.values,
                    "sure": call.throw.sure,
                    "amends": call.throw.amends,
                    "became": call.became and sorted(call.became),
                }
                for call in own
            ],
            "labelled": "camera, corrected in play",
        }


def still_labels(calls: Sequence[Call]) -> Iterator[Line]:
    """A still is labelled only if every die in it is known, and boxed only if each place is."""
    for call, faces in _rolls(calls):
        throw = call.throw
        dice = (*throw.dice, *throw.stayed)
        found: list[Die | Spot] = [*call.seen.dice, *call.seen.suspects]
        hidden = any(all(distance(die, find) > die.size / 2 for find in found) for die in dice)
        if hidden or not all(die.sure for die in throw.stayed):
            continue
        stayed = [die.value for die in throw.stayed]
        line: Line = {"file": call.still, "values": sorted([*faces, *stayed])}
        placed = faces_by_die(throw.dice, faces)
        if placed and len(call.seen.dice) <= len(dice):
            line["boxes"] = list(map(_box, dice, [*placed, *stayed]))
        if call.logo and any(die.logo for die in dice):
            line["logo"] = call.logo
        yield line


def _rolls(calls: Sequence[Call]) -> Iterator[tuple[Call, tuple[int, ...]]]:
    """The calls that stand as rolls. An amendment that stands takes the place of its throw."""
    standing = {(call.clip, call.throw.id or call.still): call for call in calls if call.became}
    for call in standing.values():
        yield call, call.became or ()


def faces_by_die(dice: Sequence[Die], faces: tuple[int, ...]) -> tuple[int, ...] | None:
    """Which die shows which of the corrected faces, unless that is in doubt."""
    read = tuple(die.value for die in dice)
    if sorted(read) == sorted(faces):
        return read
    if not len(faces) == len(dice) <= _MOST_DICE:
        return None

    def likelihood(order: tuple[int, ...]) -> float:
        return math.prod(die.faces[face - 1] + 1e-6 for die, face in zip(dice, order, strict=True))

    best, *others = sorted(set(itertools.permutations(faces)), key=likelihood, reverse=True)
    return None if others and likelihood(best) < _FAR_LIKELIER * likelihood(others[0]) else best


def _box(die: Die, value: int) -> Line:
    size = round(die.size)
    return {"value": value, "x": round(die.x), "y": round(die.y), "width": size, "height": size}

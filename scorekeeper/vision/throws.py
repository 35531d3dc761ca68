"""What the watcher says about a stream of frames."""

import math
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum

from scorekeeper.vision.doubt import Doubt, is_sure
from scorekeeper.vision.reading import Die


@dataclass(frozen=True)
class FollowedDie(Die):
    """A die followed across frames; its reading combines all the looks at it."""

    id: int
    """Stays the same while the die lies, or is slid, in view."""
    picture: bytes = field(default=b"", repr=False, compare=False, kw_only=True)
    """A small square JPEG of it, from the clearest look. Never stored."""
    unaided: "FollowedDie | None" = field(default=None, repr=False, compare=False, kw_only=True)
    """The reader's own reading, if it has since been weighed against the table's known faces."""


@dataclass(frozen=True)
class Throw:
    """Dice that tumbled in and came to rest together."""

    time: float
    dice: tuple[FollowedDie, ...]
    """Empty only with `Doubt.GAP`: the table changed unseen, and no new die lies there."""
    stayed: tuple[FollowedDie, ...] = ()
    """The other dice in view: left lying, slid aside or put down, in the rolling area or not."""
    complete: bool = True
    """False if something that may be one more die came with them."""
    amends: bool = False
    """Replaces the throw before it: a die arrived late, or could be seen only now."""
    tumbled: bool = True
    """False if nobody saw them thrown, so that they are only to be offered as a roll."""
    _: KW_ONLY
    id: int = 0
    """Rises with each throw that a watcher calls. An amendment has the id of what it replaces."""
    together: float = 1.0
    """The probability that these dice, no more and no fewer, were one throw."""
    doubts: frozenset[Doubt] = frozenset()
    """The reasons against the throw as a whole. Each die has its own besides."""

    @property
    def values(self) -> list[int]:
        return sorted(die.value for die in self.dice)

    @property
    def probability(self) -> float:
        """That `values` is what was thrown."""
        return self.together * math.prod(die.probability for die in self.dice)

    @property
    def sure(self) -> bool:
        doubts = self.doubts.union(*(die.doubts for die in self.dice))
        return self.complete and self.tumbled and is_sure(self.probability, doubts)


class Activity(StrEnum):
    READY = "ready"
    MOVING = "moving"
    READ = "read"


@dataclass(frozen=True)
class TableInView:
    """The table after one frame."""

    activity: Activity
    dice: tuple[FollowedDie, ...] = ()
    """Every die lying in the rolling area, in the frame's pixels."""
    throw: Throw | None = None
    """Set on the one frame at which a throw is called."""

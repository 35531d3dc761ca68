"""What the watcher says about a stream of frames."""

from dataclasses import dataclass
from enum import StrEnum

from scorekeeper.vision.reading import Die


@dataclass(frozen=True)
class FollowedDie(Die):
    """A die followed across frames; `faces` and `sure` combine all the looks at it."""

    id: int
    """Stays the same while the die lies, or is slid, in view."""


@dataclass(frozen=True)
class Throw:
    """Dice that tumbled in and came to rest together."""

    time: float
    dice: tuple[FollowedDie, ...]
    stayed: tuple[FollowedDie, ...] = ()
    """The other dice in view: left lying, slid aside or put down by hand."""
    complete: bool = True
    """False if something that may be one more die came with them."""
    amends: bool = False
    """Replaces the throw before it: a die arrived late, or could be seen only now."""
    tumbled: bool = True
    """False if they came from under a hand or a cup, with new faces: perhaps no throw at all."""

    @property
    def values(self) -> list[int]:
        return sorted(die.value for die in self.dice)

    @property
    def sure(self) -> bool:
        return self.complete and self.tumbled and all(die.sure for die in self.dice)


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

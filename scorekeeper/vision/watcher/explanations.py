"""Accounts of what became of each die that came to rest. No pixels here."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto

from scorekeeper.vision.reading import distance
from scorekeeper.vision.watcher.sightings import Rest


class Fate(Enum):
    THROWN = auto()
    MOVED = auto()
    """A missing die with the same face: slid, put down, jogged, or never gone at all."""
    KNOCKED = auto()
    """A missing die that was pushed, and may have fallen onto another face."""
    PLACED = auto()
    """Left by a hand or a cup, showing a face that no missing die explains."""
    OVERLOOKED = auto()
    """It lay there all along."""
    PAUSED = auto()
    """It rolled on."""
    DRAWN = auto()
    """A screen shows it."""
    NO_DIE = auto()

    @property
    def on_table(self) -> bool:
        return self not in (Fate.PAUSED, Fate.DRAWN, Fate.NO_DIE)


@dataclass(frozen=True)
class Entry:
    rest: Rest
    fate: Fate
    source: Rest | None = None
    """The missing die that it is."""
    unaided: bool = False
    """It skidded with no hand on it. One jolt of the table explains any number of these."""

    @property
    def brought(self) -> bool:
        """A hand carried it here."""
        if self.source is None:
            return self.fate is Fate.PLACED
        return not self.pushed and distance(self.source.spot, self.rest.spot) > self.rest.spot.size

    @property
    def known(self) -> bool:
        """It is taken for one of the set. A knot in the wood may pass for a die, but not surely."""
        if self.fate is Fate.OVERLOOKED:
            return bool(self.rest.die and self.rest.die.sure)
        return self.fate.on_table

    @property
    def new_face(self) -> bool:
        """A hand left it showing a face that none of the dice showed before."""
        now, before = self.rest.die, self.source and self.source.die
        turned = bool(now and before and now.sure and now.value != before.value)
        return self.fate is Fate.PLACED or (self.fate is Fate.MOVED and turned)

    @property
    def pushed(self) -> bool:
        return self.unaided or self.fate is Fate.KNOCKED


@dataclass(frozen=True)
class Explanation:
    entries: tuple[Entry, ...]
    weight: float

    def with_fate(self, fate: Fate) -> list[Rest]:
        return [entry.rest for entry in self.entries if entry.fate is fate]

    @property
    def roll(self) -> tuple[int, ...]:
        """The dice thrown into the rolling area, with 0 for one that could not be read."""
        thrown = (rest for rest in self.with_fate(Fate.THROWN) if rest.in_area)
        return tuple(sorted(rest.die.value if rest.die else 0 for rest in thrown))


@dataclass(frozen=True)
class Balance:
    """Explanations, the likeliest first, with weights that add up to 1."""

    explanations: tuple[Explanation, ...]

    @property
    def rolls(self) -> dict[tuple[int, ...], float]:
        """The probability of each roll. The empty one is no throw."""
        chances: dict[tuple[int, ...], float] = defaultdict(float)
        for explanation in self.explanations:
            chances[explanation.roll] += explanation.weight
        return chances

    def best_for(self, roll: tuple[int, ...]) -> Explanation:
        return next(each for each in self.explanations if each.roll == roll)

    def chance(self, rest: Rest, fate: Fate) -> float:
        return sum(
            each.weight
            for each in self.explanations
            if any(other is rest for other in each.with_fate(fate))
        )

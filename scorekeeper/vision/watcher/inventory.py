"""The dice that have been accounted for: those in view, and those gone since the last throw."""

import itertools
import secrets
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from scorekeeper.vision.reading import Spot
from scorekeeper.vision.throws import FollowedDie
from scorekeeper.vision.watcher.explanations import Explanation, Fate
from scorekeeper.vision.watcher.ledger import Books
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import Rest, Whereabouts

_die_ids = itertools.count(secrets.randbits(40))
"""A new watcher's dice must not be taken for those of the last, even after a restart."""


@dataclass(frozen=True)
class _Known:
    id: int
    rest: Rest
    counts: bool
    """False if it was thrown out of the rolling area."""

    @property
    def die(self) -> FollowedDie:
        assert self.rest.die is not None
        return replace(self.rest.die, x=self.rest.spot.x, y=self.rest.spot.y, id=self.id)


class Inventory:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._known: dict[int, _Known] = {}
        self._screens: deque[Spot] = deque(maxlen=4 * settings.set_size)
        self._set_aside: deque[Spot] = deque(maxlen=settings.set_size)
        self._set_size = settings.set_size

    @property
    def keys(self) -> Collection[int]:
        return self._known.keys()

    @property
    def lying(self) -> list[Rest]:
        return [known.rest for known in self._known.values() if known.rest.in_place]

    def die(self, rest: Rest) -> FollowedDie:
        return self._known[rest.key].die

    def follow(self, rests: Mapping[int, Rest]) -> None:
        """A die keeps the reading with which it was accounted for."""
        for key, known in self._known.items():
            rest = rests.get(key) or replace(known.rest, whereabouts=Whereabouts.GONE)
            self._known[key] = replace(known, rest=replace(rest, die=known.rest.die))

    def books(self, time: float, flurry: float) -> Books:
        missing = [known.rest for known in self._known.values() if not known.rest.in_place]
        missing.sort(key=lambda rest: -rest.until)
        room = self._set_size - len(self.lying)
        # The set has only so many dice, so those that went longest ago have been back since.
        lately = sum(time - rest.until < self._settings.held_s for rest in missing)
        places = tuple(self._screens), tuple(self._set_aside)
        return Books(self.lying, missing[: max(room, lately)], room, *places, flurry)

    def enter(self, explanation: Explanation) -> None:
        drawn = [r.spot for r in explanation.with_fate(Fate.DRAWN) if r.die and r.die.sure]
        if len(drawn) > 2:
            self._screens.extend(drawn)
        thrown = {rest.key for rest in explanation.with_fate(Fate.THROWN)}
        for entry in sorted(explanation.entries, key=lambda entry: entry.rest.since):
            rest = entry.rest
            if rest.die is None or not entry.known:
                continue
            if entry.brought and entry.source and rest.in_place:
                self._set_aside.append(rest.spot)
            source = self._known.get(entry.source.key) if entry.source else None
            if source and source.rest.key not in thrown:
                del self._known[source.rest.key]
            counts = rest.in_area or rest.key not in thrown
            self._known[rest.key] = _Known(source.id if source else next(_die_ids), rest, counts)
        self._set_size = max(self._settings.set_size if thrown else self._set_size, len(self.lying))

    def forget_the_gone(self, thrown: Iterable[FollowedDie]) -> None:
        """Dice that were taken before a throw do not come back after it."""
        ids = {die.id for die in thrown}
        self._known = {
            key: known
            for key, known in self._known.items()
            if known.id in ids or known.rest.whereabouts is not Whereabouts.GONE
        }

    def beside(self, dice: Iterable[FollowedDie]) -> tuple[FollowedDie, ...]:
        """A die under a hand is taken to be there still, unless the set has no room for it."""
        ids = {die.id for die in dice}
        others = [known for known in self._known.values() if known.id not in ids and known.counts]
        seen = [known.die for known in others if known.rest.in_place]
        hidden = [known.die for known in others if known.rest.whereabouts is Whereabouts.HIDDEN]
        room = len(ids) + len(seen) + len(hidden) <= self._set_size
        return (*seen, *hidden) if room else tuple(seen)

    def holds(self, dice: Collection[FollowedDie], found: Collection[int], new: int) -> bool:
        """Are these all still there, beside so many `new` ones? The rests `found` were moved."""
        room = len(dice) + new <= self._set_size
        there = {
            known.id
            for key, known in self._known.items()
            if known.rest.in_place
            or key in found
            or (room and known.rest.whereabouts is Whereabouts.HIDDEN)
        }
        return all(die.id in there for die in dice)

"""Balances the books: weighs whole explanations of the dice that came and the dice that left.

An explanation gives every new rest a fate, and links those that were moved to dice that went
missing. Its weight is the product of the odds of its parts. No pixels here.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from scorekeeper.vision.reading import Spot, distance
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import Arrival, Rest, Whereabouts

_BEAM = 200
"""Part explanations that are carried on from one die to the next."""
_FACES = 6
_MISREAD = 0.003
"""The chance that two readings of one face differ, however sure both are."""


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

    def thrown(self, rest: Rest) -> float:
        """The probability that it was thrown."""
        return sum(
            each.weight
            for each in self.explanations
            if any(other is rest for other in each.with_fate(Fate.THROWN))
        )


@dataclass(frozen=True)
class Books:
    """What was known before the new dice came."""

    lying: Sequence[Rest]
    missing: Sequence[Rest]
    room: int
    """How many of the set are not known to lie elsewhere."""
    screens: Sequence[Spot]
    """Where pictures of dice have been drawn."""
    flurry: float
    """Things have been in flight, with hardly a break, since this time."""


class Ledger:
    def __init__(self, new: Sequence[Rest], books: Books, settings: Settings) -> None:
        self._new = sorted(new, key=lambda rest: -rest.presence)
        self._books, self._missing, self._odds = books, books.missing, settings
        self._tumbling = {
            rest.key: rest.presence * (rest.came(Arrival.TUMBLED) + rest.came(Arrival.UNSEEN))
            for rest in new
        }
        best = max(self._tumbling.values())
        landed = [rest.since for rest in new if self._tumbling[rest.key] >= 0.6 * best]
        self._first, self._last = min(landed), max(landed)
        self._began = min(books.flurry + settings.together_s, self._first)

    def balance(self) -> Balance:
        explanations = [*self._explain(throw=False), *self._explain(throw=True)]
        explanations.sort(key=lambda each: -each.weight)
        total = sum(each.weight for each in explanations)
        return Balance(tuple(Explanation(e.entries, e.weight / total) for e in explanations))

    def _explain(self, throw: bool) -> Iterator[Explanation]:
        """The likeliest explanations in which there was a throw, or in which there was none."""
        beam: list[tuple[float, tuple[Entry, ...]]] = [(1.0, ())]
        for rest in self._new:
            options = [option for option in self._options(rest, throw) if option[0] > 0]
            least = 1e-4 * max(odds for odds, entry in options if entry.source is None)
            beam = [
                (weight * odds, (*entries, entry))
                for odds, entry in options
                if odds > least
                for weight, entries in beam
                if entry.source is None or all(entry.source is not e.source for e in entries)
            ]
            beam = sorted(beam, key=lambda part: -part[0])[:_BEAM]
        for weight, entries in beam:
            if any(entry.fate is Fate.THROWN for entry in entries) == throw:
                yield Explanation(entries, weight * self._as_a_whole(entries))

    def _as_a_whole(self, entries: Sequence[Entry]) -> float:
        odds = self._odds
        found = {entry.source.key for entry in entries if entry.source}
        lately = [rest for rest in self._missing if self._first - rest.until < odds.history_s]
        taken = [rest.touched for rest in lately if rest.key not in found]
        vanished = odds.shaken if taken.count(0) > 1 else odds.vanished
        dice = sum(entry.fate.on_table for entry in entries)
        dice -= len(found & {rest.key for rest in self._new})
        thrown = [self._tumbling[e.rest.key] for e in entries if e.fate is Fate.THROWN]
        pushed = any(
            entry.source and entry.pushed and not entry.source.touched for entry in entries
        )
        return (
            max(min(taken, default=1), vanished * (odds.jolted if pushed else 1))
            * (odds.bumped if any(entry.unaided for entry in entries) else 1)
            * odds.two_hands ** self._out_of_reach(entries)
            * odds.seventh_die ** max(0, len(thrown) - odds.set_size)
            * odds.extra_die ** max(0, dice - self._books.room)
            * min(1, odds.unwitnessed + (max(thrown, default=1) / odds.worth_offering) ** 2)
        )

    def _out_of_reach(self, entries: Sequence[Entry]) -> int:
        """How many of the dice that a hand brought were too far from those it left before."""
        odds = self._odds
        brought = sorted(
            (e.rest for e in entries if e.brought and not e.rest.came(Arrival.UNSEEN)),
            key=lambda rest: rest.since,
        )
        return sum(
            all(
                distance(rest.spot, other.spot) / rest.spot.size
                > odds.hand_span + odds.hand_speed * (rest.since - other.since)
                for other in brought[:place]
            )
            for place, rest in enumerate(brought[1:], 1)
        )

    def _options(self, rest: Rest, throw: bool) -> Iterator[tuple[float, Entry]]:
        odds, die = self._odds, rest.presence
        unseen, found = rest.came(Arrival.UNSEEN), rest.came(Arrival.FOUND)
        tumbled, handled = rest.came(Arrival.TUMBLED), rest.came(Arrival.HANDLED)
        appeared = rest.came(Arrival.APPEARED)
        early = max(0, self._began - odds.together_s - rest.since) / odds.together_s
        late = max(0, rest.since - self._last - odds.together_s) / odds.together_s
        # A hand that throws is not setting dice down, and a tablet draws the roll only afterwards.
        besides = min(1, odds.busy_hand * math.exp(min(6 * (early + late), 9))) if throw else 1

        yield max(1 - die, 1e-6), Entry(rest, Fate.NO_DIE)
        after = max(0, (rest.since - self._last) / odds.drawn_after_s - 1)
        not_at_once = max(besides, 1 - math.exp(-after))
        yield die * self._drawn(rest) * not_at_once, Entry(rest, Fate.DRAWN)
        yield die * found, Entry(rest, Fate.OVERLOOKED)
        yield (
            die * (handled + unseen) * besides * odds.turned * (odds.swapped if throw else 1),
            Entry(rest, Fate.PLACED),
        )
        if throw:
            others = max((p for key, p in self._tumbling.items() if key != rest.key), default=0)
            # A hand-held camera may have to turn to find one of the dice just thrown.
            in_view = found if rest.die and self._first <= rest.since else 0
            hidden = (handled + appeared * math.exp(-after)) * odds.uncovered + in_view
            hidden = others * hidden + appeared * math.exp(-after) * odds.too_fast
            chance = tumbled + unseen + hidden * math.exp(-3 * (early + late))
            if not rest.in_place and rest.until < self._first:  # Gone before any other landed.
                chance *= odds.fumbled if tumbled > 0.5 else odds.least_chance
            yield die * chance, Entry(rest, Fate.THROWN)
        if not (rest.in_place or found):
            yield die * self._rolled_on(rest, throw), Entry(rest, Fate.PAUSED)
        if rest.die:
            yield from self._links(rest, throw, besides)

    def _drawn(self, rest: Rest) -> float:
        """A screen stays where it is, and shows the faces that were thrown."""
        odds, appeared = self._odds, rest.came(Arrival.APPEARED)
        if any(
            distance(spot, rest.spot) < odds.push_reach * spot.size for spot in self._books.screens
        ):
            return odds.drawn * (appeared + rest.came(Arrival.HANDLED) + odds.animated)
        echo = any(
            rest.die
            and other.die
            and other.die.value == rest.die.value
            and other.came(Arrival.APPEARED) < 0.5
            and 0 < rest.since - other.since < (math.inf if other.in_place else odds.history_s)
            for other in (*self._new, *self._books.lying, *self._missing)
        )
        return appeared * (odds.drawn if echo else odds.drawn_anew)

    def _rolled_on(self, rest: Rest, throw: bool) -> float:
        """A die that left its place untouched had only paused, if another stopped soon after."""
        odds = self._odds
        followed = any(
            0 < other.since - rest.until < 3 * odds.push_s
            and other.die is not None
            and distance(other.spot, rest.spot) < 4 * odds.push_reach * rest.spot.size
            for other in self._new
        )
        if rest.touched > 0.5 and rest.brief:
            return odds.glanced if throw else 1 / odds.glanced
        if rest.touched > 0.5:
            return odds.fumbled if followed else odds.least_chance
        hardly = rest.brief or rest.until - rest.since < odds.rest_s
        return 1 / odds.least_chance if followed or hardly else odds.vanished

    def _links(self, rest: Rest, throw: bool, besides: float) -> Iterator[tuple[float, Entry]]:
        """The ways in which it may be a die that went missing."""
        odds, die = self._odds, rest.presence
        sources = self._sources(rest)
        tumbled, handled = rest.came(Arrival.TUMBLED), rest.came(Arrival.HANDLED)
        unseen = rest.came(Arrival.UNSEEN) + rest.came(Arrival.APPEARED) * odds.too_fast
        by_hand = (handled + unseen) * besides
        # Where several dice left untouched, it is no coincidence that one lands near by.
        jolt = (
            sum(not each.touched and rest.since - each.until < odds.slide_s for each in sources) > 1
        )
        toppled = odds.toppled * (odds.jolted if jolt else 1)
        fresh = sum(self._freshness(source, rest) for source in sources)
        for source in sources:
            apart = distance(source.spot, rest.spot) / rest.spot.size
            away = rest.since - source.until
            if away < 0 and apart > odds.same_place:
                continue  # Both were in view at once.
            face = _same_face(source, rest)
            soon = math.exp(-((max(away, 0) / odds.push_s) ** 2))
            pushed = soon * math.exp(-apart / odds.push_reach)
            lately = max(0, 1 - max(away, 0) / odds.slide_s)
            moved = by_hand * odds.put_down * self._freshness(source, rest) / fresh
            near = math.exp(-(apart**2))
            moved += tumbled * besides * lately * (odds.slid_unseen + odds.misplaced * near)
            moved += (away < -odds.push_s) / odds.least_chance  # One die, followed twice.
            moved += source.touched * pushed * odds.fumbled * besides
            if apart < odds.same_place:
                seen_empty = source.whereabouts is Whereabouts.GONE and away > odds.push_s
                moved += rest.came(Arrival.FOUND) if seen_empty else 1 - tumbled
                moved += tumbled * soon * odds.bumped
            yield die * face * max(moved, 0), Entry(rest, Fate.MOVED, source)
            alone = pushed * (1 - source.touched)
            skidded = alone + odds.misplaced * besides * self._in_step(rest, source)
            yield die * face * skidded, Entry(rest, Fate.MOVED, source, unaided=True)
            hit = alone * (odds.knocked if throw else toppled) * (1 + face) / 2
            fumbled = source.touched * pushed * odds.fumbled * by_hand
            yield die * (hit + fumbled), Entry(rest, Fate.KNOCKED, source)

    def _sources(self, rest: Rest) -> list[Rest]:
        left = [
            each
            for each in self._new
            if each.die
            and not each.in_place
            and each.since < rest.since
            and (each.came(Arrival.FOUND) or (each.touched and not each.brief))
        ]
        return [*self._missing, *left]

    def _in_step(self, rest: Rest, source: Rest) -> bool:
        """Did another die jump just as far, the same way? Over a bare table, that is the camera."""
        jumps = self._jumps
        return (source.key, rest.key) in jumps and any(
            math.dist(jump, jumps[source.key, rest.key]) < self._odds.same_place
            for (left, came), jump in jumps.items()
            if left != source.key and came != rest.key
        )

    @cached_property
    def _jumps(self) -> dict[tuple[int, int], tuple[float, float]]:
        """From each die that has just gone untouched, to each new one with its face, in widths."""
        return {
            (source.key, rest.key): (
                (rest.spot.x - source.spot.x) / rest.spot.size,
                (rest.spot.y - source.spot.y) / rest.spot.size,
            )
            for rest in self._new
            for source in self._sources(rest)
            if source.touched < 1
            and rest.since - source.until < self._odds.slide_s
            and _same_face(source, rest) > _FACES / 2
        }

    def _freshness(self, source: Rest, rest: Rest) -> float:
        return 0.1 + math.exp(-max(rest.since - source.until, 0) / self._odds.carried_s)


def _same_face(one: Rest, other: Rest) -> float:
    """How much likelier their readings are if they show one face than if each was thrown."""
    if one.die is None or other.die is None:
        return 1
    same = sum(a * b for a, b in zip(one.die.faces, other.die.faces, strict=True))
    trust = (1 - _MISREAD) if one.die.sure and other.die.sure else 0.9
    return _FACES * same * trust + 1 - trust

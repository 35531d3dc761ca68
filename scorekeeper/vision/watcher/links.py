"""The odds that a die which came to rest is one that went missing: moved, or knocked."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

from scorekeeper.vision.reading import Spot, distance
from scorekeeper.vision.watcher.explanations import Entry, Fate
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import Arrival, Rest, Whereabouts

_FACES = 6
_MISREAD = 0.003
"""The chance that two readings of one face differ, however sure both are."""


class Links:
    def __init__(
        self,
        new: Sequence[Rest],
        missing: Sequence[Rest],
        set_aside: Sequence[Spot],
        settings: Settings,
    ) -> None:
        self._new, self._missing, self._set_aside, self._odds = new, missing, set_aside, settings

    def of(self, rest: Rest, throw: bool, besides: float) -> Iterator[tuple[float, Entry]]:
        """`throw` says that others were thrown, and `besides` how far that rules out handling."""
        odds, sources = self._odds, self._sources(rest)
        tumbled = rest.came(Arrival.TUMBLED)
        unseen = rest.came(Arrival.UNSEEN) + rest.came(Arrival.APPEARED) * odds.too_fast
        by_hand = (rest.came(Arrival.HANDLED) + unseen) * besides
        fresh = sum(self._freshness(source, rest) for source in sources)
        # Where several dice left untouched, it is no coincidence that one lands near by.
        jolted = sum(not s.touched and rest.since - s.until < odds.slide_s for s in sources) > 1
        hit = odds.knocked if throw else odds.toppled * (odds.jolted if jolted else 1)
        grouped = odds.grouped if self._in_a_group(rest) else 1
        for source in sources:
            apart = distance(source.spot, rest.spot) / rest.spot.size
            if rest.since < source.until and apart > odds.same_place:
                continue  # Both were in view at once.
            away = max(0, rest.since - source.until)
            far = apart / odds.push_reach + (apart / odds.longest_push) ** 2
            pushed = math.exp(-((away / odds.push_s) ** 2) - far)
            alone, fumbled = pushed * (1 - source.touched), pushed * source.touched * odds.fumbled
            put_down = by_hand * odds.put_down * self._freshness(source, rest) / fresh
            at_once = max(0, 1 - away / odds.slide_s)
            slid = (odds.slid_unseen * at_once + odds.misplaced * math.exp(-(apart**2))) * at_once
            slid = tumbled * (slid + odds.hand_unseen * (grouped > 1))
            stayed = self._stayed(rest, source) if apart < odds.same_place else 0
            skidded = alone + odds.misplaced * besides * self._in_step(rest, source)

            face = _same_face(source, rest)
            moved = (put_down + slid * besides) * grouped + stayed + fumbled * besides
            yield face * moved, Entry(rest, Fate.MOVED, source)
            yield face * skidded, Entry(rest, Fate.MOVED, source, unaided=True)
            knocked = alone * hit * (1 + face) / 2 + fumbled * by_hand
            if not (throw or source.touched) and apart < odds.same_place and away < odds.amend_s:
                knocked += odds.knocked  # It went on spinning, or teetered.
            yield knocked, Entry(rest, Fate.KNOCKED, source)

    def _in_a_group(self, rest: Rest) -> bool:
        """Does it lie where a hand has put other dice, now or in earlier turns?"""
        handled = [
            each.spot
            for each in self._new
            if each is not rest and each.die and each.in_place
            if each.came(Arrival.HANDLED) > 0.5 or self._beside(each, self._set_aside)
        ]
        return self._beside(rest, (*handled, *self._set_aside))

    def _beside(self, rest: Rest, places: Sequence[Spot]) -> bool:
        reach = self._odds.group_reach * rest.spot.size
        return any(distance(spot, rest.spot) < reach for spot in places)

    def _stayed(self, rest: Rest, source: Rest) -> float:
        """That it never left this place."""
        odds, away = self._odds, rest.since - source.until
        if away < -odds.push_s:  # One die, followed twice.
            return 1 / odds.least_chance
        if away > odds.push_s and source.whereabouts is Whereabouts.GONE:
            return rest.came(Arrival.FOUND)
        return 1 - rest.came(Arrival.TUMBLED) * (1 - odds.bumped * (away < odds.push_s))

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

"""Balances the books: weighs whole explanations of the dice that came and the dice that left.

An explanation gives every new rest a fate, and links those that were moved to dice that went
missing. Its weight is the product of the odds of its parts.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scorekeeper.vision.reading import Spot, distance
from scorekeeper.vision.watcher.explanations import Balance, Entry, Explanation, Fate
from scorekeeper.vision.watcher.links import Links
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import Arrival, Rest, Whereabouts

_BEAM = 200
"""Part explanations that are carried on from one die to the next."""


@dataclass(frozen=True)
class Books:
    """What was known before the new dice came."""

    lying: Sequence[Rest]
    missing: Sequence[Rest]
    room: int
    """How many of the set are not known to lie elsewhere."""
    screens: Sequence[Spot]
    """Where pictures of dice have been drawn."""
    set_aside: Sequence[Spot]
    """Where hands have put dice."""
    flurry: float
    """Things have been in flight, with hardly a break, since this time."""


class Ledger:
    def __init__(self, new: Sequence[Rest], books: Books, settings: Settings) -> None:
        self._new = sorted(new, key=lambda rest: -rest.presence)
        self._books, self._missing, self._odds = books, books.missing, settings
        self._links = Links(self._new, books.missing, books.set_aside, settings)
        self._tumbling = {
            rest.key: rest.presence * (rest.came(Arrival.TUMBLED) + rest.came(Arrival.UNSEEN))
            for rest in new
        }
        self._on_screen = {
            rest.key
            for rest in new
            for spot in books.screens
            if distance(spot, rest.spot) < settings.push_reach * spot.size
        }
        # What a screen draws after a throw must not seem to be the end of that throw.
        witnesses = [rest for rest in new if rest.key not in self._on_screen] or new
        best = max(self._tumbling[rest.key] for rest in witnesses)
        landed = [rest.since for rest in witnesses if self._tumbling[rest.key] >= 0.6 * best]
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
        # To be glimpsed on its way does not explain where a die went.
        lately += [e.rest for e in entries if e.source and e.rest.whereabouts is Whereabouts.GONE]
        gone = [rest for rest in lately if rest.key not in found]
        # What was never surely a die needs no hand to take it.
        taken = [max(rest.touched, 1 - rest.presence) for rest in gone]
        several_untouched = 1 - sorted([1, 1, *(rest.touched for rest in gone)])[1]
        vanished = max(odds.vanished, odds.shaken * several_untouched)
        dice = sum(entry.known for entry in entries)
        dice -= len(found & {rest.key for rest in self._new})
        thrown = [self._tumbling[e.rest.key] for e in entries if e.fate is Fate.THROWN]
        drawn = [entry.rest for entry in entries if entry.fate is Fate.DRAWN]
        alone = sum(rest.key not in self._on_screen and self._alone(rest, drawn) for rest in drawn)
        first_screen = 0 < alone == len(drawn) and not self._books.screens
        among_drawn = sum(
            e.rest.came(Arrival.APPEARED)
            for e in entries
            if e.fate is Fate.THROWN and len(drawn) > 1 and not self._alone(e.rest, drawn)
        )
        pushed = any(
            entry.source and entry.pushed and not entry.source.touched for entry in entries
        )
        return (
            max(min(taken, default=1), vanished * (odds.jolted if pushed else 1))
            * (odds.bumped if any(entry.unaided for entry in entries) else 1)
            * odds.drawn_alone**alone
            * odds.on_screen**among_drawn
            * (odds.first_screen ** (1 + (len(thrown) > 1)) if first_screen else 1)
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

        # What tumbles in among dice, and looks like one, is seldom anything else.
        company = self._another_tumbled(rest, before=rest.since + 2 * odds.together_s)
        among_dice = tumbled * company * (throw and rest.die is not None)
        no_die = max(1 - die, 1e-6) * (1 - among_dice * (1 - odds.stray))
        # A die stays until a hand takes it. A glint, or a figure on a screen, need not.
        faded = rest.die and not (rest.in_place or rest.touched)
        yield no_die / (odds.vanished if faded else 1), Entry(rest, Fate.NO_DIE)
        after = max(0, (rest.since - self._last) / odds.drawn_after_s - 1)
        not_at_once = max(besides, 1 - math.exp(-after))
        yield die * self._drawn(rest) * not_at_once, Entry(rest, Fate.DRAWN)
        if rest.key in self._on_screen:
            die *= odds.on_screen + tumbled * (1 - odds.on_screen)
        sooner = 1 - math.exp(-max(0, (self._first - rest.since) / odds.together_s - 1))
        yield die * (found + appeared * sooner * odds.unnoticed), Entry(rest, Fate.OVERLOOKED)
        yield (
            die * (handled + unseen) * besides * odds.turned * (odds.swapped if throw else 1),
            Entry(rest, Fate.PLACED),
        )
        if throw:
            # A hand-held camera may have to turn to find one of the dice just thrown.
            in_view = found if rest.die and self._first <= rest.since else 0
            in_view *= rest.key not in self._on_screen
            hidden = (handled + appeared * math.exp(-after)) * odds.uncovered + in_view
            hidden *= self._another_tumbled(rest)
            hidden += appeared * math.exp(-after) * odds.too_fast
            hidden *= 1 if rest.die else odds.unread_and_unseen
            chance = tumbled + unseen + hidden * math.exp(-3 * (early + late))
            chance *= 1 if rest.die else math.exp(-early)
            if not rest.in_place and rest.until < self._first:  # Gone before any other landed.
                chance *= odds.fumbled if tumbled > 0.5 else odds.least_chance
            yield die * chance, Entry(rest, Fate.THROWN)
        if not (rest.in_place or found):
            yield die * self._rolled_on(rest, throw), Entry(rest, Fate.PAUSED)
        if rest.die:
            for chance, entry in self._links.of(rest, throw, besides):
                yield die * chance, entry

    def _another_tumbled(self, rest: Rest, before: float = math.inf) -> float:
        """The chance of that, among the new dice that stopped `before` this time."""
        others = (each for each in self._new if each is not rest and each.since < before)
        return max((self._tumbling[each.key] for each in others), default=0)

    def _alone(self, rest: Rest, drawn: Sequence[Rest]) -> bool:
        reach = self._odds.drawn_reach * rest.spot.size
        return all(other is rest or distance(other.spot, rest.spot) > reach for other in drawn)

    def _drawn(self, rest: Rest) -> float:
        """A screen stays where it is, and shows the faces that were thrown."""
        odds, appeared = self._odds, rest.came(Arrival.APPEARED)
        if rest.key in self._on_screen:
            return odds.drawn * (1 - rest.came(Arrival.TUMBLED) + odds.animated)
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
            return odds.fumbled if followed and not throw else odds.least_chance
        hardly = rest.brief or rest.until - rest.since < odds.rest_s
        return 1 / odds.least_chance if followed or hardly else odds.vanished

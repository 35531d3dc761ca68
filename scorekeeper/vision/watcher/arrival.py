"""Looks back from a lying die: since when has it lain there, and how did it come?"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from scorekeeper.vision.reading import Frame, Spot, distance
from scorekeeper.vision.watcher.changes import share_stirred
from scorekeeper.vision.watcher.history import Box, History, Look
from scorekeeper.vision.watcher.motion import Picture
from scorekeeper.vision.watcher.patches import Match, find, patch_at
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import Arrival

Locate = Callable[[Frame, Box, float], list[Spot]]
"""Finds what looks like dice of some size in a part of a frame."""


class Clues(NamedTuple):
    """What the frames before a die stopped show, each from 0 to 1.

    Hands and things in flight are told by movement, which shadows mislead. Glimpses are the
    locator's, which blur misleads.
    """

    always: float
    covered: float
    """A hand was over its place."""
    beside: float
    """A hand was close by, and for how long."""
    about: float
    """A hand, or what may be one, was anywhere near."""
    flight: float
    """Something small was moving towards it, and for how long."""
    glimpsed: float
    """A die was seen on its way there, and how often."""
    travel: float
    """That thing, or that die, came from some way off."""
    unturned: float
    """It looked on its way as it looks now, so it slid."""
    stirred: float
    """Much of the table around it changed as it came. This shows a hand that nothing else does."""
    familiar: float
    """Its place looked much the same well before it came, as the table's own pattern does."""


@dataclass(frozen=True)
class Sight:
    """A die at rest in one frame."""

    look: Look
    match: Match


def earlier_sights(
    history: History, look: Look, spot: Spot, patch: Picture, settings: Settings
) -> list[Sight]:
    """The frames before `look` that show the die just where it is, the newest first."""
    sights: list[Sight] = []
    last, failed_s, least = look, 0.0, 0.0
    for earlier in history.before(look):
        place = earlier.place_of(spot, last)
        if earlier.margin(place) < 0:
            break
        match = find(earlier.frame, place, patch)
        hand = earlier.hand_near(place, 0.6) >= settings.covered
        if match.likeness >= least and at_rest(match, place, spot, hand, settings):
            sights.append(Sight(earlier, match))
            spot, last, failed_s = match.spot, earlier, 0
        elif not hand:
            # Before it moved, a fair match may be the cloth, or a like face.
            if earlier.flying_at(place) or match.likeness < settings.lying_match:
                least = settings.unturned_match
            failed_s += earlier.unseen_s
            if failed_s > settings.lost_s:
                break
    return sights


def since_it_moved(history: History, sights: Sequence[Sight]) -> list[Sight]:
    """Of sights, the newest first, those since the last look that had movement there and no match.

    A die that spins on the spot may show a 3 that matches the 2 on which it will stop.
    """
    now, matched = sights[0], {sight.look.time for sight in sights}
    for earlier in history.before(now.look):
        place = earlier.place_of(now.match.spot, now.look)
        if earlier.time not in matched and earlier.flying_at(place):
            return [sight for sight in sights if sight.look.time > earlier.time]
    return list(sights)


def at_rest(match: Match, expected: Spot, was: Spot, hand: bool, settings: Settings) -> bool:
    # Over a bare table, nothing shows that it is the camera that drifts.
    if match.likeness >= settings.unturned_match and not hand:
        return True
    # Dice stand above the table, so a moving camera displaces them a little more.
    slack = settings.creep * expected.size + 0.3 * distance(expected, was)
    return match.likeness >= settings.resting_match and distance(match.spot, expected) <= slack


def arrival_of(
    history: History, first: Sight, patch: Picture, locate: Locate, settings: Settings
) -> tuple[dict[Arrival, float], Clues | None]:
    """The chance of each way of coming, for a die whose first frame at rest is `first`."""
    look, spot = first.look, first.match.spot
    before = history.before(look)
    waking = not before or look.time - history.began < settings.waking_s
    if waking or before[0].margin(before[0].place_of(spot, look)) < 0:
        return {Arrival.FOUND: 1}, None
    earlier = [each for each in before if look.time - each.time > settings.trail_s]
    recent = before[: len(before) - len(earlier)]
    if not earlier and history.looks[0].time > history.began:
        return {Arrival.FOUND: 1}, None  # It came about when the frames that are kept begin.
    likeness = 0.0
    if spot.score < settings.likely_score or not _spun(first, recent):
        earlier = list(_since_the_table_was_still(earlier, settings))
        for each in earlier[:: -max(1, len(earlier) // 4)]:
            likeness = max(likeness, find(each.frame, each.place_of(spot, look), patch).likeness)
            if likeness >= settings.unturned_match:
                return {Arrival.FOUND: 1}, None  # Something hid it for a while.
    if look.unseen_s > settings.gap_s:
        return {Arrival.UNSEEN: 1}, None
    clues = _clues(history, first, patch, locate, settings, likeness)
    if not clues.flight and _swung_into_view(first, recent or before[:1], settings):
        return {Arrival.FOUND: 1}, None
    odds = {
        how: math.exp(sum(weight * clue for weight, clue in zip(weights, clues, strict=True)))
        for how, weights in (
            (Arrival.TUMBLED, settings.tumbled),
            (Arrival.HANDLED, settings.handled),
        )
    }
    blinked = any(
        each.unseen_s > settings.blink_s
        for each in (look, *before[:2])
        if look.time - each.time < settings.blink_s
    )
    odds[Arrival.UNSEEN if blinked else Arrival.APPEARED] = 1
    total = sum(odds.values())
    return {how: max(each / total, settings.least_chance) for how, each in odds.items()}, clues


def _since_the_table_was_still(looks: Sequence[Look], settings: Settings) -> Iterator[Look]:
    """Nothing hid a die then, so one that lay in its place before that was another."""
    still_s, later = 0.0, None
    for look in looks:
        yield look
        stirring = look.flying or look.looming.any()
        still_s = 0 if stirring or not later else still_s + later.time - look.time
        if still_s >= settings.gap_s:
            return
        later = look


def _swung_into_view(first: Sight, recent: Sequence[Look], settings: Settings) -> bool:
    """What the picture's edge cut a moment ago did not look as it does now."""
    spot = first.match.spot
    least = min(each.margin(each.place_of(spot, first.look)) for each in recent)
    return least < min(settings.half_out, first.look.margin(spot) - settings.creep)


def _spun(first: Sight, recent: Sequence[Look]) -> bool:
    """A die that spins on the spot may look, now and then, just as it will at rest."""
    places = ((each, each.place_of(first.match.spot, first.look)) for each in recent)
    moving = [each.flying_at(place) and not each.hand_near(place, 2) for each, place in places]
    return sum(moving) > len(moving) / 2


def _clues(
    history: History, first: Sight, patch: Picture, locate: Locate, settings: Settings, was: float
) -> Clues:
    """`was` is how like it its place looked well before."""
    look, spot = first.look, first.match.spot
    before = history.before(look)
    recent = before[:2] + [each for each in before[2:] if look.time - each.time < settings.trail_s]

    def hand(each: Look, reach: float, full: float) -> float:
        """Beside a large die, what was taken for a hand may be too small to be one."""
        bulk = min(1, each.hand_area / spot.size**2 / settings.least_hand)
        return bulk * min(1, each.hand_near(each.place_of(spot, look), reach) / full)

    def way_off(each: Look, there: Spot) -> float:
        return distance(there, each.place_of(spot, look)) / spot.size

    last = [look, recent[0], *(e for e in recent[1:] if look.time - e.time < settings.trail_s / 2)]
    flight = list(_flight(first, recent, settings))
    asked = _spread(recent, settings)
    glimpses = list(_glimpses(history, first, asked, locate, settings))
    travels = [way_off(*glimpse) for glimpse in glimpses]
    travels += [box.distance_to(each.place_of(spot, look)) / spot.size for each, box in flight]
    likenesses = [
        find(each.frame, replace(there, size=spot.size), patch).likeness
        for each, there in glimpses
        if way_off(each, there) > settings.same_place
    ]
    return Clues(
        always=1,
        covered=hand(recent[0], 0.5, 0.67),
        beside=fmean(hand(each, 1.3, 0.25) for each in last),
        about=fmean(min(1, 8 * each.looming_near(each.place_of(spot, look), 3)) for each in last),
        flight=min(1, len(flight) / min(len(recent), 4)),
        glimpsed=len(glimpses) / len(asked),
        travel=min(1, 2 * max(travels, default=0)),
        unturned=min(max(5 * (max(likenesses, default=0) - settings.lying_match), 0), 1),
        stirred=min(max((share_stirred(recent[0], look, spot, settings) - 0.15) / 0.3, 0), 1),
        familiar=min(max((was - 0.5) / 0.35, 0), 1),
    )


def _flight(first: Sight, recent: Sequence[Look], settings: Settings) -> Iterator[tuple[Look, Box]]:
    """The moving things that lead to the die, from look to look."""
    trail, traced_in, missed = first.match.spot, first.look, 0
    for each in recent:
        expected = each.place_of(trail, traced_in)
        step_s = min(traced_in.time - each.time, settings.blink_s)
        speed = settings.last_speed if traced_in is first.look else settings.speed
        box = min(each.flying, key=lambda box: box.distance_to(expected), default=None)
        if box and box.distance_to(expected) <= trail.size * (0.5 + speed * step_s):
            trail, traced_in, missed = box.middle(trail.size), each, 0
            yield each, box
        elif (missed := missed + 1) > 1:
            return


def _spread(recent: Sequence[Look], settings: Settings) -> list[Look]:
    """A few of the recent looks, the last one included, since each costs a run of the locator."""
    chosen = [recent[0]]
    for each in recent[1:]:
        if chosen[-1].time - each.time >= settings.glimpse_s:
            chosen.append(each)
    return chosen[: settings.best_looks]


def _glimpses(
    history: History, first: Sight, looks: Sequence[Look], locate: Locate, settings: Settings
) -> Iterator[tuple[Look, Spot]]:
    """Where a moving die was seen that leads to this one."""
    trail, traced_in, size = first.match.spot, first.look, first.match.spot.size
    for each in looks:
        expected = each.place_of(trail, traced_in)
        step = min(0.5 + settings.speed * (traced_in.time - each.time), settings.glimpse_reach)
        spots = locate(each.frame, Box.around(expected, step * size), size)
        for spot in sorted(spots, key=lambda spot: distance(spot, expected)):
            beside = [traced_in, *history.before(each)[:1]]
            if spot.score >= settings.glimpse_score and _passing(each, spot, beside, settings):
                trail, traced_in = spot, each
                yield each, spot
                break


def _passing(look: Look, spot: Spot, others: Sequence[Look], settings: Settings) -> bool:
    """What is also there in the other looks is lying, on the table or on a screen."""
    patch = patch_at(look.frame, spot)
    matches = (find(other.frame, other.place_of(spot, look), patch) for other in others)
    return all(match.likeness < settings.resting_match for match in matches)

"""Decides when dice that came to rest are a throw, and which dice belong to it. No pixels here."""

import itertools
import math
from dataclasses import dataclass, replace

from scorekeeper.vision.reading import Die, distance
from scorekeeper.vision.throws import Activity, FollowedDie, TableInView, Throw
from scorekeeper.vision.watcher.sightings import LIKELY_DIE, Arrival, LyingDie, TrackedFrame

REST_S = 0.24
"""Every new die must lie this long. Shorter mistakes a pause for rest; longer feels slow."""
UNCOVERED_REST_S = 0.39
"""The same for dice that a hand or cup left there, which it may yet come back for."""
EDGE_PATIENCE_S, PATIENCE_S = 0.5, 5.0
"""How long other movement may hold up lying dice: at the edge of the picture, and within it."""
SWEEP_PATIENCE_S = 1.2
"""How long a hand over other dice may hold up those that were not seen to tumble."""
TOGETHER_S = 0.8
"""A handled die that stopped this long before the first tumbling one is no part of its throw."""
AMEND_S = 2.0
"""For this long after a call, a die that joins the untouched others amends it."""
KNOCK_S, KNOCK_REACH = 0.7, 2.5
"""A die that lies again this soon, within so many widths, was pushed: no hand is that quick."""
FRAME_S = 0.07
"""The time from one frame to the next, at most, when none is dropped."""
SAME_PLACE = 0.35
"""Dice widths within which a die showing the same face has not moved."""


@dataclass(frozen=True)
class _Known:
    die: FollowedDie
    seen_at: float
    trusted: bool
    """It was thrown, or read beyond doubt: not just a knot in the wood that may come and go."""
    hidden: bool = False


class Caller:
    def __init__(self) -> None:
        self._ids = itertools.count(1)
        self.forget()

    def forget(self) -> None:
        """Forgets the table, but never gives a die's id to another."""
        self._known: dict[int, _Known] = {}
        """By sighting: the dice accounted for, with those lifted since the last throw."""
        self._dismissed: set[int] = set()
        self._last: Throw | None = None
        self._called_at = self._stirred_at = -math.inf
        self._time = 0.0
        self._present: set[int] = set()
        self.waiting = False
        """There are new dice to be judged, so the next frame matters even if nothing moves."""

    def step(self, glimpse: TrackedFrame) -> TableInView:
        # A still table is seldom looked at, so its dice lay there until just before this look.
        for key, known in self._known.items():
            if known.seen_at == self._time:
                self._known[key] = replace(known, seen_at=max(self._time, glimpse.time - FRAME_S))
        self._time = glimpse.time
        self._refresh(glimpse)
        fresh = [
            sighting
            for sighting in glimpse.sightings
            if sighting.key not in self._known
            and sighting.key not in self._dismissed
            and not sighting.hidden
            and not sighting.in_hand
        ]
        new = [sighting for sighting in fresh if sighting.die]
        moving = self._moving(glimpse, fresh, new)
        throw = None
        if not moving:
            suspects = [sighting for sighting in fresh if sighting.suspect]
            throw = self._judge(new, suspects) if new else self._toppled()
            self._dismissed.update(sighting.key for sighting in suspects)
        self.waiting = moving
        return TableInView(self._activity(moving), self._lying(), throw)

    def _refresh(self, glimpse: TrackedFrame) -> None:
        self._present = {sighting.key for sighting in glimpse.sightings}
        self._dismissed &= {each.key for each in glimpse.sightings if not each.die}
        for sighting in glimpse.sightings:
            if known := self._known.get(sighting.key):
                die = _named(sighting.die, known.die.id) if sighting.die else known.die
                seen_at = known.seen_at if sighting.hidden else self._time
                self._known[sighting.key] = _Known(
                    die, seen_at, known.trusted or die.sure, sighting.hidden
                )

    def _moving(self, glimpse: TrackedFrame, fresh: list[LyingDie], new: list[LyingDie]) -> bool:
        lain = self._time - max((sighting.since for sighting in new), default=self._time)
        if glimpse.stirring or (glimpse.stirring_at_edge and lain < EDGE_PATIENCE_S):
            self._stirred_at = self._time
        if self._time - self._stirred_at < REST_S and lain < PATIENCE_S:
            return True
        # What a hand still at work among the dice leaves behind, it may yet sweep up.
        sweeping = any(sighting.hidden and sighting.die for sighting in glimpse.sightings)
        tumbled = any(sighting.arrival is Arrival.TUMBLED for sighting in new)
        if new and sweeping and not tumbled and lain < SWEEP_PATIENCE_S:
            return True
        uncovered = all(sighting.arrival is Arrival.HANDLED for sighting in new)
        rest = UNCOVERED_REST_S if uncovered else REST_S
        return any(
            sighting.unread or self._time - sighting.since < rest
            for sighting in fresh
            if sighting.die or sighting.spot.score >= LIKELY_DIE
        )

    def _judge(self, new: list[LyingDie], suspects: list[LyingDie]) -> Throw | None:
        """Accounts for every new die: as one that was there before, or as thrown."""
        landed = [sighting.since for sighting in new if sighting.arrival is Arrival.TUMBLED]
        if last := self._amendable():
            landed.append(last.time)
        began = min(landed, default=math.inf) - TOGETHER_S
        new = [sighting for sighting in new if not self._was_there(sighting, began)]
        if not new or self._all_pushed(new):
            return None
        tumbled = [sighting for sighting in new if sighting.arrival is Arrival.TUMBLED]
        if not tumbled and (lifted := self._lifted_as(new)):
            self._recognise(lifted, new)
            return None
        began = min(sighting.since for sighting in tumbled or new) - TOGETHER_S
        new = [each for each in new if each.since >= began or not self._put_down(each)]
        new, doubtful = self._without_knocked(new)
        if not new:
            return None
        complete = not doubtful and all(each.since < began for each in suspects)
        return self._call(new, complete)

    def _was_there(self, sighting: LyingDie, throw_began: float) -> bool:
        """A die that never moved: lying from the start, missed until now, or seen afresh."""
        for key, known in self._missing(trusted_only=False).items():
            away = sighting.since - known.seen_at
            with_a_throw = (
                sighting.since >= throw_began and away > KNOCK_S and key not in self._present
            )
            thrown_there = with_a_throw or (sighting.arrival is Arrival.TUMBLED and away > 0)
            same = _apart(known.die, sighting) < SAME_PLACE and _alike(known.die, sighting)
            if same and not thrown_there:
                self._recognise([key], [sighting])
                return True
        overlooked = sighting.since < self._called_at and not self._amendable()
        # A hand-held camera may have to turn to find one of the dice just thrown.
        if overlooked or (sighting.arrival is Arrival.FOUND and sighting.since < throw_began):
            self._adopt(sighting, next(self._ids), _read(sighting).sure)
            return True
        return False

    def _all_pushed(self, new: list[LyingDie]) -> bool:
        """Dice that show the same faces a moment later were nudged, or the table was bumped."""
        keys = self._lifted_as(new, seen_after=max(each.since for each in new) - KNOCK_S)
        self._recognise(keys, new)
        return bool(keys)

    def _put_down(self, sighting: LyingDie) -> bool:
        keys = self._lifted_as([sighting])
        self._recognise(keys, [sighting])
        return bool(keys)

    def _lifted_as(self, new: list[LyingDie], seen_after: float = -math.inf) -> list[int]:
        """For each new die, a missing one with the same face; nothing unless all have one."""
        missing = {
            key: known for key, known in self._missing().items() if known.seen_at >= seen_after
        }
        keys: dict[int, int] = {}
        for sighting in sorted(new, key=lambda each: not _read(each).sure):
            ranked = [
                (known.die.value != _read(sighting).value, known.hidden, -known.seen_at, key)
                for key, known in missing.items()
                if key not in keys.values() and _alike(known.die, sighting)
            ]
            if not ranked:
                return []
            keys[sighting.key] = min(ranked)[-1]
        return [keys[sighting.key] for sighting in new]

    def _without_knocked(self, new: list[LyingDie]) -> tuple[list[LyingDie], bool]:
        """Takes out lying dice that the throw pushed; says if it is unclear which those are."""
        doubtful = False
        for key, known in self._missing().items():
            near = [
                sighting
                for sighting in new
                if sighting.since - known.seen_at < KNOCK_S
                and _apart(known.die, sighting) < KNOCK_REACH
            ]
            if near and key not in self._present:
                near.sort(key=lambda sighting: _apart(known.die, sighting))
                same = [each for each in near if _read(each).value == known.die.value]
                knocked = (same or near)[0]
                doubtful |= len(near) > 1 and not same
                self._recognise([key], [knocked])
                new = [sighting for sighting in new if sighting is not knocked]
        return new, doubtful

    def _call(self, new: list[LyingDie], complete: bool) -> Throw:
        late = self._amendable()
        tumbled = any(sighting.arrival is not Arrival.HANDLED for sighting in new)
        ids = {self._adopt(sighting, next(self._ids), trusted=True) for sighting in new}
        if late:
            ids |= {die.id for die in late.dice}
            tumbled |= late.tumbled
        self._known = {key: known for key, known in self._known.items() if key in self._present}
        dice = [known.die for known in self._known.values()]
        thrown = tuple(die for die in dice if die.id in ids)
        stayed = tuple(die for die in dice if die.id not in ids)
        self._last = Throw(self._time, thrown, stayed, complete, bool(late), tumbled)
        self._called_at = self._time
        return self._last

    def _amendable(self) -> Throw | None:
        """The last throw, if it was just called and none of its dice has been taken."""
        if self._last is None or self._time - self._called_at > AMEND_S:
            return None
        lying = {known.die.id for key, known in self._known.items() if key in self._present}
        return self._last if all(die.id in lying for die in self._last.dice) else None

    def _toppled(self) -> Throw | None:
        """Amends the last throw if one of its dice has since been seen to show another face."""
        if not (last := self._amendable()):
            return None
        now = {die.id: die for die in self._lying()}
        dice = tuple(now.get(die.id, die) for die in last.dice)
        if not any(a.value != b.value and a.sure for a, b in zip(dice, last.dice, strict=True)):
            return None
        self._last = replace(last, time=self._time, dice=dice, amends=True)
        return self._last

    def _missing(self, trusted_only: bool = True) -> dict[int, _Known]:
        return {
            key: known
            for key, known in self._known.items()
            if known.seen_at < self._time and (known.trusted or not trusted_only)
        }

    def _recognise(self, keys: list[int], new: list[LyingDie]) -> None:
        for key, sighting in zip(keys, new, strict=False):
            known = self._known.pop(key)
            self._adopt(sighting, known.die.id, known.trusted)

    def _adopt(self, sighting: LyingDie, die_id: int, trusted: bool) -> int:
        self._known[sighting.key] = _Known(_named(_read(sighting), die_id), self._time, trusted)
        return die_id

    def _lying(self) -> tuple[FollowedDie, ...]:
        return tuple(known.die for known in self._known.values() if known.seen_at == self._time)

    def _activity(self, moving: bool) -> Activity:
        if moving:
            return Activity.MOVING
        lying = {known.die.id for key, known in self._known.items() if key in self._present}
        read = self._last is not None and all(die.id in lying for die in self._last.dice)
        return Activity.READ if read else Activity.READY


def _read(sighting: LyingDie) -> Die:
    assert sighting.die is not None
    return sighting.die


def _named(die: Die, die_id: int) -> FollowedDie:
    return FollowedDie(**vars(die), id=die_id)


def _apart(die: Die, sighting: LyingDie) -> float:
    """The distance between them, in dice widths."""
    return distance(die, sighting.spot) / die.size


def _alike(die: Die, sighting: LyingDie) -> bool:
    """Could they be showing the same face?"""
    other = _read(sighting)
    return die.value == other.value or not (die.sure and other.sure)

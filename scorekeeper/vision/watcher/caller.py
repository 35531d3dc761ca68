"""Has the dice that came to rest accounted for, and calls what was thrown."""

import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from scorekeeper.vision.doubt import SURE, Doubt
from scorekeeper.vision.throws import Activity, FollowedDie, TableInView, Throw
from scorekeeper.vision.watcher.bustle import Bustle
from scorekeeper.vision.watcher.explanations import Balance, Explanation, Fate
from scorekeeper.vision.watcher.inventory import Inventory
from scorekeeper.vision.watcher.ledger import Ledger
from scorekeeper.vision.watcher.newcomers import Newcomers
from scorekeeper.vision.watcher.readings import granted
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import Arrival, Rest, TrackedFrame, Whereabouts


@dataclass(frozen=True)
class _Gap:
    ended: float
    lying: frozenset[int]
    """The keys of the dice that lay there before it."""
    in_flight: bool
    """Something was flying as it began."""


class Caller:
    """Give it each frame with `see`, and when that says so, have it `account`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._throw_ids = itertools.count(1)
        self.forget()

    def forget(self) -> None:
        self.judged: set[int] = set()
        self._known = Inventory(self._settings)
        self._new = Newcomers((), (), 0, self._settings)
        self._last: Throw | None = None
        self._bustle, self._accounted_at = Bustle(self._settings), -math.inf
        self._gap: _Gap | None = None
        self._time = 0.0

    @property
    def dice(self) -> Collection[int]:
        """The rests, of those `judged`, that are dice."""
        return self._known.keys

    @property
    def waiting(self) -> bool:
        """There is something to account for, so the next frame matters even if nothing moves."""
        return bool(self._gap or self._new.loose)

    @property
    def waited_s(self) -> float:
        """How long the first die of a throw has lain uncalled."""
        return self._time - min(self._new.landings, default=self._time)

    def see(self, frame: TrackedFrame) -> bool:
        """Takes in a frame, and says whether it is time to account for what has come."""
        settings, time = self._settings, frame.time
        if frame.gap:
            self._note_gap(time)
        rests = {rest.key: rest for rest in frame.rests}
        self.judged &= rests.keys()
        self._known.follow(rests)
        new = [rest for rest in frame.rests if rest.key not in self.judged]
        self._new = Newcomers(new, self._known.lying, time, settings)
        self._time, bustle = time, self._bustle
        bustle.see(frame, self._new)
        if self._gap:
            return time - self._gap.ended >= settings.handled_rest_s and bustle.allows(self._new)
        return self.waiting and (bustle.outlasted(self._new) or bustle.allows(self._new))

    def account(self) -> Throw | None:
        self.judged |= {rest.key for rest in self._new.ripe}
        new, self._new = self._new.to_explain(), Newcomers((), (), self._time, self._settings)
        throw = self._judge(new) if new else None
        self._accounted_at = self._time
        self._bustle.end_flurry()
        gap, self._gap = self._gap, None
        if gap and not throw:
            gone = (gap.lying & set(self.dice)) - {rest.key for rest in self._known.lying}
            if gone or gap.in_flight:
                return self._announce([], 0, {Doubt.GAP}, tumbled=False)
        return throw

    def view(self, throw: Throw | None) -> TableInView:
        read = self._last and self._known.holds(self._last.dice, (), 0)
        activity = Activity.READ if read else Activity.READY
        if not throw and (self._bustle.flying or any(rest.in_place for rest in self._new.dice)):
            activity = Activity.MOVING
        lying = (self._known.die(rest) for rest in self._known.lying if rest.inside >= 0)
        return TableInView(activity, tuple(lying), throw)

    def _note_gap(self, ended: float) -> None:
        earlier = self._gap or _Gap(ended, frozenset(), in_flight=False)
        lying = earlier.lying | {rest.key for rest in self._known.lying}
        self._gap = _Gap(ended, lying, earlier.in_flight or self._bustle.flew_lately)

    def _judge(self, new: Sequence[Rest]) -> Throw | None:
        settings = self._settings
        balance = Ledger(
            new, self._known.books(self._time, self._bustle.flurry), settings
        ).balance()
        chances = {roll: chance for roll, chance in balance.rolls.items() if any(roll)}
        if chances:
            roll, thrown = max(chances, key=lambda roll: chances[roll]), sum(chances.values())
            best = balance.best_for(roll)
            # Dice pause and drop as they are swept up, so those that hardly lay need a good case.
            lay = any(
                rest.in_place or rest.until - rest.since >= settings.rest_s
                for rest in best.with_fate(Fate.THROWN)
            )
            if thrown >= (settings.worth_offering if lay else 1 - settings.worth_offering):
                return self._call(balance, best, chances[roll], likely=thrown >= 0.5)
        explanation = balance.explanations[0]
        self._known.enter(explanation)
        return self._uncovered(explanation) or self._toppled(explanation)

    def _call(
        self, balance: Balance, explanation: Explanation, together: float, likely: bool
    ) -> Throw:
        counted = [rest for rest in explanation.with_fate(Fate.THROWN) if rest.die and rest.in_area]
        since = min(rest.since for rest in counted)
        late = self._amendable(since, explanation) if likely else None
        # Dice that the last account overlooked are no new throw, unless the players say so.
        overlooked = all(r.since < self._accounted_at - self._settings.rest_s for r in counted)
        self._known.enter(explanation)
        dice = []
        for rest in counted:
            # Whether it is a die has been weighed with the rest, and is a part of `together`.
            die, no_die = granted(self._known.die(rest)), balance.chance(rest, Fate.NO_DIE)
            thrown = balance.chance(rest, Fate.THROWN) + no_die
            own = {
                Doubt.MAYBE_NO_DIE: no_die > 1 - SURE
                or rest.presence < self._settings.least_presence,
                Doubt.NOT_ONE_THROW: together < SURE and thrown < SURE,
                Doubt.CUT_OFF: rest.inside < 1,
                Doubt.GLIMPSED: rest.brief,
            }
            dice.append(replace(die, doubts=die.doubts | {d for d, holds in own.items() if holds}))
        longer = sum(chance for roll, chance in balance.rolls.items() if len(roll) > len(counted))
        unseen = [rest.came(Arrival.UNSEEN) > 0.5 for rest in counted]
        unexplained = any(
            rest.die and rest.die.sure and rest.in_area and rest.since >= since
            for rest in explanation.with_fate(Fate.OVERLOOKED)
        )
        # A die spun on after the others, or was too grainy to follow, and was not seen to stop.
        stopped = max(rest.since for rest in counted)
        unstopped = self._bustle.spun_at > stopped + self._settings.blink_s
        plain = [rest for rest in self._known.lying if rest.die and rest.die.sure]
        unstopped &= len(plain) != self._settings.set_size
        whole = {
            Doubt.MISSED_DIE: longer > 1 - SURE or unexplained or unstopped,
            Doubt.NOT_ONE_THROW: any(Doubt.NOT_ONE_THROW in die.doubts for die in dice)
            or all(rest.came(Arrival.APPEARED) > 0.5 for rest in counted),
            Doubt.GAP: any(unseen) or (self._gap and since < self._gap.ended),
        }
        doubts = {doubt for doubt, holds in whole.items() if holds}
        if late:
            return self._amend(late, dice, together, doubts)
        return self._announce(dice, together, doubts, likely and not (all(unseen) or overlooked))

    def _uncovered(self, explanation: Explanation) -> Throw | None:
        """Dice from under a hand or a cup are all offered, if any one shows a new face."""
        entries = [
            entry
            for entry in explanation.entries
            if entry.fate in (Fate.PLACED, Fate.MOVED, Fate.KNOCKED)
            and entry.rest.die
            and entry.rest.in_place
            and entry.rest.inside > 0
        ]
        if not any(entry.new_face for entry in entries):
            return None
        dice = [self._known.die(entry.rest) for entry in entries]
        doubt = Doubt.GAP if self._gap else Doubt.NOT_ONE_THROW
        return self._announce(dice, self._settings.worth_offering, {doubt}, tumbled=False)

    def _toppled(self, explanation: Explanation) -> Throw | None:
        """Amends the last throw if one of its dice has since fallen over by itself."""
        last = self._amendable(self._time, explanation)
        if last is None:
            return None
        called = {die.id: die.value for die in last.dice}
        fallen = [
            self._known.die(entry.rest)
            for entry in explanation.entries
            if entry.fate is Fate.KNOCKED and entry.source and not entry.source.touched
            if entry.rest.key in self.dice
        ]
        changed = [die for die in fallen if called.get(die.id, die.value) != die.value]
        return self._amend(last, changed, explanation.weight, ()) if changed else None

    def _announce(
        self, dice: Sequence[FollowedDie], together: float, doubts: Collection[Doubt], tumbled: bool
    ) -> Throw:
        throw = Throw(
            self._time,
            tuple(dice),
            self._known.beside(dice),
            tumbled=tumbled,
            id=next(self._throw_ids),
            together=together,
            doubts=self._too_many(dice).union(doubts),
        )
        if dice:
            self._last = throw
        if tumbled:
            self._known.forget_the_gone(dice)
        return throw

    def _amend(
        self, last: Throw, dice: Sequence[FollowedDie], together: float, doubts: Collection[Doubt]
    ) -> Throw:
        ids = {die.id for die in dice}
        whole = (*(die for die in last.dice if die.id not in ids), *dice)
        # The die that the last call may have missed has now come.
        grew = len(whole) > len(last.dice) and Doubt.MISSED_DIE in last.doubts
        standing = last.doubts - {Doubt.MISSED_DIE} if grew else last.doubts
        self._last = replace(
            last,
            time=self._time,
            dice=whole,
            stayed=self._known.beside(whole),
            amends=True,
            together=together if grew else together * last.together,
            doubts=self._too_many(whole).union(doubts, standing),
        )
        return self._last

    def _too_many(self, dice: Sequence[FollowedDie]) -> frozenset[Doubt]:
        return frozenset([Doubt.NOT_ONE_THROW] if len(dice) > self._settings.set_size else [])

    def _amendable(self, since: float, explanation: Explanation) -> Throw | None:
        """The last throw, if dice that stopped at `since` belong to it."""
        last = self._last
        if last is None or not last.tumbled or self._time - last.time > self._settings.amend_s:
            return None
        there = (e for e in explanation.entries if e.rest.whereabouts is not Whereabouts.GONE)
        moved = [entry.source.key for entry in there if entry.source]
        new = len(explanation.with_fate(Fate.THROWN))
        return last if since <= last.time or self._known.holds(last.dice, moved, new) else None

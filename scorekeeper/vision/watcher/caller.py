"""Decides when the dice that came to rest are to be accounted for, and calls what was thrown."""

import itertools
import math
import secrets
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from scorekeeper.vision.doubt import SURE, Doubt, is_sure
from scorekeeper.vision.reading import Spot, distance
from scorekeeper.vision.throws import Activity, FollowedDie, TableInView, Throw
from scorekeeper.vision.watcher.ledger import Balance, Books, Explanation, Fate, Ledger
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import Arrival, Rest, TrackedFrame, Whereabouts

_die_ids = itertools.count(secrets.randbits(40))
"""A new watcher's dice must not be taken for those of the last, even after a restart."""


@dataclass(frozen=True)
class _Known:
    """A die that has been accounted for."""

    id: int
    rest: Rest
    counts: bool = True
    """False if it was thrown out of the rolling area."""

    @property
    def die(self) -> FollowedDie:
        assert self.rest.die is not None
        return replace(self.rest.die, x=self.rest.spot.x, y=self.rest.spot.y, id=self.id)


class Caller:
    """Give it each frame with `see`, and when that says so, have it `account`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._throw_ids = itertools.count(1)
        self.forget()

    def forget(self) -> None:
        self._known: dict[int, _Known] = {}
        """By rest: the dice in view, and those that have gone since the last throw."""
        self.judged: set[int] = set()
        self._new: list[Rest] = []
        self._screens: deque[Spot] = deque(maxlen=4 * self._settings.set_size)
        self._last: Throw | None = None
        self._set_size = self._settings.set_size
        self._called_at = self._flown_at = self._hand_at = -math.inf
        self._flurry, self._clearly_flown_at = math.inf, -math.inf
        self._gap_at: float | None = None
        self._before_gap: set[int] = set()
        self._flying_at_gap = False
        self._time = 0.0

    @property
    def dice(self) -> Collection[int]:
        """The rests, of those `judged`, that are dice."""
        return self._known.keys()

    @property
    def waiting(self) -> bool:
        """There is something to account for, so the next frame matters even if nothing moves."""
        return self._gap_at is not None or bool(self._loose)

    def see(self, frame: TrackedFrame) -> bool:
        """Takes in a frame, and says whether it is time to account for what has come."""
        if frame.gap:
            self._flying_at_gap |= self._time - self._clearly_flown_at < self._settings.blink_s
            self._gap_at = frame.time
            self._before_gap |= {key for key, known in self._known.items() if known.rest.in_place}
        before, self._time = self._time, frame.time
        rests = {rest.key: rest for rest in frame.rests}
        self.judged &= rests.keys()
        for key, known in self._known.items():
            gone = replace(known.rest, whereabouts=Whereabouts.GONE)
            self._known[key] = replace(known, rest=rests.get(key, gone))
        self._new = [rest for rest in frame.rests if rest.key not in self.judged]
        lain = frame.time - max((rest.since for rest in self._dice if rest.die), default=frame.time)
        if frame.flying or (frame.flying_at_edge and lain < self._settings.edge_patience_s):
            self._flown_at = frame.time
        if frame.flying:
            if before - self._clearly_flown_at > self._settings.calm_s:
                self._flurry = frame.time
            self._clearly_flown_at = frame.time
        if frame.hand:
            self._hand_at = frame.time
        return self.waiting and self._settled(lain)

    def account(self) -> Throw | None:
        new = self._loose
        self.judged |= {rest.key for rest in new}
        self._new = [rest for rest in self._new if rest.key not in self.judged]
        new = [rest for rest in new if rest.die or self._suspect(rest, new)]
        throw = self._judge(new) if any(rest.die for rest in new) else None
        self._flurry, self._clearly_flown_at = math.inf, -math.inf
        if self._gap_at is not None:
            lay = self._before_gap & self._known.keys()
            changed = any(not self._known[key].rest.in_place for key in lay)
            if not throw and (changed or self._flying_at_gap):
                throw = self._announce([], 0, {Doubt.GAP}, tumbled=False)
            self._gap_at, self._before_gap, self._flying_at_gap = None, set(), False
        return throw

    def view(self, throw: Throw | None) -> TableInView:
        flying = self._time - self._flown_at < self._settings.calm_s
        activity = Activity.READ if self._last and self._untouched(self._last) else Activity.READY
        if not throw and (flying or any(rest.in_place for rest in self._dice)):
            activity = Activity.MOVING
        lying = [k for k in self._known.values() if k.rest.in_place and k.rest.inside >= 0]
        return TableInView(activity, tuple(known.die for known in lying), throw)

    @property
    def _dice(self) -> list[Rest]:
        """The new rests that are, or may well be, dice on the table."""
        return [rest for rest in self._loose if rest.die or rest.presence > self._settings.suspect]

    @property
    def _loose(self) -> list[Rest]:
        """The new rests that no hand holds. Beside a throw, what seems a hand may be a shadow."""
        free = [rest for rest in self._new if rest.whereabouts is not Whereabouts.HELD]
        if self._any_tumbled(self._new):
            return self._new
        times, together_s = [rest.since for rest in free if rest.die], self._settings.together_s
        return [
            rest
            for rest in self._new
            if rest.whereabouts is not Whereabouts.HELD
            or any(abs(rest.since - time) < together_s for time in times)
        ]

    def _any_tumbled(self, rests: Iterable[Rest]) -> bool:
        least = self._settings.worth_offering
        return any(rest.die and rest.came(Arrival.TUMBLED) > least for rest in rests)

    def _suspect(self, rest: Rest, new: Sequence[Rest]) -> bool:
        """Might this unreadable thing be a die, and not the shadow or a part of one?"""
        came = rest.presence > 0 and not rest.brief and not rest.came(Arrival.FOUND)
        came &= rest.in_place or rest.came(Arrival.TUMBLED) > 0.5
        return came and self._apart(rest, new)

    def _apart(self, rest: Rest, new: Sequence[Rest]) -> bool:
        known = (known.rest for known in self._known.values())
        dice = [each.spot for each in (*new, *known) if each.die and each.in_place]
        settings = self._settings
        reach = (
            settings.touching if rest.presence > settings.least_suspect else settings.shadow_reach
        )
        return all(distance(die, rest.spot) > reach * die.size for die in dice)

    def _settled(self, lain: float) -> bool:
        settings, dice = self._settings, self._dice
        if self._time - self._flown_at < settings.calm_s and lain < settings.patience_s:
            return False
        if self._gap_at is not None and self._time - self._gap_at < settings.handled_rest_s:
            return False
        lying = [rest for rest in dice if rest.in_place]
        young = any(self._time - rest.since < settings.rest_s for rest in lying)
        if young and lain < settings.patience_s:
            return False
        if lain < settings.clearer_s and self._may_clear():
            return False
        if self._any_tumbled(dice) or all(rest.came(Arrival.HANDLED) < 0.5 for rest in dice):
            return True
        # What a hand still at work among the dice leaves behind, it may yet sweep up.
        at_work = self._time - self._hand_at < settings.rest_s
        return lain >= (settings.sweep_patience_s if at_work else settings.handled_rest_s)

    def _may_clear(self) -> bool:
        """Would the dice be unsure now, and could further looks help?"""
        loose = self._loose
        came = [rest for rest in loose if not rest.came(Arrival.FOUND)]
        dice = [rest.die for rest in came if rest.die]
        suspects = [
            rest
            for rest in came
            if not rest.die and rest.in_place and rest.presence > self._settings.least_suspect
        ]
        if any(rest.clearing or rest.brief for rest in suspects if self._apart(rest, loose)):
            return True
        doubts = {doubt for die in dice for doubt in die.doubts}
        sure = is_sure(math.prod(die.probability for die in dice), doubts)
        return not sure and any(rest.clearing for rest in came if rest.die)

    def _judge(self, new: Sequence[Rest]) -> Throw | None:
        settings = self._settings
        balance = Ledger(new, self._books(), settings).balance()
        chances = balance.rolls
        rolls = [roll for roll in chances if any(roll)]
        roll = max(rolls, key=lambda roll: chances[roll], default=None)
        thrown = sum(chances[roll] for roll in rolls)
        # Dice pause and drop as they are swept up, so one that hardly lay needs a good case.
        dice = balance.best_for(roll).with_fate(Fate.THROWN) if roll else []
        lay = any(rest.in_place or rest.until - rest.since >= settings.rest_s for rest in dice)
        if roll and thrown >= (settings.worth_offering if lay else 1 - settings.worth_offering):
            return self._call(balance, balance.best_for(roll), chances[roll], thrown >= 0.5)
        explanation = balance.explanations[0]
        if any(rest.in_place and rest.inside > 0 for rest in explanation.with_fate(Fate.PLACED)):
            return self._offer_uncovered(explanation)
        self._enter(explanation)
        return self._toppled(explanation)

    def _books(self) -> Books:
        rests = sorted((known.rest for known in self._known.values()), key=lambda rest: -rest.until)
        lying = [rest for rest in rests if rest.in_place]
        missing, room = [rest for rest in rests if not rest.in_place], self._set_size - len(lying)
        # The set has only so many dice, so those that went longest ago have been back since.
        lately = sum(self._time - rest.until < self._settings.held_s for rest in missing)
        return Books(lying, missing[: max(room, lately)], room, tuple(self._screens), self._flurry)

    def _call(
        self, balance: Balance, explanation: Explanation, together: float, likely: bool
    ) -> Throw:
        counted = [rest for rest in explanation.with_fate(Fate.THROWN) if rest.die and rest.in_area]
        late = self._amendable(min(rest.since for rest in counted), explanation) if likely else None
        self._enter(explanation)
        doubts, dice = set[Doubt](), []
        for rest in counted:
            die, own = self._known[rest.key].die, set[Doubt]()
            if together < SURE and balance.thrown(rest) < SURE:
                own.add(Doubt.NOT_ONE_THROW)
                doubts.add(Doubt.NOT_ONE_THROW)
            if rest.inside < 1:
                own.add(Doubt.CUT_OFF)
            if rest.brief:
                own.add(Doubt.UNCLEAR_FACE)
            dice.append(replace(die, doubts=die.doubts | own))
        longer = sum(chance for roll, chance in balance.rolls.items() if len(roll) > len(counted))
        if longer > 1 - SURE:
            doubts.add(Doubt.MISSED_DIE)
        if all(rest.came(Arrival.APPEARED) > 0.5 for rest in counted):
            doubts.add(Doubt.NOT_ONE_THROW)
        unseen = [rest.came(Arrival.UNSEEN) > 0.5 for rest in counted]
        if any(unseen) or (self._gap_at and min(rest.since for rest in counted) < self._gap_at):
            doubts.add(Doubt.GAP)
        if late:
            return self._amend(late, dice, together, doubts)
        return self._announce(dice, together, doubts, tumbled=likely and not all(unseen))

    def _offer_uncovered(self, explanation: Explanation) -> Throw:
        """Dice from under a hand or a cup are all offered, if any one shows a new face."""
        rests = [
            entry.rest
            for entry in explanation.entries
            if entry.fate in (Fate.PLACED, Fate.MOVED, Fate.KNOCKED)
            and entry.rest.die
            and entry.rest.in_place
            and entry.rest.inside > 0
        ]
        self._enter(explanation)
        dice = [self._known[rest.key].die for rest in rests]
        doubt = Doubt.NOT_ONE_THROW if self._gap_at is None else Doubt.GAP
        return self._announce(dice, self._settings.worth_offering, {doubt}, tumbled=False)

    def _enter(self, explanation: Explanation) -> None:
        drawn = [
            rest.spot for rest in explanation.with_fate(Fate.DRAWN) if rest.die and rest.die.sure
        ]
        if len(drawn) > 2:
            self._screens.extend(drawn)
        for entry in sorted(explanation.entries, key=lambda entry: entry.rest.since):
            rest = entry.rest
            if rest.die is None or not entry.fate.on_table:
                continue
            # A knot in the wood may pass for a die, but seldom beyond doubt.
            if entry.fate is Fate.OVERLOOKED and not rest.die.sure:
                continue
            source = entry.source and self._known.get(entry.source.key)
            if source and entry.source and entry.source.key not in self._new_keys(explanation):
                del self._known[entry.source.key]
            counts = rest.in_area or entry.fate is not Fate.THROWN
            self._known[rest.key] = _Known(source.id if source else next(_die_ids), rest, counts)
        lying = sum(known.rest.in_place for known in self._known.values())
        thrown = explanation.with_fate(Fate.THROWN)
        self._set_size = max(self._settings.set_size if thrown else self._set_size, lying)

    @staticmethod
    def _new_keys(explanation: Explanation) -> set[int]:
        return {rest.key for rest in explanation.with_fate(Fate.THROWN)}

    def _announce(
        self, dice: Sequence[FollowedDie], together: float, doubts: Collection[Doubt], tumbled: bool
    ) -> Throw:
        throw = Throw(
            self._time,
            tuple(dice),
            self._others(dice),
            tumbled=tumbled,
            id=next(self._throw_ids),
            together=together,
            doubts=frozenset(doubts),
        )
        if dice:
            self._last, self._called_at = throw, self._time
        if tumbled:
            ids = {die.id for die in dice}
            self._known = {
                key: known
                for key, known in self._known.items()
                if known.id in ids or known.rest.whereabouts is not Whereabouts.GONE
            }
        return throw

    def _others(self, dice: Iterable[FollowedDie]) -> tuple[FollowedDie, ...]:
        """A die under a hand is taken to be there still, unless the set has no room for it."""
        ids = {die.id for die in dice}
        others = [known for known in self._known.values() if known.id not in ids and known.counts]
        seen = [known.die for known in others if known.rest.in_place]
        hidden = [known.die for known in others if known.rest.whereabouts is Whereabouts.HIDDEN]
        room = len(ids) + len(seen) + len(hidden) <= self._set_size
        return (*seen, *hidden) if room else tuple(seen)

    def _amend(
        self, last: Throw, dice: Sequence[FollowedDie], together: float, doubts: Collection[Doubt]
    ) -> Throw:
        ids = {die.id for die in dice}
        whole = (*(die for die in last.dice if die.id not in ids), *dice)
        # The die that the last call may have missed has now come.
        grew = len(whole) > len(last.dice) and Doubt.MISSED_DIE in last.doubts
        self._last = replace(
            last,
            time=self._time,
            dice=whole,
            stayed=self._others(whole),
            amends=True,
            together=together if grew else together * last.together,
            doubts=frozenset(doubts) | (last.doubts - {Doubt.MISSED_DIE} if grew else last.doubts),
        )
        self._called_at = self._time
        return self._last

    def _amendable(self, since: float, explanation: Explanation) -> Throw | None:
        """The last throw, if a die that stopped at `since` belongs to it."""
        last = self._last
        if (
            last is None
            or not last.tumbled
            or self._time - self._called_at > self._settings.amend_s
        ):
            return None
        moved = [entry.source.key for entry in explanation.entries if entry.source]
        return last if since <= self._called_at or self._untouched(last, moved) else None

    def _untouched(self, throw: Throw, found: Collection[int] = ()) -> bool:
        there = {
            known.id
            for key, known in self._known.items()
            if known.rest.in_place or known.rest.whereabouts is Whereabouts.HIDDEN or key in found
        }
        return all(die.id in there for die in throw.dice)

    def _toppled(self, explanation: Explanation) -> Throw | None:
        """Amends the last throw if one of its dice has since fallen over by itself."""
        last = self._amendable(self._time, explanation)
        if last is None:
            return None
        called = {die.id: die.value for die in last.dice}
        fallen = [
            self._known[entry.rest.key].die
            for entry in explanation.entries
            if entry.fate is Fate.KNOCKED and entry.source and not entry.source.touched
        ]
        changed = [die for die in fallen if called.get(die.id, die.value) != die.value]
        return self._amend(last, changed, explanation.weight, ()) if changed else None

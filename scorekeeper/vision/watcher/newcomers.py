"""What has come to rest and is not yet accounted for, and whether it is time to do that."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from scorekeeper.vision.doubt import Doubt, is_sure
from scorekeeper.vision.reading import distance
from scorekeeper.vision.throws import FollowedDie
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import Arrival, Rest, Whereabouts

_ANY_FACE = (1 / 6,) * 6


class Newcomers:
    """At one moment. `lying` is the dice that are accounted for."""

    def __init__(
        self, rests: Sequence[Rest], lying: Sequence[Rest], time: float, settings: Settings
    ) -> None:
        self._lying, self._time, self._settings = lying, time, settings
        self.loose = self._not_held(rests)
        self.dice = [rest for rest in self.loose if rest.die or rest.presence > settings.suspect]
        """Those that are, or may well be, dice."""
        self.lain_s = time - max((rest.since for rest in self.dice if rest.die), default=time)

    @property
    def landed(self) -> float:
        """The last of the landings; endless if there is none."""
        return max(self.landings, default=math.inf)

    @property
    def landings(self) -> list[float]:
        """When each die that was seen to tumble stopped."""
        return [r.since for r in self.dice if r.die and r.came(Arrival.TUMBLED) > 0.5]

    def settled(self, hand_at_work: bool) -> bool:
        settings, lain_s = self._settings, self.lain_s
        if any(self._young(rest) for rest in self.dice) and lain_s < settings.patience_s:
            return False
        if lain_s < settings.clearer_s and self._may_clear():
            return False
        if self._any_tumbled(self.dice) or all(r.came(Arrival.HANDLED) < 0.5 for r in self.dice):
            return True
        # What a hand still at work among the dice leaves behind, it may yet sweep up.
        return lain_s >= (settings.sweep_patience_s if hand_at_work else settings.handled_rest_s)

    @property
    def ripe(self) -> list[Rest]:
        """What has only just stopped, and is not yet read, waits: it may prove a faint die."""
        return [rest for rest in self.loose if rest.die or not (rest.in_place and rest.brief)]

    def to_explain(self) -> list[Rest]:
        """Nothing, unless one of them is a die or tumbled in just as dice do."""
        rests = [rest for rest in self.loose if rest.die or self._suspect(rest)]
        if not self._any_tumbled(rests):
            rests = [_guessed(rest) if self._came_as_dice_do(rest) else rest for rest in rests]
        return rests if any(rest.die for rest in rests) else []

    def _came_as_dice_do(self, rest: Rest) -> bool:
        chance = rest.presence * rest.came(Arrival.TUMBLED) ** 4
        taken = rest.touched == 1 and rest.until - rest.since >= self._settings.rest_s
        return (rest.in_place or taken) and not rest.die and chance > self._settings.worth_offering

    def _young(self, rest: Rest) -> bool:
        """In two frames, however far apart, a spinning die may happen to look the same."""
        return rest.in_place and (self._time - rest.since < self._settings.rest_s or rest.glimpsed)

    def _not_held(self, rests: Sequence[Rest]) -> list[Rest]:
        """Beside a throw, or dice that came at the same time, what seems a hand may be a shadow."""
        if self._any_tumbled(rests) or any(map(self._came_as_dice_do, rests)):
            return list(rests)
        times = [r.since for r in rests if r.die and r.whereabouts is not Whereabouts.HELD]
        return [
            rest
            for rest in rests
            if rest.whereabouts is not Whereabouts.HELD
            or any(abs(rest.since - time) < self._settings.together_s for time in times)
        ]

    def _any_tumbled(self, rests: Iterable[Rest]) -> bool:
        least = self._settings.worth_offering
        return any(rest.die and rest.came(Arrival.TUMBLED) > least for rest in rests)

    def _may_clear(self) -> bool:
        """Would the dice be unsure now, and could further looks help?"""
        came = [rest for rest in self.loose if not rest.came(Arrival.FOUND)]
        unread = (r for r in came if not r.die and r.in_place and self._worth_a_wait(r))
        if any(rest.clearing or rest.brief for rest in unread if self._apart(rest)):
            return True
        dice = [rest.die for rest in came if rest.die]
        doubts = {doubt for die in dice for doubt in die.doubts}
        sure = is_sure(math.prod(die.probability for die in dice), doubts)
        return not sure and any(rest.clearing for rest in came if rest.die)

    def _worth_a_wait(self, unread: Rest) -> bool:
        settings, tumbled = self._settings, unread.came(Arrival.TUMBLED)
        came = tumbled + (1 - tumbled) * settings.unread_and_unseen
        return unread.presence * came > settings.least_suspect

    def _suspect(self, rest: Rest) -> bool:
        """Might this unreadable thing be a die?"""
        came = rest.presence > 0 and not rest.brief and not rest.came(Arrival.FOUND)
        return came and (rest.in_place or rest.came(Arrival.TUMBLED) > 0.5) and self._apart(rest)

    def _apart(self, rest: Rest) -> bool:
        """It is not a part of a die, nor its shadow."""
        settings = self._settings
        dark = rest.presence <= settings.least_suspect
        reach = settings.shadow_reach if dark else settings.touching
        dice = (each.spot for each in (*self.loose, *self._lying) if each.die and each.in_place)
        return all(distance(die, rest.spot) > reach * die.size for die in dice)


def _guessed(rest: Rest) -> Rest:
    """As a die that the players are to be asked about."""
    spot, doubts = rest.spot, frozenset([Doubt.MAYBE_NO_DIE, Doubt.UNCLEAR_FACE])
    die = FollowedDie(spot.x, spot.y, spot.size, _ANY_FACE, _ANY_FACE[0], 0, doubts=doubts)
    return replace(rest, die=die, presence=1)

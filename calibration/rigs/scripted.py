"""A table without pictures: scripted detections go straight to the caller, faults and all."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from scorekeeper.simulation.tabletop import DICE, Point
from scorekeeper.vision.reading import Spot
from scorekeeper.vision.throws import FollowedDie, Throw
from scorekeeper.vision.watcher import Settings
from scorekeeper.vision.watcher.caller import Caller
from scorekeeper.vision.watcher.sightings import Arrival, Rest, TrackedFrame, Whereabouts

LOOK_S = 0.2
PAUSE_S = 1.2
"""What people take over each gesture."""


class ScriptedTable:
    """Takes the same gestures as the simulated tabletop. Places are in dice widths."""

    def __init__(self) -> None:
        self.faces = dict.fromkeys(DICE, 1)
        self._caller = Caller(Settings())
        self._lying: dict[int, Rest] = {}
        self._taken: list[Rest] = []
        self._keys = itertools.count()
        self._time = 0.0
        self._called: list[Throw] = []

    def throws(self) -> Iterator[Throw]:
        """The throws called since this was last asked."""
        while self._called:
            yield self._called.pop(0)

    def sees(self, die: int) -> bool:
        return die in self._lying

    def wait(self, seconds: float, stirring: bool = False) -> None:
        for _ in range(round(seconds / LOOK_S)):
            self._time += LOOK_S
            for die, rest in self._lying.items():
                self._lying[die] = replace(rest, until=self._time)
            frame = TrackedFrame(self._time, (*self._lying.values(), *self._taken), stirring)
            self._taken = []
            if self._caller.see(frame) and (throw := self._caller.account()):
                self._called.append(throw)

    def throw(
        self,
        faces: Mapping[int, int],
        unseen: Iterable[int] = (),
        misread: Mapping[int, int] | None = None,
        unsure: Iterable[int] = (),
        arrival: Arrival = Arrival.TUMBLED,
        knocking: Mapping[int, int] | None = None,
    ) -> None:
        """`misread` and `knocking` give faces by die: as wrongly read, and as knocked over."""
        self.faces.update(faces)
        self.wait(0.6, stirring=True)
        for die, face in (knocking or {}).items():
            self.faces[die], spot = face, self._lying[die].spot
            self._land(die, (spot.x + 1, spot.y), face, Arrival.TUMBLED)
        for die in sorted(set(faces) - set(unseen)):
            face = (misread or {}).get(die, faces[die])
            self._land(die, (10 + 4 * die, 5), face, arrival, die not in unsure)
        self.wait(0.6)

    def lift(self, dice: Iterable[int]) -> None:
        for die in dice:
            self._take(die)
        self.wait(PAUSE_S)

    def slide(self, places: Mapping[int, Point]) -> None:
        for die, place in places.items():
            if seen := self._lying.get(die):
                assert seen.die is not None
                self._take(die)
                self.wait(LOOK_S)
                self._land(die, place, seen.die.value, Arrival.HANDLED)
        self.wait(PAUSE_S)

    def put_down(self, places: Mapping[int, Point]) -> None:
        for die, place in places.items():
            self.wait(LOOK_S)
            self._land(die, place, self.faces[die], Arrival.HANDLED)
        self.wait(PAUSE_S)

    def side_places(self, dice: Iterable[int]) -> dict[int, Point]:
        return {die: (2, 2 + 1.5 * die) for die in dice}

    def restart(self) -> None:
        """The camera comes back, and finds the dice where they lie."""
        self._caller.forget()
        for die, seen in self._lying.items():
            self._lying[die] = replace(
                seen, key=next(self._keys), since=-1e9, arrival={Arrival.FOUND: 1}
            )
        self.wait(PAUSE_S)

    def _take(self, die: int) -> None:
        if rest := self._lying.pop(die, None):
            self._taken.append(replace(rest, whereabouts=Whereabouts.GONE, touched=1))

    def _land(self, die: int, place: Point, face: int, arrival: Arrival, sure: bool = True) -> None:
        chance = 0.995 if sure else 0.6
        faces = tuple(chance if each == face else (1 - chance) / 5 for each in range(1, 7))
        read, now = FollowedDie(*place, 1, faces, chance, id=0), self._time
        self._lying[die] = Rest(next(self._keys), Spot(*place, 1, 1), now, now, {arrival: 1}, read)

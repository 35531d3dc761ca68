"""A composed game: how its people play and its camera films, and what is truly thrown."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from calibration.rigs.collage import Collage
from calibration.rigs.cutouts import Props
from calibration.rigs.faulty_camera import some_faults
from calibration.rigs.players import Keeping
from scorekeeper.game.actions import KeepDice, Roll
from scorekeeper.game.game import Game, after
from scorekeeper.game.rules import Rules
from scorekeeper.game.selection import positions_in
from scorekeeper.simulation.tabletop import DICE, Point, Tabletop
from scorekeeper.vision.cameras.source import Pacer, Shot
from scorekeeper.vision.watcher.sightings import Arrival

FRAME_RATES = 5, 8, 10, 15, 20, 30
CALM_EVERY = 4
"""One seed in so many is played at a calm pace, under a steady camera."""


@dataclass(frozen=True)
class TrueThrow:
    values: list[int]
    began: float
    rest: float
    kept_in_view: list[int]
    """The faces of the last throw's dice that were kept where the camera can see them."""


@dataclass(frozen=True)
class Landing:
    time: float
    place: Point
    how: Arrival


class ComposedGame(Tabletop[Collage]):
    """Everything about it follows from the seed."""

    def __init__(self, props: Props, seed: int, throws: int) -> None:
        rng = np.random.default_rng(seed)
        self.calm = seed % CALM_EVERY == 0
        count = 0 if self.calm else int(rng.integers(1, 4))
        self.faults = some_faults(rng, count)
        self.per_second = int(rng.choice(FRAME_RATES[2 * self.calm :]))
        self.keeping = list(Keeping)[rng.integers(len(Keeping))]
        self.brisk = not self.calm and rng.random() < 0.75
        self.tablet = rng.random() < 0.15
        super().__init__(rng, Collage(rng, props, self.faults, self.tablet))
        self.hand_speed, self.skid_s = rng.uniform(40, 60) if self.brisk else 35, 0.25
        self.truth: list[TrueThrow] = []
        self.landings: list[Landing] = []
        self.wait(0.5)
        while len(self.truth) < throws:
            self._play_turn()
        self.lift(DICE)
        self.wait(1)

    def __str__(self) -> str:
        pace = "calm" if self.calm else "brisk" if self.brisk else "easy"
        dice = "real dice" if self.stage.real_dice else "rendered dice"
        notes = [pace, f"{self.per_second} a second", self.keeping, dice, *self.faults]
        return ", ".join(notes + ["tablet"] * self.tablet + ["low lamp"] * self.stage.low_lamp)

    def shots(self) -> Iterator[Shot]:
        """The frames that the product would pick from this camera's."""
        pacer = Pacer()
        for tick in range(math.ceil(self.time * self.per_second)):
            if pacer.wants(time := tick / self.per_second):
                self.stage.time = time
                yield Shot(self.frame(time), time)

    def dice_in_frame(self, time: float) -> list[Point]:
        """Those on the table and on the tablet, in the frame that was last shot."""
        poses = [*(die.at(time) for die in self._dice), *self._screen.at(time)]
        return [self.stage.in_frame((pose.x, pose.y)) for pose in poses if pose]

    def _play_turn(self) -> None:
        position = Game.begin(["Ann", "Ben"], Rules.of("bone"), starter=0).position
        dice, kept = list(DICE), list[int]()
        while True:
            faces = {die: int(self._rng.integers(1, 7)) for die in dice}
            self._throw_afresh(faces, [self.faces[die] for die in kept if die in self.lying])
            position = after(position, Roll(dice=tuple(faces.values())))
            if not position.turn.roll or self._rng.random() < 0.3:
                return
            keep = position.keeps[self._rng.integers(len(position.keeps))]
            position = after(position, KeepDice(dice=keep.dice))
            kept = [dice[place] for place in positions_in(list(faces.values()), keep.dice)]
            dice = [die for die in dice if die not in kept]
            if dice:
                self._set_aside(kept)
            else:
                dice, kept = list(DICE), []

    def _throw_afresh(self, faces: Mapping[int, int], kept_in_view: list[int]) -> None:
        rng = self._rng
        self.lift(faces)
        self.wait(rng.uniform(0, 0.3) if self.brisk else rng.uniform(0.4, 1))
        # From beyond the picture, from its edge, or from a hand well within it.
        source = rng.uniform(8, self._width - 4), self._height + rng.choice([5, 0, -2, -5])
        slow = {next(iter(faces)): rng.uniform(0.3, 1.5)} if rng.random() < 0.1 else {}
        began, first = self.time, len(self.landings)
        self.throw(faces, slow, source=source)
        rest = max(landing.time for landing in self.landings[first:])
        self.truth.append(TrueThrow(sorted(faces.values()), began, rest, sorted(kept_in_view)))
        if self.tablet:
            self.draw_on_screen(sorted(faces.values()), after=rng.uniform(0.35, 0.7))
            shown = self._screen.last
            self.landings += [Landing(self.time, (p.x, p.y), Arrival.APPEARED) for p in shown]
        pause = rng.uniform(0.3, 0.6) if self.brisk else rng.uniform(0.9, 1.6)
        self.time = max(self.time, rest + pause)

    def _set_aside(self, kept: Iterable[int]) -> None:
        places = self.side_places(kept)
        if self.keeping is Keeping.LEFT_LYING:
            return
        if self.keeping is not Keeping.LIFTED_AWAY:
            self.landings += [Landing(self.time, at, Arrival.HANDLED) for at in places.values()]
        if self.keeping is Keeping.SLID_ASIDE:
            self.slide(places)
            return
        self.lift(places)
        if self.keeping is Keeping.PUT_AT_EDGE:
            self.put_down(places)

    def _roll(
        self,
        die: int,
        face: int,
        path: tuple[Point, Point],
        start: float,
        seconds: float,
        spin: float = 0,
    ) -> None:
        super()._roll(die, face, path, start, seconds, spin)
        self.landings.append(Landing(start + seconds + spin, path[1], Arrival.TUMBLED))

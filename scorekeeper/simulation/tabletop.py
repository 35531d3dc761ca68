"""Six dice and a hand on a simulated table: script what people do, then film it.

Each gesture starts at `time` and moves `time` on to its end. Dice are numbered 0 to 5.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np

from scorekeeper.simulation.stage import (
    TUMBLES,
    YAWS,
    Bytes,
    DiePose,
    HandPose,
    Moment,
    Scenery,
)

Point = tuple[float, float]
Pose = TypeVar("Pose")
Set = TypeVar("Set", bound=Scenery)

DICE = range(6)
SCREEN_X = 5.5
FINGERTIP = 3.9
"""How far beyond the middle of the palm a loose fist touches a die."""


class _Timeline(Generic[Pose]):
    """One thing's moves. Each maps 0..1 to a pose, and its last pose holds until the next."""

    def __init__(self, pose: Pose) -> None:
        self._moves: deque[tuple[float, float, Callable[[float], Pose]]] = deque()
        self.set(-math.inf, pose)

    def add(self, start: float, seconds: float, move: Callable[[float], Pose]) -> None:
        self._moves.append((start, seconds, move))
        self.last = move(1)

    def set(self, start: float, pose: Pose) -> None:
        self.add(start, 0, lambda _: pose)

    def at(self, time: float) -> Pose:
        while len(self._moves) > 1 and self._moves[1][0] <= time:
            self._moves.popleft()
        start, seconds, move = self._moves[0]
        return move(min(1, (time - start) / seconds) if seconds else 1)


class Tabletop(Generic[Set]):
    def __init__(self, rng: np.random.Generator, stage: Set) -> None:
        self._rng, self.stage = rng, stage
        self.time, self._filmed = 0.0, -math.inf
        self._width, self._height = stage.span
        self._out_of_view = self._height + 8
        self.hand_speed = 30.0
        """Die edges a second: about half a metre."""
        self.skid_s = 0.0
        """For up to this long before it stops, a die turns flat on its last face."""
        self._dice: list[_Timeline[DiePose | None]] = [_Timeline(None) for _ in DICE]
        self._hand = _Timeline(HandPose(self._width / 2, self._out_of_view))
        self._screen: _Timeline[tuple[DiePose, ...]] = _Timeline(())
        self.faces = dict.fromkeys(DICE, 1)
        """What each die shows, or last showed, once the script so far has run."""
        self.light: Callable[[float], float] = lambda time: 1
        self.shadow: Callable[[float], float | None] = lambda time: None
        self.sway: Callable[[float], Point] = lambda time: (0, 0)

    def frame(self, time: float) -> Bytes:
        """Times must not go back."""
        dice = tuple(pose for die in self._dice if (pose := die.at(time)))
        hand, drawn = self._hand.at(time), self._screen.at(time)
        moment = Moment(dice, hand, self.shadow(time), self.sway(time), drawn)
        return self.stage.frame(moment, self.light(time))

    def film(self, per_second: float) -> Iterator[tuple[Bytes, float]]:
        """The frames, with their times, of what has been scripted and not yet filmed."""
        while (time := max(0, self._filmed + 1 / per_second)) <= self.time:
            self._filmed = time
            yield self.frame(time), time

    @property
    def lying(self) -> dict[int, DiePose]:
        """The dice in view once the script so far has run."""
        return {die: pose for die in DICE if (pose := self._dice[die].last)}

    def wait(self, seconds: float) -> None:
        self.time += seconds

    def throw(
        self,
        faces: Mapping[int, int],
        slow: Mapping[int, float] | None = None,
        late: float = 0,
        places: Mapping[int, Point] | None = None,
        source: Point | None = None,
    ) -> None:
        """Throws dice to land on these faces. `slow` dice spin for so many seconds more.

        With `late`, the last die is let go that many seconds after the others. Those with
        `places` land there. The hand lets go at `source`, or else near the bottom of the picture.
        """
        source = source or (self._rng.uniform(10, self._width - 8), self._height - 2.0)
        self.reach((source[0], source[1] + 2))
        rests = []
        for order, (die, face) in enumerate(faces.items(), 1):
            start = self.time + late * (order == len(faces))
            seconds, spin = self._rng.uniform(0.45, 1.0), (slow or {}).get(die, 0)
            place = (places or {}).get(die) or self._free_place()
            self._roll(die, face, (source, place), start, seconds, spin)
            rests.append(start + seconds + spin)
        self.wait(0.1)
        self.withdraw()
        self.time = max(self.time, *rests)

    def draw_on_screen(self, faces: Sequence[int], after: float) -> None:
        """A tablet between the kept dice and the thrown ones shows these faces, a little later."""
        poses = (DiePose(SCREEN_X, 2 + 1.6 * row, face, 0) for row, face in enumerate(faces))
        self._screen.set(self.time + after, tuple(poses))

    def knock(self, die: int, face: int, ago: float) -> None:
        """A lying die was hit, so many seconds back, and fell over onto this face."""
        pose = self.lying[die]
        place = self._free_place((pose.x - 1.5, pose.y - 1.5), (pose.x + 1.5, pose.y + 1.5))
        self._roll(die, face, ((pose.x, pose.y), place), self.time - ago, 0.2)

    def lift(self, dice: Iterable[int]) -> None:
        """Gathers up those of these dice that are in view, and takes them away."""
        lying = self.lying
        for die in sorted(set(dice) & set(lying), key=lambda die: lying[die].x):
            self.reach((lying[die].x, lying[die].y + 1))
            self.wait(0.08)
            self._dice[die].set(self.time, None)
        self.withdraw()

    def slide(self, places: Mapping[int, Point]) -> None:
        """Pushes each die to its place with a fingertip."""
        for die, (x, y) in places.items():
            pose, goal = self.lying[die], replace(self.lying[die], x=x, y=y)
            self.reach((pose.x, pose.y + FINGERTIP))
            start = self.time
            self.reach((x, y + FINGERTIP))
            self._dice[die].add(start, self.time - start, _between(pose, goal))
            self.wait(0.1)
        self.withdraw()

    def put_down(self, places: Mapping[int, Point]) -> None:
        """Sets lifted dice down, showing their `faces`."""
        for die, (x, y) in places.items():
            self.reach((x, y + 1))
            self._dice[die].set(self.time, DiePose(x, y, self.faces[die], self._yaw()))
            self.wait(0.15)
        self.withdraw()

    def show_in_palm(self, dice: Sequence[int], seconds: float) -> None:
        """Holds lifted dice out over the table on an open hand, and takes them back."""
        x, y = self._width / 2, self._height / 2
        poses = {
            die: DiePose(x + 1.3 * (place % 3 - 1), y + 1.4 * (place // 3 - 0.6), face, self._yaw())
            for place, (die, face) in enumerate((die, self.faces[die]) for die in dice)
        }
        self.reach((x, self._out_of_view), spread=True)
        for before, after, pause in (self._out_of_view, y, seconds), (y, self._out_of_view, 0):
            start = self.time
            self.reach((x, after), spread=True)
            for die, pose in poses.items():
                ends = (replace(pose, y=pose.y + end - y, on_hand=True) for end in (before, after))
                self._dice[die].add(start, self.time - start, _between(*ends))
            self.wait(pause)
        for die in dice:
            self._dice[die].set(self.time, None)

    def bump(self) -> None:
        """Jolts the table, so that every die skids a little its own way."""
        for die, pose in self.lying.items():
            dx, dy = self._rng.uniform(-0.4, 0.4, 2)
            skidded = replace(pose, x=pose.x + dx, y=pose.y + dy, yaw=(pose.yaw + die % 2) % YAWS)
            self._dice[die].add(self.time, 0.15, _between(pose, skidded))
        self.wait(0.15)

    def reach(self, place: Point, spread: bool = False, cup: bool = False) -> None:
        start = replace(self._hand.last, open=spread, cup=cup)
        seconds = 0.1 + math.dist((start.x, start.y), place) / self.hand_speed
        self._hand.add(self.time, seconds, _between(start, replace(start, x=place[0], y=place[1])))
        self.time += seconds

    def withdraw(self) -> None:
        hand = self._hand.last
        self.reach((hand.x, self._out_of_view), hand.open, hand.cup)

    def side_places(self, dice: Iterable[int]) -> dict[int, Point]:
        """Free places for these dice along the left edge, where no throw lands."""
        taken = [(pose.x, pose.y) for pose in self.lying.values()]
        row = [(2.5, 2.5 + (self._height - 6) / 6 * place) for place in DICE]
        free = [place for place in row if all(math.dist(place, other) > 1 for other in taken)]
        return dict(zip(dice, free, strict=False))

    def _roll(
        self,
        die: int,
        face: int,
        path: tuple[Point, Point],
        start: float,
        seconds: float,
        spin: float = 0,
    ) -> None:
        (from_x, from_y), (x, y) = path
        rest = DiePose(x, y, face, self._yaw())
        first, swerve = int(self._rng.integers(TUMBLES)), self._rng.uniform(-0.15, 0.15)
        direction = round(math.atan2(y - from_y, x - from_x) / (math.pi / 4)) % 4
        skid = self._rng.uniform(0, min(self.skid_s, seconds / 3)) if self.skid_s else 0

        def tumbling(share: float) -> DiePose:
            if share >= 1:
                return rest
            elapsed = share * (seconds + spin)
            left = max(0, 1 - elapsed / seconds)
            behind, aside = left**1.6, swerve * math.sin(math.pi * left)
            dx, dy = from_x - x, from_y - y
            blur = min(3, round(left * math.hypot(dx, dy) / seconds / 6))
            tumble = (first + int(elapsed * 30)) % TUMBLES
            place = x + dx * behind + dy * aside, y + dy * behind - dx * aside
            if (to_go := seconds + spin - elapsed) < skid:
                return DiePose(*place, face, (rest.yaw + math.ceil(15 * to_go)) % YAWS)
            return DiePose(*place, 1, 0, tumble, (blur, direction if blur else 0))

        self.faces[die] = face
        self._dice[die].add(start, seconds + spin, tumbling)

    def _free_place(self, least: Point = (8, 2), most: Point | None = None) -> Point:
        most = most or (self._width - 2, self._height - 5)
        while True:
            x, y = map(float, self._rng.uniform(least, most))
            if all(math.dist((x, y), (pose.x, pose.y)) > 1.35 for pose in self.lying.values()):
                return x, y

    def _yaw(self) -> int:
        return int(self._rng.integers(YAWS))


Moving = TypeVar("Moving", DiePose, HandPose)


def _between(start: Moving, end: Moving) -> Callable[[float], Moving]:
    def pose(share: float) -> Moving:
        left = 1 - share * share * (3 - 2 * share)
        return replace(end, x=end.x + (start.x - end.x) * left, y=end.y + (start.y - end.y) * left)

    return pose

"""Turns a stream of frames into throws."""

import math
import statistics
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from scorekeeper.vision.cameras.source import Shot
from scorekeeper.vision.reading import Frame, Spot
from scorekeeper.vision.throws import Activity, TableInView, Throw
from scorekeeper.vision.watcher.caller import Caller
from scorekeeper.vision.watcher.motion import Picture, Thumbnail
from scorekeeper.vision.watcher.scene import Scene
from scorekeeper.vision.watcher.sightings import LIKELY_DIE, TrackedFrame
from scorekeeper.vision.watcher.tracker import DiceReader, Tracker

IDLE_LOOK_S = 1.5
"""How often a still table is looked at, to keep up with the light."""
HAND_SEARCH_S = 0.19
"""How often dice are searched for while the only thing moving is a hand."""
SIZE_RANGE = 0.6, 1.7
"""A find this much smaller or larger than the table's dice is something else."""
USUAL_DIE = 1 / 14
"""A die's share of the frame's longer side, assumed until one has been seen."""


class Watcher:
    """Give it 10 to 15 frames a second, with rising times. It copes with fewer.

    `area` is the rolling area's corners as fractions of the frame; dice outside it do not count.
    """

    def __init__(
        self,
        reader: DiceReader,
        area: Sequence[tuple[float, float]] | None = None,
    ) -> None:
        self._reader = reader
        self._area = np.array(area or [(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
        self._caller = Caller()
        self.reset()

    @property
    def die_size(self) -> float | None:
        """The width of this table's dice in pixels, learned from its throws."""
        return statistics.median(self._sizes) if self._sizes else None

    def reset(self) -> None:
        """Starts afresh: what lies on the table in the next frame is not a throw."""
        self._scene: Scene | None = None
        self._sizes: deque[float] = deque(maxlen=25)
        self._tracker = Tracker(self._reader)
        self._caller.forget()
        self._sight = TableInView(Activity.READY)
        self._searching = self._unexplained = False
        self._searched_at = self._looked_at = -math.inf

    def step(self, frame: Frame, time: float, cut: bool = False) -> TableInView:
        """`cut` says that the table went unseen before this frame."""
        if cut:
            self.reset()
        thumbnail = Thumbnail.of(frame)
        if thumbnail.dark:
            return self._sight
        if self._scene is None or frame.shape != self._shape:
            return self._begin(frame, thumbnail, time)
        busy = (
            self._scene.unsettled
            or self._searching
            or self._caller.waiting
            or self._tracker.wants_a_look
        )
        if (
            busy
            or time - self._looked_at >= IDLE_LOOK_S
            or thumbnail.differs_from(self._scene.thumbnail, self._inside)
        ):
            self._tracker.follow(frame, time, self._scene.advance(thumbnail, time), self._scene)
            return self._look(frame, time, self._scene, self._search(frame, time, self._scene))
        return self._sight

    def _begin(self, frame: Frame, thumbnail: Thumbnail, time: float) -> TableInView:
        self.reset()
        self._shape: tuple[int, ...] = frame.shape
        self._guessed_size = USUAL_DIE * max(frame.shape)
        self._inside: Picture = np.zeros(thumbnail.colour.shape[:2], np.uint8)
        corners = np.round(self._area * self._inside.shape[::-1]).astype(np.int32)
        cv2.fillPoly(self._inside, [corners], (255,))
        self._scene = Scene(thumbnail, time)
        return self._look(frame, time, self._scene, self._reader.locate(frame))

    def _look(self, frame: Frame, time: float, scene: Scene, spots: list[Spot]) -> TableInView:
        self._looked_at = time
        spots = [spot for spot in spots if self._in_area(spot)]
        likely = [spot for spot in spots if spot.score >= LIKELY_DIE] + self._tracker.dice_spots
        if likely:
            # The best find, since the pips of large dice are often found as small ones.
            self._guessed_size = max(likely, key=lambda spot: spot.score).size
        size = self.die_size or self._guessed_size
        scene.find_hands(likely, size)
        spots = [
            spot
            for spot in spots
            if spot.score >= LIKELY_DIE
            or (_fits(spot.size, size) and scene.is_new(spot) and not scene.holds(spot))
        ]
        self._tracker.update(frame, time, scene, spots)
        glimpse = TrackedFrame(time, self._tracker.sightings, *scene.stirring(size, self._inside))
        self._unexplained |= self._searching
        sight = self._caller.step(glimpse)
        if sight.throw:
            self._unexplained = False
            self._sizes.extend(die.size for die in sight.throw.dice if die.sure)
        elif not self._sizes:
            self._sizes.extend(die.size for die in sight.dice if die.sure)
        self._sight = replace(sight, throw=None)
        return sight

    def _search(self, frame: Frame, time: float, scene: Scene) -> list[Spot]:
        """Runs the locator only where the table changed, and only at the size of its dice."""
        box = scene.changed_box(self._inside)
        self._searching = box is not None
        size = self.die_size
        if box is None:
            return self._search_for_other_dice(frame) if self._unexplained else []
        if scene.has_hand and not self._caller.waiting and time - self._searched_at < HAND_SEARCH_S:
            return []
        self._searched_at = time
        if size is None:
            return self._reader.locate(frame)
        left, top = (max(0, int(edge - size)) for edge in box[:2])
        right, bottom = (int(edge + size) for edge in box[2:])
        return [
            replace(spot, x=spot.x + left, y=spot.y + top)
            for spot in self._reader.locate(frame[top:bottom, left:right], size)
            if _fits(spot.size, size)
        ]

    def _search_for_other_dice(self, frame: Frame) -> list[Spot]:
        """Something moved and no die is there: perhaps the dice, or the camera, were changed."""
        self._unexplained = False
        size = self.die_size
        if size is None or self._tracker.dice_spots:
            return []
        spots = [spot for spot in self._reader.locate(frame) if self._in_area(spot)]
        dice = self._reader.examine(frame, spots).dice
        if not any(die.sure and not _fits(die.size, size) for die in dice):
            return []
        self._sizes.clear()
        return spots

    def _in_area(self, spot: Spot) -> bool:
        point = spot.x / self._shape[1], spot.y / self._shape[0]
        return cv2.pointPolygonTest(self._area, point, measureDist=False) >= 0


def throws_in(shots: Iterable[Shot], reader: DiceReader) -> Iterator[Throw]:
    watcher = Watcher(reader)
    for shot in shots:
        if throw := watcher.step(shot.frame, shot.time, shot.cut).throw:
            yield throw


def _fits(size: float, die_size: float) -> bool:
    return SIZE_RANGE[0] <= size / die_size <= SIZE_RANGE[1]

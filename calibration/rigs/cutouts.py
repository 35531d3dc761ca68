"""Dice, hands, tables and other things for composed games, cut out of real photos or rendered."""

import functools
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from scorekeeper.game.values import FACES
from scorekeeper.simulation import cube
from scorekeeper.simulation.die import Light, Placed, draw_die, face_values, shade
from scorekeeper.simulation.finish import random_finish, random_pips
from scorekeeper.simulation.hand import draw_hand, random_skin
from scorekeeper.simulation.paint import Floats, blend, blurred, random_colour, three, to_bytes
from scorekeeper.simulation.surfaces import felt, random_surface, wood
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reading import Spot

SIDE = 96
"""Pixels across a die's cut-out. The die fills the middle two thirds."""
HAND_EDGE = 12
"""Pixels to a die's edge in a hand's cut-out."""
PALM = 7 * HAND_EDGE, 8 * HAND_EDGE
_HAND_SIZE = 2 * PALM[0], PALM[1] + 30 * HAND_EDGE
_FROM_ABOVE = "byler"
"""The one source whose dice have boxes, are seen from above, and are large enough to read."""
_SMALLEST_DIE = 36
"""Pixels. Smaller dice would have to be enlarged."""


@dataclass(frozen=True)
class Cutout:
    colours: Floats
    cover: Floats


@dataclass(frozen=True)
class _Box:
    photo: Path
    x: float
    y: float
    width: float
    height: float


class Props:
    """`folder` holds `train` and `no-dice/train`, each with its labels.jsonl.

    Only dice that the reader is right and sure of in a clean still are used, as table set-up would
    have it. The photos also hold ornaments, numerals and wrong labels.
    """

    def __init__(self, folder: Path, reader: Reader) -> None:
        self._reader = reader
        self._dice: dict[int, list[_Box]] = defaultdict(list)
        for line in (folder / "train" / "labels.jsonl").read_bytes().splitlines():
            label = json.loads(line)
            if label["file"].startswith(_FROM_ABOVE):
                boxes = [
                    (box.pop("value"), _Box(folder / "train" / label["file"], **box))
                    for box in label.get("boxes", ())
                ]
                for value, box in boxes:
                    if _whole(box, [other for _, other in boxes]):
                        self._dice[value].append(box)
        self._no_dice = folder / "no-dice" / "train"

    def real_dice(self, rng: Generator) -> dict[int, Cutout]:
        dice: dict[int, Cutout] = {}
        for face in FACES:
            boxes = self._dice[face]
            cutouts = (_cut_die(boxes[each]) for each in rng.permutation(len(boxes)))
            dice[face] = next(die for die in cutouts if self._legible(die, face))
        return dice

    def rendered_dice(self, rng: Generator) -> dict[int, Cutout]:
        while True:
            dice = _rendered_dice(rng)
            if all(self._legible(die, face) for face, die in dice.items()):
                return dice

    def table(self, rng: Generator, height: int, width: int) -> Floats:
        kind = rng.integers(6)
        if kind == 0:
            return felt(rng, height, width, random_colour(rng, (0, 1), (0.4, 0.9), (0.25, 0.7)))
        if kind == 1:
            return wood(rng, height, width)
        if kind == 2:
            return random_surface(rng, width)[:height]
        photo = self._photo(rng, "patterns" if kind == 3 else "clothes")
        rows, columns = photo.shape[:2]
        middle = photo[rows // 3 : -rows // 3, columns // 4 : -columns // 4]
        return cv2.resize(middle, (width, height), interpolation=cv2.INTER_CUBIC).clip(0, 1)

    def thing(self, rng: Generator, side: int) -> Cutout:
        photo = self._photo(rng, str(rng.choice(["household", "cards", "grocery"])))
        cover = cv2.circle(
            np.zeros((side, side), np.float32), (side // 2,) * 2, side // 2 - 2, 1, -1
        )
        return Cutout(
            cv2.resize(photo, (side, side), interpolation=cv2.INTER_AREA), blurred(cover, 1)
        )

    def real_hand(self, rng: Generator) -> Cutout:
        """From a photo of a hand against a pale wall. Its wrist is drawn out to an arm."""
        photo = cv2.resize(self._photo(rng, "hands"), (2 * PALM[0],) * 2)
        skin = (blurred(photo[..., 2] - photo[..., 0], 1.5) * 255).clip(0, 255).astype(np.uint8)
        mask = cv2.threshold(skin, 0, 1, cv2.THRESH_OTSU)[1]
        outline = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, 1)[0], key=cv2.contourArea)
        cover = cv2.fillPoly(np.zeros_like(skin), [outline], (1,))
        palm = cv2.minMaxLoc(cv2.distanceTransform(np.pad(cover, 1), cv2.DIST_L2, 3))[3]
        wrist = min(palm[1] + 2 * HAND_EDGE, len(cover) - 1)
        move = np.array([[1.0, 0, PALM[0] - palm[0]], [0, 1, PALM[1] - palm[1]]])
        colours, cover = (
            cv2.warpAffine(layer[:wrist], move, _HAND_SIZE, borderMode=cv2.BORDER_REPLICATE)
            for layer in (photo, np.pad(cover[1:, 1:-1], ((1, 0), (1, 1))).astype(np.float32))
        )
        return Cutout(colours, blurred(cover, 0.8))

    def _legible(self, die: Cutout, face: int) -> bool:
        still = to_bytes(blend(np.full_like(die.colours, 0.5), die.colours, die.cover))
        spot = Spot(SIDE / 2, SIDE / 2, 0.6 * SIDE, 1)
        return [(d.value, d.sure) for d in self._reader.examine(still, [spot]).dice] == [
            (face, True)
        ]

    def _photo(self, rng: Generator, kind: str) -> Floats:
        paths = sorted((self._no_dice / kind).iterdir())
        return _load(paths[rng.integers(len(paths))]).astype(np.float32) / 255


def _rendered_dice(rng: Generator) -> dict[int, Cutout]:
    finish, dice = random_finish(rng, random_pips(rng)), {}
    for face in FACES:
        tracing = cube.trace(cube.Shape(), cube.resting(rng.uniform(0, 0.4), rng.uniform(0, 3)))
        sprite = shade(tracing, finish, face_values(face), Light())
        black, white = (np.full((SIDE, SIDE, 3), level, np.float32) for level in (0, 1))
        for picture in black, white:
            draw_die(picture, Placed(sprite, SIDE / 2, SIDE / 2, 0.47 * SIDE))
        dice[face] = _between(black, white)
    return dice


def drawn_hand(rng: Generator) -> Cutout:
    skin, reach = random_skin(rng), rng.uniform(0.3, 0.8)
    black, white = (np.full((*_HAND_SIZE[::-1], 3), level, np.float32) for level in (0, 1))
    for picture in black, white:
        draw_hand(picture, *PALM, HAND_EDGE, -np.pi / 2, skin, reach)
    return _between(black, white)


def _between(black: Floats, white: Floats) -> Cutout:
    """What was drawn on both a black picture and a white one."""
    cover = (1 - (white - black)[..., 0]).clip(0, 1)
    return Cutout(black / three(np.maximum(cover, 1e-3)), cover)


def _load(path: Path) -> Floats:
    return np.asarray(cv2.imread(str(path)))


def _whole(box: _Box, boxes: list[_Box]) -> bool:
    """Large enough, and clear of its neighbours and of the photo's edge."""
    short, long = sorted((box.width, box.height))
    alone = all(
        other is box or max(abs(other.x - box.x), abs(other.y - box.y)) > long for other in boxes
    )
    inside = long < min(box.x, box.y) and max(box.x, box.y) < 640 - long
    return alone and inside and short >= _SMALLEST_DIE


@functools.cache
def _cut_die(box: _Box) -> Cutout:
    size = round(1.5 * box.width), round(1.5 * box.height)
    cut = cv2.resize(cv2.getRectSubPix(_load(box.photo), size, (box.x, box.y)), (SIDE, SIDE))
    half = SIDE // 2
    mask = np.full((half, half), cv2.GC_BGD, np.uint8)
    mask[half // 6 : -half // 6, half // 6 : -half // 6] = cv2.GC_PR_FGD
    cv2.circle(mask, (half // 2,) * 2, half // 4, (cv2.GC_FGD,), cv2.FILLED)
    cv2.setRNGSeed(0)
    models = np.zeros((2, 1, 65))
    small = cv2.resize(cut, (half, half))
    cv2.grabCut(small, mask, (0, 0, 0, 0), models[0], models[1], 2, cv2.GC_INIT_WITH_MASK)
    hull = cv2.convexHull(np.argwhere(mask & 1)[:, ::-1].astype(np.int32)) * 2
    cover = cv2.fillConvexPoly(np.zeros((SIDE, SIDE), np.float32), hull, (1,))
    return Cutout(cut.astype(np.float32) / 255, blurred(cover, 1))

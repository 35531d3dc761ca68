"""The pictures that the networks learn from: renders, and labelled photos."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from models.training.errata import true_face
from models.training.labels import Label
from scorekeeper.simulation.paint import log_uniform
from scorekeeper.simulation.round_things import strew
from scorekeeper.simulation.scene import LOGO, Scene, random_scene
from scorekeeper.simulation.surfaces import random_surface
from scorekeeper.vision.photos import open_scaled
from scorekeeper.vision.reader.crops import crop, resized
from scorekeeper.vision.reading import Frame, Spot

Array = NDArray[Any]
SCENE_PIXELS = 256
TOPS_PIXELS = SCENE_PIXELS // 2


class Origin(IntEnum):
    RENDER = 0
    DICE_PHOTO = 1
    EMPTY_PHOTO = 2
    PASTED = 3
    """Real dice on another table."""


@dataclass
class Example:
    stored: Array
    """A photo's pixels, or a render as a JPEG file."""
    dice: Array
    """A row for each die: x, y, size, and its value, or 0 where it cannot be made out."""
    tops: Array | None = None
    """Where a render's top faces are, and their pips."""
    decoys: list[Spot] = field(default_factory=list)
    """Places that might be taken for a die."""
    any_way_up: bool = False

    def picture(self) -> Frame:
        return self.stored if self.tops is None else decoded(self.stored)


def decoded(file: Array) -> Frame:
    return np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR), np.uint8)


def load_photos(labels: Sequence[Label]) -> list[Example]:
    """Only photos with boxes can be trained on."""
    photos = []
    for label in labels:
        if label.boxes is not None:
            faces = (true_face(label, box) for box in label.boxes)
            rows = [
                (box.x, box.y, max(box.width, box.height), LOGO if face == label.logo else face)
                for box, face in zip(label.boxes, faces, strict=True)
            ]
            dice = np.array(rows, np.float32).reshape(-1, 4)
            photo = open_scaled(label.file, label.file.name)
            dice[:, :3] /= photo.scale
            photos.append(Example(photo.frame, dice, any_way_up=not rows))
    return photos


def render(rng: Generator, count: int, photos: Sequence[Example] = ()) -> list[Example]:
    return [rendered(rng, photos) for _ in range(count)]


def rendered(
    rng: Generator, photos: Sequence[Example], round_things: bool = False, awkward: bool = False
) -> Example:
    edge = log_uniform(rng, 15, 60) if rng.random() < 0.94 else rng.uniform(56, 120)
    surface = empty_patch(rng, photos) if photos and rng.random() < 0.33 else None
    strewn = []
    if round_things:
        surface = random_surface(rng, SCENE_PIXELS) if surface is None else surface
        size = edge * log_uniform(rng, 1, 1.8)
        strewn = [Spot(x, y, size, 0) for x, y in strew(rng, surface, size)]
    scene = random_scene(rng, SCENE_PIXELS, edge, surface, awkward)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 98))]
    for die in scene.dice:
        die[3] *= _legible(scene, Spot(die[0], die[1], die[2] * 0.7, 0))
    return Example(
        cv2.imencode(".jpg", scene.photo, quality)[1],
        scene.dice,
        resized(scene.tops, TOPS_PIXELS, TOPS_PIXELS)[..., :2],
        [Spot(x, y, edge * 1.3, 0) for x, y in scene.distractions] + strewn,
        scene.any_way_up,
    )


def _legible(scene: Scene, middle: Spot) -> bool:
    """Whether the pips stand out. Training on dice that cannot be seen teaches seeing things."""
    pixels, tops = crop(scene.photo, middle, 32), crop(scene.tops, middle, 32)
    pips, body = pixels[tops[..., 1] > 150], pixels[(tops[..., 0] > 200) & (tops[..., 1] < 30)]
    if len(pips) < 2 or len(body) < 10:
        return False
    contrast = np.abs(pips.mean(0) - body.mean(0))
    return bool((contrast > np.maximum(13, 1.3 * body.std(0))).any())


def empty_patch(rng: Generator, photos: Sequence[Example]) -> Array | None:
    for _ in range(10):
        photo = photos[int(rng.integers(len(photos)))]
        height, width = photo.stored.shape[:2]
        side = int(min(height, width) * rng.uniform(0.2, 0.6 if len(photo.dice) else 0.95))
        left, top = rng.integers(width - side), rng.integers(height - side)
        x, y, size, _ = photo.dice.T
        apart = np.maximum(np.abs(x - left - side / 2), np.abs(y - top - side / 2))
        patch = photo.stored[top : top + side, left : left + side]
        if np.all(apart > (side + size) / 2) and cv2.meanStdDev(patch)[1].max() > 14:
            table = resized(patch, SCENE_PIXELS, SCENE_PIXELS).astype(np.float32) / 255
            return np.ascontiguousarray(np.rot90(table, int(rng.integers(4))))
    return None

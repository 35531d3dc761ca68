"""Lights a traced die, and lays it on a picture with its shadow."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from scorekeeper.simulation.cube import SPAN, TOP, Hits, Tracing
from scorekeeper.simulation.finish import TILE, Finish
from scorekeeper.simulation.paint import Floats, blend, blurred, three


@dataclass(frozen=True)
class Light:
    direction: tuple[float, float, float] = (-0.35, -0.45, -0.82)
    """Toward the lamp, for the camera."""
    ambient: float = 0.55
    sharpness: float = 40
    sheen: float = 0
    """A broad reflection that washes out the faces turned to the lamp."""


@dataclass(frozen=True)
class Sprite:
    colours: Floats
    cover: Floats
    outline: Floats
    top_face: Floats
    top_pips: Floats


@dataclass(frozen=True)
class Placed:
    """A sprite centred on x, y, with the die's edge `edge` pixels long, turned by `roll`."""

    sprite: Sprite
    x: float
    y: float
    edge: float
    roll: float = 0

    @property
    def turn(self) -> Floats:
        cos, sin = np.cos(self.roll), np.sin(self.roll)
        return np.array([[cos, -sin], [sin, cos]])

    @property
    def outline(self) -> Floats:
        return np.asarray(self.sprite.outline @ self.turn.T * self.edge + (self.x, self.y))


def face_values(top: int, side: int = 0) -> list[int]:
    """The values of a cube's six faces, opposites summing to 7. `side` picks among four turns."""
    others = [value for value in range(1, 7) if value not in (top, 7 - top)]
    first = others[side % 4]
    second = next(value for value in others if value not in (first, 7 - first))
    second = 7 - second if side % 8 >= 4 else second
    return [top, 7 - top, first, 7 - first, second, 7 - second]


def shade(tracing: Tracing, finish: Finish, values: Sequence[int], light: Light) -> Sprite:
    where = _texels(tracing.front, values)
    colours = cv2.remap(finish.colours, *where, cv2.INTER_LINEAR)
    pips = cv2.remap(finish.pips.cover, *where, cv2.INTER_LINEAR)
    slope = cv2.remap(finish.pips.slope, *where, cv2.INTER_LINEAR) * float(finish.hollow)
    face = tracing.front.face
    flatness = np.sqrt(np.maximum(1 - slope[..., 0] ** 2 - slope[..., 1] ** 2, 0))

    def facing(toward: Floats) -> Floats:
        toward = (toward / np.linalg.norm(toward)).astype(np.float32)
        along = tracing.face_axes @ toward
        flat = (toward @ tracing.normal.reshape(3, -1)).reshape(face.shape)
        hollow = slope[..., 0] * along[:, 0].take(face) + slope[..., 1] * along[:, 1].take(face)
        return np.asarray(np.clip(flat * flatness + hollow, 1e-3, 1))

    lamp = np.array(light.direction)
    lit = float(light.ambient) * (0.7 - 0.3 * tracing.normal[2])
    lit += float(1.1 - light.ambient) * facing(lamp)
    if finish.clarity:
        colours = _seen_through(tracing, finish, values, colours, pips)
        lit += (0.85 - lit) * (1 - pips) * float(finish.clarity * 0.6)
    mirror = np.log(facing(lamp + np.array([0, 0, -1])))
    # A flat face mirrors a small lamp only by chance, so glints are kept to the curved parts.
    curved = np.maximum(np.abs(tracing.front.u), np.abs(tracing.front.v)) > 0.72
    glint = np.exp(np.maximum(mirror * float(light.sharpness), -20))
    glint *= np.maximum(curved * np.float32(0.9), np.minimum((1 - flatness) * 30, 1)) + 0.1
    shine = glint * float(finish.gloss) + np.exp(mirror * 6) * float(light.sheen)
    top = (face == TOP) * tracing.cover
    if finish.varnish is not None:
        level = np.abs(np.cross(*tracing.face_axes[TOP]) @ tracing.normal.reshape(3, -1))
        flat = top * np.clip((level.reshape(face.shape) - 0.96) * 30, 0, 1)
        shine += flat * cv2.remap(finish.varnish, *where, cv2.INTER_LINEAR)
    colours = colours * three(lit * (1 - np.minimum(shine, 1))) + three(shine)
    return Sprite(colours, tracing.cover, tracing.outline, top, top * pips)


def cast_shadows(
    picture: Floats,
    dice: Sequence[Placed],
    reach: tuple[float, float] = (0.25, 0.3),
    softness: float = 0.1,
    depth: float = 0.45,
) -> None:
    """Darkens the table beside the dice. `reach` and `softness` are in die edges."""
    if not dice:
        return
    cast, contact = np.zeros((2, *picture.shape[:2]), np.uint8)
    for die in dice:
        base = die.outline * 0.92 + np.array([die.x, die.y + die.edge * 0.4]) * 0.08
        swept = np.vstack([base, base + np.array(reach) * die.edge])
        cv2.fillConvexPoly(cast, cv2.convexHull(swept.astype(np.int32)), 1)
        cv2.fillConvexPoly(contact, base.round().astype(np.int32), 1)
    edge = dice[0].edge
    lit = 1 - float(depth) * blurred(cast.astype(np.float32), softness * edge)
    picture *= three(lit * (1 - min(depth, 0.5) * blurred(contact.astype(np.float32), 0.08 * edge)))


def draw_die(picture: Floats, die: Placed) -> None:
    stamp(picture, die, die.sprite.colours)


def stamp(picture: Floats, die: Placed, layer: Floats) -> None:
    """Lays one of the sprite's layers over the picture, where the die covers it."""
    left, top = np.maximum(die.outline.min(0) - 2, 0).astype(int)
    right, bottom = np.minimum(die.outline.max(0) + 3, picture.shape[1::-1]).astype(int)
    if right <= left or bottom <= top:
        return
    pixels = layer.shape[0]
    scale = die.edge * SPAN / 2 / pixels
    linear = die.turn * scale
    offset = np.array([die.x - left, die.y - top]) - linear @ np.full(2, (pixels - 1) / 2)
    layers = cv2.merge([layer * three(die.sprite.cover), die.sprite.cover])
    if scale < 0.8:
        layers = blurred(layers, 0.4 / scale)
    warped = cv2.warpAffine(layers, np.column_stack([linear, offset]), (right - left, bottom - top))
    region = picture[top:bottom, left:right]
    region[:] = region * three(1 - warped[..., 3]) + cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR)


def _texels(hits: Hits, values: Sequence[int]) -> tuple[Floats, Floats]:
    half = (TILE - 1) / 2
    starts = (np.array(values, np.float32) - 1) * TILE
    return starts.take(hits.face) + (hits.u + 1) * half, (hits.v + 1) * half


def _seen_through(
    tracing: Tracing, finish: Finish, values: Sequence[int], colours: Floats, pips: Floats
) -> Floats:
    far = tracing.through
    ghosts = blurred(cv2.remap(finish.pips.cover, *_texels(far, values), cv2.INTER_LINEAR), 0.9)
    # Light is trapped along the far edges, and each far face passes a different share of it.
    rim = np.maximum(np.abs(far.u), np.abs(far.v)) ** 6
    passed = np.array([0.8, 1.1, 0.55, 0.8, 0.95, 0.6], np.float32).take(far.face) - 0.4 * rim
    clear = (1 - pips) * float(finish.clarity)
    body = colours * three(1 + (blurred(passed, 1) - 1) * clear)
    return blend(body, np.minimum(colours * 1.35 + 0.22, 1), ghosts * clear * 0.8)

"""The shape of a die as a camera sees it, before any colour or light.

A die spans -1 to 1 on its own axes. The camera's x is right, y is down and z is away.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from scorekeeper.simulation.paint import Floats

SPAN = 3.8
"""The width of a traced picture, where a die's edge is 2: room for any rotation."""
TOP = 0
"""The face that is up in a `resting` rotation. Faces 0 to 5 look along -z, +z, -x, +x, -y, +y."""

_FACE_OF_AXIS = np.array([2, 4, 0])
_FACE_AXES = np.array([[0, 1], [0, 1], [1, 2], [1, 2], [0, 2], [0, 2]])
_REFRACTION = 1 / 1.5


@dataclass(frozen=True)
class Shape:
    edge_radius: float = 0.18
    sphere_radius: float = 1.55
    """Corners are cut off by a sphere: 1.41 leaves round faces, 1.74 cuts nothing."""


@dataclass(frozen=True)
class Hits:
    """For each pixel, the face that a ray meets and where on it, from -1 to 1."""

    face: Floats
    u: Floats
    v: Floats


@dataclass(frozen=True)
class Tracing:
    front: Hits
    through: Hits
    """Where the ray leaves a clear die."""
    normal: Floats
    face_axes: Floats
    """Each face's u and v directions, for the camera."""
    cover: Floats
    outline: Floats
    """The silhouette's corners, in die edges from its centre."""


def resting(tilt: float, yaw: float) -> Floats:
    """The rotation of a die flat on the table, seen `tilt` radians from straight down."""
    lean = cv2.Rodrigues(np.array([-tilt, 0.0, 0.0]))[0]
    return np.asarray(lean @ cv2.Rodrigues(np.array([0.0, 0.0, yaw]))[0])


def trace(shape: Shape, rotation: Floats, pixels: int = 88, distance: float = 20) -> Tracing:
    rotation = rotation.astype(np.float32)
    axis = ((np.arange(pixels, dtype=np.float32) + 0.5) / pixels - 0.5) * SPAN
    x, y = (plane.ravel() for plane in np.meshgrid(axis, axis))
    ray = rotation.T @ _unit(np.stack([x, y, np.full_like(x, distance)]))
    point = rotation.T @ np.stack([x, y, np.zeros_like(x)]) - 1.8 * ray
    pixel = SPAN / pixels
    nearest = np.full_like(x, 9)
    for _ in range(18):
        gap = _gap(shape, point)
        nearest = np.minimum(nearest, gap)
        point += ray * np.minimum(gap * 1.15, 0.8)
    cover = np.clip(1.2 - nearest / pixel * 1.5, 0, 1).reshape(pixels, pixels)

    steps = np.eye(3, dtype=np.float32)[:, :, None] * 0.02
    normal = _unit(np.stack([_gap(shape, point + s) - _gap(shape, point - s) for s in steps]))
    hull = cv2.convexHull(np.argwhere(cover.T > 0.5).astype(np.int32))[:, 0]
    return Tracing(
        front=_hits(point, pixels),
        through=_hits(_far_side(point, ray, normal), pixels),
        normal=(rotation @ normal).reshape(3, pixels, pixels),
        face_axes=rotation.T[_FACE_AXES],
        cover=cover,
        outline=((hull + 0.5) / pixels - 0.5) * SPAN / 2,
    )


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt((vectors * vectors).sum(0)))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (_length(vectors) + 1e-9))


def _gap(shape: Shape, point: Floats) -> Floats:
    beyond = np.abs(point) - (1 - shape.edge_radius)
    cube = _length(np.maximum(beyond, 0)) + np.minimum(beyond.max(0), 0) - shape.edge_radius
    return np.asarray(np.maximum(cube, _length(point) - shape.sphere_radius))


def _far_side(point: Floats, ray: Floats, normal: Floats) -> Floats:
    facing = -(ray * normal).sum(0)
    onward = np.sqrt(np.maximum(1 - _REFRACTION**2 * (1 - facing**2), 0))
    bent = _REFRACTION * ray + (_REFRACTION * facing - onward) * normal
    reach = ((1 - np.sign(bent) * point) / (np.abs(bent) + 1e-6)).min(0)
    return np.asarray(point + bent * reach)


def _hits(point: Floats, pixels: int) -> Hits:
    each = np.arange(point.shape[1])
    axis = np.abs(point).argmax(0)
    face = _FACE_OF_AXIS[axis] + (point[axis, each] > 0)
    u, v = (np.clip(point[_FACE_AXES[face, i], each], -1, 1) for i in (0, 1))
    return Hits(*(plane.reshape(pixels, pixels) for plane in (face.astype(np.uint8), u, v)))

"""The classifier's lessons: patches round dice and decoys, and varied crops of those."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from models.training.deck import Sample, recoloured
from models.training.examples import Array, Example, Origin, decoded
from scorekeeper.simulation.hand import random_skin
from scorekeeper.simulation.paint import heading, log_uniform
from scorekeeper.simulation.scene import NUMERALS
from scorekeeper.vision.reader.crops import CROP_MARGIN, CROP_PIXELS, crop
from scorekeeper.vision.reader.locator import Locator
from scorekeeper.vision.reading import Frame, Spot

CLASSES = NUMERALS + 1
MAP_CELLS = CROP_PIXELS // 4

_MOST_PIXELS, _TOPS_PIXELS = 88, 24
_JPEG = [
    *(cv2.IMWRITE_JPEG_QUALITY, 93),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
]
_SMALLEST_READ = {Origin.RENDER: 20, Origin.DICE_PHOTO: 32}
_DOUBTED_LABELS = 0.03
_HIDDEN = 0.25
"""With this share of its top face under a finger, a die may show anything."""


@dataclass(frozen=True)
class Framing:
    """What a network is shown."""

    crop: float
    """A crop's side, as a multiple of the die's size."""
    patch: float
    """A patch's: room to shift and scale a crop within it."""
    dice_shares: Mapping[Origin, float]
    decoy_shares: Mapping[Origin, float]
    turned_photos: float = 0
    """The share of real dice that are shown any way up, though some were seen from low down."""


CLOSE = Framing(
    crop=CROP_MARGIN,
    patch=1.9,
    dice_shares={Origin.RENDER: 0.61, Origin.DICE_PHOTO: 0.08},
    decoy_shares={Origin.RENDER: 0.18, Origin.DICE_PHOTO: 0.02, Origin.EMPTY_PHOTO: 0.11},
)


@dataclass(frozen=True, slots=True)
class Patch:
    jpeg: Array
    value: int
    """As a scene gives it, or 0 for no die."""
    origin: Origin
    any_way_up: bool
    tops: Array | None
    framing: Framing

    @property
    def share(self) -> float:
        return (self.framing.dice_shares if self.value else self.framing.decoy_shares)[self.origin]


def cut_patches(
    rng: Generator, examples: Sequence[Example], locator: Locator, framing: Framing = CLOSE
) -> list[Patch]:
    patches = []
    for example in tqdm(examples, "Cutting patches", mininterval=5):
        picture = example.picture()
        tops = None if example.tops is None else decoded(example.tops)
        decoys = [
            spot for spot in _decoys(rng, example, picture, locator) if example.is_decoy(spot)
        ]
        for spot, value in [*_dice(example, picture), *((spot, 0) for spot in decoys)]:
            wide = Spot(spot.x, spot.y, spot.size * framing.patch / CROP_MARGIN, 0)
            pixels = min(_MOST_PIXELS, max(8, round(spot.size * framing.patch)))
            jpeg = cv2.imencode(".jpg", crop(picture, wide, pixels), _JPEG)[1]
            maps = crop(tops, wide, _TOPS_PIXELS) if value and tops is not None else None
            any_way_up = example.any_way_up or not value
            patches.append(Patch(jpeg, value, example.origin, any_way_up, maps, framing))
    return patches


def crop_sample(rng: Generator, patch: Patch, doubted: float = _DOUBTED_LABELS) -> Sample:
    """A crop, its classes' shares, its box correction and top-face maps, and if those count."""
    across, down = np.clip(rng.normal(0, 0.055, 2), -0.18, 0.18)
    growth = np.clip(rng.normal(0.05 * (patch.origin is Origin.DICE_PHOTO), 0.1), -0.22, 0.22)
    framing = patch.framing
    view = _view(rng, patch) * framing.crop / np.exp(growth) / framing.patch
    offset = np.array([across, down]) / framing.crop
    cut = _warped(decoded(patch.jpeg), view, offset, CROP_PIXELS)
    shares = np.eye(CLASSES, dtype=np.float32)[patch.value]
    maps = np.zeros((MAP_CELLS, MAP_CELLS, 3), np.uint8)
    if patch.origin is Origin.DICE_PHOTO:
        shares += doubted * (1 / CLASSES - shares)
    if exact := patch.tops is not None:
        assert patch.tops is not None
        maps = _warped(patch.tops, view, offset, MAP_CELLS)
        if rng.random() < 0.02 and (covered := _under_a_finger(rng, cut, maps)) is not None:
            cut, exact = covered, False
            shares = np.array([0.4, *[0.1] * 6, 0, 0], np.float32)
    box = np.array([across, down, growth], np.float32)
    return recoloured(rng, cut, patch.origin), shares, box, maps[..., :2], np.array(exact)


def finishing_sample(rng: Generator, patch: Patch) -> Sample:
    """Doubted labels teach it to hedge on photos."""
    cut, *rest = crop_sample(rng, patch, doubted=0)
    return crisper(rng, cut), *rest


def crisper(rng: Generator, cut: Frame) -> Frame:
    """Now and then, since a large die's own crop is crisper than one from a patch."""
    if rng.random() >= 0.35:
        return cut
    soft, gain = cv2.GaussianBlur(cut, (0, 0), rng.uniform(0.7, 1.3)), rng.uniform(0.4, 1.6)
    return np.asarray(cv2.addWeighted(cut, 1 + gain, soft, -gain, 0), np.uint8)


def _dice(example: Example, picture: Frame) -> Iterator[tuple[Spot, int]]:
    height, width = picture.shape[:2]
    for x, y, size, value in example.dice.tolist():
        whole = min(x, y, width - x, height - y) > size * 0.38
        if value and whole and size >= _SMALLEST_READ[example.origin]:
            yield Spot(x, y, size, 0), int(value)


def _decoys(rng: Generator, example: Example, picture: Frame, locator: Locator) -> Iterator[Spot]:
    height, width = picture.shape[:2]
    if example.origin is Origin.EMPTY_PHOTO:
        # The locator has learned these very photos, so only its faintest finds are left in them.
        for side in (48, 80, 130, 200, 320, 500):
            yield from locator.find(picture, side / max(height, width), weakest=0.002)[: side // 8]
        return
    rendered = example.origin is Origin.RENDER
    for zoom in [log_uniform(rng, 0.22, 0.75)] if rendered else [0.15, 0.3, 0.6]:
        # In a photo with dice, a strong find is more often a missing label than a mistake.
        finds = locator.find(picture, zoom, weakest=0.1)[:20]
        yield from (spot for spot in finds if rendered or spot.score < 0.4)
    yield from (spot for spot in example.decoys if rng.random() < 0.3)
    if rng.random() < 0.1:
        yield Spot(rng.uniform(0, width), rng.uniform(0, height), log_uniform(rng, 20, 120), 0)
    if len(example.dice):
        yield from _parts_and_pairs(rng, example.dice)


def _parts_and_pairs(rng: Generator, dice: Array) -> Iterator[Spot]:
    x, y, size, _ = dice[rng.integers(len(dice))].tolist()
    if rng.random() < 0.3:
        # A part of a die, the gap between two, or a whole heap.
        across, down = rng.normal(0, 0.3, 2) * size
        yield Spot(x + across, y + down, size * rng.choice([0.3, 0.45, 1, 1, 2.3]), 0)
    for other_x, other_y, other_size, _ in dice.tolist():
        span = max(abs(other_x - x), abs(other_y - y))
        if 0 < span < size and rng.random() < 0.5:
            both = (span + (size + other_size) / 2) * rng.uniform(0.7, 1)
            yield Spot((x + other_x) / 2, (y + other_y) / 2, both, 0)


def _view(rng: Generator, patch: Patch) -> Array:
    """A turn, and perhaps a mirroring. Photos are few, so they are also squeezed."""
    angle = np.pi / 2 * int(rng.integers(4)) * patch.any_way_up
    scales = np.array([rng.choice([-1.0, 1.0]), 1])
    if patch.origin is not Origin.RENDER:
        angle += rng.normal(0, 0.25 if patch.value else 0.8)
        scales[rng.integers(2)] *= rng.uniform(1, 1.25)
        if patch.framing.turned_photos and rng.random() < patch.framing.turned_photos:
            angle = rng.uniform(0, 2 * np.pi)
    return np.asarray(np.column_stack([heading(angle), heading(angle + np.pi / 2)]) * scales)


def _warped(patch: Frame, view: Array, offset: Array, pixels: int) -> Frame:
    """With the patch's middle off the crop's by `offset` times the crop's side."""
    linear = view * len(patch) / pixels
    middle = (pixels - 1) / 2 + offset * pixels
    warp = np.column_stack([linear, (len(patch) - 1) / 2 - linear @ middle])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(patch, warp, (pixels, pixels), None, flags, cv2.BORDER_REPLICATE)
    return np.asarray(cut, np.uint8)


def _under_a_finger(rng: Generator, cut: Frame, maps: Frame) -> Frame | None:
    finger, way = np.zeros((CROP_PIXELS, CROP_PIXELS), np.float32), heading(rng.uniform(0, 7))
    tip = CROP_PIXELS * (0.5 + way * rng.uniform(0.1, 0.35) + rng.normal(0, 0.06, 2))
    ends = [point.astype(int).tolist() for point in (tip, tip + way * CROP_PIXELS)]
    cv2.line(finger, ends[0], ends[1], 1, int(CROP_PIXELS * rng.uniform(0.5, 0.8)))
    own = np.s_[2:-2, 2:-2]
    top = maps[..., 0][own]
    if (cv2.resize(finger, (MAP_CELLS, MAP_CELLS))[own] * top).sum() < _HIDDEN * top.sum():
        return None
    cover, relief = (
        cv2.GaussianBlur(finger, (0, 0), s)[..., None] for s in (rng.uniform(0.5, 2), 5)
    )
    skin = np.array(random_skin(rng)) * cut.max() * rng.uniform(0.6, 1) * (0.4 + 0.6 * relief)
    shaded = cut * (1 - relief * rng.uniform(0, 0.6))
    return np.asarray(shaded + (skin - shaded) * cover, np.uint8)

"""The classifier's and the checker's lessons: varied crops of dice and decoys."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from models.training.examples import SCENE_PIXELS, TOPS_PIXELS, Origin
from models.training.luck import Luck
from models.training.shelf import SPOTS, Shelf
from models.training.views import recoloured, steps_from_middle, turns, viewed
from scorekeeper.simulation.scene import NUMERALS
from scorekeeper.vision.reader.crops import CROP_MARGIN, CROP_PIXELS, WIDE_MARGIN

CLASSES = NUMERALS + 1
MAP_CELLS = CROP_PIXELS // 4

_WRONG_LABELS, _NEVER = 0.02, 1e-6
_UNDER_A_FINGER = 0.03
_HIDDEN = 0.25
"""With this share of its top face under a finger, a die may show anything."""
_DECOY_SHARES = {
    Origin.RENDER: 0.19,
    Origin.DICE_PHOTO: 0.01,
    Origin.EMPTY_PHOTO: 0.09,
    Origin.PASTED: 0.04,
}


@dataclass(frozen=True)
class Crops:
    CARDS_A_TILE = SPOTS

    margin: float
    """A crop's side, as a multiple of the die's size."""
    dice_shares: Mapping[Origin, float]
    turned_photos: float
    """The share of real dice that are shown any way up, though some were seen from low down."""

    def piles(self, shelf: Shelf) -> list[tuple[float, Tensor]]:
        dice = shelf.spots[..., 3] > 0
        return [
            (share, worth * shelf.of(origin)[:, None])
            for worth, shares in (
                (shelf.worth * dice, self.dice_shares),
                (shelf.worth * ~dice, _DECOY_SHARES),
            )
            for origin, share in shares.items()
        ]

    def certain(self, shelf: Shelf, cards: Tensor) -> Tensor:
        decoys = shelf.spots.flatten(0, 1)[cards][:, 3] == 0
        return decoys & (shelf.tiles.origins[cards // SPOTS] != Origin.DICE_PHOTO)

    def batch(self, shelf: Shelf, cards: Tensor) -> tuple[Tensor, ...]:
        """Crops, their classes' shares and how far those are doubted, then the box corrections
        and the maps of top faces, each with its weight."""
        luck, tiles, spots = Luck(cards), cards // SPOTS, shelf.spots.flatten(0, 1)[cards]
        origins, values = shelf.tiles.origins[tiles], spots[:, 3].long()
        real, dice = origins != Origin.RENDER, values > 0
        offset = luck.normal(0, 0.055, 2).clamp(-0.18, 0.18)
        growth = luck.normal(0, 0.11, 1).clamp(-0.28, 0.28)
        turn = self._turns(origins, dice, shelf.tiles.any_way_up[tiles])
        view = turn * (spots[:, 2:3] / growth.exp())[..., None]
        middles, steps = spots[:, :2] - (view * offset[:, None]).sum(2), view * self.margin
        crops = viewed(shelf.tiles.pictures, tiles, middles, steps / CROP_PIXELS, CROP_PIXELS)
        tops = _tops(shelf, tiles, middles, steps)
        crops, hidden = _under_fingers(crops, tops, dice & ~real, self.margin)
        classes = torch.arange(CLASSES, device=cards.device)
        anything = 0.1 * (classes <= 6) + 0.3 * (classes == 0)
        shares = anything.where(hidden[:, None], (classes == values[:, None]).float())
        exact = dice & ~real & ~hidden
        labelled = real & (dice | (origins == Origin.DICE_PHOTO))
        return (
            recoloured(_refocused(crops), origins),
            shares,
            _NEVER + _WRONG_LABELS * labelled,
            torch.cat([offset, growth], 1),
            exact + 0.2 * (dice & real),
            tops,
            exact,
        )

    def _turns(self, origins: Tensor, dice: Tensor, any_way_up: Tensor) -> Tensor:
        """Perhaps with a mirroring. Photos are few, so they are also squeezed."""
        luck, real = Luck(origins), origins != Origin.RENDER
        angles = luck.uniform(0, 4).floor() * (math.pi / 2) * (any_way_up | ~dice)
        freely = real & (~dice | (luck.chance(self.turned_photos) & (origins == Origin.DICE_PHOTO)))
        angles += luck.normal(0, 0.2) * real + luck.uniform(0, math.tau) * freely
        squeeze = (luck.uniform(-0.2, 0.2, 2) * real[:, None]).clamp(min=0) + 1
        return turns(angles, luck.chance(0.5)) * squeeze[:, None]


CLOSE = Crops(CROP_MARGIN, {Origin.RENDER: 0.49, Origin.DICE_PHOTO: 0.05, Origin.PASTED: 0.13}, 0)
WIDE = Crops(WIDE_MARGIN, {Origin.RENDER: 0.44, Origin.DICE_PHOTO: 0.05, Origin.PASTED: 0.18}, 0.4)
"""The checker is there to catch the classifier's mistakes, so they must not learn alike."""


def _tops(shelf: Shelf, tiles: Tensor, middles: Tensor, steps: Tensor) -> Tensor:
    zoom, pixels = TOPS_PIXELS / SCENE_PIXELS, 2 * MAP_CELLS
    middles = (middles + 0.5) * zoom - 0.5
    tops = viewed(shelf.tiles.tops, tiles, middles, steps * (zoom / pixels), pixels)
    return functional.avg_pool2d(tops.permute(0, 3, 1, 2), 2) / 255


def _refocused(crops: Tensor) -> Tensor:
    """From softer to sharper, as resampling and the watcher's views make them."""
    luck = Luck(crops)
    edged = functional.pad(crops.permute(0, 3, 1, 2), (1, 1, 1, 1), "replicate")
    soft = functional.avg_pool2d(functional.avg_pool2d(edged, 2, 1), 2, 1).permute(0, 2, 3, 1)
    gain = luck.uniform(-1, 0.2) + luck.uniform(0, 2) * luck.chance(0.35)
    return soft.lerp(crops, 1 + gain[:, None, None, None])


def _under_fingers(
    crops: Tensor, tops: Tensor, may: Tensor, margin: float
) -> tuple[Tensor, Tensor]:
    """Hides the top faces of a few of the first crops, and says which."""
    few = int(len(crops) * _UNDER_A_FINGER)
    part, luck = crops[:few], Luck(crops[:few])
    line = steps_from_middle(CROP_PIXELS, crops) * (margin / CROP_PIXELS)
    angle, (x, y) = luck.uniform(0, math.tau, 1, 1), luck.normal(0, 0.08, 2, 1, 1).unbind(1)
    along = (line - x) * angle.cos() + (line[:, None] - y) * angle.sin()
    aside = (line[:, None] - y) * angle.cos() - (line - x) * angle.sin()
    short = (luck.uniform(0.12, 0.45, 1, 1) - along).clamp(min=0)
    depth = luck.uniform(0.3, 0.5, 1, 1) - torch.hypot(short, aside)
    cover, relief = ((depth * s).sigmoid()[..., None] for s in (luck.uniform(30, 130, 1, 1), 13))
    own = (line.abs() < 0.42) & (line.abs() < 0.42)[:, None]
    top = functional.interpolate(tops[:few, :1], size=CROP_PIXELS)[:, 0] * own
    hidden = may[:few] & ((cover[..., 0] * top).sum((1, 2)) > _HIDDEN * top.sum((1, 2)))
    blue = luck.uniform(0.4, 0.78)
    skin = torch.stack([blue, blue + (1 - blue) * luck.uniform(0.1, 0.5), blue**0], 1)
    skin *= part.amax((1, 2, 3))[:, None] * luck.uniform(0.25, 0.95, 1)
    shaded = part * (1 - relief * luck.uniform(0, 0.6, 1, 1, 1))
    covered = shaded.lerp(skin[:, None, None] * (0.4 + 0.6 * relief), cover)
    crops[:few] = covered.where(hidden[:, None, None, None], part)
    return crops, functional.pad(hidden, (0, len(crops) - few))

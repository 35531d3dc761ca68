"""The locator's lessons: windows on tiles, with maps of where the dice are."""

import math

import torch
from torch import Tensor

from models.training.examples import SCENE_PIXELS, Origin
from models.training.luck import Luck
from models.training.shelf import Shelf
from models.training.views import recoloured, steps_from_middle, turns, viewed
from scorekeeper.vision.reader.locator import STRIDE, TYPICAL_SIZE

WINDOW = SCENE_PIXELS // 2
_SMALLEST_FOUND, _LARGEST_FOUND = 7.5, 56
_SHARES = {
    Origin.RENDER: 0.68,
    Origin.DICE_PHOTO: 0.09,
    Origin.EMPTY_PHOTO: 0.13,
    Origin.PASTED: 0.1,
}


class Windows:
    CARDS_A_TILE = 1

    def piles(self, shelf: Shelf) -> list[tuple[float, Tensor]]:
        return [(share, shelf.of(origin)[:, None]) for origin, share in _SHARES.items()]

    def certain(self, shelf: Shelf, cards: Tensor) -> Tensor:
        return shelf.tiles.origins[cards] != Origin.DICE_PHOTO

    def batch(self, shelf: Shelf, cards: Tensor) -> tuple[Tensor, ...]:
        """Windows, with maps of: heat, which cells count, box targets, and the boxes' weights."""
        luck, tiles = Luck(cards), shelf.tiles
        origins, dice = tiles.origins[cards], tiles.dice[cards]
        step = 2 * luck.uniform(0.65, 1.1, 1).clamp(max=1)
        middles = (SCENE_PIXELS - 1 + luck.uniform(-1, 1, 2) * (SCENE_PIXELS - step * WINDOW)) / 2
        quarters = luck.uniform(0, 4).floor() * luck.chance(0.1 + 0.9 * tiles.any_way_up[cards])
        turn = turns(quarters * (math.pi / 2), luck.chance(0.5))
        windows = viewed(tiles.pictures, cards, middles, turn * step[..., None], WINDOW)
        places = (dice[..., :2] - middles[:, None]) @ turn / step[..., None]
        maps = _locator_maps(places / STRIDE, dice[..., 2] / step, dice[..., 3] > 0)
        heat, counted, boxes, weight = maps
        # People draw boxes loosely, so sizes are learned mostly from renders.
        weight *= (0.2 + 0.8 * (origins == Origin.RENDER))[:, None, None]
        return recoloured(windows, origins), heat, counted, boxes, weight


def _locator_maps(places: Tensor, sizes: Tensor, legible: Tensor) -> tuple[Tensor, ...]:
    """`places` are in cells from the window's middle, and `sizes` in its pixels."""
    cells = WINDOW // STRIDE
    line = steps_from_middle(cells, places)
    across, down = places[..., 0, None, None] - line, places[..., 1, None, None] - line[:, None]
    inside = (places.abs() < cells / 2).all(2)[..., None, None]
    sizes, legible = sizes[..., None, None], legible[..., None, None]
    apart = torch.hypot(across, down) * (STRIDE / sizes.clamp(min=1e-3))
    wanted = inside & legible & (sizes > _SMALLEST_FOUND) & (sizes < _LARGEST_FOUND)
    spared = (0.7 - 0.45 * (inside & (sizes > TYPICAL_SIZE))) * ~wanted
    centres = (across.abs() <= 0.5) & (down.abs() <= 0.5)
    bumps = (-0.5 / 0.17**2 * apart**2).exp().clamp(max=0.99).masked_fill(centres, 1) * wanted
    heat, owner = bumps.max(1, keepdim=True)

    def of_owner(each: Tensor) -> Tensor:
        return each.expand_as(bumps).gather(1, owner)

    growth = (sizes.clamp(min=1) / TYPICAL_SIZE).log()
    boxes = torch.cat([of_owner(each) for each in (across, down, growth)], 1)
    total = (bumps * (bumps > 0.3)).sum((2, 3), keepdim=True).clamp(min=1)
    weight = heat * (heat > 0.3) / of_owner(total)
    return heat[:, 0], ~(apart < spared).any(1), boxes, weight[:, 0]

"""Holds the latest tiles where the networks learn, and the places in them worth a crop."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from models.training.examples import SCENE_PIXELS, Origin
from models.training.tiles import MOST_DECOYS, MOST_DICE, Tiles
from scorekeeper.vision.reader.locator import STRIDE, TYPICAL_SIZE, WEAKEST_PEAK

_FALSE_FINDS = 8
SPOTS = MOST_DICE + MOST_DECOYS + _FALSE_FINDS
_PEAKS = MOST_DICE + _FALSE_FINDS
_SEARCH_SIDES = 64, 128, 96, 192, 128
"""Pixels. Each lot of tiles is searched for false finds at the next of these sizes."""
_UNLABELLED = 0.4
"""In a photo with dice, a stronger find is more often a missing label than a mistake."""

Maps = Callable[[Tensor], Tensor]


class Shelf:
    """It holds `lots` lots of tiles, each as large as `like`. A new one replaces the oldest."""

    def __init__(self, like: Tiles, lots: int, device: torch.device) -> None:
        self._lots, self._lot, self._added = lots, len(like.origins), 0
        count = lots * self._lot
        self.tiles = Tiles(*(p.new_zeros(count, *p.shape[1:], device=device) for p in like))
        self.tiles.origins.fill_(-1)
        self.spots = torch.zeros(count, SPOTS, 4, device=device)
        """Rows of x, y, size and value, which is 0 for no die."""
        self.worth = torch.zeros(count, SPOTS, device=device)
        """How often each should come up: never, if it is 0."""

    def of(self, origin: Origin) -> Tensor:
        return self.tiles.origins == origin

    def add(self, lot: Tiles, locator: Maps) -> slice:
        """Returns where the tiles were put."""
        first = self._added % self._lots * self._lot
        place = slice(first, first + self._lot)
        side = _SEARCH_SIDES[self._added % len(_SEARCH_SIDES)]
        self._added += 1
        for held, part in zip(self.tiles, lot, strict=True):
            held[place].copy_(part, non_blocking=True)
        tiles = Tiles(*(held[place] for held in self.tiles))
        finds, scores = _finds(tiles.pictures, locator, side)
        scores *= _clear_of(tiles.dice, finds)
        scores *= (scores < _UNLABELLED) | (tiles.origins != Origin.DICE_PHOTO)[:, None]
        scores, best = scores.topk(_FALSE_FINDS)
        decoys = torch.cat([tiles.decoys, finds.take_along_dim(best[..., None], 1)], 1)
        self.spots[place] = torch.cat([tiles.dice, functional.pad(decoys, (0, 1))], 1)
        given = (tiles.decoys[..., 2] > 0) & _clear_of(tiles.dice, tiles.decoys)
        # A good locator leaves few strong false finds, so faint ones have a small part too.
        found = (scores / WEAKEST_PEAK).clamp(max=1).sqrt()
        self.worth[place] = torch.cat([tiles.readable.float(), given.float(), found], 1)
        return place


def _finds(pictures: Tensor, locator: Maps, side: int) -> tuple[Tensor, Tensor]:
    """The x, y and size of the strongest peaks in each picture, and their scores."""
    small = functional.interpolate(pictures.permute(0, 3, 1, 2).float(), side, mode="area")
    with torch.no_grad():
        maps = locator(small.permute(0, 2, 3, 1))
    heat = maps[:, 0].sigmoid()
    scores, cells = (heat * (heat == functional.max_pool2d(heat, 3, 1, 1))).flatten(1).topk(_PEAKS)
    _, across, down, growth = maps.flatten(2).take_along_dim(cells[:, None], 2).unbind(1)
    columns, zoom = side // STRIDE, SCENE_PIXELS / side
    x = (cells % columns + 0.5 + across) * (STRIDE * zoom) - 0.5
    y = (cells // columns + 0.5 + down) * (STRIDE * zoom) - 0.5
    return torch.stack([x, y, growth.clamp(-1, 1.2).exp() * (TYPICAL_SIZE * zoom)], 2), scores


def _clear_of(dice: Tensor, spots: Tensor) -> Tensor:
    """Whether a crop at each spot is clearly not of one whole die."""
    x, y, size, _ = dice[:, None].unbind(3)
    spot_x, spot_y, spot_size = spots[:, :, None].unbind(3)
    near = torch.hypot(x - spot_x, y - spot_y) < 0.36 * size
    return ~(near & (spot_size > 0.5 * size) & (spot_size < 2.1 * size)).any(2)

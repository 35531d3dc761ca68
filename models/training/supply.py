"""Makes fresh tiles on every core while the networks learn."""

import os
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from models.training.examples import Example
from models.training.tiles import TileMaker, Tiles


class Supply(Dataset):
    """Numbered lots of tiles, the same however many cores make them. Those below 0 are held out."""

    def __init__(
        self, photos: Sequence[Example], held_out: Sequence[Example], seed: int, lot: int
    ) -> None:
        self._makers, self._seed, self._lot = (TileMaker(photos), TileMaker(held_out)), seed, lot

    def __getitem__(self, number: int) -> Tiles:
        rng = np.random.default_rng([self._seed, number < 0, abs(number)])
        return self._makers[number < 0].tiles(rng, self._lot)

    def lots(self, numbers: Sequence[int], device: torch.device) -> Iterator[Tiles]:
        workers = max(1, (os.cpu_count() or 1) - 1)
        pinned = device.type == "cuda"
        lots: Iterable[Tiles] = DataLoader(
            self, batch_size=None, sampler=numbers, num_workers=workers, pin_memory=pinned
        )
        return iter(lots)

"""Random numbers for a batch, drawn where the batch is."""

import torch
from torch import Tensor


class Luck:
    """Each draw has one row for every row of `like`."""

    def __init__(self, like: Tensor) -> None:
        self._count, self._device = len(like), like.device

    def uniform(self, low: float, high: float, *shape: int) -> Tensor:
        return torch.empty(self._count, *shape, device=self._device).uniform_(low, high)

    def normal(self, mean: float, spread: float, *shape: int) -> Tensor:
        return torch.empty(self._count, *shape, device=self._device).normal_(mean, spread)

    def chance(self, share: float | Tensor) -> Tensor:
        return self.uniform(0, 1) < share

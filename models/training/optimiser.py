"""Muon: momentum whose every direction is given the same weight. It learns in far fewer steps.

PyTorch's own takes no convolutions, and works in bfloat16, which most processors are slow at.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.95
_POLYNOMIAL = 3.4445, -4.7750, 2.0315
"""Pushes a matrix's singular values toward 1, a little more each time that it is applied."""
_ROUNDS = 5
_LIKE_ADAM = 0.2
"""The usual size of an AdamW update, so that one learning rate serves both."""


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor], rate: Tensor, decay: float) -> None:
        super().__init__(weights, {"lr": rate, "decay": decay})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                direction = _orthogonal(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
                size = _LIKE_ADAM * max(direction.shape) ** 0.5
                weight.mul_(1 - group["lr"] * group["decay"])
                weight.addcmul_(direction.view(weight.shape), group["lr"], value=-size)


def _orthogonal(matrix: Tensor) -> Tensor:
    linear, cubic, quintic = _POLYNOMIAL
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ROUNDS):
        gram = matrix @ matrix.T
        curve = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, curve, matrix, beta=linear)
    return matrix

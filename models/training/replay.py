"""Spares a GPU the wait for Python, by recording a step's work once and replaying it."""

from collections.abc import Callable

import torch
from torch import Tensor

_REHEARSALS = 3
"""The first steps choose their algorithms and set up the optimisers, which cannot be recorded."""


class Replayed:
    """`step` must do the same work each time, and never read a tensor's value in Python."""

    def __init__(self, step: Callable[[Tensor], None]) -> None:
        self._step, self._calls = step, 0

    def __call__(self, given: Tensor) -> None:
        self._calls += 1
        if not given.is_cuda:
            self._step(given)
        elif self._calls <= _REHEARSALS:
            torch.cuda.synchronize()
            with torch.cuda.stream(torch.cuda.Stream()):
                self._step(given)
            torch.cuda.synchronize()
        else:
            if self._calls == _REHEARSALS + 1:
                self._record(given)
            self._given.copy_(given)
            self._graph.replay()

    def _record(self, given: Tensor) -> None:
        self._given, self._graph = given.clone(), torch.cuda.CUDAGraph()
        # The supply's thread goes on using the GPU meanwhile.
        with torch.cuda.graph(self._graph, capture_error_mode="thread_local"):
            self._step(self._given)

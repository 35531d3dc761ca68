"""Deals batches from a shelf, with more of whatever a network still gets wrong."""

import torch
from torch import Tensor

from models.training.crops import Crops
from models.training.shelf import Shelf
from models.training.windows import Windows

Lessons = Windows | Crops

_MASTERED = 0.2
"""How often a card that was got right comes up, against a new or failed one."""
_HOPELESS = 2.5
"""A loss from which a card is not drilled, if it may be mislabelled or spoiled past reading."""


class Deck:
    def __init__(self, shelf: Shelf, lessons: Lessons) -> None:
        self._shelf, self._lessons = shelf, lessons
        self._weights = shelf.worth.new_ones(len(shelf.worth), lessons.CARDS_A_TILE)

    def renew(self, tiles: slice) -> None:
        self._weights[tiles] = 1

    def deal(self, count: int, size: int) -> Tensor:
        """A row of cards for each batch."""
        chances = torch.zeros_like(self._weights)
        for share, pile in self._lessons.piles(self._shelf):
            weights = self._weights * pile
            chances += weights * (share / weights.sum().clamp(min=1e-9))
        return chances.flatten().double().multinomial(count * size, True).view(count, size)

    def batch(self, cards: Tensor) -> tuple[Tensor, ...]:
        return self._lessons.batch(self._shelf, cards)

    def mark(self, cards: Tensor, mistakes: Tensor) -> None:
        mistakes = mistakes * ((mistakes < _HOPELESS) | self._lessons.certain(self._shelf, cards))
        self._weights.view(-1)[cards] = _MASTERED + mistakes.clamp(0, 1).sqrt()

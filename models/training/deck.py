"""Deals endless batches, with more of whatever the network still gets wrong."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from models.training.examples import Array, Origin
from scorekeeper.vision.reading import Frame

Sample = tuple[Array, ...]

_BATCHES_A_SHUFFLE = 32
_WRONG_LABEL = 2.5
"""A loss from which a trained network is believed rather than a photo's label."""


class Card(Protocol):
    @property
    def origin(self) -> Origin: ...

    @property
    def share(self) -> float:
        """How much of each batch goes to this card's pile: those of its origin and share."""


T = TypeVar("T", bound=Card)


@dataclass(frozen=True)
class Batch:
    cards: Array
    parts: Sample


class Deck(Generic[T]):
    """`mastered` is how often a card that was got right comes up, against a new or failed one.

    Photos of dice all come up alike, since what stays wrong among them is mostly a wrong label.
    A network that is already `trained` can tell those from the hard ones, which it half gets.
    """

    def __init__(
        self,
        rng: Generator,
        cards: Sequence[T],
        sample: Callable[[Generator, T], Sample],
        mastered: float = 0.07,
        trained: bool = False,
    ) -> None:
        self._rng, self._cards, self._sample, self._mastered = rng, cards, sample, mastered
        self._trained = trained
        self._origins = np.array([card.origin for card in cards])
        piles = [(card.share, card.origin) for card in cards]
        kinds, self._piles = np.unique(piles, return_inverse=True, axis=0)
        self._shares = kinds[:, 0]
        self._weights = np.ones(len(cards))

    def batches(self, size: int) -> Iterator[Batch]:
        while True:
            totals = np.bincount(self._piles, self._weights)
            chances = self._weights * (self._shares / totals)[self._piles]
            shape = _BATCHES_A_SHUFFLE, size
            for cards in self._rng.choice(len(chances), shape, p=chances / chances.sum()):
                samples = [self._sample(self._rng, self._cards[card]) for card in cards]
                yield Batch(cards, tuple(np.stack(part) for part in zip(*samples, strict=True)))

    def mark(self, batch: Batch, mistakes: Array) -> None:
        exact = self._origins[batch.cards] != Origin.DICE_PHOTO
        if self._trained:
            mistakes, exact = mistakes * (exact | (mistakes < _WRONG_LABEL)), np.ones_like(exact)
        self._weights[batch.cards[exact]] = self._mastered + np.sqrt(np.clip(mistakes[exact], 0, 1))


def recoloured(rng: Generator, picture: Frame, origin: Origin) -> Frame:
    mix = np.eye(3)
    if rng.random() < (0.25 if origin is Origin.RENDER else 0.5):
        mix = mix[rng.permutation(3)]
    grey = rng.uniform(-0.2, 0.7) * (rng.random() < 0.4)
    mix = (mix * (1 - grey) + grey / 3) * np.exp(rng.normal(-0.05, 0.15) + rng.normal(0, 0.04, 3))
    if origin is Origin.EMPTY_PHOTO and rng.random() < 0.2:
        picture = 255 - picture
    return np.asarray(cv2.transform(picture, mix), np.uint8)

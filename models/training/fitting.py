"""Teaches one network, and chooses among its late checkpoints."""

from collections.abc import Sequence
from copy import deepcopy
from statistics import fmean
from typing import Any

import torch
from torch import Tensor

from models.training.deck import Deck, Lessons
from models.training.networks import Network
from models.training.optimiser import Muon
from models.training.replay import Replayed
from models.training.shelf import Shelf

_RATE = 4e-3
_POLISHING_RATE = 4e-4
_DECAY = 0.05
_WARM_UP_STEPS = 100
_SETTLED = 0.95
"""Checkpoints from this share of the way on are tried on the held-out pictures."""
_TRIAL_BATCHES = 12


class Pupil:
    def __init__(
        self, network: Network, lessons: Lessons, steps: int, batch: int, shelf: Shelf
    ) -> None:
        self._device = shelf.worth.device
        self.network = network.to(self._device, memory_format=torch.channels_last)
        self.deck = Deck(shelf, lessons)
        self.recent_loss = torch.zeros((), device=self._device)
        self._lessons, self._steps, self._batch = lessons, steps, batch
        self._optimisers = _optimisers(network, self._device)
        self._replayed_step = Replayed(self._step)
        self._top_rate = _RATE
        self._done, self._settled = 0, list[dict[str, Tensor]]()

    def learn(self, share: float) -> None:
        """Until this share of its steps is done."""
        if not (due := round(share * self._steps) - self._done):
            return
        self.network.train()
        for cards in self.deck.deal(due, self._batch):
            left = 1 - self._done / self._steps
            self._done += 1
            warmth = self._done / min(_WARM_UP_STEPS, self._steps / 20)
            rate = self._top_rate * min(warmth, 1, left / 0.8)
            for optimiser in self._optimisers:
                optimiser.param_groups[0]["lr"].fill_(rate)
            self._replayed_step(cards)

    def answer(self, pictures: Tensor) -> Tensor:
        with self._quick_precision():
            return self.network.eval()(pictures).float()

    def checkpoint(self) -> Any:
        if self._done >= _SETTLED * self._steps:
            self._settled.append(deepcopy(self.network.state_dict()))
        states = [part.state_dict() for part in (self.network, *self._optimisers)]
        return states, self._done, self._settled

    def resume(self, checkpoint: Any) -> None:
        states, self._done, self._settled = checkpoint
        for part, state in zip((self.network, *self._optimisers), states, strict=True):
            part.load_state_dict(state)

    def polish(self, checkpoints: Sequence[Any]) -> None:
        """Starts gently from their mean, which has less of the noise that large steps leave."""
        states = [states[0] for states, _, _ in checkpoints]
        mean = {name: sum(state[name] for state in states) / len(states) for name in states[0]}
        self.network.load_state_dict(mean)
        self._top_rate = _POLISHING_RATE

    def choose(self, held_out: Shelf) -> list[float]:
        """Leaves the network as it was at its best, and returns each late checkpoint's loss."""
        deck = Deck(held_out, self._lessons)
        batches = [deck.batch(cards) for cards in deck.deal(_TRIAL_BATCHES, self._batch)]
        losses, network = [], self.network.eval()
        for state in self._settled:
            network.load_state_dict(state)
            with torch.no_grad(), self._quick_precision():
                losses.append(fmean(network.loss(*b)[1].mean().item() for b in batches))
        network.load_state_dict(self._settled[losses.index(min(losses))])
        return losses

    def _step(self, cards: Tensor) -> None:
        self.network.zero_grad()
        batch = self.deck.batch(cards)
        with self._quick_precision():
            loss, mistakes = self.network.loss(*batch)
        self.deck.mark(cards, mistakes.detach())
        self.recent_loss.lerp_(mistakes.detach().mean(), 0.02)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 5)
        for optimiser in self._optimisers:
            with self._quick_precision():
                optimiser.step()

    def _quick_precision(self) -> torch.autocast:
        """bfloat16 is twice as fast on a processor that has it, and far slower on any other."""
        kind = self._device.type
        quick = kind == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        return torch.autocast(kind, torch.bfloat16, quick, cache_enabled=False)


def _optimisers(network: Network, device: torch.device) -> list[torch.optim.Optimizer]:
    def inner(weight: Tensor) -> bool:
        return bool(weight.ndim > 1 and min(weight.shape[:2]) >= 16)

    weights = list(network.parameters())
    others = [weight for weight in weights if not inner(weight)]
    rate, replayed = torch.tensor(_RATE, device=device), device.type == "cuda"
    return [
        Muon(filter(inner, weights), rate, _DECAY),
        torch.optim.AdamW(others, rate, (0.9, 0.98), weight_decay=0.01, capturable=replayed),
    ]

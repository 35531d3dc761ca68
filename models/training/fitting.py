"""The training loop, its checkpoints, and the choice among them."""

import math
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from torch import Tensor
from tqdm import tqdm

from models.training.deck import Batch, Deck
from models.training.networks import ClassifierNetwork, LocatorNetwork
from models.training.optimiser import Muon

Network = LocatorNetwork | ClassifierNetwork
_DECAY = 0.05
_WARM_UP_STEPS = 100
_CHECKPOINT_STEPS = 500
_SETTLED = 0.8
"""Checkpoints from this share of the way on are tried on the held-out pictures."""


def fit(
    network: Network,
    deck: Deck[Any],
    held_out: Sequence[Batch],
    steps: int,
    top_rate: float,
    checkpoint: Path,
) -> None:
    """Leaves the network as it was at its best. Goes on from `checkpoint` if that exists."""
    network.to(memory_format=torch.channels_last)
    optimisers = _optimisers(network, top_rate)
    parts, done, least, best = [network, *optimisers], 0, math.inf, network.state_dict()
    if checkpoint.exists():
        states, done, least, best = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    progress = tqdm(range(done + 1, steps + 1), checkpoint.stem, steps, initial=done, mininterval=5)
    recent = math.nan
    for step, batch in zip(progress, deck.batches(network.BATCH), strict=False):
        loss, mistakes = _loss(network.train(), batch)
        deck.mark(batch, mistakes.detach().numpy())
        network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        rate = top_rate * min(step / _WARM_UP_STEPS, 1, (1 - (step - 1) / steps) / 0.8)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            with _quick_precision():
                optimiser.step()
        recent = loss.item() if math.isnan(recent) else 0.99 * recent + 0.01 * loss.item()
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)
        if step % _CHECKPOINT_STEPS and step < steps:
            continue
        if step >= _SETTLED * steps and (tried := _held_out_loss(network, held_out)) < least:
            least, best = tried, deepcopy(network.state_dict())
            progress.write(f"Best so far on held-out pictures: step {step}, {tried:.4f}")
        draft = checkpoint.with_suffix(".part")
        torch.save(([part.state_dict() for part in parts], step, least, best), draft)
        draft.replace(checkpoint)
    network.load_state_dict(best)


def _optimisers(network: Network, rate: float) -> list[torch.optim.Optimizer]:
    def inner(weight: Tensor) -> bool:
        return bool(weight.ndim > 1 and min(weight.shape[:2]) >= 16)

    weights = list(network.parameters())
    others = [weight for weight in weights if not inner(weight)]
    return [
        Muon(filter(inner, weights), rate, _DECAY),
        torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]


def _quick_precision() -> torch.autocast:
    """bfloat16 is nearly twice as fast on a processor that has it, and far slower on any other."""
    return torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def _loss(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    with _quick_precision():
        return network.loss(*map(torch.from_numpy, batch.parts))


def _held_out_loss(network: Network, batches: Sequence[Batch]) -> float:
    with torch.no_grad():
        return fmean(_loss(network.eval(), batch)[1].mean().item() for batch in batches)

"""The training loop and its checkpoints."""

import math
from collections.abc import Iterator
from pathlib import Path

import torch
from tqdm import tqdm

from models.training.networks import ClassifierNetwork, LocatorNetwork
from models.training.samples import Sample

Network = LocatorNetwork | ClassifierNetwork
_WARM_UP_STEPS = 150
_CHECKPOINT_STEPS = 500


def fit(
    network: Network, batches: Iterator[Sample], steps: int, rate: float, checkpoint: Path
) -> None:
    """Trains for `steps` batches, going on from `checkpoint` if a run was cut short."""
    network.to(memory_format=torch.channels_last).train()
    weights = [weight for weight in network.parameters() if weight.ndim > 1]
    others = [weight for weight in network.parameters() if weight.ndim == 1]
    groups = [{"params": weights, "weight_decay": 0.05}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    progress = tqdm(range(done, steps), checkpoint.stem, steps, initial=done, mininterval=5)
    recent = math.nan
    for step in progress:
        for group in optimiser.param_groups:
            group["lr"] = rate * min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / steps) / 0.7)
        loss = network.loss(*(torch.from_numpy(part) for part in next(batches)))
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        recent = loss.item() if math.isnan(recent) else 0.99 * recent + 0.01 * loss.item()
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == steps:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save({**state, "step": step + 1}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)

"""The one command that trains both networks."""

import warnings
from pathlib import Path

import click
import numpy as np
import torch

from models.training.examples import Example, add_false_finds, load_photos, render
from models.training.export import export
from models.training.fitting import Network, fit
from models.training.labels import HELD_OUT, read_labels
from models.training.networks import ClassifierNetwork, LocatorNetwork
from models.training.samples import Sampler, batches, classifier_samples, locator_samples
from scorekeeper.vision.photos import PhotoError
from scorekeeper.vision.reader.locator import Locator

_FOLDER = click.Path(file_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)


@click.command(context_settings={"show_default": True})
@click.argument("folders", nargs=-1, type=_FOLDER)
@click.option("--seed", default=1, type=click.IntRange(min=0))
@click.option("--scenes", default=50_000, type=_COUNT, help="How many to render.")
@click.option("--locator-steps", default=25_000, type=_COUNT)
@click.option("--classifier-steps", default=15_000, type=_COUNT)
@click.option("--hold-out", multiple=True, default=HELD_OUT, help="A subfolder not to train on.")
@click.option("--checkpoints", default="build/training", type=_FOLDER)
@click.option("--out", default="models", type=_FOLDER, help="Where the ONNX files go.")
def train(
    folders: tuple[Path, ...],
    seed: int,
    scenes: int,
    locator_steps: int,
    classifier_steps: int,
    hold_out: tuple[str, ...],
    checkpoints: Path,
    out: Path,
) -> None:
    """Train the locator and the classifier on renders, and on any labelled FOLDERS.

    A run that was cut short goes on from its checkpoints when given the same options again.
    """
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    warnings.filterwarnings("ignore", category=DeprecationWarning)
    labels = [label for folder in folders for label in read_labels(folder)]
    try:
        photos = load_photos([label for label in labels if label.source not in hold_out])
    except PhotoError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Training on {scenes} renders and {len(photos)} photos that have boxes.")
    run = checkpoints / f"{seed}-{scenes}-{len(photos)}-{locator_steps}-{classifier_steps}"
    for folder in (run, out):
        folder.mkdir(parents=True, exist_ok=True)
    scene_rng, decoy_rng, *batch_rngs = np.random.default_rng(seed).spawn(4)
    renders: list[Example] = render(scene_rng, scenes, photos)

    def make(name: str, network: Network, sampler: Sampler, batch: int, steps: int) -> Path:
        stream = batches(batch_rngs.pop(), sampler, renders, photos, batch)
        fit(network, stream, steps, 3e-3, run / f"{name}.pt")
        export(network, stream, out / f"{name}.onnx")
        return out / f"{name}.onnx"

    locator = make("locator", LocatorNetwork(), locator_samples, 16, locator_steps)
    add_false_finds(decoy_rng, renders + photos, Locator(locator))
    make("classifier", ClassifierNetwork(), classifier_samples, 64, classifier_steps)
    click.echo(f"Wrote the models to {out}. Next: python -m calibration.thresholds")


if __name__ == "__main__":
    train()

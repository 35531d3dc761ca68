"""The one command that trains the three networks."""

import math
import pickle
import warnings
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from numpy.random import Generator

from models.training.deck import Deck
from models.training.examples import Example, Origin, load_photos, render
from models.training.export import export
from models.training.fitting import Network, fit
from models.training.labels import HELD_OUT, read_labels
from models.training.networks import ClassifierNetwork, LocatorNetwork
from models.training.patches import Framing, crop_sample, cut_patches, finishing_sample
from models.training.wide_crops import CLOSE_AT_LAST, WIDE, wide_sample
from models.training.windows import window_sample
from scorekeeper.vision.photos import PhotoError
from scorekeeper.vision.reader.locator import Locator

_FOLDER = click.Path(file_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)
_RATE = 4e-3
_HELD_OUT_SHARE = 0.02
"""Fresh renders to choose checkpoints on, as a share of those trained on."""
_ROUND_SHARE = 0.08
"""Further renders, with fruit and coins, as such a share."""
_AWKWARD_SHARE = 0.32
"""The same for renders of awkward dice, which only the last round sees."""
_LAST_ROUND = 0.7
"""Its steps, as a share of a network's first stage."""
_CHECKER_CHANNELS = 32
_CLASSIFIER_STEPS, _CHECKER_STEPS = 26_000, 44_000


@click.command(context_settings={"show_default": True})
@click.argument("folders", nargs=-1, type=_FOLDER)
@click.option("--seed", default=1, type=click.IntRange(min=0))
@click.option("--scenes", default=44_000, type=_COUNT, help="How many to render.")
@click.option("--locator-steps", default=10_000, type=_COUNT)
@click.option("--classifier-steps", default=_CLASSIFIER_STEPS, type=_COUNT)
@click.option("--checker-steps", type=_COUNT, help="If unset, they follow the classifier's.")
@click.option("--hold-out", multiple=True, default=HELD_OUT, help="A subfolder not to train on.")
@click.option("--checkpoints", default="build/training", type=_FOLDER)
@click.option("--out", default="models", type=_FOLDER, help="Where the ONNX files go.")
def train(
    folders: tuple[Path, ...],
    seed: int,
    scenes: int,
    locator_steps: int,
    classifier_steps: int,
    checker_steps: int | None,
    hold_out: tuple[str, ...],
    checkpoints: Path,
    out: Path,
) -> None:
    """Train the locator, the checker and the classifier on renders, and on any labelled FOLDERS.

    A run that was cut short goes on from its checkpoints when given the same options again.
    """
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    warnings.filterwarnings("ignore", category=DeprecationWarning)
    labels = [label for folder in folders for label in read_labels(folder)]
    try:
        photos = load_photos([label for label in labels if label.source not in hold_out])
        unseen = load_photos([label for label in labels if label.source in hold_out])
    except PhotoError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Training on {scenes} renders and {len(photos)} photos that have boxes.")
    run = checkpoints / f"{seed}-{scenes}-{len(photos)}"
    for folder in (run, out):
        folder.mkdir(parents=True, exist_ok=True)
    rngs = iter(np.random.default_rng(seed).spawn(19))
    seen = _renders(next(rngs), scenes, photos, run / "renders.pickle") + photos
    unseen += render(next(rngs), int(scenes * _HELD_OUT_SHARE) + 10, unseen)
    seen += render(next(rngs), math.ceil(scenes * _ROUND_SHARE), photos, round_things=True)

    def teach(
        name: str, network: Network, decks: Sequence[Deck[Any]], steps: int, rate: float = _RATE
    ) -> None:
        trial = list(islice(decks[1].batches(network.BATCH), min(steps, 150)))
        fit(network, decks[0], trial, steps, rate, run / f"{name}-{steps}.pt")

    def teach_locator(name: str, steps: int, rate: float = _RATE) -> None:
        windows = [Deck(next(rngs), examples, window_sample) for examples in (seen, unseen)]
        teach(name, locator, windows, steps, rate)
        export(locator, windows[0].batches(locator.BATCH), out / "locator.onnx")

    def spoiled_crops(framing: Framing, mastered: float, trained: bool = False) -> list[Deck[Any]]:
        decks = []
        for examples in seen, unseen:
            rng = next(rngs)
            cut = cut_patches(rng, examples, finder, framing)
            tables = [patch for patch in cut if patch.origin is Origin.EMPTY_PHOTO] or cut
            decks.append(Deck(rng, cut, partial(wide_sample, tables), mastered, trained))
        return decks

    torch.manual_seed(seed)
    locator = LocatorNetwork()
    teach_locator("locator", locator_steps)
    finder = Locator(out / "locator.onnx")

    torch.manual_seed(seed + 1)
    checker = ClassifierNetwork(_CHECKER_CHANNELS)
    checker_steps = checker_steps or classifier_steps * _CHECKER_STEPS // _CLASSIFIER_STEPS
    teach("checker", checker, spoiled_crops(WIDE, 0.2), checker_steps)

    torch.manual_seed(seed)
    classifier, patches = ClassifierNetwork(), []
    for examples in seen, unseen:
        rng = next(rngs)
        patches.append((rng, cut_patches(rng, examples, finder)))
    teach("classifier", classifier, [Deck(*p, crop_sample) for p in patches], classifier_steps)
    # Hard crops teach fastest, but among those alone it learns to doubt plain dice too.
    crops = [Deck(*each, finishing_sample, mastered=0.3) for each in patches]
    teach(
        f"finish-{classifier_steps}", classifier, crops, math.ceil(classifier_steps / 4), _RATE / 4
    )
    del patches, crops

    # Only now, since the others learn from its false finds, which it would soon stop making.
    teach_locator(f"locator-after-{locator_steps}", 3 * locator_steps)

    count = math.ceil(scenes * _AWKWARD_SHARE)
    seen += _renders(next(rngs), count, photos, run / "awkward.pickle", awkward=True)
    unseen += render(next(rngs), math.ceil(count * _HELD_OUT_SHARE), awkward=True)
    for name, network, framing, steps in (
        ("checker", checker, WIDE, checker_steps),
        ("classifier", classifier, CLOSE_AT_LAST, classifier_steps),
    ):
        crops = spoiled_crops(framing, 0.25, trained=True)
        teach(f"{name}-last", network, crops, math.ceil(steps * _LAST_ROUND), _RATE / 2)
        export(network, crops[0].batches(network.BATCH), out / f"{name}.onnx")
    teach_locator("locator-last", math.ceil(2 * locator_steps * _LAST_ROUND), _RATE / 2)
    click.echo(f"Wrote the models to {out}. Next: python -m calibration.thresholds")


def _renders(
    rng: Generator, count: int, photos: Sequence[Example], kept: Path, awkward: bool = False
) -> list[Example]:
    if not kept.exists():
        halves = count // 2, count - count // 2
        with ProcessPoolExecutor(len(halves)) as pool:
            parts = pool.map(partial(render, photos=photos, awkward=awkward), rng.spawn(2), halves)
        draft = kept.with_suffix(".part")
        draft.write_bytes(pickle.dumps(list(chain(*parts))))
        draft.replace(kept)
    renders: list[Example] = pickle.loads(kept.read_bytes())
    return renders


if __name__ == "__main__":
    train()

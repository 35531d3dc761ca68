"""The one command that trains the three networks."""

import math
import pickle
import warnings
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import click
import torch
from tqdm import tqdm

from models.training.crops import CLOSE, WIDE
from models.training.errata import has_errata
from models.training.examples import load_photos
from models.training.export import export
from models.training.fitting import Pupil
from models.training.labels import HELD_OUT, read_labels
from models.training.networks import ClassifierNetwork, LocatorNetwork
from models.training.shelf import Shelf
from models.training.supply import Supply
from models.training.tiles import Tiles
from models.training.windows import Windows
from scorekeeper.vision.photos import PhotoError

_FOLDER = click.Path(file_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)
_LOT, _LOTS_SHELVED, _LOTS_HELD_OUT = 120, 128, 15
_CHECKPOINTS = 100
_DRILLS = 6
"""A short run sees a corrected photo so many more times, to unlearn its published label."""
_CROPS_A_WINDOW = 4
"""A window costs the locator about as much as so many crops cost the checker."""
_RANGE_BATCHES, _RANGE_BATCH = 12, 48
"""The quantiser measures each layer's range on these."""


@click.command(context_settings={"show_default": True})
@click.argument("folders", nargs=-1, type=_FOLDER)
@click.option("--seed", default=1, type=click.IntRange(min=0))
@click.option("--scenes", default=648_000, type=_COUNT, help="How many pictures to make.")
@click.option("--locator-steps", default=25_000, type=_COUNT)
@click.option("--classifier-steps", default=48_000, type=_COUNT)
@click.option("--checker-steps", type=_COUNT, help="If unset, as many as the classifier's.")
@click.option("--batch", default=2048, type=click.IntRange(min=8), help="Crops in a step.")
@click.option("--hold-out", multiple=True, default=HELD_OUT, help="A subfolder not to train on.")
@click.option("--polish", multiple=True, type=_FILE, help="A checkpoint of one run to start from.")
@click.option("--checkpoints", default="build/training", type=_FOLDER)
@click.option("--out", default="models", type=_FOLDER, help="Where the ONNX files go.")
def train(
    folders: tuple[Path, ...],
    seed: int,
    scenes: int,
    locator_steps: int,
    classifier_steps: int,
    checker_steps: int | None,
    batch: int,
    hold_out: tuple[str, ...],
    polish: tuple[Path, ...],
    checkpoints: Path,
    out: Path,
) -> None:
    """Train the locator, the classifier and the checker on renders, and on any labelled FOLDERS.

    It uses a GPU if PyTorch finds one. A run that was cut short goes on from its checkpoint when
    given the same options again.
    """
    device = _prepared_device(seed)
    labels = [label for folder in folders for label in read_labels(folder)]
    taught = [label for label in labels if label.source not in hold_out]
    if polish:
        taught += list(filter(has_errata, taught)) * _DRILLS
    try:
        photos = load_photos(taught)
        unseen = load_photos([label for label in labels if label.source in hold_out])
    except PhotoError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Making {scenes} pictures from renders and {len(photos)} photos that have boxes.")
    for folder in (checkpoints, out):
        folder.mkdir(parents=True, exist_ok=True)
    steps = locator_steps, classifier_steps, checker_steps or classifier_steps
    run = seed, scenes, len(photos), *steps, batch, *(start.stem for start in polish)
    file = checkpoints / f"{'-'.join(map(str, run))}.pt"
    starts = [_checkpoint(start, device)[1] for start in polish]
    done, states = _checkpoint(file, device) if file.exists() else (0, None)

    lots = math.ceil(scenes / _LOT)
    held, shelved = min(_LOTS_HELD_OUT, lots), min(_LOTS_SHELVED, lots)
    numbers = [*range(-held, 0), *range(max(0, done - held), lots)]
    supply = Supply(photos, unseen, seed, min(_LOT, scenes)).lots(numbers, device)
    trial = list(islice(supply, held))
    shelf = Shelf(trial[0], shelved, device)
    pupils = {
        "locator": Pupil(LocatorNetwork(), Windows(), steps[0], batch // _CROPS_A_WINDOW, shelf),
        "classifier": Pupil(ClassifierNetwork(24, 2), CLOSE, steps[1], batch, shelf),
        "checker": Pupil(ClassifierNetwork(40, 3), WIDE, steps[2], batch, shelf),
    }
    for name, pupil in pupils.items():
        if starts:
            pupil.polish([start[name] for start in starts])
        if states:
            pupil.resume(states[name])
    for lot in islice(supply, min(done, held)):
        shelf.add(lot, pupils["locator"].answer)
    _teach(pupils, shelf, supply, range(done, lots), file)

    held_out = Shelf(trial[0], held, device)
    for lot in trial:
        held_out.add(lot, pupils["locator"].answer)
    for name, pupil in pupils.items():
        losses = " ".join(f"{loss:.4f}" for loss in pupil.choose(held_out))
        click.echo(f"The {name}'s last checkpoints, on held-out pictures: {losses}")
        batches = map(pupil.deck.batch, pupil.deck.deal(_RANGE_BATCHES, _RANGE_BATCH))
        export(pupil.network, (batch[0] for batch in batches), out / f"{name}.onnx")
    click.echo(f"Wrote the models to {out}. Next: python -m calibration.thresholds")


def _prepared_device(seed: int) -> torch.device:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = True
    warnings.filterwarnings("ignore", category=DeprecationWarning)
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _checkpoint(file: Path, device: torch.device) -> tuple[int, Any]:
    """How many lots were done, and each pupil's state."""
    try:
        done, states = torch.load(file, device)
    except (pickle.UnpicklingError, EOFError, RuntimeError, ValueError) as error:
        raise click.ClickException(f"{file} is not a checkpoint of this command") from error
    return done, states


def _teach(
    pupils: Mapping[str, Pupil], shelf: Shelf, supply: Iterable[Tiles], lots: range, file: Path
) -> None:
    progress = tqdm(supply, "Learning", lots.stop, initial=lots.start, mininterval=10)
    for done, lot in enumerate(progress, lots.start + 1):
        place = shelf.add(lot, pupils["locator"].answer)
        for pupil in pupils.values():
            pupil.deck.renew(place)
            pupil.learn(done / lots.stop)
        if (lots.stop - done) % math.ceil(lots.stop / _CHECKPOINTS) == 0:
            progress.set_postfix({n: p.recent_loss.item() for n, p in pupils.items()}, False)
            draft = file.with_suffix(".part")
            torch.save((done, {name: pupil.checkpoint() for name, pupil in pupils.items()}), draft)
            draft.replace(file)


if __name__ == "__main__":
    train()

"""Fits the thresholds behind `sure`: `python -m calibration.thresholds FOLDER`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click
import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from models.training.examples import render
from models.training.labels import HELD_OUT, Label, read_labels
from scorekeeper.resources import MODELS_DIR
from scorekeeper.simulation.optics import photograph
from scorekeeper.vision.photos import open_photo
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reader.crops import resized
from scorekeeper.vision.reader.evidence import Candidate, Thresholds, weigh
from scorekeeper.vision.reading import Frame

SILENT_MISTAKE = 2.5
"""What a wrong reading marked sure costs, in needless questions.

At a table it is more like 25, but these pictures are misread over ten times as often as a table's.
"""

_CHOICES = {
    # An agreeing pip count must never raise the bar.
    "sure_face_agreed": (0.5, 0.6, 0.7),
    "sure_face_alone": (0.7, 0.8, 0.9, 0.95, 0.97, 0.98, 0.99),
    "sure_weight": (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95),
    "suspect_weight": (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4),
    "suspect_score": (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6),
}
_WORSE_COPIES = 3

Case = tuple[list[Candidate], list[int]]


def held_out_pictures(
    rng: Generator, labels: Sequence[Label], scenes: int
) -> Iterator[tuple[Frame, list[int]]]:
    """Good photos give too few mistakes to fit on, so worse copies and renders are added."""
    for label in labels:
        frame = open_photo(label.file, label.file.name)
        yield frame, label.values
        for _ in range(_WORSE_COPIES):
            zoom = rng.uniform(260, 640) / max(frame.shape)
            small = resized(frame, int(frame.shape[1] * zoom), int(frame.shape[0] * zoom))
            yield photograph(rng, small.astype(np.float32) / 255, 20), label.values
    for scene in render(rng, scenes):
        picture, (x, y, size, value) = scene.picture(), scene.dice.T
        whole = np.minimum(np.minimum(x, y), len(picture) - np.maximum(x, y)) > size / 2
        if len(value) and np.all(whole & (value > 0) & (size >= 24)):
            yield picture, sorted(value.astype(int).tolist())


def outcomes(cases: Sequence[Case], thresholds: Thresholds) -> tuple[int, int]:
    """How many readings are unsure, and how many are sure but wrong."""
    readings = [(weigh(finds, thresholds), values) for finds, values in cases]
    return (
        sum(not reading.sure for reading, _ in readings),
        sum(reading.sure and reading.values != values for reading, values in readings),
    )


def fit(cases: Sequence[Case]) -> Thresholds:
    def cost(thresholds: Thresholds) -> float:
        unsure, wrong = outcomes(cases, thresholds)
        return unsure + SILENT_MISTAKE * wrong

    best = Thresholds(**{name: values[len(values) // 2] for name, values in _CHOICES.items()})
    for name, values in [*_CHOICES.items()] * 2:
        best = min((replace(best, **{name: value}) for value in values), key=cost)
    return best


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--source", "sources", multiple=True, default=HELD_OUT, help="A held-out subfolder.")
@click.option("--scenes", default=1500, type=click.IntRange(min=0), help="Renders to choose from.")
@click.option("--models", default=MODELS_DIR, type=click.Path(exists=True, path_type=Path))
def main(folder: Path, sources: tuple[str, ...], scenes: int, models: Path) -> None:
    """Fit thresholds.json on the sources in FOLDER that the models were not trained on."""
    labels = [label for label in read_labels(folder) if label.source in sources]
    if not labels:
        raise click.ClickException(f"{folder} has no photos from {', '.join(sources)}")
    reader = Reader(models)
    pictures = held_out_pictures(np.random.default_rng(0), labels, scenes)
    cases = [(reader.gather(frame), values) for frame, values in tqdm(pictures, "Reading")]
    best = fit(cases)
    unsure, wrong = outcomes(cases, best)
    right = sum(weigh(finds, best).values == values for finds, values in cases)
    (models / "thresholds.json").write_text(json.dumps(asdict(best), indent=2) + "\n")
    click.echo(
        f"{best}\n{len(cases)} pictures: {right} right, {unsure} unsure, {wrong} sure but wrong"
    )


if __name__ == "__main__":
    main()

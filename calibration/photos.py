"""Measures the reader on a labelled folder: `python -m calibration.photos FOLDER`."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeVar

import click
import cv2
import numpy as np
from tqdm import tqdm

from models.training.labels import Label, read_labels
from scorekeeper.resources import MODELS_DIR
from scorekeeper.vision.marking import mark
from scorekeeper.vision.photos import PhotoError, open_photo
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reading import Frame, Reading

# `--check` fails below what the shipped models reach, less a little for other processors' rounding.
LEAST_RIGHT = 0.98
LEAST_SURE = 0.94
MOST_SURE_BUT_WRONG = 0

_SHARE = click.FloatRange(0, 1)
_TILE, _TILES_ACROSS = 400, 4
T = TypeVar("T")


@dataclass(frozen=True)
class Result:
    label: Label
    reading: Reading
    sized_reading: Reading
    """With the dice's size given, as at a running table."""
    ms: float
    sized_ms: float
    baseline_ms: float

    @property
    def right(self) -> bool:
        return self.reading.values == self.label.values


def blob_baseline(frame: Frame) -> int:
    """The plain OpenCV pip finder that every reading time is compared with."""
    zoom = 640 / max(frame.shape)
    small = cv2.resize(frame, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    grey = cv2.medianBlur(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), 3)
    return len(cv2.SimpleBlobDetector.create().detect(grey))


def measure(reader: Reader, label: Label) -> Result:
    frame, reader.logo = open_photo(label.file, label.file.name), label.logo
    _, baseline_ms = _timed(partial(blob_baseline, frame))
    reading, ms = _timed(partial(reader.read, frame))
    size = median(die.size for die in reading.dice) if reading.dice else None
    sized, sized_ms = _timed(partial(reader.read, frame, size))
    return Result(label, reading, sized, ms, sized_ms, baseline_ms)


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.process_time()
    return work(), (time.process_time() - started) * 1000


def _accuracy_row(name: str, results: Sequence[Result]) -> str:
    right = sum(result.right for result in results)
    sure = [result for result in results if result.reading.sure]
    dice = sum(len(result.label.values) for result in results)
    read = sum(len(result.reading.dice) for result in results)
    matched = sum((Counter(r.label.values) & Counter(r.reading.values)).total() for r in results)
    return (
        f"{name:<18}{len(results):>7}{right:>7}{right / len(results):>8.1%}{len(sure):>6}"
        f"{sum(not result.right for result in sure):>16}{dice:>6}{matched:>7}{read - matched:>13}"
    )


def report(results: Sequence[Result]) -> list[str]:
    lines = [
        "source             photos  right          sure  sure but wrong  dice  right  not in photo"
    ]
    for source in sorted({result.label.source for result in results}):
        lines.append(_accuracy_row(source, [r for r in results if r.label.source == source]))
    lines += [_accuracy_row("all", results), ""]

    baseline = median(result.baseline_ms for result in results)
    unsized, sized = median(r.ms for r in results), median(r.sized_ms for r in results)
    sized_right = sum(result.sized_reading.values == result.label.values for result in results)
    return [
        *lines,
        f"Median CPU time on one thread: blob baseline {baseline:.1f} ms",
        f"  size unknown: {unsized:.1f} ms, {unsized / baseline:.2f}x",
        f"  size known:   {sized:.1f} ms, {sized / baseline:.2f}x ({sized_right} photos right)",
    ]


def misread_sheet(misreads: Sequence[Result]) -> Frame:
    rows = -(-len(misreads) // _TILES_ACROSS)
    sheet = np.zeros((rows * _TILE, _TILES_ACROSS * _TILE, 3), np.uint8)
    for index, result in enumerate(misreads):
        label = result.label
        marked = mark(open_photo(label.file, label.file.name), result.reading.dice)
        zoom = (_TILE - 24) / max(marked.shape)
        tile = cv2.resize(marked, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        top, left = (place * _TILE for place in divmod(index, _TILES_ACROSS))
        sheet[top + 24 : top + 24 + tile.shape[0], left : left + tile.shape[1]] = tile
        caption = f"{label.source}/{label.file.name} is {label.values}"
        cv2.putText(sheet, caption, (left + 2, top + 17), 0, 0.5, (255, 255, 255))
    return sheet


def shortfalls(
    results: Sequence[Result], least_right: float = LEAST_RIGHT, least_sure: float = LEAST_SURE
) -> list[str]:
    right = sum(result.right for result in results) / len(results)
    sure = sum(result.reading.sure for result in results) / len(results)
    wrong = sum(result.reading.sure and not result.right for result in results)
    checks = {
        f"{right:.1%} of photos are right, under {least_right:.1%}": right < least_right,
        f"{sure:.1%} of photos are sure, under {least_sure:.1%}": sure < least_sure,
        f"{wrong} sure photos are wrong, over {MOST_SURE_BUT_WRONG}": wrong > MOST_SURE_BUT_WRONG,
    }
    return [message for message, failed in checks.items() if failed]


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--source", "sources", multiple=True, help="Measure only this subfolder.")
@click.option("--models", default=MODELS_DIR, type=click.Path(exists=True, path_type=Path))
@click.option("--sheet", default="build/misreads.png", type=click.Path(path_type=Path))
@click.option("--check", is_flag=True, help="Fail if accuracy is below the shipped models'.")
@click.option("--right", default=LEAST_RIGHT, type=_SHARE, help="The share that --check asks for.")
@click.option("--sure", default=LEAST_SURE, type=_SHARE, help="The share that --check asks for.")
def main(
    folder: Path,
    sources: tuple[str, ...],
    models: Path,
    sheet: Path,
    check: bool,
    right: float,
    sure: float,
) -> None:
    """Read every photo that FOLDER/labels.jsonl lists, and report accuracy and time."""
    labels = [label for label in read_labels(folder) if not sources or label.source in sources]
    if not labels:
        raise click.ClickException(f"{folder} has no photos from {', '.join(sources)}")
    reader = Reader(models)
    try:
        results = [measure(reader, label) for label in tqdm(labels, leave=False, disable=None)]
    except PhotoError as error:
        raise click.ClickException(str(error)) from error
    click.echo("\n".join(report(results)))
    if misreads := [result for result in results if not result.right]:
        sheet.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(sheet), misread_sheet(misreads))
        click.echo(f"The misread photos are on {sheet}")
    if check and (faults := shortfalls(results, right, sure)):
        raise click.ClickException("; ".join(faults))


if __name__ == "__main__":
    main()

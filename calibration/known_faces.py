"""Counts the questions that a table's known faces spare, and the silent mistakes that they add.

A composed game has one picture of each face, which flatters them. Here each throw is a picture of
its own: of dice that were never trained on, or of an awkward rendered set. Every table has its own
poor camera. Only the faces are judged, of the dice that the locator finds.
"""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from calibration.composed_games import Outcome, verdict
from calibration.rigs.answering import Answerers
from calibration.rigs.hard_pictures import Kind, Truth, boxes_in
from models.training.examples import Array
from models.training.labels import HELD_OUT, read_labels
from scorekeeper.resources import MODELS_DIR
from scorekeeper.simulation.awkward import awkward_finish, with_odd_one
from scorekeeper.simulation.cube import Shape, Tracing, resting, trace
from scorekeeper.simulation.die import Light, Placed, cast_shadows, draw_die, face_values, shade
from scorekeeper.simulation.finish import random_finish, random_pips
from scorekeeper.simulation.optics import photograph
from scorekeeper.simulation.surfaces import random_surface
from scorekeeper.vision.photos import open_photo
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reader.crops import resized
from scorekeeper.vision.reading import Frame
from scorekeeper.vision.throws import FollowedDie, Throw
from scorekeeper.vision.watcher import Settings
from scorekeeper.vision.watcher.readings import picture_of

THROWS_A_TABLE = 30
FRESH_SEEDS = 1000
_YAWS, _TILT_STEP = 12, np.radians(4)
_WATCHER = Settings()

Picture = tuple[Frame, Array]
"""With a row for each die: x, y, size and value."""


def photographed(photos: Sequence[Picture], seed: int) -> Iterator[Picture]:
    rng = np.random.default_rng(seed)
    size = rng.uniform(28, 48)
    for each in rng.permutation(len(photos))[:THROWS_A_TABLE]:
        frame, dice = photos[each]
        zoom = min(1, size / float(np.median(dice[:, 2])))
        small = resized(frame, int(frame.shape[1] * zoom), int(frame.shape[0] * zoom))
        camera = np.random.default_rng([seed, 1])
        yield photograph(camera, small / np.float32(255), 0.7 * size), dice * (zoom, zoom, zoom, 1)


def rendered(seed: int) -> Iterator[Picture]:
    rng = np.random.default_rng(seed)
    edge, tilt = rng.uniform(20, 34), int(rng.integers(1, 8))
    finish = awkward_finish(rng, random_finish(rng, with_odd_one(rng, random_pips(rng))))
    surface = random_surface(rng, round(8 * edge))
    for _ in range(THROWS_A_TABLE):
        picture, dice, rows = surface.copy(), [], []
        for cell in rng.permutation(9)[:5]:
            x, y = edge * (2.4 * np.array(divmod(cell, 3)) + rng.uniform(1.2, 2, 2))
            face, side, yaw, lean = rng.integers((1, 0, 0, -1), (7, 8, _YAWS, 2)).tolist()
            sprite = shade(_tracing(tilt + lean, yaw), finish, face_values(face, side), Light())
            dice.append(die := Placed(sprite, x, y, edge))
            low, high = die.outline.min(0), die.outline.max(0)
            rows.append([*(low + high) / 2, (high - low).max() + 1, face])
        cast_shadows(picture, dice)
        for die in dice:
            draw_die(picture, die)
        yield photograph(np.random.default_rng([seed, 1]), picture, 1.5 * edge), np.array(rows)


@functools.cache
def _tracing(tilt: int, yaw: int) -> Tracing:
    return trace(Shape(), resting(tilt * _TILT_STEP, yaw * np.pi / 2 / _YAWS))


def read(reader: Reader, frame: Frame, rows: Array) -> tuple[Throw, list[int]]:
    """As the watcher would, with the true faces."""
    truth, dice, values = Truth(Kind.PHOTO, None, rows), list[FollowedDie](), []
    for spot in reader.locate(frame, float(np.median(rows[:, 2]))):
        if spot.score >= _WATCHER.likely_score and (value := truth.value_at(spot)):
            views = range(_WATCHER.views * _WATCHER.best_looks)
            die = replace(reader.fuse([reader.look(frame, spot, v) for v in views]), presence=1)
            dice.append(FollowedDie(**vars(die), id=len(dice), picture=picture_of(frame, spot)))
            values.append(value)
    return Throw(0, tuple(dice)), sorted(values)


def tallies(reader: Reader, tables: Iterable[Iterable[Picture]]) -> list[Counter[Outcome]]:
    """With no known faces, with players who answer truly, and with ones who always say yes."""
    alone, *answered = (Counter[Outcome]() for _ in range(3))
    for pictures in tables:
        parties = Answerers(), Answerers(careless=True)
        for call, values in (read(reader, *picture) for picture in pictures):
            if not values:
                continue
            alone.update(verdict(values, [call])[1])
            for tally, players in zip(answered, parties, strict=True):
                tally.update(verdict(values, [shown := players.shown(call)])[1])
                players.settle(shown, values)
    return [alone, *answered]


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--tables", default=30, type=click.IntRange(min=1), help="Of each kind.")
@click.option("--seed", default=FRESH_SEEDS, type=click.IntRange(min=0), help="The first table's.")
def main(folder: Path, tables: int, seed: int) -> None:
    reader, seeds = Reader(MODELS_DIR), range(seed, seed + tables)
    sources: dict[str, list[Picture]] = {}
    for label in (label for label in read_labels(folder) if label.source in HELD_OUT):
        frame = open_photo(label.file, label.file.name)
        if (dice := boxes_in(label, frame, reader)) is not None and len(dice):
            sources.setdefault(label.source, []).append((frame, dice))
    kinds = {name: [photographed(photos, s) for s in seeds] for name, photos in sources.items()}
    click.echo(
        f"{'asked; sure but wrong':<22}{'throws':>8}{'alone':>12}{'answered':>12}{'yes':>12}"
    )
    for name, played in (kinds | {"rendered": [rendered(s) for s in seeds]}).items():
        counts = tallies(reader, played)
        cells = (f"{tally[Outcome.ASKED]}; {tally[Outcome.WRONG]}" for tally in counts)
        click.echo(f"{name:<22}{counts[0].total():>8}{''.join(f'{c:>12}' for c in cells)}")


if __name__ == "__main__":
    main()

"""Fits the watcher's `die`, `tumbled` and `handled` weights to composed games, and prints them.

FOLDER is as for calibration.composed_games. The shipped weights start from such a fit, and are
adjusted on composed games and real clips: real dice in flight are more blurred than composed ones.
"""

import math
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from calibration.composed_games import FRESH_SEEDS
from calibration.rigs.composed import ComposedGame
from calibration.rigs.cutouts import Props
from calibration.thresholds import regress
from scorekeeper.resources import MODELS_DIR
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.watcher import Watcher
from scorekeeper.vision.watcher.arrival import Clues
from scorekeeper.vision.watcher.readings import Signs
from scorekeeper.vision.watcher.sightings import Arrival
from scorekeeper.vision.watcher.track import Track

WAYS = Arrival.TUMBLED, Arrival.HANDLED, Arrival.APPEARED
RESTRAINT = 1e-3
"""Holds the weights down, since real hands and dice are less alike than composed ones."""
THROWS_A_TABLE = 3
"""Few, since the hard dice and cloths are on few of the tables."""
TRUST = 5
"""How many times each find counts against the belief that its looks alone decide."""

Example = tuple[Clues, Arrival]
Find = tuple[Signs, bool]


def examples_in(game: ComposedGame, watcher: Watcher) -> tuple[list[Example], list[Find]]:
    """How each die came, and whether each thing that was read is a die."""
    arrivals: dict[int, tuple[Clues, Arrival | None]] = {}
    finds: dict[int, tuple[Signs, bool | None]] = {}
    for shot in game.shots():
        watcher.step(shot.frame, shot.time)
        for track in watcher.tracker.tracks:
            if track.frames < 3 or track.until < shot.time:
                continue
            if track.clues and track.readings.die and track.key not in arrivals:
                arrivals[track.key] = track.clues, true_arrival(game, track)
            if track.readings.signs and not (track.judged and track.key in finds):
                finds[track.key] = track.readings.signs, is_a_die(game, track, shot.time)
    return (
        [(clues, how) for clues, how in arrivals.values() if how],
        [(signs, die) for signs, die in finds.values() if die is not None],
    )


def is_a_die(game: ComposedGame, track: Track, time: float) -> bool | None:
    """None for a box that is half on one."""
    away = (math.dist(place, (track.spot.x, track.spot.y)) for place in game.dice_in_frame(time))
    edges = min(away, default=math.inf) / game.stage.edge
    return None if 0.45 < edges < 0.9 else edges <= 0.45


def true_arrival(game: ComposedGame, track: Track) -> Arrival | None:
    spot = track.spot
    there = [
        landing
        for landing in game.landings
        if landing.time < track.since + 0.3
        and math.dist(game.stage.in_frame(landing.place), (spot.x, spot.y)) < spot.size / 2
    ]
    last = max(there, key=lambda landing: landing.time, default=None)
    if last is None or (last.how is Arrival.TUMBLED and track.since - last.time > 0.3):
        return None
    return last.how


def fit(examples: Sequence[Example]) -> list[list[float]]:
    """A logistic regression in which each way of arriving counts alike, however rare."""
    clues = np.array([clues for clues, _ in examples])
    truth = np.array([[how is way for way in WAYS] for _, how in examples], float)
    share = truth @ (1 / np.maximum(truth.sum(0), 1)) / len(WAYS)
    weights = np.zeros((clues.shape[1], len(WAYS)))
    for _ in range(5000):
        odds = np.exp(clues @ weights)
        error = odds / odds.sum(1, keepdims=True) - truth
        weights -= 2 * (clues.T @ (error * share[:, None]) + RESTRAINT * weights)
    return [(weights[:, way] - weights[:, 2]).round(1).tolist() for way in (0, 1)]


def fit_die(finds: Sequence[Find]) -> list[float]:
    lessons = (
        (dict(zip(Signs._fields[1:], signs[1:], strict=True)), die, TRUST) for signs, die in finds
    )
    return [round(weight, 1) for weight in regress(lessons, {"looks": 1}).values()]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--tables", default=40, type=click.IntRange(1, FRESH_SEEDS), show_default=True)
def main(folder: Path, tables: int) -> None:
    reader = Reader(MODELS_DIR)
    props = Props(folder, reader)
    games = (ComposedGame(props, seed, THROWS_A_TABLE) for seed in range(tables))
    played = [examples_in(game, Watcher(reader)) for game in games]
    examples = [example for examples, _ in played for example in examples]
    finds = [find for _, finds in played for find in finds]
    click.echo(f"{len(finds)} finds; the weights are for {', '.join(Signs._fields)}")
    click.echo(f"die={fit_die(finds)}")
    click.echo(f"{len(examples)} dice; the weights are for {', '.join(Clues._fields)}")
    for name, weights in zip(("tumbled", "handled"), fit(examples), strict=True):
        click.echo(f"{name}={weights}")


if __name__ == "__main__":
    main()

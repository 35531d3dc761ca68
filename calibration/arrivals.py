"""Fits the watcher's `tumbled` and `handled` weights to composed games, and prints them.

FOLDER is as for calibration.composed_games. The shipped weights start from these, and trust the
locator less and movement more, since real dice in flight are more blurred than composed ones.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np

from calibration.composed_games import FRESH_SEEDS, THROWS_A_TABLE
from calibration.rigs.composed import ComposedGame
from calibration.rigs.cutouts import Props
from scorekeeper.resources import MODELS_DIR
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.watcher import Watcher
from scorekeeper.vision.watcher.arrival import Clues
from scorekeeper.vision.watcher.sightings import Arrival
from scorekeeper.vision.watcher.tracker import Track

WAYS = Arrival.TUMBLED, Arrival.HANDLED, Arrival.APPEARED
RESTRAINT = 1e-3
"""Holds the weights down, since real hands and dice are less alike than composed ones."""

Example = tuple[Clues, Arrival]


def examples_in(game: ComposedGame, watcher: Watcher) -> Iterator[Example]:
    done = set()
    for shot in game.shots():
        watcher.step(shot.frame, shot.time)
        for track in watcher.tracker.tracks:
            if track.clues and track.readings.die and track.frames > 2 and track.key not in done:
                done.add(track.key)
                if how := true_arrival(game, track):
                    yield track.clues, how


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


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--tables", default=24, type=click.IntRange(1, FRESH_SEEDS), show_default=True)
def main(folder: Path, tables: int) -> None:
    reader = Reader(MODELS_DIR)
    props = Props(folder, reader)
    games = (ComposedGame(props, seed, THROWS_A_TABLE) for seed in range(tables))
    examples = [example for game in games for example in examples_in(game, Watcher(reader))]
    click.echo(f"{len(examples)} dice; the weights are for {', '.join(Clues._fields)}")
    for name, weights in zip(("tumbled", "handled"), fit(examples), strict=True):
        click.echo(f"{name}={weights}")


if __name__ == "__main__":
    main()

"""Films labelled clips again through the composed games' faulty camera, and counts the mistakes.

Real dice fly, blur and bounce as composed ones do not. Each seed gives a clip its own faults,
frame rate and mirroring. A few throws are used many times over, so the counts are not rates.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import cv2
import numpy as np

from calibration.clips import clips_in, labels_of, matched
from calibration.composed_games import Outcome, changed_settings, unwanted, verdict
from calibration.rigs.faulty_camera import MARGIN, FaultyCamera, some_faults
from scorekeeper.resources import MODELS_DIR
from scorekeeper.vision.cameras.source import Shot
from scorekeeper.vision.cameras.video import VideoFile
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reader.crops import resized
from scorekeeper.vision.watcher import throws_in

LONGEST_SIDE = 1280
EDGES_ACROSS = 25
"""The faults' strength goes by a die's edge, taken to be this share of the longer side."""


class Refilmed:
    """Everything about it follows from the seed."""

    def __init__(self, shots: Sequence[Shot], seed: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._faults = some_faults(rng, int(rng.integers(1, 4)))
        self._every, self._mirrored = int(rng.choice([1, 1, 2, 3])), rng.random() < 0.5
        self._shots = shots[int(rng.integers(self._every)) :: self._every]

    def __str__(self) -> str:
        return ", ".join([f"1 frame in {self._every}", *self._faults])

    def shots(self) -> Iterator[Shot]:
        height, width = self._shots[0].frame.shape[:2]
        edge = max(height, width) / EDGES_ACROSS
        margin = round(MARGIN * edge)
        camera = FaultyCamera(self._rng, self._faults, (width, height), edge, margin)
        for shot in self._shots:
            frame = cv2.flip(shot.frame, 1) if self._mirrored else shot.frame
            table = cv2.copyMakeBorder(frame, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
            yield Shot(camera.shoot(np.asarray(table, np.uint8), shot.time), shot.time)


def shots_of(path: Path) -> Iterator[Shot]:
    for shot in VideoFile(path).read_once():
        height, width = shot.frame.shape[:2]
        zoom = min(1, LONGEST_SIDE / max(height, width))
        yield Shot(resized(shot.frame, round(width * zoom), round(height * zoom)), shot.time)


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--times", default=20, show_default=True, help="How often each clip is filmed.")
@click.option("--seed", default=0, show_default=True, help="The first filming's.")
@click.option("--skip", multiple=True, metavar="CLIP", help="Leave a clip out.")
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help="Change a setting.")
def main(
    folders: Sequence[Path], times: int, seed: int, skip: Sequence[str], changes: Sequence[str]
) -> None:
    settings, tally = changed_settings(changes), Counter[Outcome]()
    clips = {folder / clip["file"]: clip for folder in folders for clip in clips_in(folder)}
    for path, clip in clips.items():
        if path.stem in skip:
            continue
        shots, reader = list(shots_of(path)), Reader(MODELS_DIR, clip.get("logo"))
        for each in range(seed, seed + times):
            film, labels = Refilmed(shots, each), labels_of(clip)
            calls = [call for call in throws_in(film.shots(), reader, None, settings) if call.dice]
            for call in {call.id: call for call in matched(labels, calls)}.values():
                tally[early := unwanted(call)] += 1
                click.echo(f"{clip['file']}, seed {each} ({film}): {early} at {call.time:.2f} s")
            for label in labels:
                _, found = verdict(label.values, label.calls)
                tally.update(found)
                if found != [Outcome.RIGHT]:
                    click.echo(f"{clip['file']}, seed {each} ({film}): {', '.join(found)}; {label}")
    for outcome, count in tally.most_common():
        click.echo(f"{outcome:<28}{count:>6}")


if __name__ == "__main__":
    main()

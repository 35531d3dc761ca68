"""Measures the watcher on real clips: is each throw called once, right, and soon after rest?"""

import json
from dataclasses import dataclass
from pathlib import Path

import click

from scorekeeper.resources import MODELS_DIR
from scorekeeper.vision.cameras.video import VideoFile
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.throws import Throw
from scorekeeper.vision.watcher import throws_in

LATEST_S = 0.5
LABEL_ERROR_S = 0.1
"""How far a label's moment of rest may be off, and so how early a call may seem."""


@dataclass(frozen=True)
class Label:
    values: list[int]
    rest_s: float

    def met_by(self, call: Throw) -> bool:
        in_time = -LABEL_ERROR_S <= call.time - self.rest_s <= LATEST_S
        return in_time and call.values == self.values and not call.amends


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--check", is_flag=True, help="Exit 1 unless every clip is right.")
def main(folder: Path, check: bool) -> None:
    reader = Reader(MODELS_DIR)
    clips = list(map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines()))
    right = 0
    for clip in clips:
        labels = [Label(throw["values"], throw["rest_s"]) for throw in clip["throws"]]
        calls = list(throws_in(VideoFile(folder / clip["file"]).read_once(), reader))
        met = len(calls) == len(labels) and all(map(Label.met_by, labels, calls))
        right += met
        click.echo(f"{clip['file']}: {'right' if met else 'WRONG'}")
        for call in calls:
            rest = min(
                (label.rest_s for label in labels), key=lambda s: abs(call.time - s), default=0
            )
            notes = "sure" if call.sure else "unsure", *["amends"] * call.amends
            click.echo(f"  {call.values} {call.time - rest:+.2f} s from rest, {', '.join(notes)}")
    click.echo(f"{right} of {len(clips)} clips right")
    if check and right < len(clips):
        raise SystemExit(1)


if __name__ == "__main__":
    main()

"""Measures the watcher on labelled clips: is each throw called once, right, and soon after rest?

FOLDER holds the clips and a labels.jsonl. A recorded game is such a folder, and is also compared
with the calls that were made as it was played.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from scorekeeper.resources import MODELS_DIR
from scorekeeper.vision.cameras.source import CameraError
from scorekeeper.vision.cameras.video import VideoFile
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.throws import Throw
from scorekeeper.vision.watcher import throws_in

LATEST_S = 0.35
LABEL_ERROR_S = 0.25
"""How far a label's moment of rest may be off, and so how early a call may seem."""
LEAST_CALLED = 12 / 13
"""The share of the throws that must be called, in clips where questions are allowed."""


@dataclass(frozen=True)
class Label:
    values: list[int]
    rest_s: float
    calls: list[Throw]
    """All that were made between this throw's rest and the next one's."""

    @property
    def call(self) -> Throw | None:
        """The first call, as last amended."""
        return next((c for c in reversed(self.calls) if c.id == self.calls[0].id), None)

    @property
    def invented(self) -> int:
        return max(0, len({call.id for call in self.calls}) - 1)

    @property
    def right_once(self) -> bool:
        return [call.values for call in self.calls] == [self.values]

    @property
    def prompt_and_sure(self) -> bool:
        return all(call.sure and call.time - self.rest_s <= LATEST_S for call in self.calls)

    @property
    def wrong_and_sure(self) -> bool:
        return self.call is not None and self.call.sure and self.call.values != self.values

    def __str__(self) -> str:
        calls = [
            f"{call.values} {call.time - self.rest_s:+.2f} s, {'sure' if call.sure else 'unsure'}"
            + ", amends" * call.amends
            for call in self.calls
        ]
        return f"{self.rest_s:6.2f} s {self.values}: {'; '.join(calls) or 'NOT CALLED'}"


def matched(labels: Sequence[Label], calls: Sequence[Throw]) -> list[Throw]:
    """Gives each label its calls, and returns those made before any throw."""
    early: list[Throw] = []
    for call in calls:
        past = [label for label in labels if label.rest_s - LABEL_ERROR_S <= call.time]
        (past[-1].calls if past else early).append(call)
    return early


def clips_in(folder: Path) -> list[dict[str, Any]]:
    try:
        lines = (folder / "labels.jsonl").read_bytes().splitlines()
        return [json.loads(line) for line in lines if line.strip()]
    except (OSError, ValueError) as error:
        raise click.ClickException(f"Cannot read labels.jsonl in {folder}: {error}") from error


def labels_of(clip: dict[str, Any]) -> list[Label]:
    return [Label(sorted(throw["values"]), throw["rest_s"], []) for throw in clip["throws"]]


def calls_in(path: Path, logo: int | None) -> list[Throw]:
    try:
        return list(throws_in(VideoFile(path).read_once(), Reader(MODELS_DIR, logo)))
    except CameraError as error:
        raise click.ClickException(str(error)) from error


def against_the_recording(recorded: Sequence[dict[str, Any]], calls: Sequence[Throw]) -> str:
    then = {(call["time"], tuple(call["values"]), call["sure"]) for call in recorded}
    now = {(round(call.time, 2), tuple(call.values), call.sure) for call in calls}
    if then == now:
        return f"The same {len(now)} calls as in the game"
    return f"The calls differ from the game's, first at {min(then ^ now)[0]:.2f} s"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--check", is_flag=True, help="Exit 1 if a target is missed.")
@click.option("--hard", is_flag=True, help=f"A call need not be sure, nor within {LATEST_S} s.")
@click.option(
    "--may-ask",
    multiple=True,
    metavar="CLIP",
    help="In these clips together, 12 throws in 13 must be called, right or unsure.",
)
def main(folder: Path, check: bool, hard: bool, may_ask: Sequence[str]) -> None:
    clips = clips_in(folder)
    if unknown := set(may_ask) - {Path(clip["file"]).stem for clip in clips}:
        raise click.BadParameter(f"There is no clip called {min(unknown)}.")
    met, called = 0, list[bool]()
    for clip in clips:
        labels = labels_of(clip)
        calls = calls_in(folder / clip["file"], clip.get("logo"))
        early = matched(labels, [call for call in calls if call.dice])
        if Path(clip["file"]).stem in may_ask:
            called += [label.call is not None for label in labels]
            good = not any(label.wrong_and_sure or label.invented for label in labels)
        else:
            good = all(label.right_once and (hard or label.prompt_and_sure) for label in labels)
        met += good and not early
        click.echo(f"{clip['file']}: {'right' if good and not early else 'WRONG'}")
        for line in [f"{c.time:6.2f} s INVENTED {c.values}" for c in early] + labels:
            click.echo(f"  {line}")
        if "calls" in clip:
            click.echo(f"  {against_the_recording(clip['calls'], calls)}")
    click.echo(f"{met} of {len(clips)} clips right")
    if called:
        click.echo(f"{sum(called)} of {len(called)} throws called where questions are allowed")
    if check and (met < len(clips) or sum(called) < LEAST_CALLED * len(called)):
        raise SystemExit(1)


if __name__ == "__main__":
    main()

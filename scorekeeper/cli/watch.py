"""`scorekeeper watch`: prints each throw that a camera or a video shows."""

import json
from threading import Event
from typing import TYPE_CHECKING

import click

from scorekeeper.cli.reader_option import load_reader, logo_option
from scorekeeper.vision.throws import Throw

if TYPE_CHECKING:
    from scorekeeper.vision.cameras.source import Shots

DEMO_THROW_EVERY_S = 6
_MAYBE_MISSED = "The picture was lost for a moment. A throw may have been missed."


@click.command()
@click.argument("source")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@logo_option
def watch(source: str, as_json: bool, logo: int | None) -> None:
    """Print each throw seen by SOURCE: a camera's number or path, pi, a stream, a video or demo.

    A video is read once, as fast as it decodes, and timed by its own timestamps. A recorded game's
    clip is read with the rolling area and the logo that it was recorded with.

    \b
    Example:
      scorekeeper watch throw.mp4 --json
    """
    # Imported here so that the other commands start without OpenCV.

    from scorekeeper.vision.cameras.find import shots
    from scorekeeper.vision.cameras.source import CameraError
    from scorekeeper.vision.watcher import throws_in

    reader, seen = load_reader(logo), False
    try:
        frames = _demo_shots() if source == "demo" else shots(source)
        for throw in throws_in(frames, reader):
            seen = True
            if throw.dice:
                click.echo(_as_json(throw) if as_json else _in_words(throw))
            else:
                click.echo(f"{throw.time:.2f} s: {_MAYBE_MISSED}", err=True)
    except CameraError as error:
        raise click.ClickException(str(error)) from error
    if not seen:
        click.echo("No throw was seen. Dice that lie there from the start do not count.", err=True)


def _as_json(throw: Throw) -> str:
    time = round(throw.time, 2)
    return json.dumps(
        {"time": time, "values": throw.values, "sure": throw.sure, "amends": throw.amends}
    )


def _in_words(throw: Throw) -> str:
    words = [f"{throw.time:7.2f} s ", *map(str, throw.values)]
    if not throw.sure:
        words.append("(unsure)")
    if throw.amends:
        words.append("(replaces the line above)")
    return " ".join(words)


def _demo_shots() -> "Shots":
    """The simulated table, throwing by itself."""
    from scorekeeper.cli.demo_source import SimulatedTable

    table, due = SimulatedTable(), 0.0
    for shot in table.shots(Event()):
        if shot.time >= due:
            table.throw(6, keep=None)
            due += DEMO_THROW_EVERY_S
        yield shot

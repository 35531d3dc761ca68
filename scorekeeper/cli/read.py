"""`scorekeeper read`: the dice in photos."""

import json
import time
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from tqdm import tqdm

from scorekeeper.cli.reader_option import load_reader, logo_option
from scorekeeper.vision.doubt import Doubt

if TYPE_CHECKING:
    from scorekeeper.vision.reading import Frame, Reading

_REASONS = {
    Doubt.UNKNOWN_LOGO: "a face has a picture in place of pips: say what it is worth with --logo",
    Doubt.NUMERALS: "dice with numerals are not read",
    Doubt.TOO_SMALL: "a die is too small in the picture",
    Doubt.CUT_OFF: "a die is cut off by the picture's edge",
    Doubt.ODD_SIZE: "one die is far from the size of the others",
    Doubt.PIPS_DIFFER: "two ways of counting a die's pips disagree",
    Doubt.MAYBE_NO_DIE: "something may not be a die",
    Doubt.UNCLEAR_FACE: "a face is unclear",
    Doubt.MISSED_DIE: "a die may have been missed",
}


@click.command()
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a photo.")
@click.option(
    "--marked",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save a copy of each photo in this folder, with the dice marked.",
)
@logo_option
def read(photos: tuple[str, ...], as_json: bool, marked: Path | None, logo: int | None) -> None:
    """Read the dice in photos.

    Example: scorekeeper read roll.jpg --marked checked
    """
    # Imported here so that the other commands start without OpenCV and the models.
    from scorekeeper.vision.photos import PhotoError, open_scaled

    reader = load_reader(logo)
    failed = False
    for photo in tqdm(photos, unit="photo", leave=False, delay=1, disable=None):
        name = click.format_filename(photo)
        try:
            opened = open_scaled(photo, name)
        except PhotoError as error:
            failed = True
            line = json.dumps({"file": photo, "error": str(error)}) if as_json else str(error)
            _say(line, error=not as_json)
            continue
        started = time.perf_counter()
        reading = reader.read(opened.frame)
        ms = (time.perf_counter() - started) * 1000
        if as_json:
            _say(json.dumps(_record(photo, reading, ms, opened.scale)))
        else:
            _say(f"{name}: {_words(reading)}")
            if reasons := [words for doubt, words in _REASONS.items() if doubt in reading.doubts]:
                _say(f"  Not sure because {'; '.join(reasons)}.", error=True)
        if marked:
            _save_marked(opened.frame, reading, marked, Path(photo).stem)
    if failed:
        raise SystemExit(1)


def _say(line: str, error: bool = False) -> None:
    with tqdm.external_write_mode():
        click.echo(line, err=error)


def _record(photo: str, reading: "Reading", ms: float, scale: int) -> dict[str, Any]:
    dice = [
        {
            "value": die.value,
            "confidence": round(die.confidence, 3),
            "x": round((die.x + 0.5) * scale - 0.5),
            "y": round((die.y + 0.5) * scale - 0.5),
            "size": round(die.size * scale),
            "probability": round(die.probability, 3),
            "doubts": sorted(die.doubts),
            "logo": die.logo,
        }
        for die in reading.dice
    ]
    summary = {"file": photo, "values": reading.values, "sure": reading.sure}
    certainty = {"probability": round(reading.probability, 3), "doubts": sorted(reading.doubts)}
    return {**summary, **certainty, "ms": round(ms, 1), "dice": dice}


def _words(reading: "Reading") -> str:
    if not reading.dice:
        return "no dice"
    return " ".join(map(str, reading.values)) + ("" if reading.sure else " (not sure)")


def _save_marked(frame: "Frame", reading: "Reading", folder: Path, stem: str) -> None:
    from PIL import Image

    from scorekeeper.vision.marking import mark

    # Photos from different folders may share a name, and no file is ever written over.
    paths = (folder / f"{stem[:60]}-marked{f'-{n}' if n > 1 else ''}.jpg" for n in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path = next(path for path in paths if not path.exists())
        Image.fromarray(mark(frame, reading.dice)[..., ::-1]).save(path, quality=90)
    except OSError as error:
        raise click.ClickException(f"Cannot save a marked copy in {folder}: {error}") from error

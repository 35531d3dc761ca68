"""What the commands that read dice share."""

from typing import TYPE_CHECKING

import click

from scorekeeper.resources import MODELS_DIR

if TYPE_CHECKING:
    from scorekeeper.vision.reader import Reader

logo_option = click.option(
    "--logo",
    type=click.IntRange(1, 6),
    metavar="FACE",
    help="The face, 1 to 6, that a picture in place of pips counts as.",
)


def load_reader(logo: int | None) -> "Reader":
    # Imported here so that the other commands start without OpenCV and the models.
    from scorekeeper.vision.reader import Reader

    try:
        return Reader(MODELS_DIR, logo)
    except Exception as error:  # onnxruntime's errors share no narrower class.
        raise click.ClickException(f"The dice models did not load: {error}") from error

"""Options that several commands share."""

from pathlib import Path
from typing import Any

import click

from scorekeeper.store.folder import default_data_dir

DEFAULT_PORT = 8000


class _Folder(click.Path):
    """A shell leaves the ~ in `--data-dir=~/x` as it is."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return super().convert(Path(value).expanduser(), param, ctx)
        except RuntimeError:
            self.fail(f"{value} is in the home of a user who does not exist.", param, ctx)


data_dir_option = click.option(
    "--data-dir",
    type=_Folder(file_okay=False, path_type=Path),
    default=default_data_dir,
    help="The folder for games, backups and settings.  [default: your user data folder]",
)
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True
)

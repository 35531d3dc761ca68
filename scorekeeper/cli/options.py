"""Options that several commands share."""

from pathlib import Path

import click

from scorekeeper.store.folder import default_data_dir

DEFAULT_PORT = 8000

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_data_dir,
    help="The folder for games, backups and settings.  [default: your user data folder]",
)
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True
)

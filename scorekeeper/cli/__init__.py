"""The commands. This is the one place where the real parts are wired together."""

import os
from importlib import import_module
from typing import Any

import click

from scorekeeper.store.folder import StoreError

# Read when NumPy and OpenCV load. Each further thread would reserve 200 MB, and gain nothing.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

COMMANDS = ("serve", "pair", "doctor", "restore", "shortcut", "read", "watch", "score")
"""Each is the function of that name in the module of that name."""


class _Commands(click.Group):
    """Imports only the command that is run, so that the table starts without OpenCV."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        bare = not args or (args[0].startswith("-") and args[0] not in ("--help", "--version"))
        return super().parse_args(ctx, ["serve", *args] if bare else args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except StoreError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="farkle-scorekeeper")
def main() -> None:
    """A Farkle scorekeeper that reads real dice. With no command, it runs the table."""

"""Joins the real camera, reader and demo to a table."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from scorekeeper.resources import MODELS_DIR
from scorekeeper.table.camera.thread import CameraThread
from scorekeeper.table.table import Table
from scorekeeper.vision.profile import NewerProfileError, ProfileFile

if TYPE_CHECKING:
    from scorekeeper.table.camera.controls import Camera


def build_camera(table: Table, source_text: str | None, data_dir: Path) -> CameraThread:
    try:
        profile = ProfileFile(data_dir)
    except NewerProfileError as error:
        raise click.ClickException(str(error)) from error
    if profile.problem:
        click.echo(profile.problem, err=True)

    def load() -> "Camera":
        # These imports take seconds on a Pi and may fail, so they are left to the vision thread.

        from scorekeeper.cli.demo_source import SimulatedTable
        from scorekeeper.table.camera.controls import Camera
        from scorekeeper.vision.reader import Reader

        return Camera(table, Reader(MODELS_DIR), profile, SimulatedTable(), source_text)

    return CameraThread(table, load)

"""`scorekeeper shortcut`"""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import click
import platformdirs

from scorekeeper.cli.serve import serve
from scorekeeper.resources import WEB_DIR

NAME = "Farkle"

# The values travel in the environment, where PowerShell takes no character for code.
_MAKE_WINDOWS_LINK = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK_FILE); "
    "$link.TargetPath = $env:LINK_PROGRAM; $link.Arguments = $env:LINK_ARGUMENTS; "
    "$link.WorkingDirectory = $env:LINK_FOLDER; $link.IconLocation = $env:LINK_ICON; $link.Save()"
)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED, metavar="[OPTIONS OF SERVE]")
def shortcut(options: tuple[str, ...]) -> None:
    """Put an icon on the desktop that starts the table.

    Any options are kept for `serve`. Run it again to change them.

    \b
    Example:
      scorekeeper shortcut --camera phone
    """
    # This refuses now what would fail later.
    chosen = serve.make_context("scorekeeper shortcut", list(options)).params
    command = [sys.executable, "-m", "scorekeeper", "serve", "--browser", *options]
    desktop = platformdirs.user_desktop_path()
    write = {"win32": windows_link, "darwin": mac_command}.get(sys.platform, desktop_entry)
    try:
        desktop.mkdir(exist_ok=True)
        made = write(desktop, command, _starting_folder(chosen["data_dir"], chosen["source"]))
    except (OSError, subprocess.CalledProcessError) as error:
        raise click.ClickException(f"Cannot put an icon in {desktop}: {error}.") from error
    click.echo(f"Made {made}. Double-click it to start the table; close its window to stop.")


def _starting_folder(data_dir: Path, source: str | None) -> Path:
    """This folder only if a path needs it: it may be the download, which people then delete."""
    paths = [data_dir, Path(source)] if source and Path(source).is_file() else [data_dir]
    return Path.home() if all(path.is_absolute() for path in paths) else Path.cwd()


def windows_link(desktop: Path, command: Sequence[str], folder: Path) -> Path:
    link = desktop / f"{NAME}.lnk"
    values = {
        "LINK_FILE": str(link),
        "LINK_PROGRAM": command[0],
        "LINK_ARGUMENTS": subprocess.list2cmdline(command[1:]),
        "LINK_FOLDER": str(folder),
        "LINK_ICON": str(WEB_DIR / "static" / "icon.ico"),
    }
    powershell = ["powershell", "-NoProfile", "-NonInteractive", "-Command", _MAKE_WINDOWS_LINK]
    subprocess.run(powershell, env={**os.environ, **values}, check=True)
    return link


def mac_command(desktop: Path, command: Sequence[str], folder: Path) -> Path:
    """Finder runs it in Terminal, which holds the leave to use the camera."""
    script = f"#!/bin/sh\ncd {shlex.quote(str(folder))}\nexec {shlex.join(command)}\n"
    return _program(desktop / f"{NAME}.command", script)


def desktop_entry(desktop: Path, command: Sequence[str], folder: Path) -> Path:
    quoted = ('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    fields = {
        "Type": "Application",
        "Name": NAME,
        "Exec": " ".join(quoted).replace("%", "%%"),
        "Path": str(folder),
        "Icon": str(WEB_DIR / "static" / "favicon.svg"),
        "Terminal": "true",
    }
    escapes = str.maketrans({"\\": "\\\\", "\n": "\\n"})
    lines = [f"{key}={value.translate(escapes)}\n" for key, value in fields.items()]
    return _program(desktop / f"{NAME}.desktop", "".join(["[Desktop Entry]\n", *lines]))


def _program(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    path.chmod(0o700)  # a camera's address among the options may hold a password
    return path

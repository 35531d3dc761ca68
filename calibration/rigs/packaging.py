"""Building the scorekeeper, and fetching its dependencies as other computers would."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parents[2]
UV = (sys.executable, "-m", "uv")
NEVER_BUILT = "opencv-python-headless"
"""The manual's uv command takes an older wheel of this before it would compile a newer one."""


@dataclass(frozen=True)
class Computer:
    python: str
    target: str
    """As uv names it."""
    platform: str
    machine: str

    def uv_pip(self, verb: str, *words: str | Path) -> str:
        options = [f"--python-version={self.python}", f"--python-platform={self.target}"]
        return run(*UV, "pip", verb, *options, *words, MACOSX_DEPLOYMENT_TARGET="14.0")


PI = Computer("3.11", "aarch64-manylinux_2_36", "linux", "aarch64")
WINDOWS = Computer("3.12", "x86_64-pc-windows-msvc", "win32", "AMD64")


def run(*command: str | Path, **environment: str) -> str:
    """Gives what it printed. It cannot import the scorekeeper from this checkout."""
    environment = {**os.environ, "PYTHONPATH": "", **environment}
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    if done.returncode:
        raise click.ClickException(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def build(folder: Path, pattern: str = "*.whl") -> Path:
    # The wheel is built from the sdist, so what that leaves out is missed in both.
    run(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT)
    return next((folder / "dist").glob(pattern))

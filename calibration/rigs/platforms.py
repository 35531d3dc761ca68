"""Would each kind of computer get wheels, and an OpenCV with the back ends that we ask it for?"""

import re
from dataclasses import astuple, replace
from pathlib import Path

import click

from calibration.rigs.packaging import NEVER_BUILT, PI, ROOT, WINDOWS, Computer
from scorekeeper.vision.cameras.backends import asked_for

COMPUTERS = {
    "Raspberry Pi OS Bookworm": PI,
    "Raspberry Pi OS Trixie": replace(PI, python="3.13", target="aarch64-manylinux_2_40"),
    "Linux PC": Computer("3.14", "x86_64-manylinux_2_35", "linux", "x86_64"),
    "macOS 14, Apple silicon": Computer("3.13", "aarch64-apple-darwin", "darwin", "arm64"),
    "macOS 14, Intel": Computer("3.13", "x86_64-apple-darwin", "darwin", "x86_64"),
    "Windows": replace(WINDOWS, python="3.13"),
}

_IN_BUILD_REPORT = {
    "AVFOUNDATION": "AVFoundation",
    "FFMPEG": "FFMPEG",
    "MSMF": "Media Foundation",
    "V4L2": "v4l/v4l2",
}


def check_platform(computer: Computer, folder: Path) -> str:
    options = ("--no-header", "--no-annotate", f"--only-binary={NEVER_BUILT}")
    pins = computer.uv_pip("compile", *options, ROOT / "pyproject.toml").split()
    only_wheels = ("--only-binary=:all:", "--no-deps", f"--target={folder}")
    computer.uv_pip("install", "--dry-run", *only_wheels, *pins)
    (opencv,) = (pin for pin in pins if pin.startswith("opencv"))
    computer.uv_pip("install", *only_wheels, opencv)
    (library,) = (folder / "cv2").glob("cv2*")
    has = built_in(library.read_bytes())
    asked = {name for name in astuple(asked_for(computer.platform, computer.machine)) if name}
    if lacking := asked - has:
        raise click.ClickException(f"{opencv} for {computer.target} lacks {sorted(lacking)}.")
    return f"{len(pins)} wheels for Python {computer.python}; {opencv} has {', '.join(sorted(has))}"


def built_in(library: bytes) -> set[str]:
    """Read from the text that `cv2.getBuildInformation` would give, since it cannot run here."""
    section = re.search(rb"Video I/O:\r?\n(?: {4}[^\n]*\n)+", library)
    lines = section[0].decode() if section else ""
    return {name for name, label in _IN_BUILD_REPORT.items() if re.search(f"{label}: +YES", lines)}

"""Does the scorekeeper install, and then work away from its source?

    python -m calibration.install wheel sdist git platforms

Each of wheel, sdist and git (the last commit) goes into a new environment. From another folder,
the installed command then serves every page and static file, and reads a demo throw into a game.
`platforms` asks pip for wheels of all dependencies on other computers.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import tomllib
import venv
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import click

from calibration.rigs.server_process import PATIENCE_SECONDS, Client, running

ROOT = Path(__file__).resolve().parent.parent
PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")
PLATFORMS = {
    # Bookworm has glibc 2.36 and Python 3.11; Trixie has glibc 2.41 and Python 3.13.
    "Raspberry Pi OS Bookworm": ("3.11", [f"manylinux_2_{n}_aarch64" for n in range(17, 37)]),
    "Raspberry Pi OS Trixie": ("3.13", [f"manylinux_2_{n}_aarch64" for n in range(17, 42)]),
    "macOS 14, Apple silicon": ("3.13", ["macosx_14_0_arm64"]),
    "macOS 14, Intel": ("3.13", ["macosx_14_0_x86_64"]),
    "Windows": ("3.13", ["win_amd64"]),
}


def run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise click.ClickException(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")


def package(form: str, folder: Path) -> str:
    if form == "git":
        return f"git+{ROOT.as_uri()}"
    # The wheel is built from the sdist, so what that leaves out is missed in both.
    run(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT)
    return str(next((folder / "dist").glob("*.whl" if form == "wheel" else "*.tar.gz")))


def check_install(form: str, folder: Path) -> str:
    venv.create(folder / "venv", with_pip=True)
    programs = folder / "venv" / "bin"
    run(programs / "python", *PIP, "install", "--prefer-binary", package(form, folder))
    if list(folder.glob("venv/**/scorekeeper/models/training")):
        raise click.ClickException("The training code was installed.")
    os.environ.pop("PYTHONPATH", None)
    with chdir(folder), running(Path("games"), "demo", [str(programs / "scorekeeper")]) as server:
        return play(server)


def play(server: Client) -> str:
    def wait_for(wanted: Callable[[Any], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not wanted(state := server.json(f"/api{game}")):
            if time.monotonic() > deadline:
                raise click.ClickException(f"No throw was read. The camera: {state['camera']}")
            time.sleep(0.2)

    game = f"/games/{server.json('/api/games', {'players': ['Ann', 'Ben']})['id']}"
    pages = ["/new", "/setup", "/history", "/devices", "/blank-card", game, f"{game}/print"]
    web = ROOT / "web"
    files = [f"/{file.relative_to(web)}" for file in web.glob("static/**/*.*")]
    for path in pages + files:
        if (status := server.request(path)[0]) != 200:
            raise click.ClickException(f"{path} answered {status}.")
    wait_for(lambda state: state["camera"]["status"] == "ready")
    server.json("/api/camera/demo/throw", {})
    wait_for(lambda state: state["revision"] or state["question"])
    return f"{len(pages)} pages and {len(files)} files served, and a demo throw read"


def check_platform(python: str, tags: list[str], folder: Path) -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    report = folder / "report.json"
    run(
        *(
            sys.executable,
            *PIP,
            "install",
            "--dry-run",
            "--ignore-installed",
            "--only-binary=:all:",
        ),
        *(f"--target={folder}", f"--report={report}", f"--python-version={python}"),
        *(f"--platform={tag}" for tag in tags),
        *project["dependencies"],
    )
    wheels = [each["metadata"] for each in json.loads(report.read_bytes())["install"]]
    heavy = [
        f"{w['name']} {w['version']}" for w in wheels if w["name"].startswith(("onnx", "open"))
    ]
    return f"{len(wheels)} wheels for Python {python}, with {' and '.join(heavy)}"


@click.command(help=__doc__)
@click.argument(
    "checks", nargs=-1, required=True, type=click.Choice(["wheel", "sdist", "git", "platforms"])
)
def main(checks: tuple[str, ...]) -> None:
    for check in checks:
        with tempfile.TemporaryDirectory() as folder:
            if check == "platforms":
                for name, (python, tags) in PLATFORMS.items():
                    click.echo(f"{name}: {check_platform(python, tags, Path(folder))}")
            else:
                click.echo(f"{check}: {check_install(check, Path(folder))}")


if __name__ == "__main__":
    main()

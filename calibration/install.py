"""Does the scorekeeper install, and then work away from its source?

    python -m calibration.install wheel sdist git uv platforms

Each of wheel, sdist and git (the last commit) goes into a new environment with pip; uv installs a
ZIP of the last commit as a tool. From another folder, the installed command then serves every page
and static file, and reads a demo throw into a game. `platforms` checks that other computers get a
wheel of every dependency, and an OpenCV with the camera and video back ends that we ask for.
"""

import os
import shutil
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import click

from calibration.rigs.packaging import NEVER_BUILT, ROOT, UV, build, run
from calibration.rigs.platforms import COMPUTERS, check_platform
from calibration.rigs.server_process import PATIENCE_SECONDS, Client, running

PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")
FORMS = ("wheel", "sdist", "git", "uv")


def with_pip(form: str, folder: Path) -> Path:
    pattern = {"wheel": "*.whl", "sdist": "*.tar.gz"}.get(form)
    package = build(folder, pattern) if pattern else f"git+{ROOT.as_uri()}"
    venv.create(folder / "venv", with_pip=True)
    run(folder / "venv" / "bin" / "python", *PIP, "install", "--prefer-binary", package)
    return folder / "venv" / "bin"


def with_uv(folder: Path) -> Path:
    """As someone without git does it, who then throws the download away."""
    run("git", "-C", ROOT, "archive", f"--output={folder / 'farkle.zip'}", "HEAD")
    shutil.unpack_archive(folder / "farkle.zip", source := folder / "farkle")
    places = {"UV_TOOL_DIR": str(folder / "venv"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    options = (f"--python={sys.executable}", f"--no-build-package={NEVER_BUILT}")
    run(*UV, "tool", "install", *options, source, **places)
    shutil.rmtree(source)
    return folder / "bin"


def check_install(form: str, folder: Path) -> str:
    programs = with_uv(folder) if form == "uv" else with_pip(form, folder)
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
    pages.append(server.json("/api/camera/phone")["link"].split(str(server.port), 1)[1])
    web = ROOT / "web"
    files = [f"/{file.relative_to(web)}" for file in web.glob("static/**/*.*")]
    for path in pages + files:
        if (status := server.request(path)[0]) != 200:
            raise click.ClickException(f"{path} answered {status}.")
    wait_for(lambda state: state["camera"]["status"] == "ready")
    server.json("/api/camera/demo/throw", {})
    wait_for(lambda state: state["revision"] or state["question"])
    return f"{len(pages)} pages and {len(files)} files served, and a demo throw read"


@click.command(help=__doc__)
@click.argument("checks", nargs=-1, required=True, type=click.Choice([*FORMS, "platforms"]))
def main(checks: tuple[str, ...]) -> None:
    for check in checks:
        with tempfile.TemporaryDirectory() as folder:
            if check == "platforms":
                for name, computer in COMPUTERS.items():
                    click.echo(f"{name}: {check_platform(computer, Path(folder) / name)}")
            else:
                click.echo(f"{check}: {check_install(check, Path(folder))}")


if __name__ == "__main__":
    main()

"""Runs the built wheel with the Raspberry Pi's and with Windows' own Python and libraries.

    python -m calibration.emulation pi windows

Each reads a rendered photo, follows a rendered throw, and serves HTTP and HTTPS. Neither has a
camera, or says anything of speed. It needs Debian 12 on x86-64, with the packages qemu-user-static,
wine and binutils-mingw-w64-x86-64, and micromamba for Windows' Python.
"""

import json
import ssl
import tempfile
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from urllib.request import urlopen

import click
import cv2
import numpy as np

from calibration.install import play
from calibration.rigs.packaging import PI, WINDOWS, build, run
from calibration.rigs.server_process import PATIENCE_SECONDS, Client, running
from scorekeeper.server.certificate import FILE_NAME
from scorekeeper.simulation.stage import Stage
from scorekeeper.simulation.tabletop import Tabletop
from scorekeeper.vision.cameras.backends import asked_for

ROLL = [1, 2, 3, 4, 5, 6]
_PER_SECOND = 10

# onnxruntime crashes unless it finds a processor that it knows. This is a Pi 4's.
_CPUINFO = "".join(
    f"processor\t: {core}\nFeatures\t: fp asimd evtstrm crc32 cpuid\nCPU implementer\t: 0x41\n"
    "CPU architecture: 8\nCPU variant\t: 0x0\nCPU part\t: 0xd08\nCPU revision\t: 3\n\n"
    for core in range(4)
)
# Wine 8 lacks this DLL, in which pydantic and cryptography look for one function.
_RANDOM_BYTES_DLL = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
_CAMERA_BACKENDS = (
    "from cv2 import videoio_registry as r; print(*map(r.getBackendName, r.getCameraBackends()))"
)


def _render() -> None:
    rng = np.random.default_rng(0)
    table = Tabletop(rng, Stage(rng, 960))
    table.wait(0.5)
    table.throw(dict(enumerate(ROLL)))
    table.wait(1.5)
    frames = [frame for frame, _ in table.film(_PER_SECOND)]
    codec = cv2.VideoWriter.fourcc(*"mp4v")
    video = cv2.VideoWriter("throw.mp4", codec, _PER_SECOND, frames[0].shape[1::-1])
    for frame in frames:
        video.write(frame)
    video.release()
    cv2.imwrite("dice.jpg", frames[-1])


def _check_reading(python: Callable[..., str], camera_backend: str) -> None:
    for words in (("read", "--json", "dice.jpg"), ("watch", "--json", "throw.mp4")):
        lines = python("-m", "scorekeeper", *words).splitlines()
        if [sorted(json.loads(line)["values"]) for line in lines] != [ROLL]:
            raise click.ClickException(f"{words[0]} gave {lines} for {ROLL}.")
    if camera_backend not in python("-c", _CAMERA_BACKENDS).split():
        raise click.ClickException(f"OpenCV has no {camera_backend}.")


def _check_https(server: Client, data_dir: Path) -> None:
    trust = ssl.create_default_context(cafile=data_dir / FILE_NAME)
    page = server.json("/api/camera/phone")["page"]
    urlopen(page, timeout=PATIENCE_SECONDS, context=trust).close()


def _unpack_debian_arm64(folder: Path, *packages: str) -> Path:
    """With lists and a cache of its own, so this computer's packages are left alone."""
    for part in ("lists/partial", "archives/partial"):
        (folder / part).mkdir(parents=True)
    settings = {
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "Dir::State": folder,
        "Dir::State::status": "/dev/null",
        "Dir::Cache": folder,
        "Debug::NoLocking": "true",
    }
    apt = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items())]
    run(*apt, "update")
    run(*apt, "install", "--download-only", "--no-install-recommends", *packages)
    for package in folder.glob("archives/*.deb"):
        run("dpkg-deb", "--extract", package, folder / "root")
    return folder / "root"


def as_pi(wheel: Path, folder: Path) -> str:
    root = _unpack_debian_arm64(folder, f"python{PI.python}", "libstdc++6")
    (root / "proc").mkdir(exist_ok=True)
    (root / "proc" / "cpuinfo").write_text(_CPUINFO)
    PI.uv_pip("install", "--only-binary=:all:", f"--target={folder / 'site'}", wheel)
    python = [
        *("qemu-aarch64-static", "-cpu", "cortex-a72", "-L", str(root)),
        *("-E", f"PYTHONPATH={folder / 'site'}", f"{root}/usr/bin/python{PI.python}"),
    ]
    _check_reading(partial(run, *python), asked_for(PI.platform, PI.machine).camera)
    with running(folder / "games", program=[*python, "-m", "scorekeeper"]) as server:
        _check_https(server, folder / "games")
    return "read a photo, followed a throw, has V4L2, and served the camera page over HTTPS"


def as_windows(wheel: Path, folder: Path) -> str:
    home = folder / "python"
    create = ("micromamba", "create", "--yes", "--quiet", "--channel=conda-forge")
    run(*create, "--platform=win-64", f"--prefix={home}", f"python={WINDOWS.python}")
    site = home / "Lib" / "site-packages"
    WINDOWS.uv_pip("install", "--only-binary=:all:", f"--target={site}", wheel)
    (site / "sitecustomize.py").write_text("import sys\nsys.modules['_wmi'] = None  # hangs Wine\n")
    wine = [
        *("env", "PYTHONPATH=", f"WINEPREFIX={folder / 'wine'}", "WINEDEBUG=-all"),
        f"WINEPATH=Z:{home / 'Library' / 'bin'}",
    ]
    run(*wine, "WINEDLLOVERRIDES=mscoree=;mshtml=", "wineboot", "--init")
    try:
        (exports := folder / "random.def").write_text(_RANDOM_BYTES_DLL)
        dll = folder / "wine" / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
        run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", dll, exports)
        python = [*wine, "WINEDLLOVERRIDES=ucrtbase=n", "wine", str(home / "python.exe")]
        _check_reading(partial(run, *python), asked_for(WINDOWS.platform, WINDOWS.machine).camera)
        # Wine's Python does not start if its error stream is a file.
        quietly = ["sh", "-c", 'exec "$@" 2>/dev/null', "sh", *python, "-m", "scorekeeper"]
        with running(games := Path("windows-games"), "demo", quietly) as server:
            _check_https(server, games)
            played = play(server)
    finally:
        run(*wine, "wineserver", "--wait")
    return f"read a photo, followed a throw, has Media Foundation, and serves HTTPS; {played}"


CHECKS = {"pi": as_pi, "windows": as_windows}


@click.command(help=__doc__)
@click.argument("computers", nargs=-1, required=True, type=click.Choice(list(CHECKS)))
def main(computers: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as name, chdir(name):
        wheel = build(Path(name))
        _render()
        for computer in computers:
            click.echo(f"{computer}: {CHECKS[computer](wheel, Path(name) / computer)}")


if __name__ == "__main__":
    main()

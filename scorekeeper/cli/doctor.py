"""`scorekeeper doctor`: checks what the table needs, and says what to do about each fault."""

import shutil
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click

from scorekeeper.cli.findings import Finding, Grade
from scorekeeper.cli.options import data_dir_option, port_option
from scorekeeper.cli.windows import missing_runtime
from scorekeeper.server.addresses import addresses
from scorekeeper.server.hosting import listen
from scorekeeper.store import folder, repair
from scorekeeper.store.saved_game import DamagedGame
from scorekeeper.vision.profile import NewerProfileError, ProfileFile

_LOW_DISK_MB = 100
_COLOURS = {Grade.OK: "green", Grade.NOTE: "yellow", Grade.FAULT: "red"}


@click.command()
@click.option(
    "--camera",
    "source",
    metavar="SOURCE",
    help="Try this source, as given to serve, in place of the cameras that are plugged in.",
)
@port_option
@data_dir_option
def doctor(source: str | None, port: int, data_dir: Path) -> None:
    """Check the models, reading speed, cameras, data folder and addresses.

    It changes nothing, and exits with 1 if it finds a fault.

    \b
    Example:
      scorekeeper doctor --camera http://phone.local:8080/video
    """
    faults = 0
    for finding in chain(_vision(source), _data_folder(data_dir), _addresses(port)):
        grade = click.style(f"{finding.grade:<5}", fg=_COLOURS[finding.grade], bold=True)
        click.echo(f"{grade}  {finding.subject}: {finding.words}")
        faults += finding.grade is Grade.FAULT
    if faults:
        raise SystemExit(1)


def _vision(source: str | None) -> Iterator[Finding]:
    try:
        from scorekeeper.cli import vision_checks
    except (ImportError, OSError) as error:
        yield missing_runtime() or Finding(
            Grade.FAULT,
            "Models",
            f"The libraries that read dice do not load ({error}). Install the scorekeeper again, "
            "in a new environment on a 64-bit system. Until then, enter the dice by hand.",
        )
        return
    yield from vision_checks.reader()
    yield from vision_checks.cameras(source)


def _data_folder(data_dir: Path) -> Iterator[Finding]:
    subject = "Data folder"
    nearest = next(path for path in (data_dir, *data_dir.absolute().parents) if path.exists())
    problems: list[str] = []
    try:
        tempfile.TemporaryFile(dir=nearest).close()
        damage = repair.examine(data_dir)
        problems += _described(damage, data_dir)
        problems.append(ProfileFile(data_dir).problem)
    except OSError as error:
        problems.append(
            f"Cannot write to {nearest}: {error.strerror}. Choose another with --data-dir."
        )
    except (folder.StoreError, NewerProfileError) as error:
        problems.append(str(error))
    if any(problems):
        yield from (Finding(Grade.FAULT, subject, problem) for problem in problems if problem)
        return
    backups = len(folder.backups(data_dir))
    state = f"the games are sound; backups: {backups}" if damage.has_database else "no games yet"
    yield Finding(Grade.OK, subject, f"{data_dir} ({state}).")
    if (free_mb := shutil.disk_usage(nearest).free // 1_000_000) < _LOW_DISK_MB:
        yield Finding(Grade.NOTE, subject, f"Only {free_mb} MB are free. Make some room.")


def _described(damage: repair.Damage, data_dir: Path) -> Iterator[str]:
    if damage.loss:
        yield damage.loss.described(data_dir)
    yield from (str(DamagedGame(game)) for game in damage.games)
    for name in damage.rule_sets:
        yield f"The rule set {name!r} is damaged. `scorekeeper restore` mends or removes it."


def _addresses(port: int) -> Iterator[Finding]:
    subject = "Addresses"
    *by_number, by_name = addresses(port)
    if by_number:
        words = (
            f"On the tablet, open {' or '.join([*by_number, by_name])}. If none loads, put both "
            f"on the same Wi-Fi, not a guest network, and allow port {port} in the firewall."
        )
        yield Finding(Grade.OK, subject, words)
    else:
        yield Finding(Grade.NOTE, subject, "This computer is on no network. Join the Wi-Fi.")
    try:
        listen("0.0.0.0", port).close()
    except OSError as error:
        words = (
            f"Port {port} cannot be used ({error.strerror}). Unless that is the scorekeeper "
            "itself, choose another with --port."
        )
        yield Finding(Grade.NOTE, subject, words)

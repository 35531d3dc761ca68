"""`scorekeeper serve`"""

import errno
import logging
import os
import signal
import socket
import time
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from pathlib import Path

import click

from scorekeeper.cli.desktop import StayAwake, at_a_desktop, open_browser
from scorekeeper.cli.options import data_dir_option, port_option
from scorekeeper.cli.pair import invite
from scorekeeper.cli.wiring import build_camera
from scorekeeper.server import create_app
from scorekeeper.server.addresses import EVERY_ADDRESS, addresses, hosts, is_loopback, url
from scorekeeper.server.certificate import tls_context
from scorekeeper.server.hosting import hosting, listen
from scorekeeper.store.folder import StoreError, sole_use
from scorekeeper.store.store import Store
from scorekeeper.table.table import Table

log = logging.getLogger(__name__)

SECURE_PORTS = (*range(8443, 8453), 0)
"""Tried in order, so that a phone's bookmark still works while another program holds the first."""

_CHORES_EVERY_S = 5
_BROWSER_WAIT_S = 5


@click.command()
@click.option(
    "--camera",
    "source",
    metavar="SOURCE",
    help="A device number or path, phone, pi, an http(s):// or rtsp:// stream, a video file, demo "
    "or none.  [default: the one chosen in table set-up, else the first that works]",
)
@click.option("--host", default=EVERY_ADDRESS[0], show_default=True, help="Where to listen.")
@port_option
@click.option(
    "--secure-port",
    type=click.IntRange(0, 65535),
    help="The HTTPS port, which a phone needs to be the camera.  "
    f"[default: {SECURE_PORTS[0]}, or a free one if that is taken]",
)
@data_dir_option
@click.option(
    "--browser/--no-browser",
    default=at_a_desktop,
    help="Open the table in this computer's browser.  [default: if started at a desktop]",
)
def serve(
    source: str | None, host: str, port: int, secure_port: int | None, data_dir: Path, browser: bool
) -> None:
    """Run the table. This is also what `scorekeeper` alone does.

    \b
    Example:
      scorekeeper serve --camera demo
    """
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    here = "localhost" if host in EVERY_ADDRESS else host
    with suppress(KeyboardInterrupt), ExitStack() as running:
        try:
            running.enter_context(sole_use(data_dir))
        except StoreError:
            if browser:
                _show_running_table(here, port)
            raise
        listeners = [running.enter_context(_listener(host, port))]
        port = listeners[0].getsockname()[1]
        table = Table(running.enter_context(closing(Store(data_dir))))
        camera = build_camera(table, source, data_dir)
        app = create_app(table, camera)
        app.config["LISTENING_ON"] = host
        try:
            listeners.append(running.enter_context(_secure_listener(host, secure_port, data_dir)))
        except OSError as error:
            log.warning("HTTPS did not start, so a phone cannot be the camera: %s.", error)
        camera.start()
        running.callback(camera.stop)
        running.enter_context(hosting(app, *listeners))
        ours = addresses(port, host)
        if not is_loopback(host):
            invite(ours, table.store.keys.current())
        click.echo(f"On this machine: {url(here, port)}")
        if is_loopback(host):
            click.echo("No other device can connect. Leave out --host to get a QR code for one.")
        click.echo(f"Games are kept in {data_dir}. Ctrl-C stops the table.")
        if browser:
            open_browser(url(here, port))
        _attend(table, host, port, invited_to=ours[0])
    # Everything is closed. A camera thread still inside OpenCV would abort Python's own shutdown.
    os._exit(0)


def _attend(table: Table, host: str, port: int, invited_to: str) -> None:
    """Until stopped, keeps the computer awake for a game, and the invitation true."""
    with closing(StayAwake()) as awake:
        while True:
            time.sleep(_CHORES_EVERY_S)
            with suppress(Exception):  # no chore is worth ending a game for
                awake.note([game["updated"] for game in table.store.history()["games"]])
                ours = addresses(port, host)
                if ours[0] != invited_to:
                    invited_to = ours[0]
                    click.echo("\nThis computer's address has changed.")
                    invite(ours, table.store.keys.current())


def _listener(host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise click.ClickException(
                f"Port {port} is already in use. Stop what is using it, or choose another --port."
            ) from error
        raise click.ClickException(f"Cannot listen on {host}, port {port}: {error}.") from error


def _secure_listener(host: str, port: int | None, data_dir: Path) -> socket.socket:
    tls = tls_context(data_dir, [*hosts(host), "localhost"], datetime.now(UTC))
    *preferred, last = SECURE_PORTS if port is None else (port,)
    for choice in preferred:
        with suppress(OSError):
            return listen(host, choice, tls)
    return listen(host, last, tls)


def _show_running_table(host: str, port: int) -> None:
    """Whoever double-clicks the icon a second time wants the table, which is behind a window."""
    with suppress(OSError), socket.create_connection((host, port), timeout=1):
        open_browser(url(host, port)).join(_BROWSER_WAIT_S)

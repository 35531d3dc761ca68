"""`scorekeeper serve`"""

import errno
import logging
import os
import signal
import socket
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click

from scorekeeper.cli.options import data_dir_option, port_option
from scorekeeper.cli.pair import invite
from scorekeeper.cli.wiring import build_camera
from scorekeeper.server import create_app
from scorekeeper.server.addresses import addresses, is_loopback
from scorekeeper.server.hosting import hosting, listen
from scorekeeper.store.folder import sole_use
from scorekeeper.store.store import Store
from scorekeeper.table.table import Table

_EVERY_ADDRESS = ("0.0.0.0", "::")


@click.command()
@click.option(
    "--camera",
    "source",
    metavar="SOURCE",
    help="A device number or path, pi, an http(s):// or rtsp:// stream, a video file, demo or "
    "none.  [default: the one chosen in table set-up, else the first that works]",
)
@click.option("--host", default=_EVERY_ADDRESS[0], show_default=True, help="Where to listen.")
@port_option
@data_dir_option
def serve(source: str | None, host: str, port: int, data_dir: Path) -> None:
    """Run the table. This is also what `scorekeeper` alone does.

    \b
    Example:
      scorekeeper serve --camera demo
    """
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        running.enter_context(sole_use(data_dir))
        listener = running.enter_context(_listener(host, port))
        table = Table(running.enter_context(closing(Store(data_dir))))
        camera = build_camera(table, source, data_dir)
        app = create_app(table, camera)
        port = listener.getsockname()[1]
        url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        everywhere = host in _EVERY_ADDRESS
        ours = app.config["ADDRESSES"] = addresses(port) if everywhere else [url]
        camera.start()
        running.callback(camera.stop)
        running.enter_context(hosting(app, listener))
        if not is_loopback(host):
            invite(ours, table.store.keys.current())
        click.echo(f"On this machine: {f'http://localhost:{port}' if everywhere else url}")
        if is_loopback(host):
            click.echo("No other device can connect. Leave out --host to get a QR code for one.")
        click.echo(f"Games are kept in {data_dir}. Ctrl-C stops the table.")
        while True:
            time.sleep(3600)
    # Everything is closed. A camera thread still inside OpenCV would abort Python's own shutdown.
    os._exit(0)


def _listener(host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise click.ClickException(
                f"Port {port} is already in use. Stop what is using it, or choose another --port."
            ) from error
        raise click.ClickException(f"Cannot listen on {host}, port {port}: {error}.") from error

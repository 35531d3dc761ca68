"""`scorekeeper pair`"""

import sys
from contextlib import closing, suppress
from pathlib import Path

import click
import segno

from scorekeeper.cli.options import data_dir_option, port_option
from scorekeeper.server.addresses import addresses
from scorekeeper.server.pairing import link, spaced
from scorekeeper.store.folder import database_file
from scorekeeper.store.keys import Secrets
from scorekeeper.store.store import Store


@click.command()
@port_option
@data_dir_option
@click.option("--reset", is_flag=True, help="Unpair every device, and make new codes.")
def pair(port: int, data_dir: Path, reset: bool) -> None:
    """Show how to pair a tablet, for a table with no screen.

    Give the same --port and --data-dir as the running table has.

    \b
    Example:
      ssh pi@farkle.local scorekeeper pair
    """
    if not database_file(data_dir).exists():
        raise click.ClickException(
            f"No table has been run with the data folder {data_dir}. Start `scorekeeper serve` "
            "first, or give the --data-dir that it uses."
        )
    with closing(Store(data_dir)) as store:
        keys = store.keys.renew() if reset else store.keys.current()
    if reset:
        click.echo("Every device has been unpaired.")
    invite(addresses(port), keys)


def invite(ours: list[str], keys: Secrets) -> None:
    click.echo("On a tablet or phone on the same network, scan this:\n")
    # The code can still be typed where the terminal has no block characters.
    with suppress(UnicodeEncodeError):
        segno.make_qr(link(ours[0], keys.code)).terminal(sys.stdout, compact=True, border=2)
    click.echo(f"\nor open {' or '.join(ours)}")
    click.echo(f"and type the code {spaced(keys.code)}.")
    click.echo(f"To watch only: {link(ours[0], keys.watch_code)}")

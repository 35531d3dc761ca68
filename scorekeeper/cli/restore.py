"""`scorekeeper restore`"""

from pathlib import Path

import click

from scorekeeper.cli.options import data_dir_option
from scorekeeper.store import repair


@click.command()
@click.argument(
    "backup", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@data_dir_option
def restore(backup: Path | None, data_dir: Path) -> None:
    """Bring back lost or damaged games from the backups.

    Stop the table first. Games played since the backup are kept if they can be read, and the
    damaged files are set aside, not deleted. Name a BACKUP to bring back all that it holds, such
    as a game deleted by mistake.

    \b
    Example:
      scorekeeper restore
    """
    if not backup and not data_dir.exists():
        raise click.ClickException(f"There is no data folder {data_dir}. Check --data-dir.")
    restored = repair.restore(data_dir, backup)
    if restored is None:
        click.echo(f"Nothing in {data_dir} is damaged, so nothing was changed.")
        click.echo("If the table runs with another folder, give that as --data-dir.")
        return
    for source, games in restored.games.items():
        click.echo(f"Brought back {len(games)} game{'s' * (len(games) != 1)} from {source}.")
    if backup and not restored.games:
        click.echo(f"Every sound game in {backup} is already here.")
    elif not restored.games:
        click.echo("No backup holds a game to bring back.")
    if restored.set_aside:
        click.echo(f"The files as they were are in {restored.set_aside}.")
    for game in restored.still_damaged:
        click.echo(f"Game {game} is in no backup, and stays damaged. Past games can delete it.")
    if restored.still_damaged:
        raise SystemExit(1)
    click.echo(
        "Start the scorekeeper and check the latest games: a backup lacks what came after it."
    )

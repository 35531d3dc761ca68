"""`scorekeeper score`"""

import re

import click

from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.rules import DEFAULT_PRESET, PRESET_NAMES, Rules
from scorekeeper.game.scoring import Keep, keeps_of
from scorekeeper.game.values import checked_dice
from scorekeeper.game.words import dice_count, faces


@click.command()
@click.argument("typed", metavar="DIE...", nargs=-1, required=True)
@click.option(
    "--rules",
    "preset",
    type=click.Choice(list(PRESET_NAMES), case_sensitive=False),
    default=DEFAULT_PRESET,
    show_default=True,
)
def score(typed: tuple[str, ...], preset: str) -> None:
    """Score a roll and explain it.

    \b
    Example:
      scorekeeper score 1 1 1 3 4 6 --rules bone
    """
    words = re.findall(r"[^\s,]+", " ".join(typed))
    dice = [int(word) if re.fullmatch(r"\d", word) else 0 for word in words]
    try:
        checked_dice(dice)
        keeps = keeps_of(Rules.of(preset), dice)
    except (ValueError, IllegalMove) as error:
        raise click.UsageError(str(error)) from error
    if not keeps:
        click.echo(f"{faces(dice)} is a farkle under {preset}: nothing scores, 0 points.")
        return
    click.echo(f"{faces(dice)} scores {keeps[0].points:,} under {preset}.")
    for keep in keeps:
        click.echo(
            f"  {keep.points:>6,}  keep {faces(keep.dice)}: {keep.explanation}; {_next(keep)}"
        )


def _next(keep: Keep) -> str:
    if keep.must_roll:
        return "hot dice, which must be rolled again"
    return "hot dice" if keep.hot_dice else f"{dice_count(keep.dice_left)} left"

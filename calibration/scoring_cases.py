"""Checks the scorer against rolls scored by others.

The file is a JSON list of {"source", "rules", "best_scores": [[dice, points], ...]}.
"""

import json
from pathlib import Path

import click

from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import scorer


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(file: Path) -> None:
    checked = wrong = 0
    for suite in json.loads(file.read_bytes()):
        score = scorer(Rules.model_validate(suite["rules"]))
        for dice, expected in suite["best_scores"]:
            points = max((keep.points for keep in score.keeps(dice)), default=0)
            checked += 1
            if points != expected:
                wrong += 1
                click.echo(f"{dice}: {points}, but {expected} in {suite['source']}")
    click.echo(f"{checked - wrong} of {checked} rolls agree")
    if wrong or not checked:
        raise SystemExit(1)


if __name__ == "__main__":
    main()

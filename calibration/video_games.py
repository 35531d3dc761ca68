"""Plays whole games as simulated 720p video through the real reader, watcher, referee and store.

The figures show how well play is followed. They say nothing of accuracy on real dice.
"""

import time
from collections.abc import Iterator

import click
import numpy as np

from calibration.rigs.players import Keeping, Party, temporary_table
from scorekeeper.game.presets import PRESETS
from scorekeeper.game.rules import Rules
from scorekeeper.resources import MODELS_DIR
from scorekeeper.simulation.stage import Stage, Surface
from scorekeeper.simulation.surfaces import felt
from scorekeeper.simulation.tabletop import DICE, Tabletop
from scorekeeper.vision.cameras.source import LOOKS_PER_SECOND, WIDTH
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.throws import Throw
from scorekeeper.vision.watcher import Watcher

MOST_QUESTIONS = 0.02
MOST_STILL_CPU, MOST_GAME_CPU = 0.03, 0.06


class FilmedTable(Tabletop[Stage]):
    """A tabletop with a watcher over it.

    Frames that come while the watcher is still busy are dropped, as at a real table. `slowdown`
    multiplies the time that it is taken to need; `per_second` is the camera's rate.
    """

    def __init__(
        self,
        reader: Reader,
        seed: int,
        width: int = WIDTH,
        slowdown: float = 0,
        per_second: float = LOOKS_PER_SECOND,
        surface: Surface = felt,
    ) -> None:
        rng = np.random.default_rng(seed)
        super().__init__(rng, Stage(rng, width, surface))
        self.watcher = Watcher(reader)
        self._slowdown, self.per_second = slowdown, per_second
        self._busy_until = self.cpu_s = 0.0
        self.frames = self.dropped = 0

    def throws(self) -> Iterator[Throw]:
        for frame, now in self.film(self.per_second):
            self.frames += 1
            if now + 1 / self.per_second <= self._busy_until:
                self.dropped += 1
                continue
            began = time.process_time()
            throw = self.watcher.step(frame, now).throw
            spent = time.process_time() - began
            self.cpu_s += spent
            self._busy_until = max(now, self._busy_until) + spent * self._slowdown
            if throw:
                yield throw


def still_table_share(reader: Reader, seconds: float = 30) -> float:
    """The share of one core spent on six dice that just lie there."""
    table = FilmedTable(reader, seed=0)
    table.throw({die: die + 1 for die in DICE})
    table.wait(2)
    list(table.throws())
    table.cpu_s = 0
    table.wait(seconds)
    list(table.throws())
    return table.cpu_s / seconds


@click.command(help=__doc__)
@click.option("--keeping", "ways", type=click.Choice([way.value for way in Keeping]), multiple=True)
@click.option("--preset", type=click.Choice(list(PRESETS)), default="play-in", show_default=True)
@click.option("--target", default=10_000, show_default=True)
@click.option(
    "--slowdown", default=1.0, show_default=True, help="Take vision to be this much slower."
)
@click.option("--per-second", default=float(LOOKS_PER_SECOND), show_default=True, help="Frames.")
@click.option("--seed", default=0, show_default=True)
def main(
    ways: tuple[str, ...], preset: str, target: int, slowdown: float, per_second: float, seed: int
) -> None:
    reader = Reader(MODELS_DIR)
    still = still_table_share(reader)
    click.echo(f"A still table: {still:.1%} of one core")
    met = still <= MOST_STILL_CPU
    click.echo("keeping      card   rolls  questions  fixes  minutes  dropped  of one core")
    for number, keeping in enumerate(map(Keeping, ways or Keeping), seed):
        film = FilmedTable(reader, number, slowdown=slowdown, per_second=per_second)
        with temporary_table() as table:
            party = Party(table, film, Rules.of(preset, target=target), keeping, number)
            true = party.play()
        rolls, questions = party.tally["rolls"], party.tally["questions"]
        fixes, share = party.tally["offers"] + party.tally["by hand"], film.cpu_s / film.time
        click.echo(
            f"{keeping:<12} {'true' if true else 'WRONG':<6} {rolls:>5} {questions:>10} {fixes:>6}"
            f" {film.time / 60:>8.1f} {film.dropped / film.frames:>8.1%} {share:>12.1%}"
        )
        met &= true and not fixes and questions <= MOST_QUESTIONS * rolls and share <= MOST_GAME_CPU
    if not met:
        raise click.ClickException("A target was missed.")


if __name__ == "__main__":
    main()

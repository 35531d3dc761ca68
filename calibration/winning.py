"""How good the chances of winning are, and what solving for them costs."""

import json
import os
import signal
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

import click
import numpy as np

from calibration.rigs.many_games import ManyGames
from calibration.rigs.server_process import Server, running
from scorekeeper.game.game import Game
from scorekeeper.game.odds.standing import Standing
from scorekeeper.game.odds.winning import Terms, terms_of
from scorekeeper.game.rules import Rules
from scorekeeper.game.values import ALL_DICE
from scorekeeper.resources import MODELS_DIR
from scorekeeper.simulation.demo import LOOK_S, DemoCamera
from scorekeeper.vision.cameras.source import LOOKS_PER_SECOND
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.watcher import Watcher

SOLVED = [
    (2, {}),
    (2, {"preset": "zilch"}),
    (2, {"preset": "ten-rounds"}),
    (2, {"ending": "equal_turns"}),
    (2, {"overshoot": "bust"}),
    (2, {"target": 26_000}),
    (2, {"rounds": 10}),
    (2, {"target": 0, "rounds": 100}),
    (4, {}),
]
_SETTLED = 0.001
_TAPS = 10
_BASELINE = 100_000
"""Games in which all play for points, which are quick."""

players_option = click.option("--players", multiple=True, type=int, default=(3, 4, 6))
rules_option = click.option("--rules", default="{}", help="House rules, as JSON.")
seed_option = click.option("--seed", default=2025)


@click.group(help=__doc__)
def main() -> None:
    pass


def _terms(players: int, rules: Rules) -> Terms:
    game = Game.begin([f"Player {seat}" for seat in range(players)], rules)
    return terms_of(Standing.of(game.position))


def _table(players: int, rules_text: str) -> ManyGames:
    rules = Rules.of(**json.loads(rules_text))
    terms = _terms(players, rules)
    return ManyGames(rules, terms.model(terms.solve()), players)


@main.command()
@players_option
@rules_option
@seed_option
@click.option("--games", default=400)
def chances(players: Sequence[int], rules: str, seed: int, games: int) -> None:
    """By tenths of the range: how much more often players win than they were told."""
    for count in players:
        played = _table(count, rules).play(games, set(range(count)), seed)
        rows = np.concatenate(played.forecasts)
        rows = rows[(rows[:, 2] > _SETTLED) & (rows[:, 2] < 1 - _SETTLED)]
        (game, seat), (told, luck_so_far) = rows[:, :2].T.astype(int), rows[:, 2:].T
        won = (played.winners[game] == seat) - (played.luck[game, seat] - luck_so_far)
        click.echo(f"{count} players, {games:,} games")
        for tenth in range(10):
            these = (told * 10).astype(int) == tenth
            # Forecasts within a game err together, so the error is taken over games.
            by_game = np.bincount(game[these], (won - told)[these], games) * games / these.sum()
            click.echo(f"  {tenth * 10}-{tenth * 10 + 10}%: {_mean(by_game)} ({these.sum():,})")


@main.command()
@players_option
@rules_option
@seed_option
@click.option("--games", default=500)
def seats(players: Sequence[int], rules: str, seed: int, games: int) -> None:
    """What one seat gains by playing to win, against rivals who play for points."""
    for count in players:
        table = _table(count, rules)
        batches = [table.play(10_000, set(), seed + 100 + n) for n in range(_BASELINE // 10_000)]
        winners = np.concatenate([batch.winners for batch in batches])
        for seat in range(count):
            played, usual = table.play(games, {seat}, seed + seat), winners == seat
            won = (played.winners == seat) - played.luck[:, seat]
            margin = _mean(won - usual.mean(), usual.var() / len(usual))
            click.echo(f"{count} players, seat {seat + 1}: {usual.mean():.1%} for points, {margin}")


def _mean(samples: np.ndarray, further_variance: float = 0) -> str:
    error = (samples.var() / len(samples) + further_variance) ** 0.5
    return f"{100 * samples.mean():+.1f} ± {100 * error:.1f} points"


@main.command()
@click.option("--memory", is_flag=True, help="Trace the peak, which makes solving slower.")
def solving(memory: bool) -> None:
    """The CPU time and the size of each of some rule sets."""
    for players, house_rules in SOLVED:
        terms = _terms(players, Rules.model_validate(house_rules))
        if memory:
            tracemalloc.start()
        began = time.process_time()
        size = sum(table.nbytes for table in terms.solve().values())
        took, peak = time.process_time() - began, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        click.echo(
            f"{players} players, {house_rules}: {type(terms).__name__}, {took:.1f} s, "
            f"{size / 1e6:.1f} MB kept" + (f", {peak / 1e6:.0f} MB of arrays" if memory else "")
        )


@main.command()
def taps() -> None:
    """Taps and the camera's calls, while a solver is stopped and let go in turn."""
    for what, measure, spells in (("A tap", _tapped, 50), ("From rest to a call", _called, 8)):
        with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as server:
            _compare(what, server, measure, spells)


def _compare(
    what: str, server: Server, measure: Callable[[Server, int], list[float]], spells: int
) -> None:
    new = {"players": ["Ann", "Ben"], "rules": {"rounds": 10}}
    odds = f"/api/games/{server.json('/api/games', new)['id']}/odds?goal=win&wait=no"
    server.json(odds)
    measure(server, spells)  # warms up, while the solver starts
    solver = int(subprocess.check_output(["pgrep", "-P", str(server.process.pid)]))
    times: dict[int, list[float]] = {signal.SIGSTOP: [], signal.SIGCONT: []}
    try:
        for spell, order in product(range(spells), times):
            os.kill(solver, order)
            times[order] += measure(server, spell)
    finally:
        os.kill(solver, signal.SIGCONT)
    if server.json(odds)["winning"]:
        raise click.ClickException("The solver finished before the measuring did.")
    for label, share in (("median", 50), ("95th percentile", 95)):
        alone, beside = (np.percentile(each, share) for each in times.values())
        click.echo(f"{what}, {label}: {alone:.1f} ms, {beside / alone:.2f} times beside the solver")


def _tapped(server: Server, spell: int) -> list[float]:
    new = {"players": ["Ann", "Ben"], "rules": {"target": 0}}
    game, times = f"/api/games/{server.json('/api/games', new)['id']}", []
    for _ in range(_TAPS):
        time.sleep(0.05)  # so that each tap finds the solver at work
        times.append(server.timed(f"{game}/actions", {"type": "total", "points": 500}))
    return times


def _called(server: Server, spell: int) -> list[float]:
    """One seeded throw of the demo's, watched in this process at a camera's pace."""
    demo, watcher = DemoCamera(spell), Watcher(Reader(MODELS_DIR))
    rest = demo.throw(ALL_DICE)
    moments = np.arange(0, rest + LOOK_S, 1 / LOOKS_PER_SECOND).tolist()
    frames = [demo.frame(moment) for moment in moments]
    began = time.perf_counter()
    for frame, moment in zip(frames, moments, strict=True):
        time.sleep(max(0, began + moment - time.perf_counter()))
        if watcher.step(frame, moment).throw:
            return [1000 * (time.perf_counter() - began - rest)]
    raise click.ClickException("The demo's throw was not read.")


if __name__ == "__main__":
    main()

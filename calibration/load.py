"""How the server holds up: many screens, stalled connections, a long game, many games, the odds.

Each case has its own real server on loopback, and each ratio compares samples taken in turn.
"""

import socket
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

import click

from calibration.kills import random_action
from calibration.rigs.server_process import HOST, Server, in_background, reading, running
from scorekeeper.game.actions import End
from scorekeeper.game.game import Game
from scorekeeper.game.rules import Rules
from scorekeeper.store.store import Store

SCREENS = 20
ABANDONED = 60
STALLED = 400
LONG_GAME_ACTIONS = 3000
ORDINARY_ACTIONS = 100
GAMES_STORED = 2000
SAMPLES = 200

_PLAYERS = ["Ann", "Ben", "Cy", "Di"]
_ENDLESS = Rules.of(target=0)
_THROW_SECONDS = 3


def _played(actions: int, random: Random) -> Game:
    game = Game.begin(_PLAYERS, _ENDLESS)
    while game.revision < actions:
        game = game.act(random_action(random, game))
    return game


class _Table:
    """Plays on in the latest of some stored games, and times what it asks of the server."""

    def __init__(self, stack: ExitStack, games: list[Game], camera: str = "none") -> None:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        with closing(Store(folder)) as store:
            self.id = [store.games.add(game).id for game in games][-1]
        self._game, self._random = games[-1], Random(1)
        began = time.perf_counter()
        self.server = stack.enter_context(running(folder, camera))
        self.server.json(f"/api/games/{self.id}")
        self.start_seconds = time.perf_counter() - began
        self.server.json("/api/camera")  # waits until the models have loaded

    def action(self) -> float:
        action = random_action(self._random, self._game)
        self._game = self._game.act(action)
        return self.server.timed(f"/api/games/{self.id}/actions", action.model_dump())

    def page(self) -> float:
        return self.server.timed(f"/games/{self.id}") + self.server.timed(f"/api/games/{self.id}")

    def lists(self) -> float:
        return sum(map(self.server.timed, ("/history", "/api/games", "/api/players")))


def _spread(label: str, table: _Table) -> None:
    times = []
    for _ in range(SAMPLES):
        times.append(table.action())
        time.sleep(0.05)
    p95 = statistics.quantiles(times, n=20)[-1]
    click.echo(f"{label}: median {statistics.median(times):.1f} ms, 95th percentile {p95:.1f} ms")


def _crowds(game: Game) -> None:
    with ExitStack() as stack:
        table = _Table(stack, [game], camera="demo")
        server = table.server
        # The camera scores a game of its own, so that its throws don't cross the timed actions.
        server.json("/api/games", {"players": _PLAYERS})
        server.json("/api/camera/demo/throw", {})
        _spread("An action, with no screens and the camera still", table)
        streams = [stack.enter_context(server.open_stream(table.id)) for _ in range(SCREENS)]
        with (
            in_background(reading(streams)),
            in_background(lambda: server.json("/api/camera/demo/throw", {}), _THROW_SECONDS),
        ):
            _spread(f"With {SCREENS} screens, and a demo throw every {_THROW_SECONDS} s", table)
        for _ in range(ABANDONED):
            stack.enter_context(server.open_stream(table.id))
        _spread(f"With {ABANDONED} more streams that nobody reads", table)
        secure_port = urlsplit(server.json("/api/camera/phone")["page"]).port or 0
        for port in (server.port, secure_port) * STALLED:
            stack.enter_context(socket.create_connection((HOST, port)))
        _spread(f"With {STALLED} stalled connections on each port too", table)
        _stop(server)


def _stop(server: Server) -> None:
    began = time.perf_counter()
    server.process.terminate()
    server.process.wait()
    click.echo(f"Stopping with those connected: {time.perf_counter() - began:.2f} s")


def _sizes(game: Game) -> None:
    finished = game.act(End())
    with ExitStack() as stack:
        tables = {
            f"{ORDINARY_ACTIONS} actions, 20 games stored": [*[finished] * 19, game],
            f"{LONG_GAME_ACTIONS:,} actions": [
                *[finished] * 19,
                _played(LONG_GAME_ACTIONS, Random(0)),
            ],
            f"{GAMES_STORED:,} games stored": [*[finished] * (GAMES_STORED - 1), game],
        }
        servers = {label: _Table(stack, games) for label, games in tables.items()}
        for label, table in servers.items():
            click.echo(f"Start to first answer, {label}: {table.start_seconds:.2f} s")
        asks = {"Action": _Table.action, "Game page": _Table.page, "History": _Table.lists}
        for what, ask in asks.items():
            samples = [[ask(table) for table in servers.values()] for _ in range(SAMPLES // 2)]
            medians = [statistics.median(column) for column in zip(*samples, strict=True)]
            for label, median in zip(servers, medians, strict=True):
                click.echo(f"{what}, {label}: {median:.1f} ms, {median / medians[0]:.2f} times")


def _odds(game: Game) -> None:
    with ExitStack() as stack:
        table = _Table(stack, [game])
        for rules in ("play-in", "bone", "zilch", {"straight": 1234, "carry_over": "poker_pass"}):
            new = table.server.json("/api/games", {"players": _PLAYERS, "rules": rules})
            path = f"/api/games/{new['id']}"
            solve = table.server.timed(f"{path}/odds")
            table.server.json(f"{path}/actions", {"type": "roll", "dice": [1, 1, 1, 5, 5, 2]})
            odds = statistics.median(table.server.timed(f"{path}/odds") for _ in range(SAMPLES))
            state = statistics.median(table.server.timed(path) for _ in range(SAMPLES))
            click.echo(
                f"Odds for {rules}: solved in {solve:.0f} ms, then {odds:.1f} ms a query, "
                f"{odds / state:.2f} times a query for the state"
            )


@click.command(help=__doc__)
def main() -> None:
    game = _played(ORDINARY_ACTIONS, Random(0))
    _sizes(game)
    _odds(game)
    _crowds(game)


if __name__ == "__main__":
    main()

"""A club on one machine: taps at 12 tables against one, and standings over years of games.

Each case has a real server on loopback, and each ratio compares samples taken in turn.
"""

import sqlite3
import statistics
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from random import Random

import click

from calibration.rigs.server_process import Server, in_background, reading, running
from scorekeeper.game import stored
from scorekeeper.game.actions import Total
from scorekeeper.game.game import Game
from scorekeeper.game.names import name_key
from scorekeeper.game.rules import Rules
from scorekeeper.store import folder, schema
from scorekeeper.store.store import Store

TABLES, SCREENS, SEATS = 12, 40, 4
TAPS_A_SECOND = 12
"""In the whole room, at random moments."""
THROW_SECONDS = 3
SPELLS, SPELL_SECONDS = 4, 10
GAMES_STORED, GAMES_A_NIGHT, DIFFERENT_GAMES = 5000, 24, 10
PAGE_SAMPLES = 100

_TURNS = 0, 500, 650, 1000
_MEMBERS = [f"Member {number}" for number in range(TABLES * SEATS)]


class _Room:
    def __init__(self, stack: ExitStack, tables: int, screens: int) -> None:
        data_dir = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self._server = server = stack.enter_context(running(data_dir, "demo"))
        server.json("/api/camera")  # waits until the models have loaded
        players = _MEMBERS[: tables * SEATS]
        drawn = server.json("/api/rounds/shuffle", {"players": players, "tables": tables})
        self._games = server.json("/api/rounds", drawn | {"rules": {"target": 0}})["games"]
        self._screens = screens
        self.times: list[float] = []

    def play(self, seed: int) -> None:
        """Every table taps at its own pace, while the camera scores throws at the first."""
        server, games = self._server, self._games
        with ExitStack() as stack, ThreadPoolExecutor(len(games)) as pool:
            watched = (games[screen % len(games)] for screen in range(self._screens))
            streams = [stack.enter_context(server.open_stream(game)) for game in watched]
            stack.enter_context(in_background(reading(streams)))
            self._throw()
            stack.enter_context(in_background(self._throw, THROW_SECONDS))
            list(pool.map(self._tap_away, games, (Random(f"{seed} {game}") for game in games)))

    def _throw(self) -> None:
        self._server.json("/api/camera/demo/throw", {})

    def _tap_away(self, game: int, random: Random) -> None:
        until = time.monotonic() + SPELL_SECONDS
        pace = TAPS_A_SECOND / len(self._games)
        while time.monotonic() + (pause := random.expovariate(pace)) < until:
            time.sleep(pause)
            tap = {"type": "total", "points": random.choice(_TURNS)}
            self.times.append(self._server.timed(f"/api/games/{game}/actions", tap))


def _taps() -> None:
    with ExitStack() as stack:
        rooms = {
            f"{tables} playing, {screens} screens": _Room(stack, tables, screens)
            for tables, screens in ((1, SCREENS // TABLES), (TABLES, SCREENS))
        }
        for spell in range(SPELLS):
            for room in rooms.values():
                room.play(spell)
    p95 = [statistics.quantiles(room.times, n=20)[-1] for room in rooms.values()]
    for (label, room), slow in zip(rooms.items(), p95, strict=True):
        click.echo(
            f"{label}, {len(room.times)} taps: median {statistics.median(room.times):.1f} ms, "
            f"95th percentile {slow:.1f} ms, {slow / p95[0]:.2f} times"
        )


def _played_out(random: Random) -> Game:
    """One step a turn. Longer games would slow the history page, and flatter the standings."""
    game = Game.begin(_MEMBERS[:SEATS], Rules.of())
    while not game.position.over:
        game = game.act(Total(points=random.choice(_TURNS)))
    return game


def _store_years(data_dir: Path) -> None:
    """Weekly nights up to tonight, in the first schema, with the players shuffled every game."""
    random = Random(0)
    games = [_played_out(random) for _ in range(DIFFERENT_GAMES)]
    with closing(sqlite3.connect(folder.database_file(data_dir))) as db, db:
        db.executescript(f"{schema.MIGRATIONS[0].read_text('utf-8')} PRAGMA user_version = 1")
        db.execute("CREATE TEMP TABLE played (model, number, replacing, actions, events)")
        db.execute("CREATE INDEX temp.played_by_model ON played (model)")
        for model, game in enumerate(games):
            for step in game.tip.lineage():
                texts = stored.dump_actions(step.actions), stored.dump_events(step.events)
                row = model, step.number, step.replacing, *texts
                db.execute("INSERT INTO played VALUES (?, ?, ?, ?, ?)", row)
        for game_id in range(1, GAMES_STORED + 1):
            weeks, earlier = divmod(GAMES_STORED - game_id, GAMES_A_NIGHT)
            began = datetime.now(UTC) - timedelta(weeks=weeks, minutes=5 * earlier)
            model = game_id % DIFFERENT_GAMES
            db.execute(
                "INSERT INTO steps SELECT ?, number, replacing, actions, events FROM played"
                " WHERE model = ? AND number",
                (game_id, model),
            )
            _store_game(db, game_id, games[model], began, random.sample(_MEMBERS, SEATS))


def _store_game(
    db: sqlite3.Connection, game_id: int, game: Game, began: datetime, names: Sequence[str]
) -> None:
    when, position = began.isoformat(timespec="seconds"), game.position
    rules, head = stored.dump_rules(game.rules), game.head.number
    row = game_id, when, when, rules, game.revision, head, position.winner
    db.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, '[]', 1, ?)", row)
    opening = stored.dump_events(Game.begin(names, game.rules).head.events)
    db.execute("INSERT INTO steps VALUES (?, 0, 0, '[]', ?)", (game_id, opening))
    for seat, (name, player) in enumerate(zip(names, position.players, strict=True)):
        figures = player.total, player.turns, player.farkles, player.best_turn
        db.execute(
            "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1, ?)",
            (game_id, seat, name, name_key(name), *figures, seat == position.winner),
        )


def _standings() -> None:
    with tempfile.TemporaryDirectory() as name:
        data_dir = Path(name)
        _store_years(data_dir)
        size, began = folder.database_file(data_dir).stat().st_size, time.process_time()
        Store(data_dir).close()
        seconds = time.process_time() - began
        click.echo(f"Migrating {GAMES_STORED:,} games, {size / 1e6:.0f} MB: {seconds:.1f} s of CPU")
        with running(data_dir) as server:
            _compare_pages(server)


def _compare_pages(server: Server) -> None:
    server.json("/api/camera")
    rows = server.json("/api/standings?range=all")["standings"]
    click.echo(f"Games in the standings: {sum(row['wins'] for row in rows):,}")
    dates = f"from={date.today() - timedelta(weeks=200)}&to={date.today() - timedelta(weeks=3)}"
    pages = [
        "/history",
        *(f"/standings?{query}" for query in ("range=tonight", "range=all", dates)),
        *(f"{page}?range=all" for page in ("/standings/tv", "/standings/print")),
        "/api/standings.csv?range=all",
    ]
    samples = [[server.timed(page) for page in pages] for _ in range(PAGE_SAMPLES)]
    medians = [statistics.median(column) for column in zip(*samples, strict=True)]
    for page, median in zip(pages, medians, strict=True):
        click.echo(f"{page}: {median:.1f} ms, {median / medians[0]:.2f} times")


@click.command(help=__doc__)
@click.option("--only", type=click.Choice(["taps", "standings"]), help="Run one half.")
def main(only: str | None) -> None:
    for name, measure in (("standings", _standings), ("taps", _taps)):
        if only in (None, name):
            measure()


if __name__ == "__main__":
    main()

"""Each player's results over a stretch of time, from sums that the database keeps in step."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from scorekeeper.store.saved_game import QUARTER_SECONDS

_FOR_EVER = 2**40

_SUMS = """
    WITH wanted (span, first, beyond) AS (VALUES {})
    SELECT
        (SELECT CAST(name AS TEXT) FROM seats WHERE name_key = sums.name_key ORDER BY game DESC),
        sum(games), sum(wins) AS won, CAST(sum(points) AS INTEGER) AS scored, sum(turns),
        sum(turn_points), max(CAST(best_turn AS INTEGER))
    FROM wanted CROSS JOIN standings AS sums
    WHERE sums.span = wanted.span AND period >= first AND period < beyond
    GROUP BY name_key ORDER BY won DESC, scored DESC, name_key
"""


@dataclass(frozen=True)
class Standing:
    rank: int
    """By wins, then by total points. Players level on both share it."""
    name: str
    games: int
    wins: int
    total_points: int
    turns: int
    average_turn: float | None
    best_turn: int | None


def read(db: sqlite3.Connection, since: datetime | None, until: datetime | None) -> list[Standing]:
    """Of the finished games that began from `since` on, and before `until`."""
    first = int(since.timestamp() // QUARTER_SECONDS) if since else 0
    beyond = int(until.timestamp() // QUARTER_SECONDS) if until else _FOR_EVER
    spans = [span for (span,) in db.execute("SELECT span FROM spans ORDER BY span DESC")]
    wanted = list(_periods(first, beyond, spans))
    query = _SUMS.format(", ".join(["(?, ?, ?)"] * len(wanted)))
    standings: list[Standing] = []
    ranks: dict[tuple[int, int], int] = {}
    for name, games, wins, points, turns, turn_points, best in db.execute(query, [*chain(*wanted)]):
        if name is not None:
            rank = ranks.setdefault((wins, points), len(standings) + 1)
            average, best = (turn_points / turns, best) if turns else (None, None)
            standings.append(Standing(rank, name, games, wins, points, turns, average, best))
    return standings


def sum_afresh(db: sqlite3.Connection) -> None:
    """A seat that was damaged takes the wrong amounts out of the sums when it goes."""
    db.execute("DELETE FROM standings")
    db.execute("INSERT INTO standings SELECT * FROM summed_seats")


def _periods(first: int, beyond: int, spans: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Runs of periods that cover these quarters of an hour: long ones, and shorter at each end."""
    span, *shorter = spans
    start, end = -(-first // span), beyond // span
    if not shorter:
        yield span, start, end
    elif start >= end:
        yield from _periods(first, beyond, shorter)
    else:
        yield span, start, end
        yield from _periods(first, start * span, shorter)
        yield from _periods(end * span, beyond, shorter)

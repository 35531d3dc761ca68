"""Shuffling a club's players over its tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, count
from random import Random

from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.game.names import name_key
from scorekeeper.game.values import MAX_PLAYERS
from scorekeeper.store.tables import TableInUse
from scorekeeper.table.club import Room, share, title

MAX_TABLES = 50
FEWEST_AT_A_TABLE = 2
SHUFFLES = 200


@dataclass(frozen=True)
class Drawn:
    name: str
    players: tuple[str, ...]
    after: int | None = None
    """The game before, at a table that had no name until now."""


def draw(room: Room, players: Sequence[str], tables: int, random: Random) -> list[Drawn]:
    """Even tables: of many shuffles, the one in which the fewest meet again straight away."""
    if len(players) < tables * FEWEST_AT_A_TABLE:
        raise IllegalMove(f"Each table needs two players, and {len(players)} cannot fill {tables}.")
    if len(players) > tables * MAX_PLAYERS:
        raise IllegalMove(f"A table seats at most {MAX_PLAYERS} players. Use more tables.")
    keys = {name: name_key(name) for name in players}
    sat_at = {name_key(name): at.game for at in reversed(room.tables) for name in at.players}

    def shuffled() -> list[tuple[str, ...]]:
        order = random.sample(players, len(players))
        return [tuple(order[table::tables]) for table in range(tables)]

    def meet_again(seating: list[tuple[str, ...]]) -> int:
        before = ([sat_at.get(keys[name]) for name in seats] for seats in seating)
        return sum(a == b for at in before for a, b in combinations(filter(None, at), 2))

    best = min((shuffled() for _ in range(SHUFFLES)), key=meet_again)
    places = _places(room, players, tables)
    return [Drawn(name, seats, after) for (name, after), seats in zip(places, best, strict=True)]


def unfinished(room: Room, drawn: Sequence[Drawn], end_them: bool) -> list[TableInUse]:
    """The games in play that hold this round's players or tables. They must end first."""
    players = [name for table in drawn for name in table.players]
    keys, earlier = {name_key(table.name) for table in drawn}, {table.after for table in drawn}
    busy = [
        table
        for table in room.by_name
        if not table.over
        and (table.place.key in keys or table.game in earlier or share(table, players))
    ]
    if busy and not end_them:
        raise ChoiceNeeded(
            f"Still in play: {'; '.join(map(title, busy))}. If a game is ended now, its leader "
            "wins. One in which no turn was played does not count in the standings.",
            {"end": "End them, and start the round"},
        )
    return busy


def _places(room: Room, players: Sequence[str], wanted: int) -> list[tuple[str, int | None]]:
    """Tonight's tables keep their names. The camera's is the last to be given up."""
    newest = {table.place.key: table for table in reversed(room.tables)}
    known = [
        table
        for table in room.by_name
        if newest[table.place.key] is table and (table.over or share(table, players))
    ]
    staying = sorted(known, key=lambda table: table is not room.holder)[:wanted]
    numbered = (f"Table {number}" for number in count(1))
    free = (name for name in numbered if name_key(name) not in newest)
    places: list[tuple[str, int | None]] = [
        (table.place.name, None) if table.place.name else (next(free), table.game)
        for table in known
        if table in staying
    ]
    return places + [(next(free), None) for _ in range(wanted - len(places))]

"""How a solo game stands against the player's record."""

from scorekeeper.game.position import Position
from scorekeeper.game.solo import Result, result_of
from scorekeeper.game.words import turn_count
from scorekeeper.store.games import SavedGame
from scorekeeper.store.store import Store
from scorekeeper.table.view import Json


def solo_view(store: Store, saved: SavedGame) -> Json | None:
    position = saved.game.position
    if not position.solo:
        return None
    best = store.solo_record(position.players[0].name, position.rules, saved.id)
    return {
        "turns": position.players[0].turns,
        "record": best and {"turns": best.turns, "total": best.total},
        "text": _against(position, best),
    }


def _against(position: Position, best: Result | None) -> str | None:
    rules, result = position.rules, result_of(position)
    if best is None:
        return "A first record under these rules." if result else None
    record = turn_count(best.turns) if rules.reached_by(best.total) else f"{best.total:,}"
    if result is None or result.rank(rules) > best.rank(rules):
        return f"Your record is {record}."
    if result.rank(rules) == best.rank(rules):
        return f"That equals your record of {record}."
    return f"A new record! The old one was {record}."

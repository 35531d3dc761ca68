"""A game's turns laid out in rounds, with running totals and the lines between them."""

from collections.abc import Iterator
from heapq import merge
from typing import Any

from scorekeeper.game.chart import differences
from scorekeeper.game.lines import Adjustment, Entry, RuleChange, Seating
from scorekeeper.game.position import Position

Json = dict[str, Any]


def card(position: Position, latest: int | None = None) -> Json:
    """The rounds in order, or only the `latest` few. A player with no turn in one gets None.

    Each of `lines`, an adjustment or a change of rules, stands after one of the rounds.
    """
    cells: dict[int, list[Json | None]] = {}
    lines = []
    for line, written in _backwards(position):
        if isinstance(line, Entry):
            if line.round not in cells:
                if len(cells) == latest:
                    break
                cells[line.round] = [None] * len(position.players)
            cells[line.round][line.player] = written
        else:
            lines.append(written)
    return {
        "rounds": [{"number": number, "cells": cells[number]} for number in reversed(cells)],
        "lines": lines[::-1],
    }


def rounds(position: Position, latest: int | None = None) -> list[Json]:
    found: list[Json] = card(position, latest)["rounds"]
    return found


def in_order(position: Position) -> list[tuple[Entry | Adjustment | RuleChange, Json]]:
    """Every line as it happened, with how it is written on the card."""
    return list(_backwards(position))[::-1]


def _backwards(position: Position) -> Iterator[tuple[Entry | Adjustment | RuleChange, Json]]:
    """Totals are counted back from the present, so the latest rounds cost the same in any game."""
    own = [player.total for player in position.players]
    sides = {position.players[side.top_scorer].side: side.total for side in position.sides}
    between = [line for line in reversed(position.interludes) if not isinstance(line, Seating)]
    lines: Iterator[Entry | Adjustment | RuleChange] = iter(
        merge(position.entries(), between, key=lambda line: -line.turn)
    )
    for line in lines:
        if isinstance(line, RuleChange):
            yield line, _rule_change(position, line)
            continue
        side = position.players[line.player].side
        written = _turn(line) if isinstance(line, Entry) else _adjustment(position, line)
        written |= {"total": own[line.player], "side_total": sides[side]}
        if isinstance(line, Adjustment):
            written["text"] = _in_words(position, line, sides[side])
        yield line, written
        own[line.player] -= line.points
        sides[side] -= line.points


def _turn(entry: Entry) -> Json:
    return {
        "turn": entry.turn,
        "outcome": entry.outcome,
        "points": entry.points,
        "corrected": entry.was is not None,
        "was": entry.was,
        "bust": entry.bust,
    }


def _adjustment(position: Position, line: Adjustment) -> Json:
    """It stands where its player's column still reads from top to bottom."""
    has_played = line.turn and position.order.index(line.player) < position.order.index(line.up)
    return {
        "kind": "adjust",
        "after_round": line.round - (not has_played),
        "player": line.player,
        "points": line.points,
        "note": line.note,
    }


def _in_words(position: Position, line: Adjustment, total: int) -> str:
    name, why = position.players[line.player].name, f": {line.note}" if line.note else ""
    figures = f"{line.points:+,}, total {total:,}".replace("-", "\N{MINUS SIGN}")
    return f"{name} {figures}{why}"


def _rule_change(position: Position, line: RuleChange) -> Json:
    since = f"{position.players[line.up].name}'s turn in round {line.round}"
    changes = "; ".join(differences(line.old, line.new)) or "only their name"
    return {
        "kind": "rules",
        "after_round": line.round - 1,
        "from_turn": line.turn,
        "text": f"New rules from {since if line.turn else 'the start'}. {changes}.",
    }

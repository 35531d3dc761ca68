"""A game's turns laid out in rounds, with running totals."""

from typing import Any

from scorekeeper.game.position import Position


def rounds(position: Position, latest: int | None = None) -> list[dict[str, Any]]:
    """The rounds in order, or only the `latest` few. A player with no turn in one gets None."""
    totals = [player.total for player in position.players]
    cells: dict[int, list[dict[str, Any] | None]] = {}
    for entry in position.entries():
        if entry.round not in cells:
            if len(cells) == latest:
                break
            cells[entry.round] = [None] * len(totals)
        cells[entry.round][entry.player] = {
            "turn": entry.turn,
            "outcome": entry.outcome,
            "points": entry.points,
            "total": totals[entry.player],
            "corrected": entry.was is not None,
            "was": entry.was,
        }
        totals[entry.player] -= entry.points
    return [{"number": number, "cells": cells[number]} for number in reversed(cells)]

"""A game as a file to keep: CSV for a spreadsheet, JSON for a program."""

import json
from datetime import datetime

from flask import Blueprint, Response

from scorekeeper.server.context import table
from scorekeeper.server.downloads import download, spreadsheet
from scorekeeper.store.games import SavedGame
from scorekeeper.table import scorecard
from scorekeeper.table.view import Json

blueprint = Blueprint("exports", __name__, url_prefix="/api/games/<int:game_id>")

_FORMAT_VERSION = 1
_COLUMNS = ("round", "player", "outcome", "points", "total", "corrected")


@blueprint.get("/export.csv")
def as_csv(game_id: int) -> Response:
    saved = table().game(game_id)
    turns = (turn | {"corrected": "yes" if turn["corrected"] else ""} for turn in _turns(saved))
    return spreadsheet(f"{_file_stem(saved)}.csv", _COLUMNS, turns)


@blueprint.get("/export.json")
def as_json(game_id: int) -> Response:
    saved = table().game(game_id)
    position = saved.game.position
    game = {
        "format": _FORMAT_VERSION,
        "id": saved.id,
        "started": saved.started,
        "name": saved.place.name,
        "rules": position.rules.model_dump(exclude_none=True),
        "players": [{"name": player.name, "total": player.total} for player in position.players],
        "over": position.over,
        "winner": position.winner,
        "turns": _turns(saved),
    }
    text = json.dumps(game, ensure_ascii=False, indent=2)
    return download(f"{_file_stem(saved)}.json", text.encode(), "application/json")


def _turns(saved: SavedGame) -> list[Json]:
    position = saved.game.position
    cells = {
        cell["turn"]: cell | {"round": row["number"], "player": player.name}
        for row in scorecard.rounds(position)
        for player, cell in zip(position.players, row["cells"], strict=True)
        if cell
    }
    return [{column: cells[turn][column] for column in _COLUMNS} for turn in sorted(cells)]


def _file_stem(saved: SavedGame) -> str:
    return f"farkle-{datetime.fromisoformat(saved.started).astimezone().date()}-game-{saved.id}"

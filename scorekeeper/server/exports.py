"""A game as a file to keep: CSV for a spreadsheet, JSON for a program."""

import csv
import io
import json
import unicodedata
from datetime import datetime

from flask import Blueprint, Response

from scorekeeper.server.context import table
from scorekeeper.store.games import SavedGame
from scorekeeper.table import scorecard
from scorekeeper.table.view import Json

blueprint = Blueprint("exports", __name__, url_prefix="/api/games/<int:game_id>")

_FORMAT_VERSION = 1
_COLUMNS = ("round", "player", "outcome", "points", "total", "corrected")
_FORMULA_STARTS = ("=", "+", "-", "@")


@blueprint.get("/export.csv")
def as_csv(game_id: int) -> Response:
    saved = table().game(game_id)
    text = io.StringIO()
    # Quoted, so that a spreadsheet that splits at semicolons cannot find a formula inside a name.
    sheet = csv.DictWriter(text, _COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    sheet.writeheader()
    for turn in _turns(saved):
        corrected = "yes" if turn["corrected"] else ""
        sheet.writerow(turn | {"player": _as_text(turn["player"]), "corrected": corrected})
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    return _download(saved, text.getvalue().encode("utf-8-sig"), "csv", "text/csv")


@blueprint.get("/export.json")
def as_json(game_id: int) -> Response:
    saved = table().game(game_id)
    position = saved.game.position
    game = {
        "format": _FORMAT_VERSION,
        "id": saved.id,
        "started": saved.started,
        "rules": position.rules.model_dump(exclude_none=True),
        "players": [{"name": player.name, "total": player.total} for player in position.players],
        "over": position.over,
        "winner": position.winner,
        "turns": _turns(saved),
    }
    text = json.dumps(game, ensure_ascii=False, indent=2)
    return _download(saved, text.encode(), "json", "application/json")


def _turns(saved: SavedGame) -> list[Json]:
    position = saved.game.position
    cells = {
        cell["turn"]: cell | {"round": row["number"], "player": player.name}
        for row in scorecard.rounds(position)
        for player, cell in zip(position.players, row["cells"], strict=True)
        if cell
    }
    return [{column: cells[turn][column] for column in _COLUMNS} for turn in sorted(cells)]


def _as_text(name: str) -> str:
    formula = unicodedata.normalize("NFKC", name).startswith(_FORMULA_STARTS)
    return f"'{name}" if formula else name


def _download(saved: SavedGame, content: bytes, suffix: str, mimetype: str) -> Response:
    day = datetime.fromisoformat(saved.started).astimezone().date()
    file = f"farkle-{day}-game-{saved.id}.{suffix}"
    headers = {"Content-Disposition": f'attachment; filename="{file}"'}
    return Response(content, mimetype=mimetype, headers=headers)

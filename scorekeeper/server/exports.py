"""A game as a file to keep: CSV for a spreadsheet, JSON for a program."""

import json
from dataclasses import asdict
from datetime import datetime

from flask import Blueprint, Response

from scorekeeper.game.lines import Adjustment, Entry, RuleChange
from scorekeeper.game.position import Position
from scorekeeper.game.replay import PastRoll, throws_by_turn
from scorekeeper.server.context import table
from scorekeeper.server.downloads import download, spreadsheet
from scorekeeper.store.games import SavedGame
from scorekeeper.table import scorecard
from scorekeeper.table.view import Json, teams, winning_team

blueprint = Blueprint("exports", __name__, url_prefix="/api/games/<int:game_id>")

_FORMAT_VERSION = 1
_COLUMNS = ("round", "player", "outcome", "points", "total", "corrected")
_FURTHER_COLUMNS = ("team", "team_total", "note")


@blueprint.get("/export.csv")
def as_csv(game_id: int) -> Response:
    saved = table().game(game_id)
    position = saved.game.position
    rows = [_row(position, line, written) for line, written in scorecard.in_order(position)]
    # A plain game keeps the plain columns.
    more = [column for column in _FURTHER_COLUMNS if any(row[column] for row in rows)]
    rows = [row | {"corrected": "yes" if row["corrected"] else ""} for row in rows]
    return spreadsheet(f"{_file_stem(saved)}.csv", (*_COLUMNS, *more), rows)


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
        "teams": teams(position),
        "winning_team": winning_team(position),
        **_lines(position, throws_by_turn(saved.game.head)),
    }
    text = json.dumps(game, ensure_ascii=False, indent=2)
    return download(f"{_file_stem(saved)}.json", text.encode(), "application/json")


def _row(position: Position, line: Entry | Adjustment | RuleChange, written: Json) -> Json:
    player = line.up if isinstance(line, RuleChange) else line.player
    row: Json = {
        "round": line.round,
        "player": position.players[player].name,
        "outcome": written.get("kind") or written["outcome"],
        "points": written.get("points", 0),
        "total": written.get("total"),
        "corrected": written.get("corrected", False),
        "team": position.side_of(player).name if position.teams else None,
        "team_total": written.get("side_total") if position.teams else None,
        "note": written["text"] if isinstance(line, RuleChange) else written.get("note"),
    }
    if isinstance(line, Entry) and (line.bust or line.wins):
        row["note"] = f"bust with {line.bust}" if line.bust else "instant win"
    return row


def _lines(position: Position, throws: dict[int, list[PastRoll]]) -> Json:
    turns, adjustments, rule_changes = [], [], []
    for line, written in scorecard.in_order(position):
        row = _row(position, line, written)
        if isinstance(line, Entry):
            turn = {k: v for k, v in row.items() if k in _COLUMNS or v is not None}
            rolls = [asdict(throw) for throw in throws[line.turn]]
            turns.append(turn | ({"rolls": rolls} if rolls else {}))
        elif isinstance(line, Adjustment):
            kept = {key: row[key] for key in ("round", "player", "points", "total", "note")}
            adjustments.append({"before_turn": line.turn, **kept})
        else:
            old, new = (rules.model_dump(exclude_none=True) for rules in (line.old, line.new))
            rule_changes.append({"before_turn": line.turn, "old": old, "new": new})
    return {"turns": turns, "adjustments": adjustments, "rule_changes": rule_changes}


def _file_stem(saved: SavedGame) -> str:
    return f"farkle-{datetime.fromisoformat(saved.started).astimezone().date()}-game-{saved.id}"

"""A club night: its tables, their links, and shuffling the seats."""

from random import SystemRandom
from typing import Annotated

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Field, StrictBool

from scorekeeper.game.chart import describe
from scorekeeper.game.names import name_key
from scorekeeper.game.values import Index, LineUp, Name, Value, name_clash
from scorekeeper.server import pairing, reach
from scorekeeper.server.context import body, table
from scorekeeper.server.games import TableName
from scorekeeper.server.rules import UnderRules
from scorekeeper.store.saved_game import DamagedGame
from scorekeeper.table import next_round
from scorekeeper.table.next_round import MAX_TABLES, Drawn
from scorekeeper.table.table import UnknownGame
from scorekeeper.table.view import Json

blueprint = Blueprint("club", __name__)


class Naming(Value):
    name: TableName


class ToShuffle(Value):
    players: tuple[Name, ...]
    tables: Annotated[int, Field(strict=True, ge=1, le=MAX_TABLES)]


class Seating(Value):
    name: Name
    players: LineUp
    after: Index | None = None


class Round(UnderRules):
    tables: Annotated[tuple[Seating, ...], Field(min_length=1, max_length=MAX_TABLES)]
    end_unfinished: StrictBool = False


@blueprint.get("/tables")
def page() -> str:
    return render_template("tables.html", room=table().room(), on_tv=table().tv)


@blueprint.get("/api/tables")
def in_use() -> Json:
    tables = [
        {
            "game": each.game,
            "name": each.place.name,
            "over": each.over,
            "players": [seat.model_dump() for seat in each.seats],
        }
        for each in table().room().by_name
    ]
    return {"tables": tables, "followed": table().followed}


@blueprint.post("/api/games/<int:game_id>/name")
def name_table(game_id: int) -> Json:
    return table().name_table(game_id, body(Naming).name)


@blueprint.get("/api/games/<int:game_id>/link")
def link(game_id: int) -> Json:
    return {"name": table().game(game_id).place.name, **_invitation(game_id)}


def _invitation(game_id: int) -> Json:
    address = reach.plain_url(reach.hosts()[0])
    text = f"{pairing.link(address, table().store.keys.current().code)}&game={game_id}"
    return {"link": text, "qr": reach.qr_code(text)}


@blueprint.get("/tables/cards")
def cards() -> str:
    wanted = request.args.get("game", type=int)
    if wanted is None:
        tables = [(at.game, at.place, at.players) for at in table().room().by_name]
    else:
        saved = table().game(max(0, wanted))
        tables = [(wanted, saved.place, [player.name for player in saved.game.position.players])]
    links = [
        {"game": game_id, "title": place.name or ", ".join(players), **_invitation(game_id)}
        for game_id, place, players in tables
    ]
    return render_template("table_cards.html", cards=links)


@blueprint.get("/tables/<int:game_id>")
def sit_down(game_id: int) -> ResponseReturnValue:
    """Where a table's link leads: to its game, and once that is done, to the table's latest."""
    try:
        saved = table().game(game_id)
    except (UnknownGame, DamagedGame):
        return redirect("/tables")
    if not any(at.game == game_id for at in table().room().in_play):
        game_id = table().store.tables.newest_game(saved.place) or game_id
    return redirect(f"/games/{game_id}")


@blueprint.get("/tables/round")
def round_page() -> str:
    room = table().room()
    players = {name_key(name): name for at in reversed(room.tables) for name in at.players}
    newest = room.tables and table().store.games.load_if_sound(room.tables[0].game)
    return render_template(
        "round.html",
        players=[players[key] for key in sorted(players)],
        tables=len({at.place.key for at in room.tables}) if room.is_club_night else None,
        rules=describe(newest.game.rules) if newest else None,
        most_tables=MAX_TABLES,
    )


@blueprint.post("/api/rounds/shuffle")
def shuffle() -> Json:
    asked = body(ToShuffle)
    _require_different(asked.players)
    return {"tables": next_round.draw(table().room(), asked.players, asked.tables, SystemRandom())}


@blueprint.post("/api/rounds")
def start_round() -> tuple[Json, int]:
    asked = body(Round)
    _require_different(tuple(name for each in asked.tables for name in each.players))
    if name_clash(each.name for each in asked.tables):
        abort(400, "Two tables have the same name.")
    drawn = [Drawn(each.name, each.players, each.after) for each in asked.tables]
    return {"games": table().start_round(drawn, asked.rules, asked.end_unfinished)}, 201


def _require_different(players: tuple[str, ...]) -> None:
    if clash := name_clash(players):
        abort(400, f"{clash} Add an initial to tell them apart.")

"""Starting, playing and listing games."""

from typing import Annotated, Any, Literal

from flask import Blueprint, Response, abort, request
from pydantic import BeforeValidator, Field, PlainValidator, StrictBool, TypeAdapter

from scorekeeper.game.actions import Action, Move
from scorekeeper.game.values import ALL_DICE, Dice, Index, LineUp, Name, Team, Value, teams_fault
from scorekeeper.server.access import Role, open_to
from scorekeeper.server.context import body, checked, json_object, table
from scorekeeper.server.odds import solver
from scorekeeper.server.rules import UnderRules
from scorekeeper.table.club import Follow
from scorekeeper.table.view import Json

blueprint = Blueprint("games", __name__, url_prefix="/api")

MAX_TAP_ID = 64

_ACTION: TypeAdapter[Action] = TypeAdapter(Action)
_MOVE: TypeAdapter[Move] = TypeAdapter(Move)


@blueprint.before_request
def _play_comes_first() -> None:
    solver().make_way()


def _starter(value: Any) -> Any:
    if value == "roll_off" or (type(value) is int and value >= 0):
        return value
    raise ValueError('must be a player\'s number, counted from 0, or "roll_off"')


def _follow(value: Any) -> Any:
    if value == "ask" or type(value) is bool:
        return value
    raise ValueError('must be true, false or "ask"')


def _blank_as_none(value: Any) -> Any:
    return None if isinstance(value, str) and not value.strip() else value


Following = Annotated[Follow, PlainValidator(_follow)]
TableName = Annotated[Name | None, BeforeValidator(_blank_as_none)]


class Resume(Value):
    follow: Following = True


class Rematch(Value):
    follow: Following | None = None


class NewGame(UnderRules, Resume):
    players: LineUp
    name: TableName = None
    teams: tuple[Team, ...] | None = None
    starter: Annotated[int | Literal["roll_off"], PlainValidator(_starter)] = 0


class AtRevision(Value):
    revision: Annotated[int, Field(strict=True)] | None = None


class Aim(AtRevision):
    """What an action may carry so that it counts once, and only where it was meant to."""

    turn_key: str | None = None
    tap: Annotated[str, Field(min_length=1, max_length=MAX_TAP_ID)] | None = None


class Typing(Value):
    typing: StrictBool


class Tapped(AtRevision):
    positions: Annotated[tuple[Index, ...], Field(max_length=ALL_DICE)]


class Answer(AtRevision):
    choice: str
    dice: Dice | None = None


class Coached(Value):
    players: tuple[Index, ...]


def _aimed_action() -> tuple[Json, Aim]:
    action = json_object()
    return action, checked(
        TypeAdapter(Aim), {key: action.pop(key, None) for key in Aim.model_fields}
    )


@blueprint.post("/games")
def start() -> tuple[Json, int]:
    new = body(NewGame)
    starter = None if new.starter == "roll_off" else new.starter
    if starter is not None and starter >= len(new.players):
        abort(400, "The starter must be one of the players.")
    if new.teams is not None and (fault := teams_fault(new.teams, new.players)):
        abort(400, fault)
    state = table().start(
        new.players, new.rules, starter, name=new.name, follow=new.follow, teams=new.teams or ()
    )
    return state, 201


@blueprint.get("/games/<int:game_id>")
@open_to(Role.WATCHER)
def state(game_id: int) -> Json:
    return table().state(game_id)


@blueprint.get("/games/<int:game_id>/scorecard")
@open_to(Role.WATCHER)
def scorecard(game_id: int) -> Json:
    return table().scorecard(game_id)


@blueprint.post("/games/<int:game_id>/actions")
def act(game_id: int) -> Json:
    action, aim = _aimed_action()
    return table().act(game_id, checked(_ACTION, action), aim.revision, aim.turn_key, aim.tap)


@blueprint.post("/games/<int:game_id>/check")
def check(game_id: int) -> Json:
    move, _ = _aimed_action()
    return table().preview(game_id, checked(_MOVE, move))


@blueprint.post("/games/<int:game_id>/select")
def select(game_id: int) -> Json:
    tapped = body(Tapped)
    return table().select(game_id, tapped.positions, tapped.revision)


@blueprint.post("/games/<int:game_id>/answer")
def answer(game_id: int) -> Json:
    given = body(Answer)
    return table().answer(game_id, given.choice, given.dice, given.revision)


@blueprint.post("/games/<int:game_id>/typing")
def typing(game_id: int) -> Json:
    return table().set_typing(game_id, body(Typing).typing)


@blueprint.get("/games/<int:game_id>/pictures/<int:key>")
def picture(game_id: int, key: int) -> Response:
    jpeg = table().picture(game_id, key) or abort(404, "That die's picture is no longer kept.")
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "no-store"})


@blueprint.post("/games/<int:game_id>/coach")
def coach(game_id: int) -> Json:
    return table().set_coached(game_id, body(Coached).players)


@blueprint.post("/games/<int:game_id>/resume")
def resume(game_id: int) -> Json:
    return table().resume(game_id, body(Resume).follow)


@blueprint.post("/games/<int:game_id>/rematch")
def rematch(game_id: int) -> tuple[Json, int]:
    return table().rematch(game_id, body(Rematch).follow), 201


@blueprint.delete("/games/<int:game_id>")
def delete(game_id: int) -> Json:
    table().delete(game_id)
    return {}


@blueprint.get("/games")
def history() -> Json:
    page = table().store.history(request.args.get("before", type=int))
    return page | {"followed": table().followed}


@blueprint.get("/players")
def players() -> Json:
    return table().store.recent_players()


@blueprint.get("/records")
def records() -> Json:
    return {"records": table().store.records()}

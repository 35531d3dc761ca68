"""The pages. Those that play a game get its state with them, and then follow the API."""

from datetime import datetime
from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Json, TypeAdapter

from scorekeeper.game.chart import describe
from scorekeeper.game.rules import Rules
from scorekeeper.server import card
from scorekeeper.server.access import Role, open_to
from scorekeeper.server.context import checked, table
from scorekeeper.server.pairing import invitation

blueprint = Blueprint("pages", __name__)

_RULES_AS_JSON: TypeAdapter[Rules] = TypeAdapter(Json[Rules])


@blueprint.app_template_filter()
def points(value: int) -> str:
    return f"{value:,}".replace("-", "\N{MINUS SIGN}")


@blueprint.app_template_filter()
def day(timestamp: str) -> str:
    local = datetime.fromisoformat(timestamp).astimezone()
    return f"{local:%A} {local.day} {local:%B %Y}"


def _followed() -> dict[str, Any] | None:
    game_id = table().followed
    return None if game_id is None else table().state(game_id)


@blueprint.get("/")
def home() -> ResponseReturnValue:
    state = _followed()
    return redirect(f"/games/{state['id']}" if state and state["phase"] != "over" else "/new")


@blueprint.get("/new")
def new_game() -> str:
    state = _followed()
    return render_template("start.html", last_rules=state and state["rules"])


@blueprint.get("/games/<int:game_id>")
def play(game_id: int) -> str:
    return render_template("play.html", state=table().state(game_id))


@blueprint.get("/games/<int:game_id>/print")
def printed_card(game_id: int) -> str:
    state, rounds = table().state(game_id), table().scorecard(game_id)["rounds"]
    return render_template(
        "card.html",
        state=state,
        rounds=rounds,
        seat_groups=card.seat_groups(state["order"]),
        race=card.race(rounds, len(state["players"])),
    )


@blueprint.get("/blank-card")
def blank_card() -> str:
    rules = checked(_RULES_AS_JSON, request.args.get("rules", "{}"))
    return render_template("blank_card.html", rules=describe(rules))


@blueprint.get("/watch")
@open_to(Role.WATCHER)
def watch() -> str:
    state = _followed()
    return render_template("watch.html" if state else "waiting.html", state=state)


@blueprint.get("/api/followed")
@open_to(Role.WATCHER)
def followed() -> dict[str, int | None]:
    return {"followed": table().followed}


@blueprint.get("/history")
def history() -> str:
    page = table().store.history(request.args.get("before", type=int))
    return render_template("history.html", records=table().store.records(), **page)


@blueprint.get("/devices")
def devices() -> str:
    return render_template("devices.html", **invitation())

"""The pages. Those that play a game get its state with them, and then follow the API."""

from collections import Counter
from datetime import datetime
from typing import Any

from flask import Blueprint, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Json, TypeAdapter

from scorekeeper.game.chart import describe
from scorekeeper.game.rules import Rules
from scorekeeper.server import card, standings
from scorekeeper.server.access import Role, open_to
from scorekeeper.server.context import checked, table
from scorekeeper.server.errors import refusal
from scorekeeper.server.pairing import invitation
from scorekeeper.server.review import card_lines
from scorekeeper.store.saved_game import DamagedGame
from scorekeeper.table.narration import ending_note

blueprint = Blueprint("pages", __name__)

_RULES_AS_JSON: TypeAdapter[Rules] = TypeAdapter(Json[Rules])


@blueprint.app_template_filter()
def points(value: int) -> str:
    return f"{value:,}".replace("-", "\N{MINUS SIGN}")


@blueprint.app_template_filter()
def day(timestamp: str) -> str:
    local = datetime.fromisoformat(timestamp).astimezone()
    return f"{local:%A} {local.day} {local:%B %Y}"


@blueprint.app_template_filter()
def day_and_time(timestamp: str) -> str:
    return f"{day(timestamp)}, {datetime.fromisoformat(timestamp).astimezone():%H:%M}"


@blueprint.app_template_global()
def loss() -> str | None:
    return table().store.loss() if g.get("role", Role.STRANGER) >= Role.PLAYER else None


@blueprint.post("/api/loss/accept")
def accept_loss() -> dict[str, None]:
    table().store.accept_loss()
    return {}


@blueprint.app_errorhandler(DamagedGame)
def _damaged_game(error: DamagedGame) -> ResponseReturnValue:
    return refusal(410, str(error))


def _followed() -> dict[str, Any] | None:
    game_id = table().followed
    return None if game_id is None else table().state(game_id)


@blueprint.get("/")
def home() -> ResponseReturnValue:
    if table().room().is_club_night:
        return redirect("/tables")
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
    state, played = table().state(game_id), table().scorecard(game_id)
    sides = [player["side"] for player in state["players"]]
    race = card.race(card.side_totals(**played, sides=sides), len(set(sides)))
    rows = card.rows(**played)
    sheets = card.sheets(state["order"], rows, race)
    # The review is never worth a further sheet.
    fits = len(card.sheets(state["order"], rows, race, card.REVIEW_ROWS)) == 1
    review = card_lines(game_id) if fits else None
    labels = card.labels([side["name"] for side in state["teams"] or state["players"]])
    return render_template(
        "card.html", state=state, sheets=sheets, race=race, labels=labels, review=review
    )


@blueprint.get("/blank-card")
def blank_card() -> str:
    rules = checked(_RULES_AS_JSON, request.args.get("rules", "{}"))
    sheets = card.blank_sheets(rules.rounds)
    return render_template("blank_card.html", rules=describe(rules), sheets=sheets)


@blueprint.get("/watch")
@open_to(Role.WATCHER)
def watch() -> str:
    if shown := table().tv:
        return standings.for_the_tv(shown)
    state = _followed()
    return render_template("watch.html" if state else "waiting.html", state=state)


@blueprint.get("/api/followed")
@open_to(Role.WATCHER)
def followed() -> dict[str, int | None]:
    return {"followed": table().followed}


@blueprint.get("/history")
def history() -> ResponseReturnValue:
    before = request.args.get("before", type=int)
    page = table().store.history(before)
    if before and not page["games"]:
        return redirect("/history")
    records = [] if before else table().store.records()
    notes = {game["id"]: _why_it_won(game) for game in page["games"]}
    return render_template("history.html", records=records, notes=notes, older=bool(before), **page)


def _why_it_won(listed: dict[str, Any]) -> str | None:
    """Only a game whose winner is behind someone still seated is opened to find out."""
    if listed.get("winner") is None:
        return None
    sides = [player["team"] or seat for seat, player in enumerate(listed["players"])]
    totals = Counter[str | int]()
    for side, player in zip(sides, listed["players"], strict=True):
        totals[side] += player["total"]
    seated = (s for s, p in zip(sides, listed["players"], strict=True) if p["status"] != "left")
    if all(totals[side] <= totals[sides[listed["winner"]]] for side in seated):
        return None
    saved = table().store.games.load_if_sound(listed["id"])
    return ending_note(saved.game.position) if saved else None


@blueprint.get("/devices")
def devices() -> str:
    return render_template("devices.html", **invitation())

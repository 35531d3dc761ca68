"""A club's standings: as a page, on the TV, on paper and for a spreadsheet."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from flask import Blueprint, Response, render_template, request
from pydantic import StrictBool

from scorekeeper.game.errors import ChoiceNeeded
from scorekeeper.game.values import Value
from scorekeeper.server.access import Role, open_to
from scorekeeper.server.context import body, table
from scorekeeper.server.downloads import spreadsheet
from scorekeeper.server.periods import Period
from scorekeeper.table.club import title
from scorekeeper.table.view import Json

blueprint = Blueprint("standings", __name__)

ROWS_A_SHEET = 30
_COLUMNS = ("rank", "player", "games", "wins", "total_points", "average_turn", "best_turn")


class OnTv(Value):
    standings: dict[str, str] | None
    ask: StrictBool = False


def _asked(query: Mapping[str, str]) -> dict[str, Any]:
    period = Period.of(query)
    return {"period": period, "standings": table().store.standings(*period.bounds)}


@blueprint.get("/standings")
def page() -> str:
    return render_template("standings.html", on_tv=table().tv, **_asked(request.args))


@blueprint.get("/standings/print")
def printed() -> str:
    asked = _asked(request.args)
    rows = asked["standings"]
    sheets = [rows[at : at + ROWS_A_SHEET] for at in range(0, len(rows), ROWS_A_SHEET)]
    return render_template("standings_paper.html", sheets=sheets, **asked)


@blueprint.get("/standings/tv")
@open_to(Role.WATCHER)
def own_screen() -> str:
    return for_the_tv(request.query_string.decode(errors="replace"))


def for_the_tv(query: str) -> str:
    asked = _asked(dict(parse_qsl(query)))
    return render_template("standings_tv.html", room=table().room(), **asked)


@blueprint.get("/api/standings")
def as_json() -> Json:
    asked = _asked(request.args)
    period = asked.pop("period")
    first, last = (day and day.isoformat() for day in (period.first, period.last))
    return asked | {"range": period.range, "from": first, "to": last}


@blueprint.get("/api/standings.csv")
def as_csv() -> Response:
    asked = _asked(request.args)
    rows = (
        vars(row)
        | {"player": row.name, "average_turn": row.average_turn and round(row.average_turn, 1)}
        for row in asked["standings"]
    )
    return spreadsheet(f"farkle-standings-{asked['period'].file_stem}.csv", _COLUMNS, rows)


@blueprint.post("/api/tv")
def show_on_tv() -> Json:
    wanted = body(OnTv)
    shown = None if wanted.standings is None else Period.of(wanted.standings).query
    holder = table().room().holder
    if wanted.ask and shown and not table().tv and holder and not holder.over:
        question = f"The TV is with {title(holder)}, still in play. The camera stays there."
        raise ChoiceNeeded(question, {"take": "Show the standings"})
    table().set_tv(shown)
    return {"tv": "standings" if shown else "game"}

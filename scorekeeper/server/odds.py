"""The odds of the turn under way. They are worked out here, outside the table's lock."""

import threading

from flask import Blueprint, abort, current_app, request
from flask.typing import ResponseReturnValue
from pydantic import StrictBool

from scorekeeper.game.odds.coach import advise, best_for_points
from scorekeeper.game.odds.winning import Models, prospects
from scorekeeper.game.values import Value
from scorekeeper.server.access import Role, open_to
from scorekeeper.server.context import body, table
from scorekeeper.server.errors import refusal
from scorekeeper.table import coaching
from scorekeeper.table.solver import NotSolvedYet, Solver, SolverFailed
from scorekeeper.table.view import Json

blueprint = Blueprint("odds", __name__)

_points_solver = threading.Lock()
"""Every screen asks at once. One solves, and the rest then find the answer cached."""


class LiveChances(Value):
    live: StrictBool


def solver() -> Solver:
    found: Solver = current_app.extensions["solver"]
    return found


def models_asked_for() -> Models:
    """With `wait=no`, a game that is not yet solved raises `NotSolvedYet`."""
    return solver().if_ready if _choice("wait", "yes", "no") == "no" else solver().wait_for


def _choice(name: str, *allowed: str) -> str:
    given = request.args.get(name, allowed[0])
    if given not in allowed:
        abort(400, f'"{name}" must be {" or ".join(allowed)}.')
    return given


@blueprint.app_errorhandler(SolverFailed)
def solver_failed(error: SolverFailed) -> ResponseReturnValue:
    return refusal(503, str(error))


@blueprint.get("/api/games/<int:game_id>/odds")
@open_to(Role.WATCHER)
def odds(game_id: int) -> Json:
    game = table().game(game_id).game
    position, to_win = game.position, _choice("goal", "points", "win") == "win"
    with _points_solver:
        best, advice = best_for_points(position), advise(position)
    answer = {
        "revision": game.revision,
        "farkle_chance": best.risk,
        "expected_points": best.worth,
        "coach": coaching.for_points(position, advice),
    }
    if not to_win:
        return answer
    try:
        found = prospects(position, models_asked_for())
    except NotSolvedYet:
        return answer | {"winning": None, "meanwhile": coaching.points_text(position, advice)}
    return answer | {"winning": coaching.for_the_win(position, found, advice)}


@blueprint.post("/api/games/<int:game_id>/chances")
def live_chances(game_id: int) -> Json:
    return table().set_live_chances(game_id, body(LiveChances).live)

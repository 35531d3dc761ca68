"""The odds of the turn under way. They are worked out here, outside the table's lock."""

import threading

from flask import Blueprint

from scorekeeper.game.odds.coach import advise, best_for_points
from scorekeeper.game.selection import positions_in
from scorekeeper.server.access import Role, open_to
from scorekeeper.server.context import table
from scorekeeper.table.view import Json

blueprint = Blueprint("odds", __name__)

_solver = threading.Lock()
"""Every screen asks at once. One solves, and the rest then find the answer cached."""


@blueprint.get("/api/games/<int:game_id>/odds")
@open_to(Role.WATCHER)
def odds(game_id: int) -> Json:
    game = table().game(game_id).game
    with _solver:
        best, advice = best_for_points(game.position), advise(game.position)
    plan, roll = advice.plan, game.position.turn.roll
    return {
        "revision": game.revision,
        "farkle_chance": best.risk,
        "expected_points": best.worth,
        "coach": {
            "goal": advice.goal,
            "advice": advice.move,
            "keep": plan.keep and plan.keep.dice,
            "positions": plan.keep and positions_in(roll or (), plan.keep.dice),
            "farkle_chance": plan.risk,
            "bank": plan.bank,
            "roll": plan.roll,
            "pick_up": plan.pick_up and plan.pick_up.roll,
            "lead_chance": advice.lead_chance,
            "text": advice.text,
        },
    }

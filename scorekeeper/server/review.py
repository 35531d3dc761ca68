"""The review of a game: as JSON, as a page, and as a few lines for the printed card."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from flask import Blueprint, render_template

from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Step
from scorekeeper.game.odds.review import review
from scorekeeper.game.odds.winning import Models
from scorekeeper.game.replay import throws_by_turn
from scorekeeper.server.card import DASHES
from scorekeeper.server.context import table
from scorekeeper.server.odds import solver
from scorekeeper.table.review_view import printed_lines, review_view, swing
from scorekeeper.table.solver import NotSolvedYet
from scorekeeper.table.view import Json

blueprint = Blueprint("review", __name__)
blueprint.add_app_template_filter(swing)

_COLOURS = 6
_MOST_ROUND_MARKS = 8


@dataclass(frozen=True)
class ChanceLine:
    name: str
    points: str
    colour: int
    dashes: str


@dataclass(frozen=True)
class Chart:
    """Both ways in hundredths of its size, so that it can be stretched to any screen."""

    lines: list[ChanceLine]
    rounds: list[tuple[int, float]]


@lru_cache(maxsize=4)
def _reviewed(head: Step, models: Models) -> Json:
    seen = review_view(head.position, review(head, models))
    return seen | {"printed": printed_lines(seen)}


def _if_ready(head: Step) -> Json | None:
    with suppress(NotSolvedYet):
        return _reviewed(head, solver().if_ready)
    return None


def card_lines(game_id: int) -> list[str] | None:
    """None for a game with nothing to say, and no lines while it is being solved."""
    head = table().game(game_id).game.head
    if head.position.winner is None or head.position.solo or not any(throws_by_turn(head).values()):
        return None
    try:
        seen = _if_ready(head)
    except IllegalMove:
        return None
    return seen["printed"] if seen else []


@blueprint.get("/api/games/<int:game_id>/review")
def as_json(game_id: int) -> Json:
    game = table().game(game_id).game
    seen = _if_ready(game.head) or _reviewed(game.head, solver().wait_for)
    return {"revision": game.revision, **seen}


@blueprint.get("/games/<int:game_id>/review")
def page(game_id: int) -> str:
    head = table().game(game_id).game.head
    seen, state = _if_ready(head), table().state(game_id)
    chart = seen and _chart(head, seen)
    return render_template(
        "review.html", state=state, order=head.position.order, review=seen, chart=chart
    )


def _chart(head: Step, seen: Json) -> Chart | None:
    position, turns = head.position, seen["turns"]
    if position.solo or not turns:
        return None
    rows = [[player["start"] for player in seen["players"]], *(turn["chances"] for turn in turns)]
    rows.append([player["end"] for player in seen["players"]])
    across = [round(100 * min(1, number / len(turns)), 2) for number in range(len(rows))]
    sides = dict.fromkeys(position.side_of(player) for player in position.order)
    lines = [
        ChanceLine(
            side.name,
            " ".join(
                f"{x},{100 - 100 * max(row[player] for player in side.players):.1f}"
                for x, row in zip(across, rows, strict=True)
            ),
            number % _COLOURS,
            DASHES[number // 2 % len(DASHES)],
        )
        for number, side in enumerate(sides)
    ]
    starts = {turn["round"]: x for turn, x in reversed(list(zip(turns, across, strict=False)))}
    every = -(-len(starts) // _MOST_ROUND_MARKS)
    return Chart(lines, sorted(starts.items())[::every])

"""A game as the screens draw it. Everything that takes a rule to know is worked out here."""

from dataclasses import asdict
from typing import Any

from scorekeeper.game.actions import Bank, Move
from scorekeeper.game.chart import describe
from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.game.events import Kept, TurnEnded
from scorekeeper.game.fold import fold
from scorekeeper.game.game import resolve
from scorekeeper.game.position import Position
from scorekeeper.game.scoring import Keep
from scorekeeper.game.selection import Selection, at_stake, positions_in, roll_sizes, with_selection
from scorekeeper.store.games import SavedGame
from scorekeeper.table import narration, scorecard
from scorekeeper.table.queries import query

ROUNDS_SENT = 12
"""A state carries only the latest rounds, so that a long game costs no more than a short one."""

Json = dict[str, Any]


def game_view(saved: SavedGame, selection: Selection | None) -> Json:
    game, position = saved.game, saved.game.position
    stake = at_stake(position, selection)
    card = scorecard.card(position, ROUNDS_SENT)
    earlier = card["rounds"][0]["number"] - 1 if card["rounds"] else 0
    undone, last_keep = game.undone, position.last_keep
    return {
        "id": saved.id,
        "revision": game.revision,
        "started": saved.started,
        "phase": "over" if position.over else "roll_off" if position.roll_off else "playing",
        "players": _players(position, saved.coached),
        "live_chances": saved.live_chances,
        "teams": teams(position),
        "order": position.order,
        "current": position.current,
        "round": _round(position),
        "roll_off": _roll_off(position),
        "turn": _turn(position) | {"roll_sizes": roll_sizes(position, selection)},
        "selection": selection and _selection(selection),
        "at_stake": stake,
        "bank": {"points": stake, "refusal": _bank_refusal(position, selection)},
        "exact": _exact(position, stake),
        "needs": _needs(position, stake),
        "carry_over": _carry_over(position),
        "last_roll": position.last_roll and asdict(position.last_roll),
        "last_keep": last_keep and {"player": last_keep.player, "dice": last_keep.dice},
        "moments": [] if undone else narration.moments(game.head),
        "last_round": position.last_round,
        "winner": position.winner,
        "winning_team": winning_team(position),
        "ended_early": position.ended_early,
        "ending_note": narration.ending_note(position),
        "undo": game.head.previous and narration.step_name(game.head),
        "redo": undone and narration.step_name(undone),
        "scorecard": {"earlier_rounds": earlier, **card},
        "rules": describe(game.rules),
    }


def preview(position: Position, selection: Selection | None, move: Move) -> Json:
    """What a move would come to."""
    seen: Json = dict.fromkeys(("refusal", "query", "points", "explanation", "bank_refusal"))
    seen |= {"answers": [], "farkle": False, "busts": False, "wins": False}
    happened = []
    try:
        happened = resolve(position, *with_selection(selection, move))
    except ChoiceNeeded as question:
        seen["refusal"] = str(question)
    except IllegalMove as refusal:
        return seen | {"refusal": str(refusal)}
    if asked := query(position, selection, move):
        seen["query"] = asked.text
        seen["answers"] = [
            {"label": label, "actions": [each.model_dump(exclude_none=True) for each in moves]}
            for label, moves in asked.answers.items()
        ]
    for event in happened:
        if isinstance(event, Kept):
            seen |= {"points": event.points, "explanation": event.explanation}
            then = fold(position, happened)
            seen["bank_refusal"] = None if then.over else _bank_refusal(then, None)
            seen["busts"] = not then.over and then.rules.busts(then.side.total, then.turn.points)
        elif isinstance(event, TurnEnded):
            seen["farkle"] = event.outcome == "farkle"
            seen["busts"] = bool(event.bust)
            seen["wins"] = event.wins
    return seen


def _bank_refusal(position: Position, selection: Selection | None) -> str | None:
    try:
        resolve(position, *with_selection(selection, Bank()))
    except IllegalMove as refusal:
        return str(refusal)
    return None


def scored(keep: Keep | Kept) -> Json:
    return {"dice": keep.dice, "points": keep.points, "explanation": keep.explanation}


def _round(position: Position) -> int:
    if position.over and position.latest:
        return position.finish.decided_in or position.latest.round
    return position.round


def _players(position: Position, coached: frozenset[int]) -> list[Json]:
    return [
        {
            "name": player.name,
            "total": player.total,
            "status": player.status,
            "side": player.side,
            "on_board": position.side_of(index).on_board or not position.rules.opening,
            "farkles_in_a_row": player.farkles_in_a_row,
            "coach": index in coached,
        }
        for index, player in enumerate(position.players)
    ]


def teams(position: Position) -> list[Json] | None:
    if not position.teams:
        return None
    return [
        {"name": side.name, "players": side.players, "total": side.total} for side in position.sides
    ]


def winning_team(position: Position) -> int | None:
    winner = position.winner
    return position.players[winner].side if position.teams and winner is not None else None


def _roll_off(position: Position) -> Json | None:
    if position.roll_off is None:
        return None
    throws = [{"player": throw.player, "dice": throw.dice} for throw in position.roll_off.throws]
    return {"throws": throws, "waiting": position.roll_off.waiting}


def _keep(keep: Keep) -> Json:
    return scored(keep) | {"dice_left": keep.dice_left, "hot_dice": keep.hot_dice}


def _turn(position: Position) -> Json:
    turn = position.turn
    return {
        "points": turn.points,
        "dice_to_roll": position.dice_due,
        "roll": turn.roll,
        "kept": [scored(kept) for kept in turn.kept],
        "set_aside": turn.set_aside,
        "picked_up": turn.picked_up,
        "must_roll": turn.must_roll,
        "keeps": [
            _keep(keep) | {"positions": positions_in(turn.roll or (), keep.dice)}
            for keep in position.keeps
        ],
    }


def _selection(selection: Selection) -> Json:
    worthless = {"points": 0, "explanation": "", "dice_left": None, "hot_dice": False}
    return (_keep(selection.keep) if selection.keep else worthless) | {
        "dice": selection.dice,
        "positions": selection.positions,
        "tapped": selection.tapped,
        "refusal": selection.refusal,
    }


def _needs(position: Position, stake: int) -> Json:
    needs = dict.fromkeys(("opening", "more_to_open", "to_beat", "leader", "more_to_lead"))
    side, least = position.side, position.least_bank
    if position.rules.opening and not side.on_board and not position.over:
        needs |= {"opening": least, "more_to_open": max(0, least - stake)}
    if position.rival is not None:
        to_beat = position.side_of(position.rival).total
        more = max(0, to_beat + 1 - side.total - stake)
        needs |= {"to_beat": to_beat, "leader": position.rival, "more_to_lead": more}
    return needs


def _exact(position: Position, stake: int) -> Json | None:
    """Where the target must be hit exactly."""
    room = position.room
    return None if room is None or position.over else {"needs": room, "busts": stake > room}


def _carry_over(position: Position) -> Json | None:
    offer = position.carry_over
    if offer is None:
        return None
    return {
        "kind": position.rules.carry_over,
        "from": offer.player,
        "dice": offer.dice,
        "dice_to_roll": offer.dice_to_roll,
        "points": offer.points,
        "text": narration.carry_over_text(position),
    }

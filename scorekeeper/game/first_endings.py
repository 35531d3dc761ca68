"""How the first release ended games. Its events carry no `Finish`, so they are folded with this.

Never change it, and never let it call on today's rulings: stored results depend on it.
"""

from scorekeeper.game import events
from scorekeeper.game.events import Finish
from scorekeeper.game.position import Position


def finish_after(position: Position, event: events.Decisive) -> Finish:
    """`position` has the event on its card, and the finish from before it."""
    had_last_turn, players = _had_last_turn(position, event), position.players
    playing = {index for index in position.order if players[index].status == "playing"}
    if not position.ended_early and (had_last_turn is None or playing - had_last_turn):
        return Finish(had_last_turn)
    staying = (index for index in position.order if players[index].status != "left")
    leader = min(staying, key=lambda index: (-players[index].total, players[index].scored_at))
    scored = any(player.best_turn > 0 for player in players)
    return Finish(had_last_turn, over=True, winner=leader if scored else None)


def _had_last_turn(position: Position, event: events.Decisive) -> frozenset[int] | None:
    so_far, rules = position.finish.had_last_turn, position.rules
    match event:
        case events.TurnEnded(player) if so_far is not None:
            return so_far | {player}
        case events.TurnEnded(player, outcome="bank"):
            if 0 < rules.target <= position.players[player].total:
                return frozenset(position.order if rules.ending == "at_once" else [player])
        case events.Corrected(then="play_on"):
            return None
        case events.Corrected(player, then="last_round"):
            return frozenset([player])
        case events.Corrected(then="end"):
            return frozenset(position.order)
    return so_far

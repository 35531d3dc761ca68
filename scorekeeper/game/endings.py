"""When a game ends, and who wins. Each ruling is stored in its event, so these may change.

Every position taken here has the change on its card already, and the finish from before it.
"""

from dataclasses import replace

from scorekeeper.game.events import Finish
from scorekeeper.game.position import Entry, Player, Position, Seating


def settled(position: Position, had_last_turn: frozenset[int] | None) -> Finish:
    """The game is over once nobody who is playing is owed a turn."""
    all_done = had_last_turn is not None and had_last_turn.issuperset(position.playing)
    if not (all_done or position.ended_early):
        return Finish(had_last_turn)
    ranking = position.ranking
    scored = any(position.players[index].on_board for index in ranking)
    return Finish(had_last_turn, over=True, winner=ranking[0] if scored else None)


def after_turn(position: Position, entry: Entry) -> Finish:
    if position.had_last_turn is not None:
        return settled(position, position.had_last_turn | {entry.player})
    if entry.outcome == "bank" and _has_reached(position, entry.player):
        return _begun_by(position, entry.player)
    return position.finish


def after_seating(position: Position, before: Player, index: int) -> Finish:
    """A total that has reached the target leaves with its owner, and comes back with them."""
    had_last_turn, gone = position.had_last_turn, position.players[index].status == "left"
    if _has_reached(position, index):
        if gone and not any(_has_reached(position, other) for other in position.ranking):
            had_last_turn = None
        elif before.status == "left" and had_last_turn is None:
            return _begun_by(position, index)
    return settled(position, had_last_turn)


def by_the_card(position: Position) -> Finish:
    """The finish that the turns on the card would have brought, had they been entered so."""
    absent = tuple(Player(player.name, "left") for player in position.players)
    past = replace(position, players=absent, finish=Finish(), ended_early=False)
    # The sort is stable, so a change of seat comes before the turn that followed it.
    story: list[Seating | Entry] = [*position.seatings, *position.entries()]
    decided_in = 1
    for happening in sorted(story, key=lambda each: each.turn):
        player = past.players[happening.player]
        if isinstance(happening, Seating):
            past = past.with_player(happening.player, replace(player, status=happening.status))
            finish = after_seating(past, player, happening.player)
        else:
            past = past.with_player(happening.player, player.after(happening))
            finish, decided_in = after_turn(past, happening), happening.round
        if finish.over:
            ended = settled(position, frozenset(position.order))
            if ended.winner == finish.winner:
                return ended
            return replace(ended, winner=finish.winner, decided_in=decided_in)
        past = replace(past, finish=finish)
    return settled(position, past.had_last_turn)


def alike(one: Finish, other: Finish) -> bool:
    """Whether both have the same winner, or owe the same turns."""
    if one.over or other.over:
        return (one.over, one.winner) == (other.over, other.winner)
    return one.had_last_turn == other.had_last_turn


def _has_reached(position: Position, index: int) -> bool:
    return position.rules.reached_by(position.players[index].total)


def _begun_by(position: Position, index: int) -> Finish:
    at_once = position.rules.ending == "at_once"
    return settled(position, frozenset(position.order if at_once else [index]))

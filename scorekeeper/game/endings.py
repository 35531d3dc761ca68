"""When a game ends, and who wins. Each ruling is stored in its event, so these may change.

Every position taken here has the change on its card already, and the finish from before it.
"""

from dataclasses import replace

from scorekeeper.game.events import Finish
from scorekeeper.game.lines import Adjustment, Entry, Line, RuleChange, Seating
from scorekeeper.game.position import Position
from scorekeeper.game.sides import Player


def settled(
    position: Position, had_last_turn: frozenset[int] | None, final_round: int | None = None
) -> Finish:
    """The game is over once nobody who is playing is owed a turn, or a throw has won it."""
    finish = Finish(had_last_turn, final_round=final_round)
    outright = any(player.won_outright for player in position.players)
    if replace(position, finish=finish).still_to_play and not (position.ended_early or outright):
        return finish
    ranking = position.ranking
    scored = any(side.on_board or side.total > 0 for side in map(position.side_of, ranking))
    return replace(finish, over=True, winner=ranking[0] if scored else None)


def as_it_stands(position: Position) -> Finish:
    return settled(position, position.had_last_turn, position.finish.final_round)


def after_turn(position: Position, entry: Entry) -> Finish:
    if position.finish.final_round is not None:
        return as_it_stands(position)
    if position.had_last_turn is not None:
        return settled(position, position.had_last_turn | {entry.player})
    if entry.outcome == "bank" and has_reached(position, entry.player):
        return begun_by(position, entry.player, entry.round)
    return settled(position, None)


def after_change(before: Position, position: Position, round_under_way: int) -> Finish:
    """After an adjustment, new rules or a change of seat. The end begins when that puts a side
    at the target, and is off when it takes the last one away."""
    were, are = _at_the_target(before), _at_the_target(position)
    if were and not are:
        return settled(position, None)
    sides = {before.players[index].side for index in were}
    come = [index for index in are if position.players[index].side not in sides]
    if come and position.had_last_turn is None:
        return begun_by(position, come[0], round_under_way)
    if are and position.last_round and before.rules.ending != position.rules.ending == "at_once":
        return begun_by(position, are[0], round_under_way)
    return as_it_stands(position)


def begun_by(position: Position, index: int, in_round: int) -> Finish:
    """The ending that the rules give when this player's side reaches the target."""
    if position.rules.ending == "equal_turns":
        return settled(position, frozenset(), in_round)
    at_once = position.rules.ending == "at_once"
    done = position.order if at_once else position.side_of(index).players
    return settled(position, frozenset(done))


def by_the_card(position: Position) -> Finish:
    """The finish that the lines on the card would have brought, had they been entered so."""
    absent = tuple(Player(player.name, None, "left") for player in position.players)
    past = replace(position, players=absent, finish=Finish(), ended_early=False)
    past, decided_in = replace(past, rules=position.rules_at(-1)), 1
    for line in position.story():
        past = _replayed(past, line, position)
        if isinstance(line, Entry):
            decided_in = line.round
        if past.over:
            ended = settled(position, frozenset(position.order))
            if ended.winner == past.winner:
                return ended
            return replace(ended, winner=past.winner, decided_in=decided_in)
    return as_it_stands(replace(position, finish=past.finish))


def _replayed(past: Position, line: Line, present: Position) -> Position:
    if isinstance(line, Entry):
        now = past.with_player(line.player, past.players[line.player].after(line))
        now = replace(now, up=line.player, round=line.round).with_next_seat_up()
        return replace(now, finish=after_turn(now, line))
    now = replace(past, up=line.up, round=line.round)
    match line:
        case Seating(player=index, status=status):
            side = present.players[index].side
            now = now.with_player(index, replace(now.players[index], side=side, status=status))
        case Adjustment(player=index):
            now = now.with_player(index, now.players[index].after(line))
        case RuleChange(new=rules):
            now = replace(now, rules=rules)
    return replace(now, finish=after_change(past, now, line.round_under_way))


def alike(one: Finish, other: Finish) -> bool:
    """Whether both have the same winner, or owe the same turns."""
    if one.over or other.over:
        return (one.over, one.winner) == (other.over, other.winner)
    return (one.had_last_turn, one.final_round) == (other.had_last_turn, other.final_round)


def has_reached(position: Position, index: int) -> bool:
    return position.rules.reached_by(position.side_of(index).total)


def _at_the_target(position: Position) -> list[int]:
    """The top scorer of each such side, the leader first."""
    return [index for index in position.ranking if has_reached(position, index)]

"""Checks and resolves what happens around the turns: seats, mends, rules and an early end."""

from dataclasses import replace
from typing import assert_never

from scorekeeper.game import actions, corrections, endings
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.events import (
    Adjusted,
    EndedEarly,
    Event,
    Finish,
    Joined,
    Renamed,
    RulesChanged,
    Seated,
    StarterChosen,
)
from scorekeeper.game.fold import on_card
from scorekeeper.game.position import Position
from scorekeeper.game.rules import Rules
from scorekeeper.game.sides import Player
from scorekeeper.game.turn_moves import require_unfinished
from scorekeeper.game.values import MAX_PLAYERS, name_clash


def resolve(position: Position, move: actions.TableMove) -> Event:
    match move:
        case actions.Correct():
            return corrections.resolve(position, move)
        case actions.Adjust():
            return _adjust(position, move)
        case actions.ChangeRules(rules=rules):
            return _change_rules(position, rules)
        case actions.Start(player=index):
            player_at(position, index)
            if not position.roll_off:
                raise IllegalMove("The starter has been chosen already.")
            return StarterChosen(index)
        case actions.Rename(player=index, name=name):
            _require_free_name(position, name, player_at(position, index))
            return Renamed(index, name)
        case actions.Join():
            return _join(position, move)
        case actions.Seat():
            return _seat(position, move)
        case actions.End():
            require_unfinished(position)
            return EndedEarly(endings.as_it_stands(on_card(position, EndedEarly())))
        case _:
            assert_never(move)


def player_at(position: Position, index: int) -> Player:
    if index >= len(position.players):
        raise IllegalMove("This game has no such player.")
    return position.players[index]


def _require_free_name(position: Position, name: str, bearer: Player | None = None) -> None:
    # One by one: a stored game may seat two whose names were told apart when it began.
    for other in position.players:
        if other is not bearer and (clash := name_clash([other.name, name])):
            raise IllegalMove(clash)


def _require_under_way(position: Position) -> None:
    require_unfinished(position)
    if position.roll_off:
        raise IllegalMove("Finish the roll-off, or pick the starter, before changing the seats.")


def _join(position: Position, move: actions.Join) -> Joined:
    _require_under_way(position)
    if len(position.players) == MAX_PLAYERS:
        raise IllegalMove(f"The table is full: a game takes {MAX_PLAYERS} players.")
    _require_free_name(position, move.name)
    after = position.order[-1] if move.after is None else move.after
    player_at(position, after)
    return Joined(move.name, after, _team_joined(position, move.team))


def _team_joined(position: Position, asked: int | None) -> int | None:
    teams = range(len(position.teams))
    if asked is None:
        staying = [player.side for player in position.players if player.status != "left"]
        return min(teams, key=staying.count, default=None)
    if asked not in teams:
        raise IllegalMove("This game has no such team.")
    return asked


def _seat(position: Position, move: actions.Seat) -> Seated:
    _require_under_way(position)
    player = player_at(position, move.player)
    if player.status == move.status:
        raise IllegalMove(f"That changes nothing for {player.name}.")
    if position.playing == [move.player]:
        raise IllegalMove(f"{player.name} is the only one still playing. End the game instead.")
    seated = Seated(move.player, move.status)
    return replace(seated, finish=_finish_after(position, seated))


def _adjust(position: Position, move: actions.Adjust) -> Adjusted:
    require_unfinished(position)
    player_at(position, move.player)
    rules, side = position.rules, position.side_of(move.player)
    if not move.points:
        raise IllegalMove(f"That changes nothing for {side.name}.")
    if move.points > 0 and rules.busts(side.total, move.points):
        raise IllegalMove(
            f"That takes {side.name} to {side.total + move.points:,}, "
            f"and the target of {rules.target:,} must be hit exactly."
        )
    adjusted = Adjusted(move.player, move.points, move.note or None)
    return replace(adjusted, finish=_finish_after(position, adjusted))


def _change_rules(position: Position, rules: Rules) -> RulesChanged:
    require_unfinished(position)
    if position.turn.begun:
        raise IllegalMove(
            f"Rules change between turns. Finish {position.player.name}'s turn, or undo it, first."
        )
    if rules == position.rules:
        raise IllegalMove("Those are the rules already.")
    if 0 < rules.rounds < position.round_under_way:
        raise IllegalMove(
            f"The game has got to round {position.round_under_way}, "
            f"so it cannot end after round {rules.rounds}."
        )
    if past := next((s for s in position.sides if rules.busts(s.total, 0) and not s.gone), None):
        raise IllegalMove(
            f"{past.name} has {past.total:,}, which is past an exact target of {rules.target:,}."
        )
    return RulesChanged(rules, _finish_after(position, RulesChanged(rules)))


def _finish_after(position: Position, event: Seated | Adjusted | RulesChanged) -> Finish:
    finish = endings.after_change(position, on_card(position, event), position.round_under_way)
    if position.roll_off and finish.had_last_turn is not None:
        raise IllegalMove("Nobody can reach the target before the game has a starter.")
    return finish

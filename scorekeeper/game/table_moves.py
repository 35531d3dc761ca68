"""Checks and resolves what happens around the turns: seats, corrections and an early end."""

from typing import assert_never

from scorekeeper.game import actions, corrections, endings
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.events import EndedEarly, Event, Joined, Renamed, Seated, StarterChosen
from scorekeeper.game.fold import on_card
from scorekeeper.game.position import Player, Position
from scorekeeper.game.turn_moves import require_unfinished
from scorekeeper.game.values import MAX_PLAYERS, name_clash


def resolve(position: Position, move: actions.TableMove) -> Event:
    match move:
        case actions.Correct():
            return corrections.resolve(position, move)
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
            card = on_card(position, EndedEarly())
            return EndedEarly(endings.settled(card, card.had_last_turn))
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
    return Joined(move.name, after)


def _seat(position: Position, move: actions.Seat) -> Seated:
    _require_under_way(position)
    player = player_at(position, move.player)
    if player.status == move.status:
        raise IllegalMove(f"That changes nothing for {player.name}.")
    if position.playing == [move.player]:
        raise IllegalMove(f"{player.name} is the only one still playing. End the game instead.")
    card = on_card(position, Seated(move.player, move.status))
    return Seated(move.player, move.status, endings.after_seating(card, player, move.player))

"""Checks and resolves what happens around the turns: seats, corrections and an early end."""

from typing import assert_never

from scorekeeper.game import actions
from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.game.events import (
    Corrected,
    EndedEarly,
    Event,
    Joined,
    Renamed,
    Seated,
    StarterChosen,
)
from scorekeeper.game.position import Player, Position
from scorekeeper.game.turn_moves import require_unfinished
from scorekeeper.game.values import MAX_PLAYERS, name_clash


def resolve(position: Position, move: actions.TableMove) -> Event:
    match move:
        case actions.Correct():
            return _correct(position, move)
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
            return EndedEarly()
        case _:
            assert_never(move)


def player_at(position: Position, index: int) -> Player:
    if index >= len(position.players):
        raise IllegalMove("This game has no such player.")
    return position.players[index]


def _require_free_name(position: Position, name: str, bearer: Player | None = None) -> None:
    others = [player.name for player in position.players if player is not bearer]
    if clash := name_clash([*others, name]):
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
    return Seated(move.player, move.status)


def _correct(position: Position, move: actions.Correct) -> Corrected:
    entry = next((entry for entry in position.entries() if entry.turn == move.turn), None)
    if entry is None:
        raise IllegalMove("That turn is not on the scorecard.")
    if entry.points == move.points:
        raise IllegalMove(f"That turn already scores {move.points:,}.")
    rules, player = position.rules, position.players[entry.player]
    total = player.total - entry.points + move.points
    rises = rules.reached_by(total)
    if rises == rules.reached_by(player.total):
        return Corrected(entry.player, entry.turn, move.points, "stand")
    choices = _sequels(position, player, rises)
    if move.then is None or move.then not in choices:
        raise ChoiceNeeded(
            f"That takes {player.name} to {total:,}, which {'reaches' if rises else 'is below'} "
            f"the target of {rules.target:,}. How does the game go on?",
            choices,
        )
    return Corrected(entry.player, entry.turn, move.points, move.then)


def _sequels(position: Position, player: Player, rises: bool) -> dict[str, str]:
    """The ways on from a correction across the target, likeliest first."""
    if position.ended_early:
        return {"stand": "The game stays ended"}
    end = {"end": "End the game now"}
    play_on = {"play_on": "Play on until a bank reaches the target"}
    if position.had_last_turn is None:
        last_round = {"last_round": f"Last round: one more turn for all but {player.name}"}
        if not rises:
            return play_on
        if position.rules.ending == "at_once":
            return end | last_round | play_on
        return last_round | end | play_on
    stand = {"stand": "The game stays ended" if position.over else "The last round goes on"}
    others = (other for other in position.players if other is not player)
    if rises or any(position.rules.reached_by(other.total) for other in others):
        return stand | play_on
    return play_on | stand

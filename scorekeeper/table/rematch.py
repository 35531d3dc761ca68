"""The next game at the same table."""

from scorekeeper.game.game import Game
from scorekeeper.store.games import SavedGame


def rematch_of(old: SavedGame) -> tuple[Game, frozenset[int]]:
    """The same table in order of play, less those who left, with the next seat starting."""
    position = old.game.position
    seats = [index for index in position.order if position.players[index].status != "left"]
    if len(position.ranking) < 2:
        seats = list(position.order)
    starter = seats[1 % len(seats)] if seats[0] == position.order[0] else seats[0]
    first = seats.index(min(seats))
    seats = seats[first:] + seats[:first]
    names = [position.players[index].name for index in seats]
    coached = frozenset(seat for seat, index in enumerate(seats) if index in old.coached)
    game = Game.begin(names, position.rules, seats.index(starter), position.teams_of(seats))
    return game, coached

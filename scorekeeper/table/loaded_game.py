"""A game in memory, with the dice tapped in its open roll."""

from collections.abc import Sequence
from dataclasses import dataclass

from scorekeeper.game.game import Game
from scorekeeper.game.scoring import Keep
from scorekeeper.game.selection import Selection, select
from scorekeeper.game.values import MIN_PLAYERS
from scorekeeper.store.games import SavedGame


@dataclass
class LoadedGame:
    saved: SavedGame
    tapped: Sequence[int] | None = None
    """Places in the open roll; None until one is tapped."""

    @property
    def game(self) -> Game:
        return self.saved.game

    @property
    def selection(self) -> Selection | None:
        return select(self.game.position, self.tapped)

    @property
    def tapped_dice(self) -> tuple[int, ...]:
        selection = self.selection
        return selection.dice if selection and selection.tapped else ()

    @property
    def likely_keep(self) -> Keep | None:
        """The selection if it is a legal keep, else the best one."""
        selection = self.selection
        return (selection.keep or self.game.position.keeps[0]) if selection else None


def rematch_of(old: SavedGame) -> tuple[Game, frozenset[int]]:
    """The same table in order of play, less those who left, with the next seat starting."""
    position = old.game.position
    seats = [index for index in position.order if position.players[index].status != "left"]
    if len(seats) < MIN_PLAYERS:
        seats = list(position.order)
    starter = seats[1] if seats[0] == position.order[0] else seats[0]
    first = seats.index(min(seats))
    seats = seats[first:] + seats[:first]
    names = [position.players[index].name for index in seats]
    coached = frozenset(seat for seat, index in enumerate(seats) if index in old.coached)
    return Game.begin(names, position.rules, seats.index(starter)), coached

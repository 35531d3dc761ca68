"""The games in memory, each with its move in progress, kept the same as they are on disk."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Game
from scorekeeper.game.scoring import Keep
from scorekeeper.game.selection import Selection, select
from scorekeeper.store.games import Games, SavedGame
from scorekeeper.store.saved_game import Place
from scorekeeper.table import pending
from scorekeeper.table.outcomes import Outcomes
from scorekeeper.table.pending import Pending
from scorekeeper.table.referee import Referee
from scorekeeper.table.referee.remarks import Phrase, Remark
from scorekeeper.table.referee_view import referee_view

log = logging.getLogger(__name__)

_GAMES_IN_MEMORY = 48


@dataclass
class LoadedGame:
    saved: SavedGame
    pending: Pending
    outcomes: Outcomes = field(default_factory=Outcomes)
    unsaved_throw: str | None = None
    """Why the latest throw did not reach the disk."""

    @property
    def game(self) -> Game:
        return self.saved.game

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.game.position.players]

    @property
    def referee(self) -> Referee:
        return self.pending.referee

    @property
    def selection(self) -> Selection | None:
        return select(self.game.position, self.pending.tapped)

    @property
    def tapped_dice(self) -> tuple[int, ...]:
        selection = self.selection
        return selection.dice if selection and selection.tapped else ()

    @property
    def likely_keep(self) -> Keep | None:
        """The selection if it is a legal keep, else the best one."""
        selection = self.selection
        return (selection.keep or self.game.position.keeps[0]) if selection else None

    @property
    def turn_key(self) -> str | None:
        """Names this player's present turn, and no other."""
        position = self.game.position
        if position.over:
            return None
        stage = "roll-off" if position.roll_off else position.round
        return f"{stage}.{position.turns_played}.{position.up}"


class LoadedGames:
    def __init__(self, games: Games) -> None:
        self._games = games
        self._loaded: dict[int, LoadedGame] = {}

    def get(self, game_id: int, spare: int | None) -> LoadedGame | None:
        """To make room, the game longest unused is let go, unless it is `spare`."""
        loaded = self._loaded.pop(game_id, None)
        if loaded is None:
            saved = self._games.load(game_id)
            if saved is None:
                return None
            loaded = LoadedGame(saved, _pending_of(saved))
        self._loaded[game_id] = loaded
        if len(self._loaded) > _GAMES_IN_MEMORY:
            del self._loaded[next(key for key in self._loaded if key != spare)]
        return loaded

    def delete(self, game_id: int) -> bool:
        """Without loading it, so that a damaged game can go too."""
        found = self._games.delete(game_id)
        self._loaded.pop(game_id, None)
        return found

    def set_places(self, places: Mapping[int, Place]) -> None:
        for game_id in places.keys() & self._loaded.keys():
            loaded = self._loaded[game_id]
            loaded.saved = replace(loaded.saved, place=places[game_id])

    def commit(self, loaded: LoadedGame, game: Game, in_progress: Pending) -> None:
        """Both reach the disk together, or a `StoreError` leaves everything as it was."""
        if game.position.turn is not loaded.game.position.turn:
            in_progress = replace(in_progress, tapped=None)
        if game is not loaded.game:
            self._games.save(loaded.saved.id, loaded.game, game, pending.dump(in_progress))
        elif in_progress != loaded.pending:
            self._games.set_pending(loaded.saved.id, pending.dump(in_progress))
        loaded.saved = replace(loaded.saved, game=game)
        loaded.pending, loaded.unsaved_throw = in_progress, None


def _pending_of(saved: SavedGame) -> Pending:
    """A move in progress that is damaged, or cannot be drawn, must not cost its game."""
    try:
        stored = pending.load(saved.pending)
        select(saved.game.position, stored.tapped)
        referee_view(stored.referee, saved.id, saved.game)
    except (ValueError, LookupError, TypeError, IllegalMove):
        log.warning("The move in progress of game %d could not be read.", saved.id)
        return Pending(referee=Referee(warning=Remark(Phrase.UNREADABLE)))
    return stored

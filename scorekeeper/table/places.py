"""Which game is at which table, and which has the camera and the TV. Used under the lock."""

from collections.abc import Callable, Sequence

from scorekeeper.game.game import Game
from scorekeeper.game.rules import Rules
from scorekeeper.store.saved_game import HOME, Place, SavedGame
from scorekeeper.store.store import Store
from scorekeeper.table.club import Follow, Room, share
from scorekeeper.table.loaded_game import LoadedGame, LoadedGames
from scorekeeper.table.next_round import Drawn
from scorekeeper.table.rematch import rematch_of


class Places:
    def __init__(self, store: Store, loaded: LoadedGames, changed: Callable[[], None]) -> None:
        """`changed` hears of what every screen must be told."""
        self._store, self._loaded, self._changed = store, loaded, changed
        self.followed = store.games.followed()
        self.tv = store.tables.tv()
        """The standings that the TV shows, or None for the followed game."""

    def room(self) -> Room:
        return Room(self._store.tables.in_use(), self.followed)

    def has_no_camera(self, saved: SavedGame) -> bool:
        """Its screens must not show or work a camera that is over another table."""
        return saved.place != HOME and saved.id != self.followed

    def next_game(self, saved: SavedGame) -> int | None:
        """The game that is now being played where this finished one was."""
        if saved.place != HOME:
            return self._store.tables.newest_game(saved.place, unfinished=True)
        followed = self.followed and self._loaded.get(self.followed, spare=self.followed)
        goes_on = followed and followed.saved.place == HOME and not followed.game.position.over
        return self.followed if goes_on else self._store.games.rematch(saved.id)

    def start(self, game: Game, name: str | None, follow: Follow) -> int:
        place = Place.apart(name) if name else HOME
        names = [player.name for player in game.position.players]
        takes = self.room().takes_camera(follow, place, names)
        if not takes and place == HOME:
            place = Place.apart(None)
        return self._opened(self._store.games.add(game, place=place, follow=takes).id, takes)

    def rematch(self, old: LoadedGame, follow: Follow | None) -> int:
        begun = self._store.games.rematch(old.saved.id)
        if follow is None:
            follow = self._rematch_takes_camera(old, begun)
        if begun and (loaded := self._loaded.get(begun, spare=self.followed)):
            return self.resume(loaded, follow)
        game, coached = rematch_of(old.saved)
        takes = self._takes_camera(old, follow)
        saved = self._store.games.add(game, coached, old.saved.id, old.saved.place, takes)
        return self._opened(saved.id, takes)

    def resume(self, loaded: LoadedGame, follow: Follow) -> int:
        game_id, takes = loaded.saved.id, self._takes_camera(loaded, follow)
        if takes:
            self._store.games.follow(game_id)
            if game_id == self.followed and not self.tv:
                return game_id
        return self._opened(game_id, takes)

    def start_round(self, drawn: Sequence[Drawn], rules: Rules) -> list[int]:
        places = [Place.apart(table.name) for table in drawn]
        unnamed = {table.game for table in self.room().tables if not table.place.name}
        for table, place in zip(drawn, places, strict=True):
            if table.after in unnamed:
                self._move(table.after, place)
        room = self.room()
        heir = room.heir(places)
        games = [Game.begin(table.players, rules) for table in drawn]
        ids = self._store.games.add_round(list(zip(games, places, strict=True)), heir)
        # A table that is no longer needed would bring those who went home into the next round.
        players = [name for table in drawn for name in table.players]
        for earlier in room.tables:
            if earlier.over and share(earlier, players):
                self._store.tables.put_away(earlier.game)
        self._opened(ids[heir or 0], heir is not None)
        return ids

    def rename(self, saved: SavedGame, name: str | None) -> None:
        if name != saved.place.name:
            self._move(saved.id, Place.apart(name))
            self._changed()

    def set_tv(self, shown: str | None) -> None:
        self._store.tables.set_tv(shown)
        self.tv = shown
        self._changed()

    def notice_a_second_table(self, played: LoadedGame) -> None:
        """A game that goes on while other people play the followed one is a table of its own."""
        if played.saved.place == HOME and played.saved.id != self.followed:
            holder = self.room().holder
            if holder and not holder.over and not share(holder, played.names):
                self._move(played.saved.id, Place.apart(None))

    def _takes_camera(self, loaded: LoadedGame, follow: Follow) -> bool:
        """A game that goes on without the camera is a table of its own from now on."""
        if follow is not False and loaded.saved.id == self.followed:
            return True
        place = loaded.saved.place
        takes = self.room().takes_camera(follow, place, loaded.names)
        if not takes:
            self._move(loaded.saved.id, Place.apart(None) if place == HOME else place)
        return takes

    def _rematch_takes_camera(self, old: LoadedGame, begun: int | None) -> bool:
        """Where no table is set apart, programs rely on a new rematch being followed."""
        rival = self.room().rival(old.saved.place, old.names)
        if rival is None or rival.game in (old.saved.id, begun):
            return True
        return begun is None and rival.place == old.saved.place == HOME

    def _opened(self, game_id: int, followed: bool) -> int:
        if followed:
            self.followed = game_id
            if self.tv and not self.room().is_club_night:
                self.set_tv(None)
        self._changed()
        return game_id

    def _move(self, game_id: int, place: Place) -> None:
        self._loaded.set_places(self._store.tables.move(game_id, place))

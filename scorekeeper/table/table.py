"""The running table: the one writer. Every change is checked, committed and published here."""

import json
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from scorekeeper.game.actions import Action, Bank, End, Move, Roll
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Game
from scorekeeper.game.rules import Rules
from scorekeeper.game.selection import select, with_selection
from scorekeeper.game.table_moves import player_at
from scorekeeper.game.values import ALL_DICE, Team
from scorekeeper.store.folder import StoreError
from scorekeeper.store.games import SavedGame
from scorekeeper.store.saved_game import HOME, Place
from scorekeeper.store.store import Store
from scorekeeper.table import scorecard, view
from scorekeeper.table.camera_state import CameraState
from scorekeeper.table.club import Follow, Room, share
from scorekeeper.table.loaded_game import LoadedGame, LoadedGames
from scorekeeper.table.next_round import Drawn, unfinished
from scorekeeper.table.outcomes import Counts
from scorekeeper.table.pending import TAPS_REMEMBERED, Pending
from scorekeeper.table.referee import Ruling
from scorekeeper.table.referee_view import picture, referee_view
from scorekeeper.table.rematch import rematch_of
from scorekeeper.table.screens import Screen, Screens
from scorekeeper.table.solo import solo_view
from scorekeeper.table.view import Json
from scorekeeper.vision.throws import Throw


class UnknownGame(Exception):
    def __init__(self) -> None:
        super().__init__("There is no such game. It may have been deleted.")


class MovedOn(Exception):
    def __init__(self) -> None:
        super().__init__("The game has moved on since that tap, so it was not counted.")


class Table:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.screens = Screens()
        self.followed = store.games.followed()
        self.tv = store.tables.tv()
        """The standings that the TV shows, or None for the followed game."""
        self._lock = threading.Lock()
        self._loaded = LoadedGames(store.games)
        self._camera = CameraState()
        self.on_outcome: Callable[[Throw, Counts], None] = lambda throw, counts: None
        """Hears, under the lock, each time that a recent throw becomes something else."""
        self.on_logo: Callable[[int], None] = lambda face: None
        """Hears what the players say that the logo face is worth."""
        self._sequence = time.time_ns() // 1_000_000

    # Looking

    def state(self, game_id: int) -> Json:
        with self._lock:
            return self._state(self._load(game_id))

    def game(self, game_id: int) -> SavedGame:
        with self._lock:
            return self._load(game_id).saved

    def room(self) -> Room:
        return Room(self.store.tables.in_use(), self.followed)

    def scorecard(self, game_id: int) -> Json:
        return scorecard.card(self.game(game_id).game.position)

    def preview(self, game_id: int, move: Move) -> Json:
        with self._lock:
            loaded = self._load(game_id)
            position, selection = loaded.game.position, loaded.selection
        return view.preview(position, selection, move)

    def picture(self, game_id: int, key: int) -> bytes | None:
        with self._lock:
            return picture(self._load(game_id).referee, key)

    def watch(self, game_id: int) -> Screen:
        with self._lock:
            state = self._state(self._load(game_id))
            screen = self.screens.add(game_id)
            screen.send(json.dumps(state))
            return screen

    # Taps

    def start(
        self,
        names: Sequence[str],
        rules: Rules,
        starter: int | None = 0,
        *,
        name: str | None = None,
        follow: Follow = True,
        teams: Sequence[Team] = (),
    ) -> Json:
        game = Game.begin(names, rules, starter, teams)
        with self._lock:
            place = Place.apart(name) if name else HOME
            takes = self.room().takes_camera(follow, place, names)
            if not takes and place == HOME:
                place = Place.apart(None)
            return self._open(self.store.games.add(game, place=place, follow=takes).id, takes)

    def rematch(self, game_id: int, follow: Follow | None = None) -> Json:
        with self._lock:
            old = self._load(game_id)
            begun = self.store.games.rematch(game_id)
            if follow is None:
                follow = self._rematch_takes_camera(old, begun)
            if begun is not None:
                return self._resume(self._load(begun), follow)
            game, coached = rematch_of(old.saved)
            takes = self._takes_camera(old, follow)
            saved = self.store.games.add(game, coached, game_id, old.saved.place, takes)
            return self._open(saved.id, takes)

    def resume(self, game_id: int, follow: Follow = True) -> Json:
        with self._lock:
            return self._resume(self._load(game_id), follow)

    def start_round(self, drawn: Sequence[Drawn], rules: Rules, end_unfinished: bool) -> list[int]:
        games = [(Game.begin(table.players, rules), Place.apart(table.name)) for table in drawn]
        with self._lock:
            for table in unfinished(self.room(), drawn, end_unfinished):
                loaded = self._load(table.game)
                self._adopt(loaded, _ruling_on(loaded, End()))
            for each, (_, place) in zip(drawn, games, strict=True):
                if each.after is not None:
                    self._move(self._load(each.after), place)
            follow = self.room().heir([place for _, place in games])
            ids = self.store.games.add_round(games, follow)
            if follow is not None:
                self.followed = ids[follow]
            self._publish_all()
            return ids

    def name_table(self, game_id: int, name: str | None) -> Json:
        with self._lock:
            loaded = self._load(game_id)
            if name != loaded.saved.place.name:
                self._move(loaded, Place.apart(name))
                self._publish_all()
            return self._state(self._load(game_id))

    def set_tv(self, shown: str | None) -> None:
        with self._lock:
            self._set_tv(shown)

    def delete(self, game_id: int) -> None:
        with self._lock:
            if not self._loaded.delete(game_id):
                raise UnknownGame
            for screen in self.screens.by_game().get(game_id, ()):
                screen.end("gone")
            if game_id == self.followed:
                self.followed = None
            self._publish_all()

    def act(
        self,
        game_id: int,
        action: Action,
        revision: int | None = None,
        turn_key: str | None = None,
        tap: str | None = None,
    ) -> Json:
        """An action counts only at its `revision` and in its turn, and once for each `tap`."""
        with self._lock:
            loaded = self._load(game_id)
            if tap in loaded.pending.taps:
                return self._state(loaded)
            if revision not in (None, loaded.game.revision):
                raise MovedOn
            if turn_key not in (None, loaded.turn_key):
                raise MovedOn
            ruling = _ruling_on(loaded, action)
            self._notice_a_second_table(loaded)
            return self._adopt(loaded, ruling, tap)

    def select(self, game_id: int, places: Sequence[int], revision: int | None = None) -> Json:
        with self._lock:
            loaded = self._load(game_id, revision)
            if select(loaded.game.position, places) is None:
                raise IllegalMove("There is no roll to pick dice from.")
            self._loaded.commit(loaded, loaded.game, replace(loaded.pending, tapped=tuple(places)))
            return self._publish(loaded)

    def set_typing(self, game_id: int, typing: bool) -> Json:
        with self._lock:
            loaded = self._load(game_id)
            return self._adopt(loaded, Ruling(loaded.referee.on_typing(typing), loaded.game))

    def set_coached(self, game_id: int, players: Iterable[int]) -> Json:
        with self._lock:
            loaded, coached = self._load(game_id), frozenset(players)
            for player in coached:
                player_at(loaded.game.position, player)
            self.store.games.set_coached(game_id, coached)
            loaded.saved = replace(loaded.saved, coached=coached)
            return self._publish(loaded)

    # The camera and the referee

    def on_throw(self, throw: Throw) -> None:
        with self._lock:
            if self.followed is None:
                return
            loaded = self._load(self.followed)
            ruling = loaded.referee.on_throw(loaded.game, throw, loaded.tapped_dice)
            loaded.outcomes.follow(ruling.referee.throws_seen, throw)
            try:
                self._adopt(loaded, ruling)
            except StoreError as error:
                loaded.unsaved_throw = f"That throw was not counted. {error}"
                self._publish(loaded)

    def answer(
        self,
        game_id: int,
        choice: str,
        dice: Sequence[int] | None = None,
        revision: int | None = None,
    ) -> Json:
        with self._lock:
            loaded = self._load(game_id, revision)
            paused = self._camera.paused or self._camera.setting_up
            ruling = loaded.referee.answer(loaded.game, choice, dice, loaded.tapped_dice, paused)
            state = self._adopt(loaded, ruling)
        if ruling.logo:
            self.on_logo(ruling.logo)
        return state

    def set_camera(self, camera: CameraState) -> None:
        with self._lock:
            if camera != self._camera:
                self._camera = camera
                self._publish_all()

    def dice_to_throw(self) -> int:
        """How many dice the followed game's selection leaves."""
        with self._lock:
            if self.followed is None:
                return ALL_DICE
            loaded = self._load(self.followed)
            keep = loaded.likely_keep
            return keep.dice_left if keep else loaded.game.position.dice_due

    def dice_in_play(self) -> int:
        """How many dice the followed game is played with."""
        with self._lock:
            return ALL_DICE if self.followed is None else self._load(self.followed).game.rules.dice

    def dice_to_keep(self) -> tuple[int, ...]:
        """The dice of the followed game's open roll that stay when the rest are thrown."""
        with self._lock:
            keep = None if self.followed is None else self._load(self.followed).likely_keep
            return keep.dice if keep else ()

    # Under the lock

    def _load(self, game_id: int, revision: int | None = None) -> LoadedGame:
        loaded = self._loaded.get(game_id, spare=self.followed)
        if loaded is None:
            raise UnknownGame
        if revision not in (None, loaded.game.revision):
            raise MovedOn
        return loaded

    def _takes_camera(self, loaded: LoadedGame, follow: Follow) -> bool:
        """A game that goes on without the camera is a table of its own from now on."""
        if follow is not False and loaded.saved.id == self.followed:
            return True
        place = loaded.saved.place
        takes = self.room().takes_camera(follow, place, loaded.names)
        if not takes:
            self._move(loaded, Place.apart(None) if place == HOME else place)
        return takes

    def _rematch_takes_camera(self, old: LoadedGame, begun: int | None) -> bool:
        """Where no table is set apart, programs rely on a new rematch being followed."""
        rival = self.room().rival(old.saved.place, old.names)
        if rival is None or rival.game in (old.saved.id, begun):
            return True
        return begun is None and rival.place == old.saved.place == HOME

    def _resume(self, loaded: LoadedGame, follow: Follow) -> Json:
        takes = self._takes_camera(loaded, follow)
        if takes:
            self.store.games.follow(loaded.saved.id)
            if loaded.saved.id == self.followed:
                return self._state(loaded)
        return self._open(loaded.saved.id, takes)

    def _open(self, game_id: int, followed: bool) -> Json:
        if followed:
            self.followed = game_id
            if self.tv and not self.room().is_club_night:
                self._set_tv(None)
        self._publish_all()
        return self._state(self._load(game_id))

    def _move(self, loaded: LoadedGame, place: Place) -> None:
        self.store.tables.move(loaded.saved.id, place)
        self._loaded.moved(loaded, place)

    def _set_tv(self, shown: str | None) -> None:
        self.store.tables.set_tv(shown)
        self.tv = shown
        self._publish_all()

    def _notice_a_second_table(self, loaded: LoadedGame) -> None:
        """Other people are playing the followed game while this one goes on."""
        if loaded.saved.place == HOME and loaded.saved.id != self.followed:
            holder = self.room().holder
            if holder and not holder.over and not share(holder, loaded.names):
                self._move(loaded, Place.apart(None))

    def _next_game(self, saved: SavedGame) -> int | None:
        """The game that is now being played where this finished one was."""
        if saved.place != HOME:
            return self.store.tables.newest_game(saved.place, unfinished=True)
        followed = None if self.followed is None else self._load(self.followed).saved
        goes_on = followed and followed.place == HOME and not followed.game.position.over
        return self.followed if goes_on else self.store.games.rematch(saved.id)

    def _adopt(self, loaded: LoadedGame, ruling: Ruling, tap: str | None = None) -> Json:
        taps = loaded.pending.taps if tap is None else (*loaded.pending.taps, tap)
        pending = Pending(loaded.pending.tapped, ruling.referee, taps[-TAPS_REMEMBERED:])
        self._loaded.commit(loaded, ruling.game, pending)
        for throw, counts in loaded.outcomes.news(ruling.referee.judge.traces.rolls(ruling.game)):
            self.on_outcome(throw, counts)
        return self._publish(loaded)

    def _state(self, loaded: LoadedGame) -> Json:
        game_id, game = loaded.saved.id, loaded.game
        state = view.game_view(loaded.saved, loaded.selection)
        state |= referee_view(loaded.referee, game_id, game)
        camera = self._camera.as_json() | ({"status": "needs_you"} if state["question"] else {})
        return state | {
            "sequence": self._sequence,
            "followed": self.followed,
            "rematch": self.store.games.rematch(game_id) if game.position.over else None,
            "name": loaded.saved.place.name,
            "own_table": loaded.saved.place != HOME,
            "next_game": self._next_game(loaded.saved) if game.position.over else None,
            "tv": "standings" if self.tv else "game",
            "solo": solo_view(self.store, loaded.saved),
            "turn_key": loaded.turn_key,
            "camera": camera,
            "notice": loaded.unsaved_throw or state["notice"],
        }

    def _publish(self, loaded: LoadedGame) -> Json:
        self._sequence += 1
        state = self._state(loaded)
        if screens := self.screens.by_game().get(loaded.saved.id):
            text = json.dumps(state)
            for screen in screens:
                screen.send(text)
        return state

    def _publish_all(self) -> None:
        self._sequence += 1
        for game_id in self.screens.by_game():
            self._publish(self._load(game_id))


def _ruling_on(loaded: LoadedGame, action: Action) -> Ruling:
    referee = loaded.referee
    if isinstance(action, Bank | Roll):
        moves = with_selection(loaded.selection, action)
        if isinstance(action, Roll) and (repeat := referee.on_typed_roll(loaded.game, moves)):
            return repeat
        game = loaded.game.play(*moves)
    else:
        game = loaded.game.act(action)
    return Ruling(referee.on_tap(game, action), game)

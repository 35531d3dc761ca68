"""The running table: the one writer. Every change is checked, committed and published here."""

import json
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from scorekeeper.game.actions import Action, Bank, Move, Roll
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Game
from scorekeeper.game.rules import Rules
from scorekeeper.game.selection import select, with_selection
from scorekeeper.game.table_moves import player_at
from scorekeeper.game.values import ALL_DICE
from scorekeeper.store.folder import StoreError
from scorekeeper.store.games import SavedGame
from scorekeeper.store.store import Store
from scorekeeper.table import scorecard, view
from scorekeeper.table.camera_state import CameraState, Health
from scorekeeper.table.loaded_game import LoadedGame, rematch_of
from scorekeeper.table.referee import Referee, Ruling
from scorekeeper.table.referee_view import referee_view
from scorekeeper.table.screens import Screen, Screens
from scorekeeper.table.view import Json
from scorekeeper.vision.throws import Activity, Throw

_GAMES_IN_MEMORY = 48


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
        self._lock = threading.Lock()
        self._loaded: dict[int, LoadedGame] = {}
        self._referee = Referee()
        self._unsaved_throw: str | None = None
        self._camera = CameraState()
        self.on_outcome: Callable[[Throw, tuple[int, ...] | None], None] = lambda *_: None
        self.on_logo: Callable[[int], None] = lambda face: None
        self._sequence = time.time_ns() // 1_000_000

    # Looking

    def state(self, game_id: int) -> Json:
        with self._lock:
            return self._state(self._load(game_id))

    def game(self, game_id: int) -> SavedGame:
        with self._lock:
            return self._load(game_id).saved

    def scorecard(self, game_id: int) -> Json:
        return {"rounds": scorecard.rounds(self.game(game_id).game.position)}

    def preview(self, game_id: int, move: Move) -> Json:
        with self._lock:
            loaded = self._load(game_id)
            position, selection = loaded.game.position, loaded.selection
        return view.preview(position, selection, move)

    def watch(self, game_id: int) -> Screen:
        with self._lock:
            state = self._state(self._load(game_id))
            screen = self.screens.add(game_id)
            screen.send(json.dumps(state))
            return screen

    # Taps

    def start(self, names: Sequence[str], rules: Rules, starter: int | None = 0) -> Json:
        with self._lock:
            return self._follow(self.store.games.add(Game.begin(names, rules, starter)).id)

    def rematch(self, game_id: int) -> Json:
        with self._lock:
            old = self._load(game_id).saved
            game, coached = rematch_of(old)
            if self.followed not in (None, game_id):
                newest = self._load(self.followed)
                if newest.game.revision == 0 and newest.game.position == game.position:
                    return self._state(newest)
            return self._follow(self.store.games.add(game, coached).id)

    def resume(self, game_id: int) -> Json:
        with self._lock:
            loaded = self._load(game_id)
            if game_id == self.followed:
                return self._state(loaded)
            self.store.games.follow(game_id)
            return self._follow(game_id)

    def delete(self, game_id: int) -> None:
        with self._lock:
            self.store.games.delete(self._load(game_id).saved.id)
            del self._loaded[game_id]
            for screen in self.screens.by_game().get(game_id, ()):
                screen.end("gone")
            if game_id == self.followed:
                self.followed, self._referee = None, Referee()
                self._publish_all()

    def act(self, game_id: int, action: Action, revision: int | None = None) -> Json:
        with self._lock:
            loaded = self._load(game_id, revision)
            if isinstance(action, Bank | Roll):
                game = loaded.game.play(*with_selection(loaded.selection, action))
            else:
                game = loaded.game.act(action)
            if game_id == self.followed:
                return self._adopt(loaded, Ruling(self._referee.on_tap(game, action), game))
            self._commit(loaded, game)
            return self._publish(loaded)

    def select(self, game_id: int, places: Sequence[int], revision: int | None = None) -> Json:
        with self._lock:
            loaded = self._load(game_id, revision)
            if select(loaded.game.position, places) is None:
                raise IllegalMove("There is no roll to pick dice from.")
            loaded.tapped = places
            return self._publish(loaded)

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
            ruling = self._referee.on_throw(loaded.game, throw, loaded.tapped_dice)
            try:
                self._adopt(loaded, ruling)
            except StoreError as error:
                self._unsaved_throw = f"That throw was not counted. {error}"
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
            if game_id != self.followed:
                raise IllegalMove("The camera is not following this game, so nothing is asked.")
            ruling = self._referee.answer(loaded.game, choice, dice, loaded.tapped_dice)
            return self._adopt(loaded, ruling)

    def set_camera_status(self, status: str, message: str = "", demo: bool = False) -> None:
        health = Health.OFF if status == "none" else Health.OK
        activity = Activity(status) if status in list(Activity) else Activity.READY
        self.set_camera(CameraState(health, message, activity, status == "paused", demo=demo))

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

    def dice_to_keep(self) -> tuple[int, ...]:
        """The dice of the followed game's open roll that stay when the rest are thrown."""
        with self._lock:
            keep = None if self.followed is None else self._load(self.followed).likely_keep
            return keep.dice if keep else ()

    # Under the lock

    def _load(self, game_id: int, revision: int | None = None) -> LoadedGame:
        loaded = self._loaded.pop(game_id, None)
        if loaded is None:
            saved = self.store.games.load(game_id)
            if saved is None:
                raise UnknownGame
            loaded = LoadedGame(saved)
        self._loaded[game_id] = loaded
        if len(self._loaded) > _GAMES_IN_MEMORY:
            del self._loaded[next(key for key in self._loaded if key != self.followed)]
        if revision not in (None, loaded.game.revision):
            raise MovedOn
        return loaded

    def _follow(self, game_id: int) -> Json:
        self.followed, self._referee = game_id, Referee()
        self._publish_all()
        return self._state(self._load(game_id))

    def _adopt(self, loaded: LoadedGame, ruling: Ruling) -> Json:
        self._commit(loaded, ruling.game)
        self._referee, self._unsaved_throw = ruling.referee, None
        return self._publish(loaded)

    def _commit(self, loaded: LoadedGame, game: Game) -> None:
        if game is loaded.game:
            return
        self.store.games.save(loaded.saved.id, loaded.game, game)
        if game.position.turn is not loaded.game.position.turn:
            loaded.tapped = None
        loaded.saved = replace(loaded.saved, game=game)

    def _state(self, loaded: LoadedGame) -> Json:
        followed = loaded.saved.id == self.followed
        passing = referee_view(self._referee if followed else Referee())
        if followed and self._unsaved_throw:
            passing["notice"] = self._unsaved_throw
        camera = self._camera.as_json()
        if passing["question"]:
            camera["status"] = "needs_you"
        return (
            view.game_view(loaded.saved, loaded.selection)
            | {"sequence": self._sequence, "followed": self.followed, "camera": camera}
            | passing
        )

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

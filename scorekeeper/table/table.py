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
from scorekeeper.store.saved_game import HOME
from scorekeeper.store.store import Store
from scorekeeper.table import scorecard, view
from scorekeeper.table.camera_state import CameraState
from scorekeeper.table.club import Follow, Room
from scorekeeper.table.loaded_game import LoadedGame, LoadedGames
from scorekeeper.table.next_round import Drawn, unfinished
from scorekeeper.table.outcomes import Counts
from scorekeeper.table.pending import TAPS_REMEMBERED, Pending
from scorekeeper.table.places import Places
from scorekeeper.table.referee import Ruling
from scorekeeper.table.referee_view import picture, referee_view
from scorekeeper.table.screens import Screen, Screens
from scorekeeper.table.solo import solo_view
from scorekeeper.table.view import Json
from scorekeeper.vision.known_faces import KnownFaces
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
        self._lock = threading.Lock()
        self._loaded = LoadedGames(store.games)
        self._places = Places(store, self._loaded, self._publish_all)
        self._camera = CameraState()
        self.on_outcome: Callable[[Throw, Counts], None] = lambda throw, counts: None
        """Hears, under the lock, each time that a recent throw becomes something else."""
        self.on_logo: Callable[[int], None] = lambda face: None
        """Hears what the players say that the logo face is worth."""
        self.known_faces = KnownFaces()
        """They outlast a game, but not the server."""
        self._sequence = time.time_ns() // 1_000_000

    # Looking

    @property
    def followed(self) -> int | None:
        return self._places.followed

    @property
    def tv(self) -> str | None:
        return self._places.tv

    def state(self, game_id: int) -> Json:
        with self._lock:
            return self._state(self._load(game_id))

    def game(self, game_id: int) -> SavedGame:
        with self._lock:
            return self._load(game_id).saved

    def room(self) -> Room:
        return self._places.room()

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
            return self._state(self._load(self._places.start(game, name, follow)))

    def rematch(self, game_id: int, follow: Follow | None = None) -> Json:
        with self._lock:
            return self._state(self._load(self._places.rematch(self._load(game_id), follow)))

    def resume(self, game_id: int, follow: Follow = True) -> Json:
        with self._lock:
            return self._state(self._load(self._places.resume(self._load(game_id), follow)))

    def start_round(self, drawn: Sequence[Drawn], rules: Rules, end_unfinished: bool) -> list[int]:
        with self._lock:
            busy = [self._load(at.game) for at in unfinished(self.room(), drawn, end_unfinished)]
            for loaded in busy:
                self._adopt(loaded, _ruling_on(loaded, End()))
            return self._places.start_round(drawn, rules)

    def name_table(self, game_id: int, name: str | None) -> Json:
        with self._lock:
            self._places.rename(self._load(game_id).saved, name)
            return self._state(self._load(game_id))

    def set_tv(self, shown: str | None) -> None:
        with self._lock:
            self._places.set_tv(shown)

    def delete(self, game_id: int) -> None:
        with self._lock:
            if not self._loaded.delete(game_id):
                raise UnknownGame
            for screen in self.screens.by_game().get(game_id, ()):
                screen.end("gone")
            if game_id == self.followed:
                self._places.followed = None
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
            self._places.notice_a_second_table(loaded)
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

    def set_live_chances(self, game_id: int, live: bool) -> Json:
        with self._lock:
            loaded = self._load(game_id)
            self.store.games.set_live_chances(game_id, live)
            loaded.saved = replace(loaded.saved, live_chances=live)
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
                self._publish_all(of_the_camera=True)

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

    def _adopt(self, loaded: LoadedGame, ruling: Ruling, tap: str | None = None) -> Json:
        taps = loaded.pending.taps if tap is None else (*loaded.pending.taps, tap)
        pending = Pending(loaded.pending.tapped, ruling.referee, taps[-TAPS_REMEMBERED:])
        self._loaded.commit(loaded, ruling.game, pending)
        judge = ruling.referee.judge
        rolls = judge.traces.rolls(ruling.game)
        for throw, counts in loaded.outcomes.news(rolls):
            self.on_outcome(throw, counts)
        self.known_faces = self.known_faces.after(loaded.outcomes.faces(judge.counted, rolls))
        return self._publish(loaded)

    def _state(self, loaded: LoadedGame) -> Json:
        game_id, game = loaded.saved.id, loaded.game
        state = view.game_view(loaded.saved, loaded.selection)
        state |= referee_view(loaded.referee, game_id, game)
        seen = CameraState() if self._places.has_no_camera(loaded.saved) else self._camera
        camera = seen.as_json() | ({"status": "needs_you"} if state["question"] else {})
        return state | {
            "sequence": self._sequence,
            "followed": self.followed,
            "rematch": self.store.games.rematch(game_id) if game.position.over else None,
            "name": loaded.saved.place.name,
            "own_table": loaded.saved.place != HOME,
            "next_game": self._places.next_game(loaded.saved) if game.position.over else None,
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

    def _publish_all(self, of_the_camera: bool = False) -> None:
        self._sequence += 1
        for game_id in self.screens.by_game():
            loaded = self._load(game_id)
            if not (of_the_camera and self._places.has_no_camera(loaded.saved)):
                self._publish(loaded)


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

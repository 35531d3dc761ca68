"""The screens that are watching, each with the states that it has yet to be sent."""

import threading
from collections import deque
from dataclasses import dataclass, field
from typing import Literal

MAX_SCREENS = 64
"""A club's 40, and room for the streams that sleeping phones leave behind."""
_BACKLOG = 16
"""States are whole, so a screen that falls behind can skip the older ones."""

Ending = Literal["closed", "gone"]


@dataclass(eq=False)
class Screen:
    game_id: int
    ended: Ending | None = None
    _states: deque[str] = field(default_factory=lambda: deque(maxlen=_BACKLOG))
    _news: threading.Event = field(default_factory=threading.Event)

    def send(self, state: str) -> None:
        self._states.append(state)
        self._news.set()

    def end(self, how: Ending) -> None:
        self.ended = how
        self._news.set()

    def wait(self, seconds: float) -> list[str]:
        """The states sent since the last call; none if the time ran out or the screen ended."""
        self._news.wait(seconds)
        self._news.clear()
        return [self._states.popleft() for _ in range(len(self._states))]


class Screens:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._screens: list[Screen] = []

    def add(self, game_id: int) -> Screen:
        with self._lock:
            if len(self._screens) == MAX_SCREENS:
                self._screens.pop(0).end("closed")
            self._screens.append(Screen(game_id))
            return self._screens[-1]

    def remove(self, screen: Screen) -> None:
        with self._lock:
            self._screens = [other for other in self._screens if other is not screen]

    def by_game(self) -> dict[int, list[Screen]]:
        watching: dict[int, list[Screen]] = {}
        with self._lock:
            for screen in self._screens:
                if not screen.ended:
                    watching.setdefault(screen.game_id, []).append(screen)
        return watching

    def close_all(self) -> None:
        with self._lock:
            for screen in self._screens:
                screen.end("closed")

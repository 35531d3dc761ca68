"""Limits how fast pairing codes can be guessed."""

import threading
import time
from collections.abc import Callable

WINDOW_SECONDS = 60
GUESSES_A_DEVICE = 5
GUESSES_IN_ALL = 30
"""A guest can change address at will, so there is a limit for the whole network too."""


class GuessLimit:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._wrong: list[tuple[float, str]] = []

    def allow(self, address: str, right: bool) -> bool:
        """Counts a guess. Past the limit even a right one is refused, or it would tell."""
        with self._lock:
            now = self._clock()
            self._wrong = [guess for guess in self._wrong if guess[0] > now - WINDOW_SECONDS]
            own = sum(guesser == address for _, guesser in self._wrong)
            if own >= GUESSES_A_DEVICE or len(self._wrong) >= GUESSES_IN_ALL:
                return False
            if not right:
                self._wrong.append((now, address))
            return True

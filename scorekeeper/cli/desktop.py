"""What the table asks of the computer that it runs on: a browser, and no sleep during a game."""

import os
import sys
import time
import webbrowser
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from threading import Thread

AWAKE_AFTER_PLAY_S = 3600
"""Long enough for a meal in the middle of a game, or a talk before the next."""


def at_a_desktop() -> bool:
    """Whether a person has started us at this computer's own screen."""
    has_screen = sys.platform in ("win32", "darwin") or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY")
    )
    at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return has_screen and at_terminal and "SSH_CONNECTION" not in os.environ


def open_browser(url: str) -> Thread:
    """Opening some browsers lasts until they are closed."""
    thread = Thread(target=webbrowser.open, args=(url,), name="browser", daemon=True)
    thread.start()
    return thread


def _no_sleep() -> AbstractContextManager[object]:
    from wakepy import keep  # not before it is needed, so the table starts sooner

    # A Pi with no desktop has nothing to ask, and never sleeps.
    return keep.running(on_fail="pass")


class StayAwake:
    """Keeps the computer running from the start, and for an hour after anything was played."""

    def __init__(
        self,
        no_sleep: Callable[[], AbstractContextManager[object]] = _no_sleep,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._no_sleep, self._clock = no_sleep, clock
        self._held: ExitStack | None = None
        self._progress: object = None
        self._until = clock() + AWAKE_AFTER_PLAY_S

    def note(self, progress: object) -> None:
        """Call it now and then, with a value that changes whenever someone plays."""
        if progress != self._progress:
            self._progress, self._until = progress, self._clock() + AWAKE_AFTER_PLAY_S
        if self._clock() >= self._until:
            self.close()
        elif self._held is None:
            self._held = ExitStack()
            self._held.enter_context(self._no_sleep())

    def close(self) -> None:
        if self._held:
            self._held.close()
        self._held = None

"""Set-up in use, and its trial throws. While either goes on, nothing is scored."""

import time
from collections import deque

from scorekeeper.vision.reading import Frame
from scorekeeper.vision.throws import TableInView
from scorekeeper.vision.trial_throw import TrialResult, judge_throw, judge_without_throw

TEST_WAIT_S = 12.0
"""How long a test waits for a throw, before it judges whatever is in view."""
PAGE_SILENT_S = 6.0
"""A set-up page that has not been heard from for this long has been left."""

_MOST_PAGES = 50


class SetUp:
    """Not thread-safe: the camera loop's lock guards it."""

    def __init__(self) -> None:
        self.verdict: TrialResult | None = None
        self._pages: dict[str, float] = {}
        self._ended: deque[str] = deque(maxlen=_MOST_PAGES)
        self._test_until: float | None = None

    @property
    def open(self) -> bool:
        return bool(self._pages)

    @property
    def testing(self) -> bool:
        return self._test_until is not None

    def stay(self, page: str) -> None:
        """A page that was sent away stays away, though it may still be open on the laptop."""
        if page in self._pages or (page not in self._ended and len(self._pages) < _MOST_PAGES):
            self._pages[page] = time.monotonic()

    def leave(self, page: str | None) -> None:
        """With no page named, every page leaves."""
        for leaving in list(self._pages) if page is None else [page]:
            self._pages.pop(leaving, None)
            if leaving:
                self._ended.append(leaving)
        if not self._pages:
            self.end_test()

    def drop_silent_pages(self) -> None:
        for page, heard_at in list(self._pages.items()):
            if time.monotonic() - heard_at > PAGE_SILENT_S:
                del self._pages[page]
                if not self._pages:
                    self.end_test()

    def start_test(self) -> None:
        self.verdict, self._test_until = None, time.monotonic() + TEST_WAIT_S

    def end_test(self) -> None:
        self.verdict = self._test_until = None

    def see(self, frame: Frame, sight: TableInView, dice_in_play: int) -> None:
        """Every throw is a trial, whether or not a test was asked for."""
        if sight.throw and sight.throw.dice:
            self.verdict, self._test_until = judge_throw(frame, sight.throw, dice_in_play), None
        elif self._test_until is not None and time.monotonic() > self._test_until:
            self.verdict, self._test_until = judge_without_throw(frame, sight.dice), None

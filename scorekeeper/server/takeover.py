"""Which phone is the camera, when several have the camera page open."""

import time
from collections import deque
from collections.abc import Callable
from enum import StrEnum
from threading import Lock

FREE_AFTER_S = 1.5
"""A phone that has been silent this long makes way for a page that someone has just opened."""

_PAGES_REMEMBERED = 64


class Standing(StrEnum):
    FILMING = "filming"
    OTHER_PHONE = "other_phone"
    OTHER_CAMERA = "other_camera"


class Takeover:
    """Opening the page asks for a place that is free. Only a tap takes one that is not."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = Lock()
        self._holders: deque[str] = deque(maxlen=_PAGES_REMEMBERED)
        self._heard_at = float("-inf")

    @property
    def holder(self) -> str | None:
        return self._holders[-1] if self._holders else None

    def offer(self, page: str, tapped: bool) -> bool:
        """Notes a picture from this page. True if the page has just become the camera."""
        with self._lock:
            now = self._clock()
            # A page that had the place before and wakes from sleep was not opened just now.
            takes = tapped or (page not in self._holders and now - self._heard_at > FREE_AFTER_S)
            if takes:
                self._holders.append(page)
            if page == self.holder:
                self._heard_at = now
            return takes

    def standing(self, page: str, phone_in_use: bool) -> Standing:
        if not phone_in_use:
            return Standing.OTHER_CAMERA
        return Standing.FILMING if page == self.holder else Standing.OTHER_PHONE

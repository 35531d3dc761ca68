"""Frames to throws."""

from scorekeeper.vision.watcher.watcher import (
    HAND_SEARCH_S,
    IDLE_LOOK_S,
    SIZE_RANGE,
    USUAL_DIE,
    Watcher,
    throws_in,
)

__all__ = ["HAND_SEARCH_S", "IDLE_LOOK_S", "SIZE_RANGE", "USUAL_DIE", "Watcher", "throws_in"]

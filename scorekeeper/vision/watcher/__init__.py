"""Frames to throws."""

from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.watcher import DEFAULTS, Watcher, throws_in

HAND_SEARCH_S = DEFAULTS.search_s
IDLE_LOOK_S = DEFAULTS.idle_look_s
SIZE_RANGE = DEFAULTS.size_range
USUAL_DIE = DEFAULTS.usual_die

__all__ = [
    "HAND_SEARCH_S",
    "IDLE_LOOK_S",
    "SIZE_RANGE",
    "USUAL_DIE",
    "Settings",
    "Watcher",
    "throws_in",
]

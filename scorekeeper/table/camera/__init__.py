"""Running a camera for a table."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """The controls need OpenCV, which the table opens without, so they load when asked for."""
    if name not in ("Camera", "DemoSource", "NONE"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.controls"), name)

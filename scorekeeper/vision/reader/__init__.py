"""One picture to dice."""

from scorekeeper.vision.reader.reader import Reader

__all__ = ["Reader"]

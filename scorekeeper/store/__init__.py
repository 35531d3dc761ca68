"""Games and settings on disk, in SQLite."""

"""Trains the reader's networks: `python -m models.training --help`."""

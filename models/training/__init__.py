"""Trains the locator and the classifier: `python -m models.training --help`."""

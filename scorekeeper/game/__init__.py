"""Farkle itself: rules, scoring, turns and odds. No I/O, clock or threads."""

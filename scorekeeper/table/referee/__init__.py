"""Throws to moves, questions and offers."""

from scorekeeper.table.referee.referee import MOST_WAITING, Referee, Ruling

__all__ = ["MOST_WAITING", "Referee", "Ruling"]

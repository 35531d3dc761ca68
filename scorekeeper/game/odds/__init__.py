"""The solvers and the coach."""

from scorekeeper.game.odds.turn import (
    Floats,
    LongRun,
    Rolls,
    Solution,
    Stakes,
    farkle_cost,
    long_run,
    rolls_of,
    solve,
)

__all__ = [
    "Floats",
    "LongRun",
    "Rolls",
    "Solution",
    "Stakes",
    "farkle_cost",
    "long_run",
    "rolls_of",
    "solve",
]

"""Turns named clues into probabilities, with weights that `calibration.thresholds` has fitted."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

Clues = Mapping[str, float]

_MOST_LOG_ODDS = 12


def log_odds(probability: float) -> float:
    least = math.exp(-_MOST_LOG_ODDS)
    return math.log(max(probability, least) / max(1 - probability, least))


def chance(weights: Clues, clues: Clues) -> float:
    total = weights["bias"] + sum(weights.get(name, 0) * clue for name, clue in clues.items())
    return (1 + math.tanh(total / 2)) / 2


@dataclass(frozen=True)
class Calibration:
    """For each question, what each clue adds to the log odds of a yes."""

    die: Clues
    """Is this a die, going by itself?"""
    company: Clues
    """Is it one, given the other dice in the picture?"""
    face: Clues
    """Is its top face read right?"""
    complete: Clues
    """Was every die at least noticed?"""
    followed: Clues
    """Do several looks at one die read it right together?"""

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        return cls(**json.loads(path.read_bytes()))

"""Refusals. Each message is a sentence for a player."""

from collections.abc import Mapping


class IllegalMove(Exception):
    """A well-formed request that the rules, or the state of the game, do not allow."""


class ChoiceNeeded(IllegalMove):
    """An action that must say how the game goes on. `choices` has labels by id, likeliest first."""

    def __init__(self, question: str, choices: Mapping[str, str]) -> None:
        super().__init__(question)
        self.choices = choices

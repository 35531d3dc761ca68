"""Dice, points and names as they arrive from outside, with their limits."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.names import is_visible, name_key

ALL_DICE = 6
FACES = range(1, 7)
MAX_POINTS = 1_000_000
MAX_NAME_LENGTH = 40
MAX_NOTE_LENGTH = 80
MIN_PLAYERS = 1
MAX_PLAYERS = 20

STORED = object()
"""The validation context of a value that was accepted once, perhaps by an earlier release."""


class Value(BaseModel):
    """Frozen, and refuses keys that it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def checked_dice(dice: object) -> object:
    if not isinstance(dice, list | tuple):
        raise ValueError("Dice come as a list, such as [1, 5, 2].")
    if any(type(die) is not int or die not in FACES for die in dice):
        raise ValueError("Each die must be a whole number from 1 to 6.")
    if not 1 <= len(dice) <= ALL_DICE:
        raise IllegalMove(f"Farkle is played with one to six dice, not {len(dice)}.")
    return dice


def _clean_text(typed: str, what: str, longest: int) -> str:
    text = unicodedata.normalize("NFC", " ".join(typed.split()))
    if len(text) > longest:
        raise ValueError(f"A {what} can have at most {longest} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise ValueError(f"A {what} cannot hold control characters.")
    return text


def _clean_name(typed: str, info: ValidationInfo) -> str:
    if info.context is STORED:
        return typed
    name = _clean_text(typed, "name", MAX_NAME_LENGTH)
    if not is_visible(name):
        raise ValueError("A name needs at least one character that can be seen.")
    return name


def _clean_note(typed: str, info: ValidationInfo) -> str:
    return typed if info.context is STORED else _clean_text(typed, "note", MAX_NOTE_LENGTH)


def name_clash(names: Iterable[str], bearers: str = "players") -> str | None:
    """Why these cannot be the names at one table, if two are the same."""
    seen = set()
    for name in names:
        if name_key(name) in seen:
            return f"Two {bearers} cannot both be called {name}."
        seen.add(name_key(name))
    return None


def _checked_line_up(names: tuple[str, ...]) -> tuple[str, ...]:
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise ValueError(f"A game takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {len(names)}.")
    if clash := name_clash(names):
        raise ValueError(clash)
    return names


Dice = Annotated[tuple[int, ...], BeforeValidator(checked_dice)]
Index = Annotated[int, Field(strict=True, ge=0)]
Points = Annotated[int, Field(strict=True, ge=0, le=MAX_POINTS)]
Name = Annotated[str, AfterValidator(_clean_name)]
Note = Annotated[str, AfterValidator(_clean_note)]
LineUp = Annotated[tuple[Name, ...], AfterValidator(_checked_line_up)]


class Team(Value):
    name: Name
    players: tuple[Index, ...]


def teams_fault(teams: Sequence[Team], names: Sequence[str]) -> str | None:
    """Why these teams cannot share those seats."""
    if len(teams) < 2:
        return "A team game needs two teams or more."
    seated = [player for team in teams for player in team.players]
    if any(player >= len(names) for player in seated):
        return "A team names a player who has no seat. Players are counted from 0."
    for player, name in enumerate(names):
        if seated.count(player) != 1:
            return f"{name} must be on exactly one team."
    if empty := next((team for team in teams if not team.players), None):
        return f"{empty.name} has no players."
    return name_clash((team.name for team in teams), "teams")

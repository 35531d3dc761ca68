"""A rule set: a preset with any house rules on top, as one value."""

import re
from math import gcd
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator, ValidationInfo, model_validator

from scorekeeper.game.presets import DEFAULT_PRESET as DEFAULT_PRESET
from scorekeeper.game.presets import PRESETS
from scorekeeper.game.values import ALL_DICE, MAX_POINTS, STORED, Name, Points, Value

MULTIPLES = tuple(f"x{times}" for times in range(2, 11))
PRESET_NAMES = {key: preset.name for key, preset in PRESETS.items()}
MAX_ROUNDS = 100
_LEAST_SCORE = 50
_AMOUNTS = (
    *("three_ones", "four_of_a_kind", "five_of_a_kind", "six_of_a_kind", "full_house"),
    *("straight", "low_straight", "high_straight", "three_pairs", "four_and_pair"),
    *("two_triplets", "nothing_in_six", "three_farkles"),
)


def _is_points(value: Any) -> bool:
    return type(value) is int and 0 <= value <= MAX_POINTS


def _points_or_bonus(value: Any) -> Any:
    if _is_points(value):
        return value
    bonus = isinstance(value, str) and re.fullmatch(r"\+[0-9]{1,7}", value)
    if bonus and _is_points(int(value)):
        return f"+{int(value)}"
    raise ValueError(
        f'must be a whole number from 0 to {MAX_POINTS:,}, or a bonus on the triple, as in "+250"'
    )


def _five_or_six(value: Any) -> Any:
    if type(value) is int and value in (5, 6):
        return value
    raise ValueError("must be 5 or 6")


def _points_or_multiple(value: Any) -> Any:
    if value in MULTIPLES or _is_points(value):
        return value
    raise ValueError(f'must be a whole number from 0 to {MAX_POINTS:,}, or "x2" to "x10"')


PointsOrMultiple = Annotated[int | str, PlainValidator(_points_or_multiple)]


class Rules(Value):
    """A number of 0 turns its rule off. `name` is what a table calls its own set.

    Rules are stored whole, and read back without their preset. So a rule added here needs a
    default, which says how games were played before it existed and must never change.
    """

    preset: str
    name: Name | None = None
    target: Points
    opening: Points
    minimum_bank: Points
    three_ones: Points
    four_of_a_kind: PointsOrMultiple
    five_of_a_kind: PointsOrMultiple
    six_of_a_kind: PointsOrMultiple
    straight: Points
    three_pairs: Points
    four_and_pair: Points
    two_triplets: Points
    low_straight: Points
    high_straight: Points
    nothing_in_six: Points
    hot_dice: Literal["may", "must", "must_if_one_roll"]
    three_farkles: Points
    ending: Literal["last_round", "at_once", "equal_turns"]
    carry_over: Literal["off", "poker_pass", "piggyback"]
    dice: Annotated[int, PlainValidator(_five_or_six)] = ALL_DICE
    rounds: Annotated[int, Field(strict=True, ge=0, le=MAX_ROUNDS)] = 0
    overshoot: Literal["allowed", "bust"] = "allowed"
    full_house: Annotated[int | str, PlainValidator(_points_or_bonus)] = 0
    instant_win: Literal["off", "all_ones", "all_alike"] = "off"

    @model_validator(mode="before")
    @classmethod
    def _on_top_of_preset(cls, given: object, info: ValidationInfo) -> object:
        if info.context is STORED:
            return given
        overrides = {"preset": given} if isinstance(given, str) else given
        if not isinstance(overrides, dict):
            raise ValueError("Rules are a preset's name, or an object of house rules.")
        preset = overrides.get("preset", DEFAULT_PRESET)
        if not isinstance(preset, str) or preset not in PRESETS:
            raise ValueError(f"There is no preset {preset!r:.40}. Choose {', '.join(PRESETS)}.")
        if unknown := sorted(overrides.keys() - cls.model_fields.keys()):
            raise ValueError(f"There is no house rule called {unknown[0]!r:.40}.")
        return {"preset": preset, **PRESETS[preset].values, **overrides}

    @model_validator(mode="after")
    def _playable(self, info: ValidationInfo) -> "Rules":
        if info.context is not STORED and (clash := self._clash()):
            raise ValueError(clash)
        return self

    def _clash(self) -> str | None:
        if self.overshoot == "allowed":
            return None
        if not self.target:
            return "An exact finish needs a target to hit. Set one, or allow going past it."
        if (least := self.least_bank(on_board=False)) > self.target:
            return (
                f"A first bank must be at least {least:,}, which would always go past "
                f"the exact target of {self.target:,}."
            )
        amounts = (getattr(self, key) for key in _AMOUNTS)
        step = gcd(_LEAST_SCORE, *(int(each) for each in amounts if each not in MULTIPLES))
        if self.target % step:
            return f"Totals go up in steps of {step}, so nobody could hit {self.target:,} exactly."
        return None

    @classmethod
    def of(cls, preset: str = DEFAULT_PRESET, **house_rules: object) -> "Rules":
        return cls.model_validate({"preset": preset, **house_rules})

    def reached_by(self, total: int) -> bool:
        return 0 < self.target <= total

    def busts(self, total: int, points: int) -> bool:
        """Whether these points would take that total past a target that must be hit exactly."""
        return self.overshoot == "bust" and total + points > self.target

    def wins_outright(self, roll: tuple[int, ...]) -> bool:
        alike = len(roll) == self.dice and len(set(roll)) == 1
        return alike and self.instant_win in ("all_alike", "all_ones" if roll[0] == 1 else None)

    def least_bank(self, on_board: bool) -> int:
        return max(self.minimum_bank, 0 if on_board else self.opening)

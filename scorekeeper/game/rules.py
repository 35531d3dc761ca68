"""A rule set: a preset with any house rules on top, as one value."""

from typing import Annotated, Any, Literal

from pydantic import PlainValidator, ValidationInfo, model_validator

from scorekeeper.game.values import MAX_POINTS, STORED, Name, Points, Value

MULTIPLES = tuple(f"x{times}" for times in range(2, 11))
DEFAULT_PRESET = "play-in"
PRESET_NAMES = {"play-in": "Play-in", "bone": "Bone", "zilch": "Zilch"}

_PLAY_IN = {
    "target": 10_000,
    "opening": 500,
    "minimum_bank": 0,
    "three_ones": 300,
    "four_of_a_kind": 1000,
    "five_of_a_kind": 2000,
    "six_of_a_kind": 3000,
    "straight": 1500,
    "three_pairs": 1500,
    "four_and_pair": 1500,
    "two_triplets": 2500,
    "low_straight": 0,
    "high_straight": 0,
    "nothing_in_six": 0,
    "hot_dice": "may",
    "three_farkles": 0,
    "ending": "last_round",
    "carry_over": "off",
}
_DOUBLING = _PLAY_IN | {
    "opening": 0,
    "three_ones": 1000,
    "four_of_a_kind": "x2",
    "five_of_a_kind": "x4",
    "two_triplets": 0,
}
_PRESETS = {
    "play-in": _PLAY_IN,
    "bone": _DOUBLING | {"four_and_pair": 0, "hot_dice": "must_if_one_roll"},
    "zilch": _DOUBLING
    | {"minimum_bank": 300, "six_of_a_kind": "x8", "nothing_in_six": 500, "three_farkles": 500},
}


def _points_or_multiple(value: Any) -> Any:
    if value in MULTIPLES or (type(value) is int and 0 <= value <= MAX_POINTS):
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
    ending: Literal["last_round", "at_once"]
    carry_over: Literal["off", "poker_pass", "piggyback"]

    @model_validator(mode="before")
    @classmethod
    def _on_top_of_preset(cls, given: object, info: ValidationInfo) -> object:
        if info.context is STORED:
            return given
        overrides = {"preset": given} if isinstance(given, str) else given
        if not isinstance(overrides, dict):
            raise ValueError("Rules are a preset's name, or an object of house rules.")
        preset = overrides.get("preset", DEFAULT_PRESET)
        if not isinstance(preset, str) or preset not in _PRESETS:
            raise ValueError(f"There is no preset {preset!r:.40}. Choose {', '.join(_PRESETS)}.")
        if unknown := sorted(overrides.keys() - cls.model_fields.keys()):
            raise ValueError(f"There is no house rule called {unknown[0]!r:.40}.")
        return {"preset": preset} | _PRESETS[preset] | overrides

    @classmethod
    def of(cls, preset: str = DEFAULT_PRESET, **house_rules: object) -> "Rules":
        return cls.model_validate({"preset": preset, **house_rules})

    def reached_by(self, total: int) -> bool:
        return 0 < self.target <= total

    def least_bank(self, on_board: bool) -> int:
        return max(self.minimum_bank, 0 if on_board else self.opening)

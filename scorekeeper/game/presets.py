"""The rule sets that come with the scorekeeper."""

from collections.abc import Mapping
from dataclasses import dataclass

DEFAULT_PRESET = "play-in"


@dataclass(frozen=True)
class Preset:
    name: str
    about: str
    values: Mapping[str, object]
    title: str | None = None
    """For a name that tells a newcomer nothing."""


_PLAY_IN: dict[str, object] = {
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
    "six_of_a_kind": "x8",
    "four_and_pair": 0,
    "two_triplets": 0,
}

PRESETS = {
    "play-in": Preset(
        "Play-in",
        "The chart in the common boxed game: three 1s pay 300, and it takes 500 to open.",
        _PLAY_IN,
        title="Boxed Farkle",
    ),
    "bone": Preset(
        "Bone",
        "Three 1s pay 1,000, a fourth and a fifth alike each double a set, and any bank opens.",
        _DOUBLING | {"six_of_a_kind": 3000, "hot_dice": "must_if_one_roll"},
        title="Doubling sets",
    ),
    "zilch": Preset(
        "Zilch",
        "Bank 300 or more. Six dice with no score pay 500, and three farkles in a row cost 500.",
        _DOUBLING
        | {"minimum_bank": 300, "four_and_pair": 1500, "nothing_in_six": 500, "three_farkles": 500},
    ),
    "ten-thousand": Preset(
        "Dice 10,000",
        "It takes 1,000 to open, sets double, and a full house pays 1,500.",
        _DOUBLING | {"opening": 1000, "three_pairs": 1000, "full_house": 1500},
    ),
    "kingdom-come": Preset(
        "Kingdom Come",
        "The video game's tavern dice: the first to 4,000 wins, and runs of five score.",
        _DOUBLING
        | {"target": 4000, "ending": "at_once"}
        | {"three_pairs": 0, "low_straight": 500, "high_straight": 750},
    ),
    "ten-rounds": Preset(
        "Ten rounds",
        "As in many apps: the best total after ten rounds wins. Bank 300 or more.",
        _DOUBLING
        | {"target": 0, "rounds": 10, "minimum_bank": 300, "three_farkles": 500}
        | {"five_of_a_kind": "x3", "six_of_a_kind": "x4", "three_pairs": 750},
    ),
    "five-thousand": Preset(
        "Five dice to 5,000",
        "A short game with five dice: only 1s, 5s, triples and 1 to 5 score.",
        _DOUBLING
        | {"dice": 5, "target": 5000, "opening": 350, "low_straight": 1500}
        | {"straight": 0, "three_pairs": 0}
        | {"four_of_a_kind": 0, "five_of_a_kind": 0, "six_of_a_kind": 0},
    ),
}

import pytest

from scorekeeper.game.chart import describe
from scorekeeper.game.options import GROUPS, OPTIONS
from scorekeeper.game.rules import Rules

SHEETS = {
    "target": (10000, 10000, 10000),
    "opening": (500, 0, 0),
    "minimum_bank": (0, 0, 300),
    "three_ones": (300, 1000, 1000),
    "four_of_a_kind": (1000, "x2", "x2"),
    "five_of_a_kind": (2000, "x4", "x4"),
    "six_of_a_kind": (3000, 3000, "x8"),
    "straight": (1500, 1500, 1500),
    "three_pairs": (1500, 1500, 1500),
    "four_and_pair": (1500, 0, 1500),
    "two_triplets": (2500, 0, 0),
    "low_straight": (0, 0, 0),
    "high_straight": (0, 0, 0),
    "nothing_in_six": (0, 0, 500),
    "hot_dice": ("may", "must_if_one_roll", "may"),
    "three_farkles": (0, 0, 500),
    "ending": ("last_round",) * 3,
    "carry_over": ("off",) * 3,
    "dice": (6,) * 3,
    "rounds": (0,) * 3,
    "overshoot": ("allowed",) * 3,
    "full_house": (0,) * 3,
    "instant_win": ("off",) * 3,
}
MORE_PRESETS = ["ten-thousand", "kingdom-come", "ten-rounds", "five-thousand"]
MORE_SHEETS = {
    "dice": (6, 6, 6, 5),
    "three_ones": (1000,) * 4,
    "four_of_a_kind": ("x2", "x2", "x2", 0),
    "five_of_a_kind": ("x4", "x4", "x3", 0),
    "six_of_a_kind": ("x8", "x8", "x4", 0),
    "straight": (1500, 1500, 1500, 0),
    "low_straight": (0, 500, 0, 1500),
    "high_straight": (0, 750, 0, 0),
    "three_pairs": (1000, 0, 750, 0),
    "full_house": (1500, 0, 0, 0),
    "opening": (1000, 0, 0, 350),
    "minimum_bank": (0, 0, 300, 0),
    "three_farkles": (0, 0, 500, 0),
    "target": (10000, 4000, 0, 5000),
    "rounds": (0, 0, 10, 0),
    "ending": ("last_round", "at_once", "last_round", "last_round"),
}
OFF = dict.fromkeys(SHEETS, 0) | {
    "hot_dice": "may",
    "carry_over": "off",
    "overshoot": "allowed",
    "instant_win": "off",
}


@pytest.mark.parametrize(("column", "preset"), list(enumerate(MORE_PRESETS)))
def test_the_later_presets_are_their_sheets_and_nothing_more(column, preset):
    expected = OFF | {key: values[column] for key, values in MORE_SHEETS.items()}
    assert describe(Rules.of(preset))["values"] == {"preset": preset, **expected}


@pytest.mark.parametrize(
    ("house_rules", "why"),
    [
        ({"overshoot": "bust", "target": 0}, "An exact finish needs a target"),
        ({"overshoot": "bust", "target": 400}, "at least 500, which would always go past"),
        ({"overshoot": "bust", "target": 5025}, "steps of 50, so nobody could hit 5,025"),
        ({"dice": 4}, "must be 5 or 6"),
        ({"dice": 5.0}, "must be 5 or 6"),
        ({"rounds": 101}, "100"),
        ({"full_house": "x2"}, "a bonus on the triple"),
        ({"full_house": "+1000001"}, "a bonus on the triple"),
        ({"full_house": "-250"}, "a bonus on the triple"),
    ],
)
def test_rules_that_cannot_be_played_are_refused_with_the_reason(house_rules, why):
    with pytest.raises(ValueError, match=why):
        Rules.of(**house_rules)


def test_an_odd_exact_target_is_allowed_where_a_combination_can_make_it():
    assert Rules.of(overshoot="bust", target=5025, full_house="+25").target == 5025


def test_the_chart_for_five_dice_has_nothing_that_needs_six():
    words = describe(Rules.of(dice=5, full_house="+250", nothing_in_six=500))
    assert max(len(row["dice"]) for row in words["chart"]) == 5
    assert words["chart"][-1]["points"] == "the triple + 250"
    assert "six" not in " ".join(words["summary"])


@pytest.mark.parametrize(("column", "preset"), list(enumerate(["play-in", "bone", "zilch"])))
def test_the_presets_are_their_sheets(column, preset):
    expected = {key: values[column] for key, values in SHEETS.items()}
    assert describe(Rules.of(preset))["values"] == {"preset": preset, **expected}


def test_the_editor_offers_every_house_rule_and_only_values_that_are_accepted():
    assert [option.key for option in OPTIONS] == list(SHEETS)
    assert sorted(key for group in GROUPS for key in group.keys) == sorted(SHEETS)
    for option in OPTIONS:
        for value in option.choices or ():
            assert getattr(Rules.of(**{option.key: value}), option.key) == value


def test_the_chart_and_summary_follow_the_house_rules():
    words = describe(Rules.of("bone", straight=0, low_straight=750, opening=350, ending="at_once"))
    chart = {row["label"]: row["points"] for row in words["chart"]}
    assert words["name"] == "Bone, house rules"
    assert (chart["Low straight"], chart["Three 1s"]) == ("750", "1,000")
    assert words["changes"] == [
        "To get on the board: 350",
        "Straight: off",
        "Low straight: 750",
        "The end: That player wins at once",
    ]
    assert "Straight" not in chart
    assert words["summary"][:2] == [
        "The first to bank 10,000 wins.",
        "It takes 350 in one turn to get on the board.",
    ]

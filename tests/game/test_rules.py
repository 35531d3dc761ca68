import pytest

from scorekeeper.game.chart import OPTIONS, describe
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
}


@pytest.mark.parametrize(("column", "preset"), list(enumerate(["play-in", "bone", "zilch"])))
def test_the_presets_are_their_sheets(column, preset):
    expected = {key: values[column] for key, values in SHEETS.items()}
    assert describe(Rules.of(preset))["values"] == {"preset": preset, **expected}


def test_the_editor_offers_every_house_rule_and_only_values_that_are_accepted():
    assert [option.key for option in OPTIONS] == list(SHEETS)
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

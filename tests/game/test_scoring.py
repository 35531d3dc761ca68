from itertools import combinations_with_replacement, product

import pytest

from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import scorer
from tests.game import plain
from tests.game.playing import dice

RULE_SETS = [
    Rules.of("play-in"),
    Rules.of("bone"),
    Rules.of("zilch"),
    Rules.of("bone", hot_dice="must", low_straight=500, high_straight=750, six_of_a_kind=0),
    Rules.of(three_ones=0, four_of_a_kind=0, five_of_a_kind="x3", straight=0, three_pairs=750),
    Rules.of("ten-thousand"),
    Rules.of("kingdom-come", dice=5, full_house="+250", hot_dice="must_if_one_roll"),
    Rules.of("ten-rounds", full_house="+250"),
    Rules.of("five-thousand", nothing_in_six=500),
]


def keeps(rules, roll, inherited=()):
    return {keep.dice: keep.points for keep in scorer(rules).keeps(roll, inherited)}


def best(preset, roll, **house_rules):
    return scorer(Rules.of(preset, **house_rules)).keeps(dice(roll))[0]


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_roll_has_the_keeps_that_brute_force_finds(rules):
    ours = scorer(rules)
    for count in range(1, rules.dice + 1):
        rolls = combinations_with_replacement(range(1, 7), count)
        expected = {roll: plain.legal_keeps(rules, roll) for roll in rolls}
        for roll in product(range(1, 7), repeat=count):
            found, truth = ours.keeps(roll), expected[tuple(sorted(roll))]
            assert {keep.dice: keep.points for keep in found} == truth, roll
            assert [keep.points for keep in found] == sorted(truth.values(), reverse=True)


@pytest.mark.parametrize("rules", [RULE_SETS[at] for at in (0, 3, 5, 6)])
@pytest.mark.parametrize(
    "inherited", ["5", "1 1", "1 5", "4 4 4", "1 4 4 4", "5 5 5 5", "1 1 1 1 1", "1 2 3 4 5"]
)
def test_every_poker_pass_roll_has_the_keeps_that_brute_force_finds(rules, inherited):
    aside = dice(inherited)
    for roll in combinations_with_replacement(range(1, 7), rules.dice - len(aside)):
        assert keeps(rules, roll, aside) == plain.legal_keeps(rules, roll, aside), roll


@pytest.mark.parametrize("preset", ["play-in", "bone"])
def test_the_number_of_farkles_for_one_to_six_dice(preset):
    ours = scorer(Rules.of(preset))
    farkles = [
        sum(not ours.keeps(roll) for roll in product(range(1, 7), repeat=count))
        for count in range(1, 7)
    ]
    assert farkles == [4, 16, 60, 204, 600, 1080]


@pytest.mark.parametrize(
    ("roll", "play_in", "bone"),
    [
        ("1 1 1 2 3 4", 300, 1000),
        ("1 1 1 1 2 3", 1000, 2000),
        ("1 1 1 1 5 5", 1500, 2100),
        ("1 1 1 1 1 1", 3000, 3000),
        ("2 2 2 2 3 3", 1500, 400),
        ("2 2 2 3 3 3", 2500, 500),
        ("4 4 4 4 4 6", 2000, 1600),
        ("2 3 4 4 6 6", 0, 0),
    ],
)
def test_the_best_score_under_each_sheet(roll, play_in, bone):
    for preset, points in (("play-in", play_in), ("bone", bone)):
        assert max(keeps(Rules.of(preset), dice(roll)).values(), default=0) == points


def test_six_of_a_kind_pays_the_chart_even_when_five_pay_more():
    found = keeps(Rules.of("bone", hot_dice="may"), dice("1 1 1 1 1 1"))
    assert (found[(1,) * 6], found[(1,) * 5]) == (3000, 4000)
    assert best("bone", "1 1 1 1 1 1", six_of_a_kind="x8").points == 8000


def test_a_full_house_counts_only_where_it_is_the_best_split():
    assert best("ten-thousand", "2 2 2 3 3 4").explanation == "a full house (1,500)"
    assert best("bone", "4 4 4 2 2 6", full_house="+250").points == 650
    assert best("bone", "4 4 4 1 1 6", full_house="+150").points == 600


def test_keeping_more_can_pay_less():
    found = keeps(Rules.of("zilch"), dice("1 1 1 1 6 6"))
    assert (found[dice("1 1 1 1 6 6")], found[dice("1 1 1 1")]) == (1500, 2000)


def test_forced_hot_dice_leave_only_the_whole_roll():
    assert keeps(Rules.of("bone"), dice("1 1 1 5 5 5")) == {dice("1 1 1 5 5 5"): 1500}


def test_nothing_in_six_is_hot_dice_and_needs_all_six():
    nothing = best("zilch", "2 3 4 4 6 6")
    assert (nothing.points, nothing.hot_dice) == (500, True)
    assert keeps(Rules.of("zilch"), dice("2 3 4 4 6")) == {}


@pytest.mark.parametrize(
    ("roll", "explanation"),
    [
        ("4 1 4 1 4 5", "three 4s (400) + two 1s (200) + a 5 (50)"),
        ("1 1 1 2 3 4", "three 1s (300)"),
        ("6 5 4 3 2 1", "a straight (1,500)"),
    ],
)
def test_a_keep_shows_its_split(roll, explanation):
    assert best("play-in", roll).explanation == explanation

"""Cases 1 to 8 of docs/following-play.md."""

import math

import pytest

from tests.play.evening import ALL

ROLL = [1, 1, 2, 3, 4, 5]


@pytest.fixture
def lying(filmed):
    """Six dice have been thrown and counted, and whatever the test does must add nothing."""
    revision = filmed.throw(*ROLL)["revision"]
    yield filmed
    state = filmed.look(after_s=1)
    assert [throw.values for throw in filmed.called] == [ROLL]
    assert (state["revision"], state["question"]) == (revision, None)


def test_01_six_dice_settle_into_one_roll_with_the_best_keep_preselected(filmed):
    filmed.dice.throw(dict(enumerate(ROLL)))
    rest = filmed.dice.time
    state = filmed.look(after_s=2)
    assert (filmed.turn, state["revision"], state["question"]) == (("Ann", 0, ROLL), 1, None)
    assert list(state["selection"]["dice"]) == [1, 1, 5]
    assert 0 < filmed.called[0].time - rest <= 0.5


def test_02_five_lie_still_and_one_spins(filmed):
    filmed.dice.throw(dict(enumerate(ROLL)), slow={2: 3})
    rest = filmed.dice.time
    filmed.look()
    assert [(throw.values, throw.time > rest) for throw in filmed.called] == [(ROLL, True)]


def test_03_dice_lie_for_ten_minutes_while_the_light_changes(lying):
    dice, start = lying.dice, lying.dice.time
    dice.light = lambda t: 1 - 0.25 * math.sin(0.3 * (t - start)) ** 2 - 0.12 * (t * 15 % 7 < 1)
    dice.shadow = lambda t: (t - start) * 16 - 8 if t < start + 3 else None
    lying.look(after_s=3.5)
    dice.per_second = 0.1
    lying.look(after_s=600)
    dice.per_second = 15


def test_03_the_lights_go_out_and_come_back(lying):
    start = lying.dice.time
    lying.dice.light = lambda t: 0.03 if start + 0.2 < t < start + 1.5 else 1
    lying.look(after_s=2)


def test_04_a_hand_passes_over_the_dice(lying):
    for place in (6, 4), (30, 4), (16, 8):
        lying.dice.reach(place, spread=True)
    lying.dice.wait(1)
    lying.dice.withdraw()


def test_04_a_hand_at_the_edge_does_not_block_a_reading(filmed):
    dice = filmed.dice
    dice.throw(dict(enumerate(ROLL)), slow={0: 1.5})
    rest = dice.time
    dice.time -= 1.5
    for fidget in range(20):
        dice.reach((3 + fidget % 2, 17.5 + fidget % 3 / 2))
    filmed.look(after_s=0)
    assert filmed.turn == ("Ann", 0, ROLL)
    assert filmed.called[0].time - rest <= 0.6


def test_05_dice_are_nudged_and_lined_up(lying):
    lying.dice.slide({die: (8 + 1.3 * die, 1.5) for die in ALL})


def test_05_a_die_is_slid_slowly_by_something_too_thin_to_see(lying, monkeypatch):
    monkeypatch.setattr(lying.dice, "reach", lambda *_: lying.dice.wait(1))
    leftmost, pose = min(lying.dice.lying.items(), key=lambda die: die[1].x)
    lying.dice.slide({leftmost: (2, pose.y)})


def test_05_the_table_is_bumped(lying):
    for _ in range(3):
        lying.dice.bump()
        lying.dice.wait(0.7)


def test_05_the_camera_wobbles(lying):
    start = lying.dice.time
    lying.dice.sway = lambda t: (0.8 * math.sin(9 * (t - start)), 0.5 * math.sin(6 * (t - start)))
    lying.dice.wait(1.5)


def test_06_dice_in_an_open_palm_are_no_roll_until_they_land(filmed):
    filmed.dice.faces.update(enumerate([1, 5, 5, 2, 3, 6]))
    filmed.dice.show_in_palm(ALL, seconds=2.5)
    filmed.look()
    assert filmed.called == []
    filmed.throw(*ROLL)
    assert filmed.turn == ("Ann", 0, ROLL)


def test_06_dice_shaken_in_a_cup_are_no_roll_until_they_land(filmed):
    for shake in range(8):
        filmed.dice.reach((15 + 2 * (shake % 2), 9 + shake % 3), cup=True)
    filmed.look(after_s=0)
    assert filmed.called == []
    filmed.throw(*ROLL)
    assert filmed.turn == ("Ann", 0, ROLL)


def test_07_the_same_values_again_are_a_new_roll(filmed):
    filmed.throw(*ROLL)
    filmed.bank()
    filmed.throw(*ROLL)
    assert (filmed.turn, filmed.totals) == (("Ben", 0, ROLL), [250, 0])


def test_08_one_unclear_die_is_marked_and_a_tap_settles_it(scripted):
    state = scripted.throw(*ROLL, misread={5: 4}, unsure=[5])
    assert state["camera"]["status"] == "needs_you"
    assert scripted.question == "Is the marked die a 4?"
    assert [die["sure"] for die in state["question"]["dice"]] == [True] * 5 + [False]
    scripted.choose("Yes", dice=ROLL)
    assert (scripted.turn, scripted.question) == (("Ann", 0, ROLL), None)


def test_08_an_unclear_die_may_be_thrown_again_instead(scripted):
    scripted.throw(1, 2, 3, 4, 6, 6, unsure=[5])
    scripted.throw(1)
    assert (scripted.turn, scripted.question) == (("Ann", 0, [1, 1, 2, 3, 4, 6]), None)

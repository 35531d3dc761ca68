"""Short runs of the benchmarks in calibration/."""

import pytest

from calibration.rigs.players import Keeping, Party
from calibration.scripted_games import ClumsyParty
from scorekeeper.game.rules import Rules


@pytest.mark.parametrize(
    ("keeping", "per_second"), [(Keeping.PUT_AT_EDGE, 15), (Keeping.SLID_ASIDE, 15 / 4)]
)
def test_a_short_game_on_video_needs_no_tap_but_bank(table, film, keeping, per_second):
    party = Party(table, film(per_second=per_second), Rules.of("bone", target=300), keeping, seed=2)
    assert party.play()
    assert set(+party.tally) == {"rolls"}


def test_a_short_game_with_five_dice_on_video_needs_no_tap_but_bank(table, film):
    rules = Rules.of("bone", dice=5, target=300)
    party = Party(table, film(), rules, Keeping.LEFT_LYING, seed=2)
    assert party.play()
    assert set(+party.tally) == {"rolls"}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_a_game_full_of_mishaps_ends_with_the_true_scorecard(table, seed):
    assert ClumsyParty(table, seed, target=2000).play()

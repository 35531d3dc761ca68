import statistics
from contextlib import suppress
from random import Random

import pytest

from scorekeeper.game import actions
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.odds.review import review
from scorekeeper.table.review_view import review_view
from tests.game.coached import FIVE, models, played_out, seen, team_game
from tests.game.playing import dice, keep, new_game, play, roll
from tests.game.random_play import turn_move

pytestmark = pytest.mark.slow

DUEL = new_game(**FIVE, ending="at_once")
FARKLE = roll("2 3 4 6 6")
BANK = actions.Bank()


def reviewed(game):
    return review_view(game.position, review(game.head, models))


def carelessly(random):
    return lambda game: random.choice(seen(game).choices)


def test_the_start_all_luck_and_all_judgement_add_up_to_the_result():
    random = Random(1)
    for start in (DUEL, new_game(**FIVE), new_game(**FIVE, three_farkles=500)):
        game = played_out(start, random, carelessly(random))
        ann, ben = reviewed(game)["players"]
        result = ann["start"] + ann["luck"] + ann["judgement"] - ben["luck"] - ben["judgement"]
        assert result == pytest.approx(int(game.position.winner == 0), abs=1e-9)
        assert ann["judgement"] < 0
        assert ann["judgement"] == pytest.approx(-sum(each["cost"] for each in ann["mistakes"]))


@pytest.mark.parametrize(
    "game",
    [
        new_game(**FIVE),
        new_game(players=3, starter=1, **FIVE, carry_over="poker_pass"),
        team_game((0, 1, 0, 1), **FIVE),
    ],
)
def test_a_player_who_follows_the_coach_loses_nothing_to_judgement(game):
    for player in reviewed(played_out(game, Random(2)))["players"]:
        assert (player["judgement"], player["mistakes"], player["changes"]) == (0, [], 0)


def test_luck_averages_zero_however_badly_one_plays():
    random = Random(3)

    def ann_is_careless(game):
        return carelessly(random)(game) if game.position.up == 0 else seen(game).advice

    anns = [reviewed(played_out(DUEL, random, ann_is_careless))["players"][0] for _ in range(60)]
    luck = [ann["luck"] for ann in anns]
    margin = 2.5 * statistics.stdev(luck) / len(luck) ** 0.5
    assert abs(statistics.mean(luck)) < margin < -statistics.mean(a["judgement"] for a in anns)


def test_whatever_happens_at_the_table_the_figures_lead_from_the_start_to_the_end():
    random, game = Random(4), new_game(players=3, starter=None, **FIVE | {"target": 3000})
    interruptions = [
        actions.Start(player=1),
        actions.Adjust(player=0, points=-500),
        actions.Join(name="Di", after=0),
        actions.Undo(),
        actions.Correct(turn=1, points=300),
        actions.Seat(player=2, status="sitting_out"),
        actions.Seat(player=1, status="left"),
        actions.End(),
    ]
    for interruption in interruptions:
        for action in (interruption, *[None] * 6):
            with suppress(IllegalMove):
                game = game.act(action or turn_move(random, game.position))
    players = reviewed(game)["players"]
    parts = ("start", "luck", "judgement", "others_luck", "others_judgement", "changes")
    sums = [sum(player[part] for part in parts) for player in players]
    assert sums == pytest.approx([int(seat == game.position.winner) for seat in range(4)], abs=1e-9)
    assert players[3]["start"] == 0 != players[3]["changes"]


def test_a_timid_bank_is_told_with_its_dice_and_its_cost():
    game = play(DUEL, roll("5 2 3 4 4"))
    cost = seen(game).best("roll").chance - seen(game).best("bank").chance
    ann = reviewed(play(game, BANK))["players"][0]
    (mistake,) = ann["mistakes"]
    assert (mistake["dice"], mistake["cost"]) == (dice("5 2 3 4 4"), pytest.approx(cost))
    assert mistake["text"] == (
        f"Round 1: banked 50 with four dice left; rolling on was {cost * 100:.0f} points "
        "likelier to win."
    )
    assert mistake in ann["moments"]


def test_the_moments_of_one_turn_are_told_in_the_order_that_they_happened():
    ann = reviewed(play(DUEL, roll("5 2 3 4 4"), roll("1 1 1 5"), BANK))["players"][0]
    told = [moment["text"].split()[2] for moment in ann["moments"]]
    assert told == ["threw", "threw", "banked"]


def test_typed_turns_are_left_out_of_judgement_and_it_says_so():
    found = reviewed(play(DUEL, 50, roll("1 1 1 5 2"), keep("5"), 50, 0, actions.Pass()))
    assert [player["judgement"] for player in found["players"]] == [0, 0]
    assert found["unjudged_turns"] == 4
    assert "left out of judgement" in found["notes"][0]


def test_the_luckiest_roll_and_the_costliest_farkle():
    kept = actions.SetAside(dice=dice("6 6 6"))
    game = play(DUEL, FARKLE, kept, actions.Total(points=0), roll("1 2 3 4 4"), roll("5 5 5 1"))
    found = reviewed(game)
    assert (found["luckiest_roll"]["player"], found["luckiest_roll"]["dice"]) == (0, (5, 5, 5, 1))
    assert found["costliest_farkle"]["text"].startswith("Round 1: farkled with 600 at stake")
    assert found["players"][1]["mistakes"][0]["text"].startswith(
        "Round 1: rolled two dice with 600"
    )


@pytest.mark.parametrize("entered", [roll("4 4 4 4 4"), actions.SetAside(dice=dice("4 4 4 4 4"))])
def test_a_throw_that_wins_at_once_is_all_luck(entered):
    game = play(new_game(**FIVE, overshoot="bust", instant_win="all_alike"), entered)
    ann = reviewed(game)["players"][0]
    assert (ann["start"] + ann["luck"], ann["judgement"]) == (pytest.approx(1), 0)

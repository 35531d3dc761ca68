import pytest

from calibration.rigs.many_games import ManyGames, throws_of
from scorekeeper.game.actions import Bank, KeepDice, Roll
from scorekeeper.game.odds.coach import advise
from scorekeeper.game.odds.standing import Standing
from scorekeeper.game.odds.winning import terms_of
from tests.game.coached import FIVE, models, seen
from tests.game.playing import new_game

GAMES, SEED = 12, 1


def in_the_engine(game, number):
    while not game.position.over:
        position = game.position
        if position.up == 1:
            plan, move = (advice := seen(game).advice), advice.move
        else:
            plan, move = (advice := advise(position)).plan, advice.move
        rolled = len(position.turn.kept) + bool(position.turn.roll)
        throw = int(throws_of(SEED, position.turns_played, GAMES)[number, rolled])
        dice = tuple(throw // 6**place % 6 + 1 for place in range(plan.dice))
        keep = [KeepDice(dice=plan.keep.dice)] if plan.keep else []
        game = game.play(*keep, Bank() if move == "bank" else Roll(dice=dice))
    return [player.total for player in game.position.players]


@pytest.mark.slow
def test_the_benchmark_plays_as_the_two_coaches_do():
    game = new_game(players=3, **FIVE)
    table = ManyGames(game.rules, models(terms_of(Standing.of(game.position))), 3)
    totals = table.play(GAMES, {1}, SEED).totals.tolist()
    assert totals == [in_the_engine(game, number) for number in range(GAMES)]

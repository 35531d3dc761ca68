"""Small games, solved in this process, and play that follows the coach."""

from functools import cache

from scorekeeper.game.actions import Bank, KeepDice, PickUp, Roll
from scorekeeper.game.game import Game
from scorekeeper.game.odds.winning import prospects
from scorekeeper.game.rules import Rules
from scorekeeper.game.values import Team
from tests.game.playing import NAMES
from tests.game.test_odds import ONLY_TRIPLES, fair_throw

FIVE = {"dice": 5, "target": 1000, "opening": 0, **ONLY_TRIPLES, "three_ones": 300}
"""Rules whose turns are short, and so quick to solve."""


@cache
def models(terms):
    return terms.model(terms.solve())


def seen(game):
    return prospects(game.position, models)


def team_game(sides, **house_rules):
    seats = [[seat for seat, side in enumerate(sides) if side == team] for team in set(sides)]
    teams = [Team(name=f"Team {team}", players=players) for team, players in enumerate(seats)]
    return Game.begin(NAMES[: len(sides)], Rules.of(**house_rules), 0, teams)


def played_out(game, random, choose=lambda game: seen(game).advice):
    while not game.position.over:
        choice = choose(game)
        moves = [KeepDice(dice=choice.keep.dice)] if choice.keep else []
        moves += [PickUp()] if choice.move == "pick_up" else []
        moves += [Bank() if choice.move == "bank" else Roll(dice=fair_throw(random, choice.dice))]
        game = game.play(*moves)
    return game

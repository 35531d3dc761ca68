"""Short ways to set a game up and play it."""

from scorekeeper.game.actions import Correct, KeepDice, Roll, Total
from scorekeeper.game.errors import ChoiceNeeded
from scorekeeper.game.game import Game
from scorekeeper.game.rules import Rules
from scorekeeper.game.values import Team
from scorekeeper.table.narration import moments

NAMES = ("Ann", "Ben", "Cy", "Di")
PAIRS = Team(name="North", players=(0, 2)), Team(name="South", players=(1, 3))


def new_game(preset="play-in", players=2, starter=0, teams=(), **house_rules):
    return Game.begin(NAMES[:players], Rules.of(preset, **house_rules), starter, teams)


def dice(text):
    return tuple(map(int, text.split()))


def roll(text):
    return Roll(dice=dice(text))


def keep(text):
    return KeepDice(dice=dice(text))


def play(game, *actions):
    """Each action is a step of its own; a bare number is a turn's total."""
    for action in actions:
        game = game.act(Total(points=action) if isinstance(action, int) else action)
    return game


def by_the_rules(game, turn, points):
    try:
        return play(game, Correct(turn=turn, points=points))
    except ChoiceNeeded as asked:
        return play(game, Correct(turn=turn, points=points, then=next(iter(asked.choices))))


def totals(game):
    return [player.total for player in game.position.players]


def said(game):
    return " ".join(moment["text"] for moment in moments(game.head))


FARKLE = roll("2 3 4 4 6 6")

"""Short ways to set a game up and play it."""

from scorekeeper.game.actions import KeepDice, Roll, Total
from scorekeeper.game.game import Game
from scorekeeper.game.rules import Rules
from scorekeeper.table.narration import moments

NAMES = ("Ann", "Ben", "Cy", "Di")


def new_game(preset="play-in", players=2, starter=0, **house_rules):
    return Game.begin(NAMES[:players], Rules.of(preset, **house_rules), starter)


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


def totals(game):
    return [player.total for player in game.position.players]


def said(game):
    return " ".join(moment["text"] for moment in moments(game.head))


FARKLE = roll("2 3 4 4 6 6")

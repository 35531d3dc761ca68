"""Whatever is thrown and tapped, in whatever order, every button on screen works."""

from contextlib import suppress
from random import Random

import pytest

from calibration.rigs.scripted import ScriptedTable
from calibration.scripted_games import HOUSES
from scorekeeper.game.actions import Bank, FixRoll, Pass, PickUp, Redo, Roll, Undo
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Game
from scorekeeper.game.rules import Rules
from scorekeeper.table.referee import Referee, Ruling
from scorekeeper.vision.watcher.sightings import Arrival


def some_faces(rng, count):
    return tuple(rng.randint(1, 6) for _ in range(count))


def throw_something(rng, script, ruling):
    keeps = ruling.game.position.keeps
    due = rng.choice(keeps).dice_left if keeps else ruling.game.position.dice_due
    dice = rng.sample(range(6), rng.choice([due, due, 1, rng.randint(1, 6)]))
    script.lift(rng.choice([dice, dice, range(6)]))
    script.throw(
        dict(zip(dice, some_faces(rng, len(dice)), strict=True)),
        unseen=dice[: rng.random() < 0.2],
        unsure=dice[: rng.choice([0, 0, 0, 1, 2])],
        arrival=Arrival.HANDLED if rng.random() < 0.1 else Arrival.TUMBLED,
    )
    for throw in script.throws():
        selection = rng.choice([(), (1,), (1, 5), (2,)])
        ruling = ruling.referee.on_throw(ruling.game, throw, selection)
    return ruling


def tap_something(rng, ruling):
    dice = some_faces(rng, ruling.game.position.dice_due)
    action = rng.choice(
        [Bank(), Bank(), Pass(), PickUp(), Undo(), Redo(), Roll(dice=dice), FixRoll(dice=dice)]
    )
    with suppress(IllegalMove):
        game = ruling.game.act(action)
        ruling = Ruling(ruling.referee.on_tap(game, action), game)
        assert ruling.referee.question is None
    return ruling


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(15))
def test_every_choice_on_screen_can_be_taken(seed):
    rng, script = Random(seed), ScriptedTable()
    rules = Rules.model_validate(HOUSES[seed % len(HOUSES)] | {"target": 2500})
    ruling = Ruling(Referee(), Game.begin(["Ann", "Ben"], rules, rng.choice([0, None])))
    for _ in range(150):
        referee, game = ruling.referee, ruling.game
        question = referee.question
        dice = question and rng.choice([None, None, some_faces(rng, len(question.dice))])
        choices = question.choices if question else referee.offers
        assert len({choice.id for choice in choices}) == len(choices)
        answered = [referee.answer(game, choice.id, dice) for choice in choices]
        if answered and rng.random() < (0.6 if question else 0.2):
            ruling = rng.choice(answered)
        elif rng.random() < 0.25:
            ruling = tap_something(rng, ruling)
        else:
            ruling = throw_something(rng, script, ruling)

"""Whatever is thrown, typed and tapped, and however doubtful, the referee keeps its promises."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from calibration.scripted_games import HOUSES
from scorekeeper.game.actions import Bank, FixRoll, Pass, Redo, Roll, Undo
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Game
from scorekeeper.game.rules import Rules
from scorekeeper.table import pending
from scorekeeper.table.referee import Referee, Ruling
from scorekeeper.table.referee.readings import unclear_dice
from scorekeeper.table.referee_view import referee_view
from scorekeeper.vision.doubt import Doubt
from tests.referee.seen import die, throw

DIE_DOUBTS = Doubt.UNCLEAR_FACE, Doubt.CUT_OFF, Doubt.MAYBE_NO_DIE, Doubt.UNKNOWN_LOGO
FIVE_DICE = {"dice": 5, "instant_win": "all_alike", "overshoot": "bust"}
MANNERS = [{}] * 8 + [
    {"doubts": [Doubt.MISSED_DIE]},
    {"doubts": [Doubt.GAP], "tumbled": False},
    {"doubts": [Doubt.NOT_ONE_THROW], "tumbled": False},
    {"together": 0.7},
    {"amends": True},
]


def some_faces(rng, ruling):
    keeps = ruling.game.position.keeps
    due = rng.choice(keeps).dice_left if keeps else ruling.game.position.dice_due
    return tuple(rng.choices(range(1, 7), k=rng.choice([due, due, 1, rng.randint(1, 6)])))


def some_throw(rng, ruling, last):
    faces, manner = some_faces(rng, ruling), rng.choice(MANNERS)
    dice = [die(face, *[rng.choice(DIE_DOUBTS)] * (rng.random() < 0.08)) for face in faces]
    if "amends" in manner:
        return throw(*last.dice[:6], dice[0], amends=True)
    return throw(*dice, stayed=last.dice[len(dice) :] * rng.randint(0, 1), **manner)


def tap_something(rng, ruling):
    referee, game = ruling.referee, ruling.game
    last = game.position.last_roll
    roll = Roll(dice=last.dice if last and rng.random() < 0.5 else some_faces(rng, ruling))
    action = rng.choice([Bank(), Pass(), Undo(), Redo(), roll, roll, FixRoll(dice=roll.dice)])
    if action is roll and (repeat := referee.on_typed_roll(game, (roll,))):
        return repeat
    with suppress(IllegalMove):
        game = game.act(action)
        return Ruling(referee.on_tap(game, action), game)
    return ruling


def view_of(ruling):
    return referee_view(ruling.referee, 1, ruling.game)


def every_answer(rng, ruling):
    referee, game, view = ruling.referee, ruling.game, view_of(ruling)
    choices = view["question"]["choices"] if view["question"] else view["offers"]
    ids = [choice["id"] for choice in choices] + [each["drop"] for each in view["waiting"]]
    answers = [referee.answer(game, id_, paused=rng.random() < 0.2) for id_ in ids]
    if referee.question:
        answers.append(referee.answer(game, referee.question.restate_id, some_faces(rng, ruling)))
    return answers


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(13))
def test_every_answer_works_all_is_stored_and_no_throw_or_doubt_goes_unmentioned(seed):
    rng, last = Random(seed), throw(1)
    house = HOUSES[seed % len(HOUSES)] | (FIVE_DICE if seed >= 10 else {})
    rules = Rules.model_validate(house | {"target": 4000})
    ruling = Ruling(Referee(), Game.begin(["Ann", "Ben"], rules, rng.choice([0, None])))
    for _ in range(120):
        before, chance, answers = ruling, rng.random(), every_answer(rng, ruling)
        if answers and chance < (0.6 if before.referee.question else 0.15):
            ruling = rng.choice(answers)
            counted = ruling.referee.judge.counted
            if counted and counted != before.referee.judge.counted and unclear_dice(counted.throw):
                # Only going back to an earlier roll may bring back a doubt that was passed over.
                earlier = before.referee.judge.counted
                older = earlier and counted.throw in [each.throw for each in earlier.lineage()]
                assert ruling.referee.question or older
        elif chance > 0.97:
            ruling = replace(before, referee=before.referee.on_typing(rng.random() < 0.7))
        elif chance > 0.8:
            ruling = tap_something(rng, before)
        else:
            last = some_throw(rng, before, last)
            ruling = before.referee.on_throw(before.game, last)
            view = view_of(ruling)
            if last.tumbled and ruling.game is before.game:
                assert view["question"] or view["notice"] or view["waiting"]
        restored = pending.load(pending.dump(pending.Pending(referee=ruling.referee)))
        assert view_of(replace(ruling, referee=restored.referee)) == view_of(ruling)
        assert ruling.referee.question or not ruling.referee.waiting or ruling.referee.offers

"""Dice and throws as a watcher would report them, made by hand."""

from itertools import count

import cv2
import numpy as np

from scorekeeper.vision.throws import FollowedDie, Throw
from tests.play.evening import Evening

_ids = count(1)


def die(value, *doubts, probability=None, picture=b""):
    faces = tuple(float(face == value) for face in range(1, 7))
    probability = probability or (0.7 if doubts else 1)
    return FollowedDie(
        0, 0, 40, faces, probability, next(_ids), doubts=frozenset(doubts), picture=picture
    )


def pictured(value, *doubts):
    """A die whose picture is as many pixels wide as it has pips."""
    jpeg = cv2.imencode(".jpg", np.zeros((value, value), np.uint8))[1].tobytes()
    return die(value, *doubts, picture=jpeg)


def throw(*dice, stayed=(), doubts=(), **more):
    """A plain number stands for a die that is beyond doubt."""

    def made(some):
        return tuple(die(each) if isinstance(each, int) else each for each in some)

    return Throw(0.0, made(dice), made(stayed), doubts=frozenset(doubts), **more)


class ToldEvening(Evening):
    """An evening on which the table is simply told each throw."""

    def __init__(self, table):
        super().__init__(table, dice=None)

    def see(self, *dice, **how):
        self.table.on_throw(throw(*dice, **how))
        return self.state

    def restate(self, *dice):
        return self.table.answer(self.id, self.state["question"]["restate"], dice)

    @property
    def marked(self):
        return [each["value"] for each in self.state["question"]["dice"] if not each["sure"]]

    @property
    def gold(self):
        return [choice["label"] for choice in self._choices if choice["likely"]]

    @property
    def waiting(self):
        return [each["dice"] for each in self.state["waiting"]]

"""Weighs a throw's dice against the table's known faces, so that an answer is not needed twice."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from scorekeeper.vision.doubt import Doubt, weakest
from scorekeeper.vision.known_faces import KnownFaces, Settled
from scorekeeper.vision.likeness import likenesses
from scorekeeper.vision.throws import FollowedDie, Throw

_UNLIKE, _ALIKE = 0.7, 0.85
"""The likenesses between which a known die's say grows from nothing to all of it."""
_SAY = 3
"""In log odds: 20 times. One hurried answer cannot make a toss-up sure, but two answers can."""
_WITNESSES = 2
"""For each face. Like pictures share their mistakes, so more add nothing."""
_FADING = 0.1
"""A die's say falls to about a third, where another is this much more alike."""
_CLOSE = 0.5
"""With this share of its say, a die that was misread puts the same reading of another in doubt."""
_TOSS_UP = 0.5
_NEVER_RULED_OUT = 1e-6
_FACES = np.arange(1, 7)


def recalled(throw: Throw, known: KnownFaces, logo: int | None = None) -> Throw:
    """`logo` is what one is worth now, which may have changed."""
    dice = [each for each in known.dice if not each.die.logo or each.face == logo]
    if throw.sure and not any(each.misread for each in dice):
        return throw
    return replace(throw, dice=tuple(_weighed(die, dice) for die in throw.dice))


def _weighed(die: FollowedDie, known: Sequence[Settled]) -> FollowedDie:
    """Only the face is weighed: every other doubt stands."""
    others = [each for each in known if each.die.picture != die.picture]
    if not (die.picture and others):
        return die
    likeness = likenesses(die.picture, [each.die.picture for each in others])
    if likeness.max() <= _UNLIKE:
        return die
    fading = np.exp((likeness - likeness.max()) / _FADING)
    says = np.clip((likeness - _UNLIKE) / (_ALIKE - _UNLIKE), 0, 1) * fading
    shown = np.array([each.face for each in others])
    backing = np.array([np.sort(says[shown == face])[-_WITNESSES:].sum() for face in _FACES])
    chances = _chances(die)
    close = compress(others, says > _CLOSE)
    told = [each for each in close if each.told and each.read.value == die.value]
    if told and told[-1].misread:
        # However sure the reader is, it may have been just as sure of that one.
        chances = (chances + (told[-1].face == _FACES)) / 2
    odds = chances * np.exp(_SAY * backing)
    faces = tuple((odds / odds.sum()).tolist())
    doubts = (die.doubts - {Doubt.UNCLEAR_FACE}) or weakest({Doubt.UNCLEAR_FACE: max(faces)})
    value = odds.argmax() + 1
    if value != die.value and [each.face for each in told[-_WITNESSES:]] != [value] * _WITNESSES:
        # A 3 is much like a 5, and a fix may be a slip. Only players who say it again overrule.
        doubts |= {Doubt.UNCLEAR_FACE}
        if die.sure:  # It stands as read meanwhile, and neither answer is the likely one.
            return replace(die, probability=_TOSS_UP, doubts=doubts, unaided=die)
    return replace(die, faces=faces, probability=max(faces), doubts=doubts, unaided=die)


def _chances(die: FollowedDie) -> NDArray[np.float64]:
    """Of each face. `faces` ranks them, but only `probability` is calibrated."""
    chances = np.maximum(np.array(die.faces, np.float64), _NEVER_RULED_OUT)
    chances[die.value - 1] = 0
    chances *= (1 - die.probability) / chances.sum()
    chances[die.value - 1] = die.probability
    return np.asarray(chances)

"""A throw's dice: their order, which are in doubt, and what a player's word settles."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from scorekeeper.game.actions import Roll
from scorekeeper.game.selection import positions_in
from scorekeeper.game.values import FACES
from scorekeeper.vision.doubt import Doubt, is_sure
from scorekeeper.vision.throws import FollowedDie, Throw

UNSEEN_DIE = FollowedDie(0, 0, 0, (1 / len(FACES),) * len(FACES), probability=0, id=0)
"""Stands in for a die that the players say is missing from a throw."""


def values_of(throw: Throw) -> tuple[int, ...]:
    """In the throw's own order, which a player's correction keeps."""
    return tuple(die.value for die in throw.dice)


def seen_dice(throw: Throw) -> tuple[FollowedDie, ...]:
    return tuple(die for die in throw.dice if die != UNSEEN_DIE)


def in_order(throw: Throw) -> Throw:
    """With its dice rising, as a roll has them, and any missing one last."""
    dice = sorted(throw.dice, key=lambda die: (die == UNSEEN_DIE, die.value))
    return replace(throw, dice=tuple(dice))


def in_order_of(seen: Sequence[int], true: Sequence[int]) -> tuple[int, ...]:
    """The seen dice in their order, with those that are not among the true ones changed."""
    right = positions_in(seen, true)
    others = (Counter(true) - Counter(seen)).elements()
    return tuple(die if place in right else next(others) for place, die in enumerate(seen))


def roll_of(throw: Throw) -> Roll:
    return Roll(dice=tuple(throw.values))


def unclear_dice(throw: Throw) -> tuple[FollowedDie, ...]:
    """Where only small doubts add up to too much, the die that adds the most."""
    dice = seen_dice(throw)
    unsure = tuple(die for die in dice if not die.sure)
    if unsure or not dice or is_sure(replace(throw, dice=dice).probability, ()):
        return unsure
    weakest = min(dice, key=lambda die: die.probability)
    return (weakest,) if weakest.probability < throw.together else ()


def unknown_logos(throw: Throw) -> tuple[FollowedDie, ...]:
    return tuple(die for die in throw.dice if Doubt.UNKNOWN_LOGO in die.doubts)


def settled(die: FollowedDie, value: int) -> FollowedDie:
    faces = tuple(float(face == value) for face in FACES)
    return replace(die, faces=faces, probability=1, doubts=frozenset())


def is_settled(die: FollowedDie) -> bool:
    """The camera never rules out a face altogether."""
    return die.faces.count(0) == len(FACES) - 1 and die.probability == 1


def as_one_throw(throw: Throw) -> Throw:
    """A player says that these dice were thrown. That says nothing of faces, or of one more."""
    return replace(throw, together=1, doubts=throw.doubts & {Doubt.MISSED_DIE})


def as_whole(throw: Throw) -> Throw:
    """A player says that these dice, and no others, were thrown."""
    return replace(throw, together=1, doubts=frozenset())


def showing(throw: Throw, values: Sequence[int]) -> Throw:
    """The throw with the faces that a player gives it, and with dice added or taken to match."""
    dice = list(seen_dice(throw))
    throw = as_one_throw(throw) if len(values) == len(dice) else as_whole(throw)
    if len(values) < len(dice):
        dice.sort(key=lambda die: -die.probability)
        named = positions_in([die.value for die in dice], values)
        places = sorted(range(len(dice)), key=lambda place: place not in named)
        dice = [dice[place] for place in places[: len(values)]]
        values = in_order_of([die.value for die in dice], values)
    return replace(throw, dice=tuple(map(settled, dice + [UNSEEN_DIE] * len(values), values)))


def with_logo(throw: Throw, face: int) -> Throw:
    """With every logo worth `face`. Other doubts about such a die stand."""

    def told(die: FollowedDie) -> FollowedDie:
        if Doubt.UNKNOWN_LOGO not in die.doubts:
            return die
        return replace(settled(die, face), doubts=die.doubts - {Doubt.UNKNOWN_LOGO})

    dice, stayed = tuple(map(told, throw.dice)), tuple(map(told, throw.stayed))
    return in_order(replace(throw, dice=dice, stayed=stayed))

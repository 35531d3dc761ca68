"""Which dice of one throw are still there at the next, and when the two are really one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from scorekeeper.game.actions import Roll
from scorekeeper.game.game import Game
from scorekeeper.game.position import Position
from scorekeeper.game.scoring import Sorted, scorer, without
from scorekeeper.table.referee.choices import Question
from scorekeeper.table.referee.readings import (
    UNSEEN_DIE,
    in_order_of,
    seen_dice,
    settled,
    values_of,
)
from scorekeeper.vision.throws import FollowedDie, Throw

MOST_CORRECTED = 2
"""A roll that differs from a throw in more dice than this is not that throw corrected."""
MOST_JOINING = 2
"""More dice than this are a throw of their own, not late or cocked dice of the last."""


@dataclass(frozen=True)
class Counted:
    """A throw that became a roll, with what is needed to judge it again."""

    throw: Throw
    selection: Sorted
    before: "Counted | None"

    @classmethod
    def after(cls, before: "Counted | None", throw: Throw, selection: Sorted) -> "Counted":
        """No fix reaches back more than two throws, so older ones are let go."""
        if before and before.before:
            before = replace(before, before=replace(before.before, before=None))
        return cls(throw, selection, before)

    def lineage(self) -> Iterator["Counted"]:
        yield self
        if self.before:
            yield from self.before.lineage()

    def dice_behind(self, roll: tuple[int, ...]) -> list[FollowedDie | None]:
        """For each place in the roll that this throw became, the die that was seen for it."""
        faces = self.faces_in(roll)
        dice: dict[int, list[FollowedDie]] = {face: [] for face in roll}
        for die in self.throw.dice:
            dice.get(faces.get(die.id, die.value), []).append(die)
        return [dice[face].pop(0) if dice[face] else None for face in roll]

    def faces_in(self, roll: tuple[int, ...] | None) -> dict[int, int]:
        """What each die, by id, counts as in `roll`; nothing if the roll is another one."""
        if roll is None or not resembles(self.throw, roll):
            return {}
        seen = values_of(self.throw)
        changes = (Counter(roll) - Counter(seen)).total()
        if sum(a != b for a, b in zip(roll, seen, strict=True)) > changes:
            roll = in_order_of(seen, roll)
        return {die.id: face for die, face in zip(self.throw.dice, roll, strict=True)}

    def is_head_of(self, game: Game) -> bool:
        """Is this roll, corrected or not, the last thing that happened in the game?"""
        return bool(self.faces_in(head_roll(game)))

    def shares_dice_with(self, throw: Throw) -> bool:
        return not {die.id for die in throw.dice}.isdisjoint(die.id for die in self.throw.dice)

    def as_corrected(self, game: Game, throw: Throw) -> Throw:
        """The throw, with this roll's dice showing what the game has for them."""
        counted = self.faces_in(head_roll(game))
        dice = (settled(die, counted[die.id]) if die.id in counted else die for die in throw.dice)
        return replace(throw, dice=tuple(dice))


def resembles(throw: Throw, roll: Sequence[int]) -> bool:
    """Could the roll be this throw, corrected?"""
    seen = [die.value for die in seen_dice(throw)]
    return len(roll) == len(seen) and (Counter(roll) - Counter(seen)).total() <= MOST_CORRECTED


def left_lying(position: Position, counted: Counted | None, throw: Throw) -> Sorted:
    """The open roll's dice that are still in view, as they were rolled: a knock changes nothing."""
    roll = position.turn.roll
    rolled = counted.faces_in(roll) if counted else {}
    if counted and (ids := _ids(throw.stayed) & rolled.keys()):
        ways = [tuple(sorted(faces[id_] for id_ in ids)) for faces in _swaps(counted.throw, rolled)]
        keeps = {keep.dice for keep in position.keeps}
        return next((way for way in ways if way in keeps), ways[0])
    # The roll was typed, or the camera has started afresh since, so only faces can tell.
    earlier = {die.id for die in counted.throw.stayed} if counted and rolled else set()
    throw = replace(throw, stayed=tuple(die for die in throw.stayed if die.id not in earlier))
    lying = sorted(die.value for die in throw.stayed)
    for faces in without(lying, position.turn.set_aside), tuple(lying):
        if any(keep.dice == faces for keep in position.keeps):
            return faces or ()
    return ()


def joined(earlier: Throw, throw: Throw, all_dice: int) -> Throw | None:
    """The two as one roll, if the new dice join the earlier ones or replace those that are gone."""
    lying = {die.id for die in throw.stayed}
    untouched = tuple(die for die in earlier.dice if die.id in lying)
    gone = len(earlier.dice) - len(untouched)
    dice = untouched + throw.dice
    if not untouched or gone not in (0, len(throw.dice)):
        return None
    if len(throw.dice) > MOST_JOINING or len(dice) > all_dice:
        return None
    return replace(
        throw, dice=dice, stayed=tuple(d for d in throw.stayed if d.id not in _ids(dice))
    )


def mends_question(game: Game, question: Question, throw: Throw) -> Throw | None:
    """The throw in question, if this one completes it or throws its unclear die again."""
    if throw.id == question.throw.id:
        return throw
    mended = joined(replace(question.throw, dice=question.dice), throw, game.rules.dice)
    if mended is None or len(mended.dice) > len(question.dice):
        return mended
    gone = [die for die in question.dice if die.id not in _ids(mended.dice)]
    rest = tuple(sorted(die.value for die in question.dice if die not in gone))
    is_keep = scorer(game.rules).keep(rest, len(question.dice)) is not None
    missing = UNSEEN_DIE in question.throw.dice
    return None if is_keep or missing or any(die.sure for die in gone) else mended


def _swaps(throw: Throw, faces: dict[int, int]) -> Iterator[dict[int, int]]:
    """`faces`, then its other readings: of two dice read alike, either may be the corrected one."""
    yield faces
    for one, other in combinations(throw.dice, 2):
        if one.value == other.value and faces[one.id] != faces[other.id]:
            yield faces | {one.id: faces[other.id], other.id: faces[one.id]}


def _ids(dice: tuple[FollowedDie, ...]) -> set[int]:
    return {die.id for die in dice}


def head_roll(game: Game) -> tuple[int, ...] | None:
    last = game.head.actions[-1] if game.head.actions else None
    return last.dice if isinstance(last, Roll) else None

"""Pictures of a table's own dice whose faces are settled. No pixels are looked at here."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from scorekeeper.vision.throws import FollowedDie

MOST_OF_A_FACE = 8
"""The latest that needed a player, and as many that did not."""


@dataclass(frozen=True)
class Settled:
    die: FollowedDie
    """As it was called."""
    face: int | None
    """What it counts as in the game, if anything."""
    vouched: bool = False
    """A player has said so."""

    @property
    def read(self) -> FollowedDie:
        return self.die.unaided or self.die

    @property
    def misread(self) -> bool:
        return self.face != self.read.value

    @property
    def told(self) -> bool:
        return self.vouched or self.face != self.die.value

    @property
    def plain(self) -> bool:
        """The reader needed no help with it."""
        return self.die.sure and self.read.sure and not self.misread

    @property
    def known(self) -> bool:
        """A die that was only recalled is not, or one wrong answer would breed more."""
        return bool(self.face and self.die.picture and (self.told or self.plain))


def settled_dice(
    dice: Sequence[FollowedDie], faces: Sequence[int], answered_for: Collection[FollowedDie]
) -> list[Settled]:
    """None of them, if it is in any doubt which die a correction was meant for.

    Players give a roll's values, and may have typed them afresh or taken a die out.
    """
    changed = [die for die, face in zip(dice, faces, strict=True) if face != die.value]
    if len(changed) > 1 or (changed and not _stands_out(changed[0], dice)):
        return []
    return [Settled(d, face, d in answered_for) for d, face in zip(dice, faces, strict=True)]


def _stands_out(die: FollowedDie, dice: Sequence[FollowedDie]) -> bool:
    """It is the only one that was read so, or the only one of those in doubt."""
    alike = [each for each in dice if each.value == die.value]
    return [die] in (alike, [each for each in alike if not each.sure])


@dataclass(frozen=True)
class KnownFaces:
    dice: tuple[Settled, ...] = ()
    """The oldest first."""

    def after(self, news: Iterable[Settled]) -> "KnownFaces":
        """The latest word on a die replaces the last, so an undo takes an answer back."""
        if not (latest := {each.die.picture: each for each in news}):
            return self
        older = (each for each in self.dice if each.die.picture not in latest)
        newest_first = [each for each in (*older, *latest.values()) if each.known][::-1]
        return KnownFaces(tuple(_few_of_each(newest_first))[::-1])


def _few_of_each(dice: Iterable[Settled]) -> Iterator[Settled]:
    """Plain dice must not crowd out the few that needed an answer."""
    counts = Counter[object]()
    for each in dice:
        counts[kind := (each.face, each.plain)] += 1
        if counts[kind] <= MOST_OF_A_FACE:
            yield each

"""Questions about what the camera saw. Each answer settles only what was asked."""

from dataclasses import replace

from scorekeeper.game.values import FACES
from scorekeeper.table.referee.choices import NOT_A_ROLL, Choice, Kind, Verdict
from scorekeeper.table.referee.readings import (
    UNSEEN_DIE,
    as_one_throw,
    as_whole,
    seen_dice,
    settled,
    showing,
    unclear_dice,
    values_of,
    with_logo,
)
from scorekeeper.table.referee.remarks import Phrase, Remark
from scorekeeper.vision.doubt import Doubt, is_sure
from scorekeeper.vision.throws import FollowedDie, Throw

MOST_STRAYS = 2
"""Dice that a question offers to leave out. More can be removed by hand."""
_MORE_LIKELY_THAN_NOT = 0.5
_ASKED_ABOUT = {
    Doubt.MAYBE_NO_DIE: Phrase.ASK_IS_DIE,
    Doubt.NOT_ONE_THROW: Phrase.ASK_DIE_THROWN,
    Doubt.CUT_OFF: Phrase.ASK_CUT_OFF,
}
_ONLY_A_GUESS = {Doubt.CUT_OFF, Doubt.NUMERALS}

ABOUT_MARKED_DICE = frozenset((Phrase.ASK_DIE, Phrase.ASK_DICE, *_ASKED_ABOUT.values()))


def ask_logo(throw: Throw) -> Verdict:
    answers = (Choice(Kind.LOGO, _face(face), throw=with_logo(throw, face)) for face in FACES)
    return Verdict(question=Remark(Phrase.ASK_LOGO), choices=(*answers, NOT_A_ROLL))


def ask_missing_face(throw: Throw) -> Verdict:
    def completed(face: int) -> Throw:
        return replace(throw, dice=(*seen_dice(throw), settled(UNSEEN_DIE, face)))

    answers = (Choice(Kind.FACE, _face(face), throw=completed(face)) for face in FACES)
    return Verdict(question=Remark(Phrase.ASK_MISSING_FACE), choices=(*answers, NOT_A_ROLL))


def ask_unclear_dice(throw: Throw, missing: tuple[Choice, ...]) -> Verdict | None:
    if not (unclear := unclear_dice(throw)):
        return None
    asks = Remark(Phrase.ASK_DICE)
    if len(unclear) == 1:
        die = unclear[0]
        phrases = (phrase for doubt, phrase in _ASKED_ABOUT.items() if doubt in die.doubts)
        asks = Remark(next(phrases, Phrase.ASK_DIE), dice=(die.value,))
    guessed = any(die.doubts & _ONLY_A_GUESS for die in unclear)
    right = _yes(showing(throw, values_of(throw)), not guessed and _is_likely(throw))
    strays = _without_strays(throw, unclear)
    return Verdict(question=asks, choices=(right, *strays, *missing, NOT_A_ROLL))


def ask_whole_throw(throw: Throw, missing: tuple[Choice, ...], room: bool) -> Verdict | None:
    """`room` says that one more die could be part of this roll."""
    if Doubt.MISSED_DIE in throw.doubts and room:
        phrase = Phrase.ASK_ALL_DICE
    elif throw.doubts == {Doubt.MISSED_DIE} or is_sure(throw.probability, throw.doubts):
        return None
    else:
        phrase = Phrase.ASK_THROWN
    right = _yes(showing(as_whole(throw), values_of(throw)), _is_likely(throw))
    return Verdict(question=Remark(phrase), choices=(right, *missing, NOT_A_ROLL))


def _is_likely(throw: Throw) -> bool:
    return throw.probability > _MORE_LIKELY_THAN_NOT


def _face(face: int) -> Remark:
    return Remark(Phrase.FACE, dice=(face,))


def _yes(throw: Throw, likely: bool) -> Choice:
    label = Remark(Phrase.YES_DICE, dice=values_of(throw))
    return Choice(Kind.RIGHT, label, throw=throw, likely=likely)


def _without_strays(throw: Throw, unclear: tuple[FollowedDie, ...]) -> list[Choice]:
    """For each die that may be no die, or may have lain there before, the throw without it."""
    by_face: dict[int, Choice] = {}
    for die in sorted(unclear, key=lambda die: die.probability):
        others = tuple(other for other in throw.dice if other is not die)
        if others and die.doubts & {Doubt.MAYBE_NO_DIE, Doubt.NOT_ONE_THROW}:
            real = Doubt.MAYBE_NO_DIE not in die.doubts
            rest = replace(as_one_throw(throw), dice=others, stayed=throw.stayed + (die,) * real)
            label = Remark(Phrase.NOT_THROWN if real else Phrase.NO_DIE, dice=(die.value,))
            by_face.setdefault(die.value, Choice(Kind.WITHOUT, label, throw=rest))
    return list(by_face.values())[:MOST_STRAYS]

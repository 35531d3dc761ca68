"""The referee's remarks, in English."""

from scorekeeper.game.position import Position
from scorekeeper.game.values import ALL_DICE
from scorekeeper.game.words import dice_count, faces
from scorekeeper.table.referee.remarks import Phrase, Remark

_SENTENCES = {
    Phrase.ASK_LOGO: "What is this face worth?",
    Phrase.ASK_DIE: "Is the marked die a {dice}?",
    Phrase.ASK_DICE: "Are the marked dice right?",
    Phrase.ASK_CUT_OFF: "The marked die is half out of view. Is it a {dice}?",
    Phrase.ASK_IS_DIE: "Is the marked {dice} really a die?",
    Phrase.ASK_DIE_THROWN: "Was the marked {dice} thrown with the rest?",
    Phrase.ASK_ALL_DICE: "Are these all the dice?",
    Phrase.ASK_THROWN: "Were these dice thrown?",
    Phrase.ASK_MISSING_FACE: "What does the missing die show? Or throw it again.",
    Phrase.ASK_NO_KEEP_FITS: "No keep from {dice} leaves {thrown}: {name} can throw {numbers}.",
    Phrase.ASK_WRONG_COUNT: "{name} has {due} to throw, but the camera saw {thrown}.",
    Phrase.ASK_CANNOT_KEEP: "{dice} stayed on the table, but cannot be kept.",
    Phrase.ASK_ONE_SHORT: "Keeping {dice} leaves {due}, but the camera saw {thrown}.",
    Phrase.ASK_HOT_DICE_FARKLE: "Did {name} throw the hot dice again, and farkle?",
    Phrase.ASK_PICK_UP_FARKLE: "Did {name} pick up the dice, and farkle?",
    Phrase.ASK_COCKED_FARKLE: "One die was thrown again, which makes {dice}. A farkle?",
    Phrase.ASK_AFRESH: "Is {name} starting afresh?",
    Phrase.ASK_NEXT_TURN: "{name} {ends}, and this is {next}'s roll?",
    Phrase.ASK_GAME_ENDS: "{name} {ends}, and the game ends?",
    Phrase.ASK_INSTANT_WIN: "{dice} wins the game at once. Did {name} throw that?",
    Phrase.YES_WINS: "Yes, {name} threw it",
    Phrase.YES_DICE: "Yes, {dice}",
    Phrase.YES_AFRESH: "Yes, {thrown}",
    Phrase.YES_TURN_ENDED: "Yes, {name} {ends}",
    Phrase.FACE: "A {dice}",
    Phrase.NO_DIE: "The {dice} is no die",
    Phrase.NOT_THROWN: "The {dice} was not thrown",
    Phrase.MISSING: "A die is missing",
    Phrase.NOT_A_ROLL: "Not a roll",
    Phrase.AS_IT_WAS: "Keep the roll as it was",
    Phrase.NEW_ROLL: "That was a new roll",
    Phrase.COCKED_DIE: "That was a cocked die: the roll is {dice}",
    Phrase.COCKED_DICE: "Those were cocked dice: the roll is {dice}",
    Phrase.FARKLED: "{name} farkled",
    Phrase.KEPT: "{name} kept {dice}",
    Phrase.THREW_AGAIN: "{name} threw again; drop {dice}",
    Phrase.HAD_BANKED: "{name} had banked; this is {next}'s roll",
    Phrase.WAS_PICK_UP: "That was {next}'s pick-up",
    Phrase.COUNT: "Count {dice} as {name}'s roll",
    Phrase.COUNT_ANYHOW: "Go on with {dice}",
    Phrase.KEPT_AND_THREW: "{name} kept {dice} and threw {thrown}.",
    Phrase.PICKED_UP: "{name} picked up the {thrown} left over.",
    Phrase.ROLL_IS_NOW: "The roll is now {dice}.",
    Phrase.COUNTED_ONCE: "{dice} was both seen and typed. It counts once.",
    Phrase.TOO_MANY_DICE: "{Thrown} are too many for a roll.",
    Phrase.TOO_FEW_DICE: "Not counted: {thrown} fell, and {name} has {due} to throw.",
    Phrase.TOO_LATE: "That throw now shows {dice}, but play has moved on, so nothing was changed.",
    Phrase.GAME_IS_OVER: "The game is over, so that throw was not counted.",
    Phrase.UNSEEN_THROW: "New dice landed while the picture was lost.",
    Phrase.MAYBE_MISSED: "The picture was lost for a moment. A throw may have been missed.",
    Phrase.QUEUE_IS_FULL: "Too many throws are waiting, so the latest was not kept.",
    Phrase.PASSED_OVER: "Play went on, so {throws} that waited went uncounted.",
    Phrase.UNREADABLE: "The move in progress could not be read from the disk. Check the dice.",
}


def sentence(remark: Remark, position: Position) -> str:
    count = remark.count
    thrown = dice_count(count) if count <= ALL_DICE else f"{count} dice"
    return _SENTENCES[remark.phrase].format(
        name=position.players[remark.player].name,
        next=position.players[remark.next_player].name,
        dice=faces(remark.dice),
        thrown=thrown,
        Thrown=thrown.capitalize(),
        throws="the throw" if count == 1 else f"the {count} throws",
        numbers=" or ".join(map(str, remark.due)),
        due=" or ".join(map(dice_count, remark.due)),
        ends=_how_it_ends(remark.banked),
    )


def _how_it_ends(banked: int | None) -> str:
    if banked is None:
        return "passes"
    return f"banks {banked:,}" if banked > 0 else "goes bust"

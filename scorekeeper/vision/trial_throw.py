"""Judges a test throw, and says in plain words what would make the table read better."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from scorekeeper.vision.doubt import Doubt
from scorekeeper.vision.reading import Die, Frame
from scorekeeper.vision.throws import Throw

MIN_DIE_PX = 30
"""The reader copes down to 24 px; this leaves room for the far side of the table."""

MIN_BRIGHTNESS = 60
"""The least grey level, of 255, for the lightest part of a die: its body, or else its pips."""

MAX_EDGE_WIDTH = 0.15
"""The widest that a die's edges may be smeared, as a share of its size. A pip is about 0.2."""

_PATCH_PX = 48
_PICTURE_PX = 640
_MAX_PICTURE_EDGE_PX = 7
"""With no die to go by: the widest that the sharpest edges may be in a picture of _PICTURE_PX."""

TOO_DARK = "It is too dark. Put on a lamp, to one side so that it does not glare."
TOO_SMALL = "The dice look too small. Move the camera closer to the table."
BLURRED = "The dice are out of focus. Wipe the lens, turn its ring, or move the camera back a bit."
NO_DICE = "No dice were seen. Throw inside the rolling area; if you did, move the camera closer."
UNCLEAR = "Not every die is clear. Aim the camera more steeply down, and shade any glare."
NOT_THROWN = "No throw was seen. Pick the dice up and throw them inside the rolling area."
NOT_FOLLOWED = "The dice were read, but not seen to land together. Throw them in plain view."
LOGO = "A die shows a picture in place of pips. Say below what that face is worth."


@dataclass(frozen=True)
class TrialResult:
    values: list[int]
    advice: list[str]
    """Empty when the table reads well."""


def judge_throw(frame: Frame, throw: Throw, thrown: int) -> TrialResult:
    result = judge(frame, throw.dice, thrown)
    if result.advice or throw.sure:
        return result
    return TrialResult(result.values, [UNCLEAR if throw.tumbled else NOT_FOLLOWED])


def judge_without_throw(frame: Frame, lying: Sequence[Die]) -> TrialResult:
    """Dice that merely lie there can show what is wrong, but never that all is well."""
    result = judge(frame, lying, len(lying))
    return TrialResult(result.values, [NOT_THROWN] * bool(lying) + result.advice)


def judge(frame: Frame, dice: Sequence[Die], thrown: int) -> TrialResult:
    grey = np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), np.uint8)
    advice = _about_dice(grey, dice) if dice else _about_picture(grey)
    if dice and len(dice) != thrown:
        advice.append(
            f"The camera counted {len(dice)} and not {thrown}. Throw exactly {thrown} dice, "
            "and check that all land inside the rolling area."
        )
    if any(Doubt.UNKNOWN_LOGO in die.doubts for die in dice):
        advice.append(LOGO)
    if not advice and not all(die.sure for die in dice):
        advice.append(UNCLEAR)
    return TrialResult(sorted(die.value for die in dice), advice)


def _about_dice(grey: Frame, dice: Sequence[Die]) -> list[str]:
    patches = [_patch(grey, die) for die in dice]
    advice = []
    if median(_lightest(patch) for patch in patches) < MIN_BRIGHTNESS:
        advice.append(TOO_DARK)
    # Small dice have wide edges however good the focus.
    if median(die.size for die in dice) < MIN_DIE_PX:
        advice.append(TOO_SMALL)
    elif median(_edge_width(patch, 0.02) for patch in patches) > MAX_EDGE_WIDTH * _PATCH_PX:
        advice.append(BLURRED)
    return advice


def _about_picture(grey: Frame) -> list[str]:
    scale = _PICTURE_PX / max(grey.shape)
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    picture = np.asarray(small, np.uint8)
    if _lightest(picture, 0.001) < MIN_BRIGHTNESS:
        return [TOO_DARK]
    if _edge_width(picture, 0.001) > _MAX_PICTURE_EDGE_PX:
        return [NO_DICE, BLURRED.replace("The dice are", "The picture may be")]
    return [NO_DICE]


def _patch(grey: Frame, die: Die) -> Frame:
    side = max(2, round(die.size))
    crop = cv2.getRectSubPix(grey, (side, side), (die.x, die.y))
    return np.asarray(cv2.resize(crop, (_PATCH_PX,) * 2, interpolation=cv2.INTER_AREA), np.uint8)


def _lightest(grey: Frame, share: float = 0.02) -> float:
    return float(np.quantile(grey, 1 - share))


def _edge_width(grey: Frame, share: float) -> float:
    """In pixels: the contrast over the steepest slope, each leaving out `share` as outliers."""
    contrast = _lightest(grey, share) - float(np.quantile(grey, share))
    across, down = (cv2.Sobel(grey, cv2.CV_32F, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
    return contrast / max(1.0, float(np.quantile(np.hypot(across, down), 1 - share)))

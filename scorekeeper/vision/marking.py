"""Draws what was read on a copy of the picture."""

from collections.abc import Iterable

import cv2

from scorekeeper.vision.doubt import Doubt
from scorekeeper.vision.reading import Die, Frame

_SURE, _UNSURE, _INK = (110, 230, 90), (0, 190, 255), (20, 20, 20)


def mark(frame: Frame, dice: Iterable[Die]) -> Frame:
    """Boxes each die and labels it with its value, and with a question mark where unsure."""
    marked = frame.copy()
    for die in dice:
        colour, text = (_SURE, f"{die.value}") if die.sure else (_UNSURE, f"{die.value}?")
        if Doubt.UNKNOWN_LOGO in die.doubts:
            text = "?"
        half, line = die.size * 0.58, max(2, round(die.size / 24))
        left, top = round(die.x - half), round(die.y - half)
        cv2.rectangle(marked, (left, top), (round(die.x + half), round(die.y + half)), colour, line)
        font, scale = cv2.FONT_HERSHEY_SIMPLEX, max(0.5, die.size / 75)
        (width, height), _ = cv2.getTextSize(text, font, scale, line)
        left, base = max(left, 0), max(top, height + 2 * line)
        corner = left + width + 2 * line, base - height - 2 * line
        cv2.rectangle(marked, (left, base), corner, colour, cv2.FILLED)
        cv2.putText(marked, text, (left + line, base - line), font, scale, _INK, line, cv2.LINE_AA)
    return marked

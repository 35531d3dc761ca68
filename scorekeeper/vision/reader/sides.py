"""Settles which face is on top, where OpenCV's count does not bear out what the classifier reads.

One die looks the same from a low camera as it does, upside down, from well above. The networks take
the higher face in the picture then. Turned on its side, a die is read by its broadest face.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scorekeeper.vision.reader.candidates import PLAINLY, Candidate, apart
from scorekeeper.vision.reader.classifier import Classification, Classifier
from scorekeeper.vision.reader.crops import VIEW_SIDE, square_at
from scorekeeper.vision.reading import Frame, Spot

_CLEAR = 0.9
_LEAST_WITNESSES = 2


class Sides:
    def __init__(self, classifier: Classifier, frame: Frame) -> None:
        self._classifier, self._frame = classifier, frame
        self._read: dict[tuple[Spot, int], Classification] = {}

    def checked(self, find: Candidate) -> Candidate:
        """If the top is the broadest face too, the count took in a side's pips or a neighbour's."""
        if find.overcounted and all(self._stands(find, quarters) for quarters in (0, 1, 3)):
            return replace(find, pips=None)
        return find

    def settled(self, finds: Sequence[Candidate]) -> list[Candidate]:
        """The other dice tell how low the camera is: from above, they read alike upside down."""
        plain = [die for die in apart(finds) if die.likelihood > PLAINLY and die.value]
        dice = [die for die in plain if not die.overcounted]
        doubted = [find for find in finds if find.overcounted]
        two_faced = list(filter(self._two_faced, dice)) if len(dice) > _LEAST_WITNESSES else []
        # More such dice than one are themselves a sign of a low camera.
        if len(two_faced) == 1 and not doubted:
            doubted = two_faced
            dice.remove(*two_faced)
        # From low enough, the count takes in the side of nearly every die.
        if len(dice) < _LEAST_WITNESSES < len(plain) and not any(self._stands(d, 2) for d in plain):
            dice = plain
        if not doubted or len(dice) < _LEAST_WITNESSES:
            return list(finds)
        alike = sum(self._stands(die, 2) for die in dice)
        if len(dice) / 2 <= alike < len(dice):
            return list(finds)
        view = self._from_above if alike == len(dice) else self._from_low
        return [view(find) if find in doubted else find for find in finds]

    def _two_faced(self, die: Candidate) -> bool:
        """No count bears it out, and upside down it plainly shows another face."""
        if die.pips == die.value or self._stands(die, 2):
            return False
        return max(self._turned(die, 2).faces) > _CLEAR

    def _from_low(self, find: Candidate) -> Candidate:
        """The count took in the side that faces the camera, if that is read when upside down."""
        spoiled = find.overcounted and self._stands(find, 0) and self._two_faced(find)
        return replace(find, pips=None) if spoiled else find

    def _from_above(self, find: Candidate) -> Candidate:
        seen, turned = find.classification, self._turned(find, 2)
        if find.overcounted and turned.faces[(find.pips or 1) - 1] < _CLEAR:
            return find
        # Both answers stay open, since the die may also be cocked.
        faces = tuple((a + 2 * b) / 3 for a, b in zip(seen.faces, turned.faces, strict=True))
        return replace(find, classification=replace(seen, faces=faces))

    def _stands(self, find: Candidate, quarters: int) -> bool:
        seen = self._turned(find, quarters) if quarters else find.classification
        return find.value is not None and seen.faces[find.value - 1] > _CLEAR

    def _turned(self, find: Candidate, quarters: int) -> Classification:
        spot = find.spot
        if (spot, quarters) not in self._read:
            side = round(VIEW_SIDE * spot.size)
            square = np.rot90(square_at(self._frame, spot.x, spot.y, side), quarters)
            middle = Spot((side - 1) / 2, (side - 1) / 2, spot.size, spot.score)
            turned = np.ascontiguousarray(square, np.uint8)
            self._read[spot, quarters] = self._classifier.judge(turned, middle)
        return self._read[spot, quarters]

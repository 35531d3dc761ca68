"""Players who answer each question before they throw again, and never check a sure roll."""

from collections.abc import Sequence

from scorekeeper.table.camera.recording_labels import faces_by_die
from scorekeeper.table.referee.readings import unclear_dice
from scorekeeper.vision.known_faces import KnownFaces, settled_dice
from scorekeeper.vision.recall import recalled
from scorekeeper.vision.throws import Throw


class Answerers:
    """`careless` ones say yes to whatever they are shown."""

    def __init__(self, careless: bool = False) -> None:
        self._careless, self._known = careless, KnownFaces()

    def shown(self, call: Throw) -> Throw:
        return recalled(call, self._known)

    def settle(self, shown: Throw, values: Sequence[int]) -> None:
        """`values` are what was truly thrown."""
        said = shown.values if shown.sure or self._careless else values
        if faces := faces_by_die(shown.dice, tuple(said)):
            self._known = self._known.after(settled_dice(shown.dice, faces, unclear_dice(shown)))

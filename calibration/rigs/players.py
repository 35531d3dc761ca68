"""Simulated players. They keep the true score for themselves, and tap only what people would."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from scorekeeper.game.actions import Bank, FixRoll, KeepDice, Roll
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Game, after
from scorekeeper.game.position import Position
from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import Keep, without
from scorekeeper.game.selection import positions_in
from scorekeeper.simulation.tabletop import DICE, Point
from scorekeeper.store.store import Store
from scorekeeper.table.referee.readings import in_order_of
from scorekeeper.table.table import Table
from scorekeeper.vision.throws import Throw

NAMES = "Ann", "Ben", "Cy"
BANK_FROM = 300
MOST_TAPS = 6
"""Taps after which players give up on putting one throw right."""


class Keeping(StrEnum):
    LIFTED_AWAY = "lifted-away"
    SLID_ASIDE = "slid-aside"
    PUT_AT_EDGE = "put-at-edge"
    LEFT_LYING = "left-lying"


class Gestures(Protocol):
    def wait(self, seconds: float) -> None: ...
    def throw(self, faces: Mapping[int, int]) -> None: ...
    def lift(self, dice: Iterable[int]) -> None: ...
    def slide(self, places: Mapping[int, Point]) -> None: ...
    def put_down(self, places: Mapping[int, Point]) -> None: ...
    def side_places(self, dice: Iterable[int]) -> dict[int, Point]: ...
    def throws(self) -> Iterator[Throw]: ...


@contextmanager
def temporary_table() -> Iterator[Table]:
    with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        yield Table(store)


class Party:
    """One game, from the roll-off to the last round."""

    def __init__(
        self,
        table: Table,
        dice: Gestures,
        rules: Rules,
        keeping: Keeping,
        seed: int,
        seats: int = 2,
    ) -> None:
        self._table, self._dice, self._keeping = table, dice, keeping
        self._rng, self._in_play = Random(seed), DICE[: rules.dice]
        self._id = table.start(NAMES[:seats], rules, starter=None)["id"]
        self._truth = Game.begin(NAMES[:seats], rules, starter=None).position
        self._rolled: dict[int, int] = {}
        self._aside: list[int] = []
        self._untapped_bank = self._cocked = False
        self.tally: Counter[str] = Counter()
        """Rolls, questions, offers taken, and rolls that had to be mended or typed."""

    def play(self) -> bool:
        """Whether the product's scorecard ends up as the true one."""
        while not self._truth.over:
            if self._truth.turn.roll:
                self._keep()
            else:
                self._open_turn()
            if not self._untapped_bank and _standing(self._scored) != _standing(self._truth):
                return False
        return list(self._scored.entries()) == list(self._truth.entries())

    def _open_turn(self) -> None:
        offer = self._truth.carry_over
        if offer and self._rng.random() < 0.5:
            self._roll([die for die in self._in_play if die not in self._aside])
            return
        self._aside = []
        self._gather()
        self._roll(DICE[: self._truth.dice_due])

    def _keep(self) -> None:
        keeps = self._truth.keeps
        if self._would_bank(keeps[0]):
            self._aside += self._dice_showing(keeps[0].dice)
            self._truth = after(self._truth, Bank())
            self._bank()
            return
        keep = keeps[0] if self._rng.random() < 0.6 else self._rng.choice(keeps)
        kept = self._dice_showing(keep.dice)
        best_of_its_size = next(each for each in keeps if each.dice_left == keep.dice_left)
        if keep != best_of_its_size and not self._keep_is_seen():
            places = positions_in(self._scored.turn.roll or (), keep.dice)
            self._table.select(self._id, places)
        self._truth = after(self._truth, KeepDice(dice=keep.dice))
        if keep.hot_dice:
            self._aside = []
        else:
            self._aside += kept
            self._set_aside(kept)
        self._roll([die for die in self._in_play if die not in self._aside])

    def _would_bank(self, keep: Keep) -> bool:
        with suppress(IllegalMove):
            after(self._truth, Bank())
            return self._truth.turn.points + keep.points >= BANK_FROM * (1 + 2 * keep.hot_dice)
        return False

    def _dice_showing(self, faces: Sequence[int]) -> list[int]:
        dice = list(self._rolled)
        return [dice[place] for place in positions_in(list(self._rolled.values()), faces)]

    def _keep_is_seen(self) -> bool:
        return self._keeping is not Keeping.LIFTED_AWAY

    def _set_aside(self, kept: list[int]) -> None:
        if self._keeping is Keeping.SLID_ASIDE:
            self._dice.slide(self._dice.side_places(kept))
        elif self._keeping is not Keeping.LEFT_LYING:
            self._dice.lift(kept)
        if self._keeping is Keeping.PUT_AT_EDGE:
            self._dice.put_down(self._dice.side_places(kept))

    def _gather(self) -> None:
        self._dice.lift(DICE)

    def _bank(self) -> None:
        self._table.act(self._id, Bank())

    def _roll(self, dice: Sequence[int]) -> None:
        self._dice.lift(dice)
        self._dice.wait(0.6)
        self._rolled = {die: self._rng.randint(1, 6) for die in dice}
        self._throw(self._rolled)
        self._dice.wait(1.5)
        self.tally["rolls"] += 1
        self._look_at_the_screen(Roll(dice=tuple(self._rolled.values())))

    def _throw(self, faces: dict[int, int]) -> None:
        self._dice.throw(faces)

    def _look_at_the_screen(self, roll: Roll | None) -> None:
        """Answers what is asked and mends what is wrong. `roll` is None if nothing was rolled."""
        for throw in self._dice.throws():
            self._table.on_throw(throw)
        if roll:
            self._truth = after(self._truth, roll)
        self.tally["questions"] += self._table.state(self._id)["question"] is not None
        for _ in range(MOST_TAPS):
            state = self._table.state(self._id)
            if question := state["question"]:
                self._answer(question, roll)
            elif _standing(self._scored) == _standing(self._truth):
                break
            else:
                self._mend(state, roll)
        self._untapped_bank = self._cocked = False

    def _answer(self, question: dict[str, Any], roll: Roll | None) -> None:
        shown = [die["value"] for die in question["dice"]]
        kinds, dice = ["not-a-roll"], None
        if roll and len(shown) < len(roll.dice):
            unshown = without(roll.dice, shown) or ()
            kinds = [*(f"face-{face}" for face in unshown), "missing", *kinds]
            kinds = ["cocked", "farkle"] * self._cocked + kinds
        elif roll and len(shown) > len(roll.dice):
            kinds = ["new-roll", *kinds]
        elif roll:
            banked = ["next-turn", "had-banked"] * self._untapped_bank
            kinds = [*banked, "right", "farkle", "roll", "again", *kinds]
            dice = in_order_of(shown, roll.dice)
        self._table.answer(self._id, _choose(question["choices"], kinds) or "", dice)

    def _mend(self, state: dict[str, Any], roll: Roll | None) -> None:
        shown = self._scored.last_roll.dice if self._scored.last_roll else ()
        kinds = ["not-a-roll"]
        if roll:
            kinds = ["cocked"] * self._cocked + ["missing"] * (len(shown) < len(roll.dice))
            kinds += ["new-roll"] * (len(shown) > len(roll.dice))
            kinds += ["had-banked"] * self._untapped_bank
            kinds += ["kept-" + "".join(map(str, kept.dice)) for kept in self._truth.turn.kept[-1:]]
        offer = _choose(state["offers"], kinds)
        self.tally["offers" if offer else "by hand"] += 1
        if offer:
            self._table.answer(self._id, offer)
        elif roll:
            with suppress(IllegalMove):
                self._by_hand(shown, roll)

    def _by_hand(self, shown: Sequence[int], roll: Roll) -> None:
        """Taps a misread die, or types a roll that the camera missed altogether."""
        if len(shown) == len(roll.dice) and (Counter(shown) - Counter(roll.dice)).total() < 2:
            self._table.act(self._id, FixRoll(dice=in_order_of(shown, roll.dice)))
        else:
            self._table.act(self._id, roll)

    @property
    def _scored(self) -> Position:
        return self._table.game(self._id).game.position


def _standing(position: Position) -> tuple[object, ...]:
    """What players can compare with the screen at a glance."""
    turn, rolled_off = position.turn, position.roll_off.throws if position.roll_off else ()
    return (
        [player.total for player in position.players],
        (position.turns_played, position.current),
        (turn.points, sorted(turn.roll or ()), turn.set_aside),
        [sum(throw.dice) for throw in rolled_off],
        position.roll_off and position.roll_off.waiting,
    )


def _choose(choices: Sequence[dict[str, str]], kinds: Sequence[str]) -> str | None:
    ids = {choice["id"].partition(".")[0]: choice["id"] for choice in choices}
    return next((ids[kind] for kind in kinds if kind in ids), None)

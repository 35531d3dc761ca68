"""What one throw means at one point of a game. It reads the dice as seen, never as wished."""

from dataclasses import dataclass, replace

from scorekeeper.game.actions import Bank, KeepDice, Move, Pass, PickUp, Roll
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Step, after, resolve
from scorekeeper.game.position import Position
from scorekeeper.game.scoring import Keep, Sorted
from scorekeeper.game.values import ALL_DICE, FACES
from scorekeeper.game.words import dice_count, faces
from scorekeeper.table.referee.choices import (
    UNSEEN_DIE,
    Choice,
    Kind,
    Verdict,
    roll_of,
    showing,
    values_of,
)
from scorekeeper.vision.throws import Throw

MOST_SWEPT = 3
"""Between turns, so few dice are somebody sweeping up, and not worth a question."""
MOST_OTHER_KEEPS = 2

Moves = tuple[Move, ...]

NOT_A_ROLL = Choice(Kind.NOT_A_ROLL, "Not a roll")


@dataclass(frozen=True)
class Hearing:
    """A throw made after `step`, with the evidence for what was kept. Choices count from there."""

    step: Step
    throw: Throw
    selection: Sorted = ()
    """The dice tapped on the tablet."""
    left_lying: Sorted = ()
    """The dice of the open roll that were seen to stay, or to be set aside."""
    vouched: bool = False
    """A player has said that the dice are right."""

    def verdict(self) -> Verdict:
        if self._position.over:
            return Verdict()
        if self._count > ALL_DICE:
            return Verdict(notice=f"{self._count} dice are too many for a roll.")
        if UNSEEN_DIE in self.throw.dice:
            return self._unseen()
        moves = self._counted()
        if moves is None:
            return self._misfit()
        if doubt := self._doubtful_farkle(moves) or self._doubtful_keep(moves):
            return doubt
        if not self._clear:
            return self._unclear(() if self._farkles(moves) else moves)
        fixes = (
            *self._banked_first(moves),
            *self._other_keeps(moves),
            *self._missing(),
            NOT_A_ROLL,
        )
        return Verdict(moves, self._notice(moves), choices=fixes)

    def after_ending(self, ending: Moves) -> Verdict:
        """The verdict on the throw as the next player's, once these moves have ended the turn."""
        step = self.step.then(ending, resolve(self._position, *ending), replacing=0)
        verdict = Hearing(step, self.throw, vouched=self.vouched).verdict()
        choices = tuple(
            choice if choice.throw else replace(choice, moves=(*ending, *choice.moves))
            for choice in verdict.choices
        )
        return replace(verdict, moves=verdict.moves and (*ending, *verdict.moves), choices=choices)

    def fits(self, count: int) -> bool:
        """Could so many dice be the current player's roll?"""
        return count in self._counts_due

    @property
    def _position(self) -> Position:
        return self.step.position

    @property
    def _name(self) -> str:
        return self._position.player.name

    @property
    def _count(self) -> int:
        return len(self.throw.dice)

    @property
    def _roll(self) -> Roll:
        return roll_of(self.throw)

    @property
    def _counts_due(self) -> list[int]:
        position = self._position
        if position.turn.roll:
            return sorted({keep.dice_left for keep in position.keeps})
        leftover = [position.carry_over.dice_to_roll] if position.carry_over else []
        return [*leftover, position.dice_due]

    @property
    def _all_in_view(self) -> bool:
        return self._count + len(self.throw.stayed) >= ALL_DICE

    @property
    def _clear(self) -> bool:
        room_for_more = not self._all_in_view and self.fits(self._count + 1)
        return all(die.sure for die in self.throw.dice) and (
            self.throw.complete or not room_for_more
        )

    def _counted(self) -> Moves | None:
        """The throw as the current player's next roll, with the keep that it implies."""
        if not self.fits(self._count):
            return None
        keeps = [keep for keep in self._position.keeps if keep.dice_left == self._count]
        if not keeps:
            return (self._roll,)
        keep = self._keep_of(self.selection, keeps) or self._keep_of(self.left_lying, keeps)
        return KeepDice(dice=(keep or keeps[0]).dice), self._roll

    def _keep_of(self, dice: Sorted, keeps: list[Keep] | None = None) -> Keep | None:
        return next((keep for keep in keeps or self._position.keeps if keep.dice == dice), None)

    def _after(self, moves: Moves) -> Position | None:
        try:
            return after(self._position, *moves)
        except IllegalMove:
            return None

    def _farkles(self, moves: Moves) -> bool:
        return after(self._position, *moves).turns_played > self._position.turns_played

    def _notice(self, moves: Moves) -> str | None:
        position = self._position
        if isinstance(moves[0], KeepDice):
            return f"{self._name} kept {faces(moves[0].dice)} and threw {dice_count(self._count)}."
        if position.carry_over and self._count < ALL_DICE:
            return f"{self._name} picked up the {dice_count(self._count)} left over."
        return None

    def _doubtful_farkle(self, moves: Moves) -> Verdict | None:
        """A farkle is asked about where the throw may not have been this player's roll at all."""
        if not self._farkles(moves):
            return None
        turn = self._position.turn
        farkle = Choice(Kind.FARKLE, f"{self._name} farkled", moves)
        if self._count == ALL_DICE and (banked := self._banked_first(moves)):
            text = f"Did {self._name} throw the hot dice again, and farkle?"
            return Verdict(question=text, choices=(farkle, *banked, NOT_A_ROLL))
        if self._count < ALL_DICE and not turn.roll and not turn.kept:
            text = f"Did {self._name} pick up the dice, and farkle?"
            return Verdict(question=text, choices=(farkle, NOT_A_ROLL))
        return None

    def _doubtful_keep(self, moves: Moves) -> Verdict | None:
        """The dice left lying and the number thrown tell different stories."""
        first, lying = moves[0], self.left_lying
        if self.vouched or not lying or not isinstance(first, KeepDice) or self._count == ALL_DICE:
            return None
        if first.dice == self.selection:
            return None
        as_read = showing(self.throw, values_of(self.throw))
        roll = Choice(Kind.ROLL, f"{self._name} kept {faces(first.dice)}", throw=as_read)
        if len(lying) == len(first.dice) and lying != first.dice:
            text = f"{faces(lying)} stayed on the table, but cannot be kept."
            return Verdict(question=text, choices=(roll, *self._again(), NOT_A_ROLL))
        seen = self._keep_of(lying)
        others = len(self.throw.stayed) - len(lying)
        lost = others <= len(self._position.turn.set_aside) and not self._all_in_view
        if seen and seen.dice_left == self._count + 1 and lost:
            left, thrown = dice_count(seen.dice_left), dice_count(self._count)
            text = f"Keeping {faces(lying)} leaves {left}, but the camera saw {thrown}."
            return Verdict(question=text, choices=(*self._missing(), roll, NOT_A_ROLL))
        return None

    def _unseen(self) -> Verdict:
        seen = values_of(self.throw)[:-1]
        answers = (
            Choice(Kind.FACE, f"A {face}", throw=showing(self.throw, (*seen, face)), dice=(face,))
            for face in FACES
        )
        text = "What does the missing die show? Or throw it again."
        return Verdict(question=text, choices=(*answers, NOT_A_ROLL))

    def _unclear(self, moves: Moves) -> Verdict:
        """`moves` enter the roll as read while the question is open."""
        unclear = [die.value for die in self.throw.dice if not die.sure]
        text = "Are the marked dice right?" if unclear else "Are these all the dice?"
        if len(unclear) == 1:
            text = f"Is the marked die a {unclear[0]}?"
        values = values_of(self.throw)
        right = Choice(Kind.RIGHT, f"Yes, {faces(values)}", throw=showing(self.throw, values))
        return Verdict(moves, question=text, choices=(right, *self._missing(), NOT_A_ROLL))

    def _misfit(self) -> Verdict:
        position, thrown = self._position, dice_count(self._count)
        turn = position.turn
        if self._count == ALL_DICE and not position.roll_off:
            return self._next_turn()
        if turn.roll:
            due = " or ".join(map(str, self._counts_due))
            text = f"No keep from {faces(turn.roll)} leaves {thrown}: {self._name} can throw {due}."
        else:
            due = " or ".join(map(dice_count, self._counts_due))
            text = f"{self._name} has {due} to throw, but the camera saw {thrown}."
        between_turns = position.turns_played and not (turn.roll or turn.kept)
        if between_turns and self._count <= MOST_SWEPT:
            return Verdict()
        choices = (*self._missing(), *self._again(), NOT_A_ROLL)
        return Verdict(question=text, choices=choices)

    def _next_turn(self) -> Verdict:
        """Six dice where fewer were due: the turn ended and nobody said so."""
        others = (*self._again(), NOT_A_ROLL)
        if self.step.actions == (PickUp(),):
            afresh = Choice(Kind.AFRESH, "Yes, six dice", (self._roll,), replacing=1)
            return Verdict(question=f"Is {self._name} starting afresh?", choices=(afresh, *others))
        ending = self._banking() or (Pass(),)
        ended = after(self._position, *ending)
        assert ended.latest is not None
        does = "passes" if ending == (Pass(),) else f"banks {ended.latest.points:,}"
        if ended.over:
            last = Choice(Kind.NEXT_TURN, f"Yes, {self._name} {does}", ending)
            return Verdict(
                question=f"{self._name} {does}, and the game ends?", choices=(last, *others)
            )
        text = f"{self._name} {does}, and this is {ended.player.name}'s roll?"
        yes = Choice(Kind.NEXT_TURN, f"Yes, {self._name} {does}", (*ending, self._roll))
        return Verdict(question=text, choices=(yes, *others))

    def _banking(self) -> Moves | None:
        """What a tap on Bank would have done."""
        tapped = [(KeepDice(dice=self.selection), Bank())] if self.selection else []
        return next((moves for moves in [*tapped, (Bank(),)] if self._after(moves)), None)

    def _banked_first(self, moves: Moves) -> tuple[Choice, ...]:
        """Rolling on can look just like a bank that nobody tapped, and the next player's roll."""
        banking = self._banking() if self._count == ALL_DICE else (*moves[:-1], Bank())
        if not banking or not (ended := self._after((*banking, self._roll))):
            return ()
        assert ended.last_roll is not None
        thrower = ended.players[ended.last_roll.player].name
        label = f"That was {thrower}'s pick-up"
        if self._count == ALL_DICE:
            label = f"{self._name} had banked; this is {thrower}'s roll"
        return (Choice(Kind.HAD_BANKED, label, (*banking, self._roll)),)

    def _other_keeps(self, moves: Moves) -> tuple[Choice, ...]:
        """The other keeps that leave as many dice, unless a player tapped this one."""
        kept = moves[0]
        if not isinstance(kept, KeepDice) or kept.dice == self.selection:
            return ()
        return tuple(
            Choice(
                Kind.KEPT,
                f"{self._name} kept {faces(keep.dice)}",
                (KeepDice(dice=keep.dice), self._roll),
                dice=keep.dice,
            )
            for keep in self._position.keeps
            if keep.dice_left == self._count and keep.dice != kept.dice
        )[:MOST_OTHER_KEEPS]

    def _missing(self) -> tuple[Choice, ...]:
        # Six may be the next player's, after a bank that nobody tapped.
        six = self._count + 1 == ALL_DICE and not self._position.roll_off
        if not six and not self.fits(self._count + 1):
            return ()
        fuller = replace(self.throw, dice=(*self.throw.dice, UNSEEN_DIE), complete=True)
        return (Choice(Kind.MISSING, "A die is missing", throw=fuller),)

    def _again(self) -> tuple[Choice, ...]:
        """The throw in place of the open roll, which was a toss across the table or a bad throw."""
        roll, earlier = self._position.turn.roll, self.step.actions
        if not roll or len(roll) != self._count or not ends_in_roll(self.step):
            return ()
        label = f"{self._name} threw again; drop {faces(roll)}"
        return (Choice(Kind.AGAIN, label, (*earlier[:-1], self._roll), replacing=1),)


def ends_in_roll(step: Step) -> bool:
    return bool(step.actions) and isinstance(step.actions[-1], Roll)

"""What one throw means at one point of a game. It reads the dice as seen, never as wished."""

from dataclasses import dataclass, replace

from scorekeeper.game.actions import Bank, KeepDice, Pass, PickUp, Roll
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Step, after, resolve
from scorekeeper.game.position import Position
from scorekeeper.game.scoring import Keep, Sorted
from scorekeeper.table.referee import doubts
from scorekeeper.table.referee.choices import NOT_A_ROLL, Choice, Kind, Moves, Verdict
from scorekeeper.table.referee.readings import UNSEEN_DIE, as_whole, roll_of, unknown_logos
from scorekeeper.table.referee.remarks import Phrase, Remark
from scorekeeper.vision.throws import Throw

MOST_SWEPT = 3
"""Between turns, so few dice are somebody sweeping up, and not worth a question."""
MOST_OTHER_KEEPS = 2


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
    """A player has said that so many dice were thrown."""

    def verdict(self) -> Verdict:
        """What the dice show is settled first, so that no other answer takes a guess with it."""
        if no_roll := self._no_roll():
            return Verdict(notice=no_roll)
        if unknown_logos(self.throw):
            return doubts.ask_logo(self.throw)
        if UNSEEN_DIE in self.throw.dice:
            return doubts.ask_missing_face(self.throw)
        unclear = doubts.ask_unclear_dice(self.throw, self._missing())
        moves = self._counted()
        if moves is None:
            return unclear or self._misfit()
        if self._wins:
            return unclear or self._ask_about_win(moves)
        if doubt := self._doubtful_farkle(moves) or self._doubtful_keep(moves):
            return unclear or doubt
        room = not self._all_in_view and self.fits(self._count + 1)
        if asked := unclear or doubts.ask_whole_throw(self.throw, self._missing(), room):
            # The roll stands as read while the question is open, unless it would end the turn.
            return replace(asked, moves=() if self._farkles(moves) else moves)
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
        return not self._position.over and count in self._counts_due

    @property
    def _position(self) -> Position:
        return self.step.position

    @property
    def _all_dice(self) -> int:
        return self._position.rules.dice

    @property
    def _count(self) -> int:
        return len(self.throw.dice)

    @property
    def _roll(self) -> Roll:
        return roll_of(self.throw)

    @property
    def _counts_due(self) -> tuple[int, ...]:
        position = self._position
        if position.turn.roll:
            return tuple(sorted({keep.dice_left for keep in position.keeps}))
        leftover = [position.carry_over.dice_to_roll] if position.carry_over else []
        return (*leftover, position.dice_due)

    @property
    def _all_in_view(self) -> bool:
        return self._count + len(self.throw.stayed) >= self._all_dice

    @property
    def _wins(self) -> bool:
        return self._position.rules.wins_outright(self._roll.dice)

    def _say(self, phrase: Phrase, dice: tuple[int, ...] = ()) -> Remark:
        return Remark(phrase, self._position.up, dice, self._count, self._counts_due)

    def _no_roll(self) -> Remark | None:
        """Why the throw is not even worth a question."""
        position, turn = self._position, self._position.turn
        if position.over:
            return Remark(Phrase.GAME_IS_OVER)
        if sum(die.sure for die in self.throw.dice) > self._all_dice:
            return self._say(Phrase.TOO_MANY_DICE)
        between_turns = position.turns_played and not (turn.roll or turn.kept)
        if between_turns and self._count <= MOST_SWEPT and not self.fits(self._count):
            return self._say(Phrase.TOO_FEW_DICE)
        return None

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

    def _notice(self, moves: Moves) -> Remark | None:
        if isinstance(moves[0], KeepDice):
            return self._say(Phrase.KEPT_AND_THREW, moves[0].dice)
        if self._position.carry_over and self._count < self._all_dice:
            return self._say(Phrase.PICKED_UP)
        return None

    def _ask_about_win(self, moves: Moves) -> Verdict:
        """However sure the camera is, it never ends a game on its own word."""
        wins = Choice(Kind.WINS, self._say(Phrase.YES_WINS), moves)
        asks = self._say(Phrase.ASK_INSTANT_WIN, self._roll.dice)
        return Verdict(question=asks, choices=(wins, *self._banked_first(moves), NOT_A_ROLL))

    def _doubtful_farkle(self, moves: Moves) -> Verdict | None:
        """A farkle is asked about where the throw may not have been this player's roll at all."""
        if not self._farkles(moves):
            return None
        turn = self._position.turn
        farkle = Choice(Kind.FARKLE, self._say(Phrase.FARKLED), moves)
        if self._count == self._all_dice and (banked := self._banked_first(moves)):
            asks = self._say(Phrase.ASK_HOT_DICE_FARKLE)
            return Verdict(question=asks, choices=(farkle, *banked, NOT_A_ROLL))
        if self._count < self._all_dice and not turn.roll and not turn.kept:
            # Someone sweeping up would not have left just the kept dice lying.
            farkle = replace(farkle, likely=self._all_in_view)
            asks = self._say(Phrase.ASK_PICK_UP_FARKLE)
            return Verdict(question=asks, choices=(farkle, NOT_A_ROLL))
        return None

    def _doubtful_keep(self, moves: Moves) -> Verdict | None:
        """The dice left lying and the number thrown tell different stories."""
        first, lying = moves[0], self.left_lying
        if (
            self.vouched
            or not lying
            or not isinstance(first, KeepDice)
            or self._count == self._all_dice
        ):
            return None
        if first.dice == self.selection:
            return None
        roll = Choice(Kind.ROLL, self._say(Phrase.KEPT, first.dice), throw=as_whole(self.throw))
        if len(lying) == len(first.dice) and lying != first.dice:
            asks = self._say(Phrase.ASK_CANNOT_KEEP, lying)
            return Verdict(question=asks, choices=(roll, *self._again(), NOT_A_ROLL))
        seen = self._keep_of(lying)
        others = len(self.throw.stayed) - len(lying)
        lost = others <= len(self._position.turn.set_aside) and not self._all_in_view
        if seen and seen.dice_left == self._count + 1 and lost:
            asks = replace(self._say(Phrase.ASK_ONE_SHORT, lying), due=(seen.dice_left,))
            return Verdict(question=asks, choices=(*self._missing(likely=True), roll, NOT_A_ROLL))
        return None

    def _misfit(self) -> Verdict:
        if self._count > self._all_dice:
            return Verdict(notice=self._say(Phrase.TOO_MANY_DICE))
        if self._count == self._all_dice and not self._position.roll_off:
            return self._next_turn()
        roll = self._position.turn.roll
        asks = self._say(Phrase.ASK_NO_KEEP_FITS if roll else Phrase.ASK_WRONG_COUNT, roll or ())
        missing = self._missing(likely=self.fits(self._count + 1))
        return Verdict(question=asks, choices=(*missing, *self._again(), NOT_A_ROLL))

    def _next_turn(self) -> Verdict:
        """All the dice where fewer were due: the turn ended and nobody said so."""
        others = (*self._again(), NOT_A_ROLL)
        if self.step.actions == (PickUp(),):
            label = self._say(Phrase.YES_AFRESH)
            afresh = Choice(Kind.AFRESH, label, (self._roll,), replacing=1, likely=True)
            return Verdict(question=self._say(Phrase.ASK_AFRESH), choices=(afresh, *others))
        ending = self._banking() or (Pass(),)
        ended = after(self._position, *ending)
        assert ended.latest is not None
        banked = None if ending == (Pass(),) else ended.latest.points
        label = replace(self._say(Phrase.YES_TURN_ENDED), banked=banked, next_player=ended.up)
        asks = replace(label, phrase=Phrase.ASK_GAME_ENDS if ended.over else Phrase.ASK_NEXT_TURN)
        moves = ending if ended.over else (*ending, self._roll)
        yes = Choice(Kind.NEXT_TURN, label, moves, likely=True)
        if self._wins and not ended.over:
            yes = replace(yes, moves=ending, then=self.throw)
        return Verdict(question=asks, choices=(yes, *others))

    def _banking(self) -> Moves | None:
        """What a tap on Bank would have done."""
        tapped = [(KeepDice(dice=self.selection), Bank())] if self.selection else []
        return next((moves for moves in [*tapped, (Bank(),)] if self._after(moves)), None)

    def _banked_first(self, moves: Moves) -> tuple[Choice, ...]:
        """Rolling on can look just like a bank that nobody tapped, and the next player's roll."""
        banking = self._banking() if self._count == self._all_dice else (*moves[:-1], Bank())
        if not banking or not (ended := self._after((*banking, self._roll))):
            return ()
        assert ended.last_roll is not None
        phrase = Phrase.HAD_BANKED if self._count == self._all_dice else Phrase.WAS_PICK_UP
        label = replace(self._say(phrase), next_player=ended.last_roll.player)
        return (Choice(Kind.HAD_BANKED, label, (*banking, self._roll)),)

    def _other_keeps(self, moves: Moves) -> tuple[Choice, ...]:
        """The other keeps that leave as many dice, unless a player tapped this one."""
        kept = moves[0]
        if not isinstance(kept, KeepDice) or kept.dice == self.selection:
            return ()
        return tuple(
            Choice(
                Kind.KEPT, self._say(Phrase.KEPT, keep.dice), (KeepDice(dice=keep.dice), self._roll)
            )
            for keep in self._position.keeps
            if keep.dice_left == self._count and keep.dice != kept.dice
        )[:MOST_OTHER_KEEPS]

    def _missing(self, likely: bool = False) -> tuple[Choice, ...]:
        # A full throw may be the next player's, after a bank that nobody tapped.
        full = self._count + 1 == self._all_dice and not self._position.roll_off
        in_view = self._all_in_view and not self._position.roll_off
        if in_view or not (full or self.fits(self._count + 1)):
            return ()
        fuller = replace(as_whole(self.throw), dice=(*self.throw.dice, UNSEEN_DIE))
        return (Choice(Kind.MISSING, Remark(Phrase.MISSING), throw=fuller, likely=likely),)

    def _again(self) -> tuple[Choice, ...]:
        """The throw in place of the open roll, which was a toss across the table or a bad throw."""
        roll, earlier = self._position.turn.roll, self.step.actions
        if not roll or len(roll) != self._count or not ends_in_roll(self.step):
            return ()
        label = self._say(Phrase.THREW_AGAIN, roll)
        return (Choice(Kind.AGAIN, label, (*earlier[:-1], self._roll), replacing=1),)


def ends_in_roll(step: Step) -> bool:
    return bool(step.actions) and isinstance(step.actions[-1], Roll)

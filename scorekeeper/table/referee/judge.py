"""What becomes of a throw once its turn has come: moves, a question, or fixes on offer."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from scorekeeper.game.actions import Bank, Pass, Roll
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Game
from scorekeeper.game.scoring import Sorted
from scorekeeper.table.referee.amendments import Counted, joined, left_lying
from scorekeeper.table.referee.choices import NOT_A_ROLL, Choice, Kind, Moves, Question, Verdict
from scorekeeper.table.referee.doubts import ABOUT_MARKED_DICE
from scorekeeper.table.referee.readings import (
    UNSEEN_DIE,
    as_one_throw,
    in_order,
    roll_of,
    showing,
    unclear_dice,
    unknown_logos,
    values_of,
)
from scorekeeper.table.referee.remarks import Phrase, Remark
from scorekeeper.table.referee.traces import Traces
from scorekeeper.table.referee.verdicts import Hearing, ends_in_roll
from scorekeeper.vision.doubt import Doubt
from scorekeeper.vision.throws import Throw

_KEEPING_THE_OLD_ROLL = Kind.NOT_A_ROLL, Kind.NEW_ROLL
_VOUCHING_FOR_THE_COUNT = Kind.ROLL, Kind.COUNT, Kind.FACE

Judged = tuple["Judge", Game]


@dataclass(frozen=True)
class Judge:
    question: Question | None = None
    offers: tuple[Choice, ...] = ()
    notice: Remark | None = None
    counted: Counted | None = None
    """The last throw that became a roll."""
    traces: Traces = field(default_factory=Traces)
    trusts_cup: bool = False
    """The table has said that dice from under a hand or a cup are a roll."""
    serial: int = 0

    def hear_new(self, game: Game, throw: Throw, selection: Sorted) -> Judged:
        if Doubt.GAP in throw.doubts and not throw.tumbled:
            offer = offer_to_count(game, throw)
            notice = Remark(Phrase.UNSEEN_THROW if offer else Phrase.MAYBE_MISSED)
            return replace(self, notice=notice).offering_instead(offer), game
        if not throw.tumbled:
            if not self.trusts_cup:
                return self.offering_instead(offer_to_count(game, throw)), game
            throw = as_one_throw(throw)
        counted = self.counted
        if counted is None:
            return self.hear(game, throw, selection)
        if throw.amends and counted.shares_dice_with(throw):
            if not counted.is_head_of(game):
                return replace(self, notice=Remark(Phrase.TOO_LATE, dice=values_of(throw))), game
            return self._amend(game, counted, throw)
        all_dice = game.rules.dice
        mended = joined(counted.throw, throw, all_dice) if counted.is_head_of(game) else None
        if mended is None:
            return self.hear(game, throw, selection)
        mended = counted.as_corrected(game, mended)
        if len(mended.dice) > len(counted.throw.dice):
            count = len(mended.dice)
            late = count == all_dice or Hearing(game.head.back(1), mended).fits(count)
            if late and len(counted.throw.dice) + len(counted.throw.stayed) < all_dice:
                return self._amend(game, counted, mended)
            return self.hear(game, throw, selection)
        return self._thrown_again(game, counted, throw, mended, selection)

    def hear(
        self, game: Game, throw: Throw, selection: Sorted, replacing: int = 0, vouched: bool = False
    ) -> Judged:
        """Judges the throw as if the last `replacing` steps had not been made."""
        throw, step, counted = in_order(throw), game.head.back(replacing), self.counted
        if replacing and counted:
            selection, counted = counted.selection, counted.before
        lying = left_lying(step.position, counted, throw)
        # Who threw is not asked twice: a throw heard again follows the same bank or pass.
        ended = game.head.actions[:-1] if replacing and _ends_a_turn(game.head.actions) else ()
        hearing = Hearing(step, throw, selection, lying, vouched)
        verdict = hearing.after_ending(ended) if ended else hearing.verdict()
        judge = replace(self, question=None)
        if verdict.moves:
            judge, game = self._play(game, verdict.moves, replacing, throw, selection)
            replacing = 1
        elif replacing and verdict.notice and verdict.notice.phrase is Phrase.TOO_FEW_DICE:
            judge, game = self._play(game, ended, replacing, None, ())
        return judge._announcing(verdict, throw, replacing), game

    def choice(self, choice_id: str) -> Choice:
        for choice in self.question.choices if self.question else self.offers:
            if choice.id == choice_id:
                return choice
        raise IllegalMove("That choice is no longer on offer.")

    def take(self, game: Game, choice: Choice, selection: Sorted) -> Judged:
        throw = None if choice.kind is Kind.TYPED else choice.throw or self._subject
        judge = self
        if throw and not throw.tumbled:
            judge = replace(self, trusts_cup=choice.kind is not Kind.NOT_A_ROLL)
        if choice.throw and not choice.moves:
            judge = judge.offering_instead(())
            vouched = choice.kind in _VOUCHING_FOR_THE_COUNT
            return judge.hear(game, choice.throw, selection, choice.replacing, vouched)
        if choice.kind is Kind.KEPT:
            selection = choice.label.dice
        judge, game = judge._play(game, choice.moves, choice.replacing, throw, selection)
        if choice.then:
            return judge.hear(game, choice.then, (), vouched=True)
        rolled = bool(choice.moves) and ends_in_roll(game.head)
        if rolled and throw and unclear_dice(throw) and choice.kind is not Kind.NOT_A_ROLL:
            return judge.hear(game, throw, selection, replacing=1, vouched=True)
        if rolled and choice.kind in (Kind.NEXT_TURN, Kind.HAD_BANKED):
            only_bank = replace(NOT_A_ROLL, moves=choice.moves[:-1], replacing=1)
            return judge.offering((only_bank,)), game
        return judge, game

    def restated(
        self, game: Game, dice: tuple[int, ...], selection: Sorted, choice: Choice | None = None
    ) -> Judged:
        """The dice in question as a player says they are. They are judged afresh, unless
        `choice` makes a roll of them."""
        question = self.question
        assert question is not None
        shown = tuple(die.value for die in question.dice)
        if dice == shown and question.asks.phrase not in (*ABOUT_MARKED_DICE, Phrase.ASK_LOGO):
            return self, game
        throw, same_count = showing(question.throw, dice), len(dice) == len(shown)
        if choice and same_count and _makes_a_roll(choice):
            # A roll that takes in cocked dice thrown again has those last.
            whole = choice.throw or throw
            whole = showing(whole, (*values_of(whole)[: -len(dice)], *dice))
            moves = (*choice.moves[:-1], roll_of(whole))
            return self.take(game, replace(choice, moves=moves, throw=whole), selection)
        if same_count and UNSEEN_DIE in question.throw.dice:
            throw = replace(throw, dice=(*throw.dice, UNSEEN_DIE))
        vouched = choice is not None and choice.kind is Kind.ROLL
        return self.hear(game, throw, selection, question.replacing, vouched)

    def counting(self, game: Game, throw: Throw, selection: Sorted) -> "Judge":
        """With this throw as the one behind the roll at the game's head."""
        counted = Counted.after(self.counted, in_order(throw), selection)
        return replace(self, counted=counted, traces=self.traces.with_head(game, throw.id))

    def cleared(self) -> "Judge":
        return replace(self, question=None, offers=(), notice=None)

    def offering(self, offers: Iterable[Choice]) -> "Judge":
        return replace(self, offers=_numbered(offers, self.serial + 1), serial=self.serial + 1)

    def offering_instead(self, count: Iterable[Choice]) -> "Judge":
        """With this in place of any earlier offer to count a throw."""
        return self.offering((*count, *(c for c in self.offers if c.kind is not Kind.COUNT)))

    def _thrown_again(
        self, game: Game, counted: Counted, throw: Throw, mended: Throw, selection: Sorted
    ) -> Judged:
        """Some dice of the last roll were thrown while the rest lay: a keep, or cocked dice."""
        lying = left_lying(game.position, counted, throw)
        if len(throw.dice) == 1 and not any(keep.dice == lying for keep in game.position.keeps):
            return self._amend(game, counted, mended, cocked=throw)
        judge, now = self.hear(game, throw, selection)
        entered = now is not game
        if unknown_logos(throw) or not (entered or judge.question):
            return judge, now
        moves = (*game.head.actions[:-1], roll_of(mended))
        phrase = Phrase.COCKED_DIE if len(throw.dice) == 1 else Phrase.COCKED_DICE
        label = Remark(phrase, dice=values_of(mended))
        cocked = Choice(Kind.COCKED, label, moves, mended, replacing=1 + entered)
        if question := judge.question:
            choices = (*question.choices, replace(cocked, serial=judge.serial))
            return replace(judge, question=replace(question, choices=choices)), now
        return judge.offering((cocked, *judge.offers)), now

    def _amend(
        self, game: Game, counted: Counted, throw: Throw, cocked: Throw | None = None
    ) -> Judged:
        """Puts the throw in place of the last roll. `cocked` is the part that was thrown again."""
        earlier = game.head.actions
        stands = Choice(Kind.NOT_A_ROLL, Remark(Phrase.AS_IT_WAS), earlier, counted.throw, 1)
        reversals = [stands]
        if cocked and Hearing(game.head, cocked).fits(len(cocked.dice)):
            label = Remark(Phrase.NEW_ROLL)
            reversals.append(replace(stands, kind=Kind.NEW_ROLL, label=label, then=cocked))
        if cocked and not unknown_logos(cocked) and (moves := _farkling(game, throw)):
            asks = Remark(Phrase.ASK_COCKED_FARKLE, dice=values_of(throw))
            label = Remark(Phrase.FARKLED, game.position.up)
            likely = not unclear_dice(cocked)
            farkle = Choice(Kind.FARKLE, label, moves, replacing=1, likely=likely)
            return self._asking(Question(asks, (farkle, *reversals), in_order(throw), 1)), game
        judge, now = self.hear(game, throw, counted.selection, replacing=1)
        if judge.question or len(throw.dice) > game.rules.dice:
            return judge, now
        fixes = [offer for offer in judge.offers if offer.kind is not stands.kind]
        judge = replace(judge, notice=Remark(Phrase.ROLL_IS_NOW, dice=values_of(throw)))
        return judge.offering((*reversals, *fixes)), now

    def _announcing(self, verdict: Verdict, throw: Throw, replacing: int) -> "Judge":
        choices = tuple(replace(c, replacing=c.replacing + replacing) for c in verdict.choices)
        if verdict.question:
            return self._asking(Question(verdict.question, choices, throw, replacing))
        judge = replace(self, notice=verdict.notice)
        return judge.offering(choices) if verdict.moves else judge

    def _play(
        self, game: Game, moves: Moves, replacing: int, throw: Throw | None, selection: Sorted
    ) -> Judged:
        counted, traces = self.counted, self.traces
        for _ in range(replacing):
            counted = counted.before if counted else None
        unchanged = moves == game.head.actions if replacing == 1 else not (moves or replacing)
        if not unchanged:
            game = game.play(*moves, replacing=replacing)
            traces = traces.with_head(game, None)
        judge = replace(self.cleared(), counted=counted, traces=traces)
        if throw and moves and ends_in_roll(game.head):
            judge = judge.counting(game, throw, selection)
        return judge, game

    @property
    def _subject(self) -> Throw | None:
        """The throw that the choices on screen are about."""
        if self.question:
            return self.question.throw
        return self.counted.throw if self.counted else None

    def _asking(self, question: Question) -> "Judge":
        serial = self.serial + 1
        question = replace(question, choices=_numbered(question.choices, serial))
        return replace(self.cleared(), question=question, serial=serial)


def choice_to_count(game: Game, throw: Throw) -> Choice:
    fits = Hearing(game.head, throw).fits(len(throw.dice))
    label = Remark(
        Phrase.COUNT if fits else Phrase.COUNT_ANYHOW, game.position.up, values_of(throw)
    )
    # To count what fell in a gap says nothing about the use of a cup.
    thrown = replace(as_one_throw(throw), tumbled=throw.tumbled or Doubt.GAP in throw.doubts)
    return Choice(Kind.COUNT, label, throw=thrown)


def offer_to_count(game: Game, throw: Throw) -> tuple[Choice, ...]:
    """Nothing, unless the dice are as many as are due."""
    choice = choice_to_count(game, throw)
    return (choice,) if choice.label.phrase is Phrase.COUNT else ()


def _numbered(choices: Iterable[Choice], serial: int) -> tuple[Choice, ...]:
    return tuple(replace(choice, serial=choice.serial or serial) for choice in choices)


def _makes_a_roll(choice: Choice) -> bool:
    rolls = bool(choice.moves) and isinstance(choice.moves[-1], Roll)
    return rolls and choice.kind not in _KEEPING_THE_OLD_ROLL


def _farkling(game: Game, throw: Throw) -> Moves | None:
    """The last step with this throw in place of its open roll, if that makes it a farkle."""
    moves = (*game.head.actions[:-1], roll_of(throw))
    closed = game.position.turn.roll and not game.play(*moves, replacing=1).position.turn.roll
    return moves if closed and not game.rules.wins_outright(values_of(throw)) else None


def _ends_a_turn(moves: Moves) -> bool:
    return any(isinstance(move, Bank | Pass) for move in moves[:-1])

"""Turns throws into moves, questions and one-tap fixes. Pure: each call gives a new referee."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from scorekeeper.game.actions import Action, Bank, KeepDice, Pass, PickUp, Roll, TableMove
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Game
from scorekeeper.game.scoring import Sorted
from scorekeeper.game.values import ALL_DICE
from scorekeeper.game.words import faces
from scorekeeper.table.referee.amendments import Counted, joined, left_lying, mends_question
from scorekeeper.table.referee.choices import (
    UNSEEN_DIE,
    Choice,
    Kind,
    Question,
    Verdict,
    in_order,
    roll_of,
    showing,
    values_of,
)
from scorekeeper.table.referee.verdicts import NOT_A_ROLL, Hearing, Moves, ends_in_roll
from scorekeeper.vision.throws import Throw

MOST_WAITING = 20
"""Throws kept while a question is open."""
_KEEPING_THE_OLD_ROLL = Kind.NOT_A_ROLL, Kind.NEW_ROLL


@dataclass(frozen=True)
class Ruling:
    referee: "Referee"
    game: Game


@dataclass(frozen=True)
class Referee:
    question: Question | None = None
    offers: tuple[Choice, ...] = ()
    notice: str | None = None
    waiting: tuple[Throw, ...] = ()
    """Throws made since the one in question."""
    counted: Counted | None = None
    """The last throw that became a roll."""
    trusts_cup: bool = False
    """The table has said that dice from under a hand or a cup are a roll."""
    serial: int = 0

    def on_throw(self, game: Game, throw: Throw, selection: Sequence[int] = ()) -> Ruling:
        """`selection` is the values tapped on the tablet."""
        throw, chosen = in_order(throw), tuple(sorted(selection))
        if self.question is None:
            return replace(self, waiting=())._hear_new(game, throw, chosen)
        if not self.waiting and (mended := mends_question(game, self.question, throw)):
            return self._hear(game, mended, chosen, self.question.replacing)
        if throw.amends and self.waiting:
            return Ruling(replace(self, waiting=(*self.waiting[:-1], _as_new(throw))), game)
        if len(self.waiting) >= MOST_WAITING:
            notice = "Too many throws are waiting for this answer, so the latest was not kept."
            return Ruling(replace(self, notice=notice), game)
        return Ruling(replace(self, waiting=(*self.waiting, throw)), game)

    def answer(
        self,
        game: Game,
        choice_id: str,
        dice: Sequence[int] | None = None,
        selection: Sequence[int] = (),
    ) -> Ruling:
        """Takes a question's choice or an offer. `dice` is the throw as a player corrected it."""
        chosen = tuple(sorted(selection))
        question = self.question
        choice = _find(question.choices if question else self.offers, choice_id)
        if question and dice and tuple(dice) != tuple(die.value for die in question.dice):
            ruling = self._corrected(game, question, choice, tuple(dice), chosen)
        else:
            ruling = self._take(game, choice, chosen)
        return ruling.referee._catch_up(ruling.game)

    def on_tap(self, game: Game, action: Action) -> "Referee":
        """After any tapped action, which gave `game`. Throws that were waiting are only offered."""
        cleared = replace(self, question=None, offers=(), notice=None, waiting=())
        question = self.question
        # After a typed roll or an undo, the dice on the table are spoken for.
        if not question or not isinstance(action, Bank | Pass | KeepDice | PickUp | TableMove):
            return cleared
        throws = self.waiting if question.replacing else (question.throw, *self.waiting)
        if not throws or not (offer := _offer_to_count(game, throws[0])):
            return cleared
        return replace(cleared, waiting=throws[1:])._offering(offer)

    def _hear_new(self, game: Game, throw: Throw, selection: Sorted) -> Ruling:
        if not throw.tumbled and not self.trusts_cup:
            others = tuple(offer for offer in self.offers if offer.kind is not Kind.COUNT)
            return Ruling(self._offering((*_offer_to_count(game, throw), *others)), game)
        counted = self.counted
        if counted is None:
            return self._hear(game, throw, selection)
        if throw.amends and counted.shares_dice_with(throw):
            if not counted.is_head_of(game):
                return Ruling(self, game)
            return self._amend(game, counted, throw)
        mended = joined(counted.throw, throw) if counted.is_head_of(game) else None
        if mended is None:
            return self._hear(game, throw, selection)
        mended = counted.as_corrected(game, mended)
        if len(mended.dice) > len(counted.throw.dice):
            count = len(mended.dice)
            late = count == ALL_DICE or Hearing(game.head.back(1), mended).fits(count)
            if late and len(counted.throw.dice) + len(counted.throw.stayed) < ALL_DICE:
                return self._amend(game, counted, mended)
            return self._hear(game, throw, selection)
        return self._thrown_again(game, counted, throw, mended, selection)

    def _thrown_again(
        self, game: Game, counted: Counted, throw: Throw, mended: Throw, selection: Sorted
    ) -> Ruling:
        """Some dice of the last roll were thrown while the rest lay: a keep, or cocked dice."""
        lying = left_lying(game.position, counted, throw)
        if len(throw.dice) == 1 and not any(keep.dice == lying for keep in game.position.keeps):
            return self._amend(game, counted, mended, cocked=throw)
        ruling = self._hear(game, throw, selection)
        referee, entered = ruling.referee, ruling.game is not game
        if not entered and not referee.question:
            return ruling
        moves = (*game.head.actions[:-1], roll_of(mended))
        which = "That was a cocked die" if len(throw.dice) == 1 else "Those were cocked dice"
        label = f"{which}: the roll is {faces(mended.values)}"
        cocked = Choice(Kind.COCKED, label, moves, mended, replacing=1 + entered)
        if question := referee.question:
            choices = (*question.choices, replace(cocked, serial=referee.serial))
            return Ruling(
                replace(referee, question=replace(question, choices=choices)), ruling.game
            )
        return Ruling(referee._offering((cocked, *referee.offers)), ruling.game)

    def _amend(
        self, game: Game, counted: Counted, throw: Throw, cocked: Throw | None = None
    ) -> Ruling:
        """Puts the throw in place of the last roll. `cocked` is the part that was thrown again."""
        earlier = game.head.actions
        stands = Choice(Kind.NOT_A_ROLL, "Keep the roll as it was", earlier, counted.throw, 1)
        reversals = [stands]
        if cocked and Hearing(game.head, cocked).fits(len(cocked.dice)):
            reversals.append(
                replace(stands, kind=Kind.NEW_ROLL, label="That was a new roll", then=cocked)
            )
        moves = (*earlier[:-1], roll_of(throw))
        if cocked and game.position.turn.roll and not _leaves_a_roll(game, moves):
            text = f"One die was thrown again, which makes {faces(throw.values)}. A farkle?"
            farkle = Choice(Kind.FARKLE, f"{game.position.player.name} farkled", moves, replacing=1)
            question = Question(text, (farkle, *reversals), in_order(throw), replacing=1)
            return Ruling(self._asking(question), game)
        ruling = self._hear(game, throw, counted.selection, replacing=1)
        if ruling.referee.question or ruling.game is game:
            return ruling
        fixes = [offer for offer in ruling.referee.offers if offer.kind is not stands.kind]
        referee = replace(ruling.referee, notice=f"The roll is now {faces(throw.values)}.")
        return Ruling(referee._offering((*fixes, *reversals)), ruling.game)

    def _hear(
        self, game: Game, throw: Throw, selection: Sorted, replacing: int = 0, vouched: bool = False
    ) -> Ruling:
        """Judges the throw as if the last `replacing` steps had not been made."""
        throw, step, counted = in_order(throw), game.head.back(replacing), self.counted
        if replacing and counted:
            selection, counted = counted.selection, counted.before
        lying = left_lying(step.position, counted, throw)
        # Who threw is not asked twice: a throw heard again follows the same bank or pass.
        ended = game.head.actions[:-1] if replacing and _ends_a_turn(game.head.actions) else ()
        hearing = Hearing(step, throw, selection, lying, vouched)
        verdict = hearing.after_ending(ended) if ended else hearing.verdict()
        if verdict.moves:
            ruling, replacing = self._play(game, verdict.moves, replacing, throw, selection), 1
        else:
            ruling = Ruling(replace(self, question=None), game)
        return Ruling(ruling.referee._announcing(verdict, throw, replacing), ruling.game)

    def _announcing(self, verdict: Verdict, throw: Throw, replacing: int) -> "Referee":
        choices = tuple(replace(c, replacing=c.replacing + replacing) for c in verdict.choices)
        if verdict.question:
            return self._asking(Question(verdict.question, choices, throw, replacing))
        if verdict.moves:
            return replace(self, notice=verdict.notice)._offering(choices)
        return replace(self, notice=verdict.notice or self.notice)

    def _take(self, game: Game, choice: Choice, selection: Sorted) -> Ruling:
        throw = choice.throw or self._subject
        referee = self
        if throw and not throw.tumbled:
            referee = replace(self, trusts_cup=choice.kind is not Kind.NOT_A_ROLL)
        if choice.throw and not choice.moves:
            return referee._hear(game, choice.throw, selection, choice.replacing, vouched=True)
        if choice.kind is Kind.KEPT and isinstance(choice.moves[0], KeepDice):
            selection = choice.moves[0].dice
        ruling = referee._play(game, choice.moves, choice.replacing, throw, selection)
        if choice.then:
            return ruling.referee._hear(ruling.game, choice.then, (), vouched=True)
        if choice.kind in (Kind.NEXT_TURN, Kind.HAD_BANKED) and ends_in_roll(ruling.game.head):
            only_bank = replace(NOT_A_ROLL, moves=choice.moves[:-1], replacing=1)
            return Ruling(ruling.referee._offering((only_bank,)), ruling.game)
        return ruling

    def _corrected(
        self, game: Game, question: Question, choice: Choice, dice: Sorted, selection: Sorted
    ) -> Ruling:
        """A choice that makes a roll makes it of these dice. Otherwise they are judged afresh."""
        throw, same_count = showing(question.throw, dice), len(dice) == len(question.dice)
        roll = choice.moves[-1] if choice.moves else None
        if isinstance(roll, Roll) and same_count and choice.kind not in _KEEPING_THE_OLD_ROLL:
            # A roll that takes in cocked dice thrown again has those last.
            whole = choice.throw or throw
            whole = showing(whole, (*values_of(whole)[: -len(dice)], *dice))
            moves = (*choice.moves[:-1], roll_of(whole))
            return self._take(game, replace(choice, moves=moves, throw=whole), selection)
        if same_count and UNSEEN_DIE in question.throw.dice:
            throw = replace(throw, dice=(*throw.dice, UNSEEN_DIE))
        return self._hear(game, throw, selection, question.replacing, choice.kind is Kind.ROLL)

    def _play(
        self, game: Game, moves: Moves, replacing: int, throw: Throw | None, selection: Sorted
    ) -> Ruling:
        counted = self.counted
        for _ in range(replacing):
            counted = counted.before if counted else None
        unchanged = moves == game.head.actions if replacing == 1 else not (moves or replacing)
        if not unchanged:
            game = game.play(*moves, replacing=replacing)
        if throw and moves and ends_in_roll(game.head):
            counted = Counted.after(counted, in_order(throw), selection)
        return Ruling(replace(self, question=None, offers=(), notice=None, counted=counted), game)

    def _catch_up(self, game: Game) -> Ruling:
        """Hears the throws that waited, until one raises a question of its own."""
        ruling = Ruling(replace(self, waiting=()), game)
        for throw in self.waiting:
            ruling = ruling.referee.on_throw(ruling.game, throw)
        return ruling

    @property
    def _subject(self) -> Throw | None:
        """The throw that the choices on screen are about."""
        if self.question:
            return self.question.throw
        return self.counted.throw if self.counted else None

    def _asking(self, question: Question) -> "Referee":
        serial = self.serial + 1
        question = replace(question, choices=_numbered(question.choices, serial))
        return replace(self, question=question, offers=(), notice=None, serial=serial)

    def _offering(self, offers: Iterable[Choice]) -> "Referee":
        return replace(self, offers=_numbered(offers, self.serial + 1), serial=self.serial + 1)


def _numbered(choices: Iterable[Choice], serial: int) -> tuple[Choice, ...]:
    return tuple(replace(choice, serial=choice.serial or serial) for choice in choices)


def _find(choices: Iterable[Choice], choice_id: str) -> Choice:
    for choice in choices:
        if choice.id == choice_id:
            return choice
    raise IllegalMove("That choice is no longer on offer.")


def _offer_to_count(game: Game, throw: Throw) -> tuple[Choice, ...]:
    if game.position.over or not Hearing(game.head, throw).fits(len(throw.dice)):
        return ()
    label = f"Count {faces(throw.values)} as {game.position.player.name}'s roll"
    return (Choice(Kind.COUNT, label, throw=throw),)


def _leaves_a_roll(game: Game, moves: Moves) -> bool:
    return game.play(*moves, replacing=1).position.turn.roll is not None


def _ends_a_turn(moves: Moves) -> bool:
    return any(isinstance(move, Bank | Pass) for move in moves[:-1])


def _as_new(throw: Throw) -> Throw:
    return replace(throw, amends=False)

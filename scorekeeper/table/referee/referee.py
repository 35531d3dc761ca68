"""Takes throws, answers and taps in their order, and counts no throw twice.

Pure: each call gives a new referee.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from scorekeeper.game.actions import Action, FixKeep, FixRoll, Redo, Roll, SetAside, TurnMove, Undo
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Game
from scorekeeper.game.scoring import Sorted, without
from scorekeeper.table.referee.amendments import head_roll, mends_question, resembles
from scorekeeper.table.referee.choices import Choice, Kind, Moves, Question
from scorekeeper.table.referee.doubts import ABOUT_MARKED_DICE
from scorekeeper.table.referee.judge import Judge, Judged, choice_to_count, offer_to_count
from scorekeeper.table.referee.readings import in_order, in_order_of, values_of, with_logo
from scorekeeper.table.referee.remarks import Phrase, Remark
from scorekeeper.vision.doubt import Doubt
from scorekeeper.vision.throws import Throw

MOST_WAITING = 20


class Witness(StrEnum):
    CAMERA = auto()
    KEYPAD = auto()


@dataclass(frozen=True)
class Ruling:
    referee: "Referee"
    game: Game
    logo: int | None = None
    """What a player has just said that the logo face is worth."""


@dataclass(frozen=True)
class Referee:
    judge: Judge = field(default_factory=Judge)
    waiting: tuple[Throw, ...] = ()
    """Throws not yet heard: behind the question or a roll being typed, or else on offer."""
    typing: bool = False
    sole_witness: Witness | None = None
    """Which of the two entered the roll at the game's head, while the other may yet repeat it."""
    warning: Remark | None = None
    """About throws that were let go."""
    throws_seen: int = 0
    """The latest throw's number, which is its `id` from here on."""

    @property
    def question(self) -> Question | None:
        return self.judge.question

    @property
    def offers(self) -> tuple[Choice, ...]:
        return self.judge.offers

    @property
    def notices(self) -> tuple[Remark, ...]:
        return tuple(remark for remark in (self.judge.notice, self.warning) if remark)

    def throws_in_view(self) -> Iterator[Throw]:
        """Those whose dice a screen may be showing."""
        if self.question:
            yield self.question.throw
        if self.judge.counted:
            yield from (counted.throw for counted in self.judge.counted.lineage())

    def on_throw(self, game: Game, throw: Throw, selection: Sequence[int] = ()) -> Ruling:
        """`selection` is the values tapped on the tablet."""
        number = self.throws_seen + (not throw.amends)
        throw, chosen = in_order(replace(throw, id=number)), tuple(sorted(selection))
        referee = replace(self, throws_seen=number, warning=None)
        if not throw.dice:
            return Ruling(replace(referee, warning=Remark(Phrase.MAYBE_MISSED)), game)
        if self._must_wait(throw):
            return referee._mend_or_queue(game, throw, chosen)
        referee = referee._passing_over_waiting()
        if self.sole_witness is Witness.KEYPAD and _could_be(throw, head_roll(game)):
            judge = referee.judge.counting(game, throw, ())
            return referee._counted_once(game, judge, offer_to_count(game, throw))
        return referee._after(game, referee.judge.hear_new(game, throw, chosen))

    def answer(
        self,
        game: Game,
        choice_id: str,
        dice: Sequence[int] | None = None,
        selection: Sequence[int] = (),
        paused: bool = False,
    ) -> Ruling:
        """Takes a question's choice or an offer. `dice` is the throw as a player corrected it.
        While `paused`, the throws that waited are only offered."""
        referee, chosen = replace(self, warning=None), tuple(sorted(selection))
        drop_ids = [drop_id(throw) for throw in self.waiting]
        if choice_id in drop_ids:
            later = self.waiting[drop_ids.index(choice_id) + 1 :]
            referee = replace(referee, judge=self.judge.offering_instead(()), waiting=later)
            return Ruling(referee._offering_waiting(game), game)
        ruling = referee._answered(game, choice_id, dice, chosen)
        referee, now = ruling.referee, ruling.game
        goes_on = self.question or len(referee.waiting) < len(self.waiting)
        if goes_on and not paused and not referee.typing:
            referee, now = referee._catch_up(now, chosen if now is game else ())
        return replace(ruling, referee=referee._offering_waiting(now), game=now)

    def on_typed_roll(self, game: Game, moves: Moves) -> Ruling | None:
        """What comes of typing the roll that the camera has just entered. None for any other.
        `moves` are the roll, after any keep that was tapped."""
        roll, question = moves[-1], self.question
        assert isinstance(roll, Roll)
        if self.waiting or self.sole_witness is not Witness.CAMERA:
            return None
        if question and question.replacing and question.asks.phrase in ABOUT_MARKED_DICE:
            if not resembles(question.throw, roll.dice):
                return None
            dice = in_order_of(values_of(question.throw), roll.dice)
            ruling = self._after(game, self.judge.restated(game, dice, ()))
            return Ruling(replace(ruling.referee, typing=False, sole_witness=None), ruling.game)
        same = sorted(head_roll(game) or ()) == sorted(roll.dice)
        if not same or (question and not question.replacing):
            return None
        anew: Sequence[Choice] = ()
        with suppress(IllegalMove):
            game.play(*moves)
            anew = [Choice(Kind.TYPED, Remark(Phrase.NEW_ROLL), moves)]
        return self._counted_once(game, replace(self.judge, question=None), anew)

    def on_typing(self, typing: bool) -> "Referee":
        """While a roll is being typed, throws wait, so that its turn stays as it is."""
        return replace(self, typing=typing)

    def on_tap(self, game: Game, action: Action) -> "Referee":
        """After any tapped action, which gave `game`. Throws that were waiting are only offered."""
        judge, question = self.judge.cleared(), self.question
        if isinstance(action, FixRoll):
            judge = replace(judge, traces=judge.traces.with_fix(game))
        elif not isinstance(action, Undo | Redo):
            judge = replace(judge, traces=judge.traces.with_head(game, None))
        referee = replace(self, judge=judge, typing=False, sole_witness=None, warning=None)
        in_question = (question.throw,) if question and not question.replacing else ()
        if isinstance(action, Roll):
            referee = referee._with_typed(game, action, in_question)
        elif question:
            # After dice were typed or undone, those in question are spoken for.
            spoken_for = isinstance(action, SetAside | FixRoll | FixKeep | Undo | Redo)
            if in_question and not spoken_for and offer_to_count(game, question.throw):
                referee = replace(referee, waiting=(*in_question, *self.waiting))
        elif isinstance(action, TurnMove) and not self.typing:
            referee = referee._passing_over_waiting()
        return referee._offering_waiting(game)

    def _must_wait(self, throw: Throw) -> bool:
        if self.question or (self.waiting and self.waiting[-1].id == throw.id):
            return True
        if self.typing:
            return not (self.judge.counted and self.judge.counted.throw.id == throw.id)
        # Only a new roll passes over throws that are on offer.
        return bool(self.waiting) and not (throw.tumbled or self.judge.trusts_cup)

    def _after(self, before: Game, judged: Judged) -> Ruling:
        judge, game = judged
        witness = self.sole_witness if self.sole_witness is Witness.CAMERA else None
        if game is not before:
            seen = judge.traces.last_throw(game.head) is not None and head_roll(game)
            witness = Witness.CAMERA if seen else None
        return Ruling(replace(self, judge=judge, sole_witness=witness), game)

    def _mend_or_queue(self, game: Game, throw: Throw, selection: Sorted) -> Ruling:
        question, waiting = self.question, self.waiting
        may_mend = question and not waiting and Doubt.GAP not in throw.doubts
        if question and may_mend and (mended := mends_question(game, question, throw)):
            return self._after(game, self.judge.hear(game, mended, selection, question.replacing))
        if waiting and waiting[-1].id == throw.id:
            throw, waiting = replace(throw, amends=waiting[-1].amends), waiting[:-1]
        if len(waiting) >= MOST_WAITING:
            return Ruling(replace(self, warning=Remark(Phrase.QUEUE_IS_FULL)), game)
        return Ruling(replace(self, waiting=(*waiting, throw))._offering_waiting(game), game)

    def _answered(
        self, game: Game, choice_id: str, dice: Sequence[int] | None, selection: Sorted
    ) -> Ruling:
        judge, question, waiting = self.judge, self.question, self.waiting
        shown = tuple(die.value for die in question.dice) if question else ()
        said = tuple(dice or shown)
        if question and choice_id == question.restate_id:
            return self._after(game, judge.restated(game, said, selection))
        choice = judge.choice(choice_id)
        if question and said != shown:
            return self._after(game, judge.restated(game, said, selection, choice))
        referee, logo = self, choice.label.dice[0] if choice.kind is Kind.LOGO else None
        if logo:
            referee = replace(self, waiting=tuple(with_logo(throw, logo) for throw in waiting))
        elif choice.kind is Kind.COUNT and choice.throw:
            others = tuple(throw for throw in waiting if throw.id != choice.throw.id)
            referee = replace(self, waiting=others, typing=False)
        return replace(referee._after(game, judge.take(game, choice, selection)), logo=logo)

    def _catch_up(self, game: Game, selection: Sorted) -> tuple["Referee", Game]:
        """Hears the throws that waited, until one needs a player's word."""
        referee = replace(self, waiting=())
        for place, throw in enumerate(self.waiting):
            if referee.question:
                ruling = referee._mend_or_queue(game, throw, selection)
            elif Doubt.GAP in throw.doubts and offer_to_count(game, throw):
                return replace(referee, waiting=self.waiting[place:]), game
            else:
                ruling = referee._after(game, referee.judge.hear_new(game, throw, selection))
            selection = selection if ruling.game is game else ()
            referee, game = ruling.referee, ruling.game
        return referee, game

    def _with_typed(self, game: Game, roll: Roll, in_question: tuple[Throw, ...]) -> "Referee":
        """A typed roll stands for the throw that was held up, if it looks like it."""
        held = in_question or self.waiting[:1]
        if not held or not resembles(held[0], roll.dice):
            return replace(self, sole_witness=Witness.KEYPAD)
        throw = replace(held[0], dice=held[0].dice[: len(roll.dice)])
        waiting = self.waiting if in_question else self.waiting[1:]
        return replace(self, judge=self.judge.counting(game, throw, ()), waiting=waiting)

    def _counted_once(self, game: Game, judge: Judge, anew: Sequence[Choice]) -> Ruling:
        notice = Remark(Phrase.COUNTED_ONCE, dice=head_roll(game) or ())
        judge = replace(judge, notice=notice).offering_instead(anew)
        return Ruling(replace(self, judge=judge, typing=False, sole_witness=None), game)

    def _offering_waiting(self, game: Game) -> "Referee":
        """Throws that wait with no question before them are one tap from being counted."""
        if self.question or not self.waiting:
            return self
        offer = choice_to_count(game, self.waiting[0])
        return replace(self, judge=self.judge.offering_instead([offer]))

    def _passing_over_waiting(self) -> "Referee":
        if not self.waiting:
            return self
        warning = Remark(Phrase.PASSED_OVER, count=len(self.waiting))
        return replace(self, judge=self.judge.offering_instead(()), waiting=(), warning=warning)


def drop_id(throw: Throw) -> str:
    """The answer that drops this waiting throw and those before it."""
    return f"{Kind.DROP}.{throw.id}"


def _could_be(throw: Throw, roll: tuple[int, ...] | None) -> bool:
    """Does the roll have as many dice, and every face that is beyond doubt?"""
    sure = [die.value for die in throw.dice if die.sure]
    return roll is not None and resembles(throw, roll) and without(roll, sure) is not None

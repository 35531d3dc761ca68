"""Checks a move within a turn against the rules, and resolves it into events."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from scorekeeper.game import actions, endings
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.events import Event, Kept, Outcome, PickedUp, Rolled, RolledOff, TurnEnded
from scorekeeper.game.fold import fold, on_card
from scorekeeper.game.position import ROLL_OFF_DICE, Position
from scorekeeper.game.scoring import Keep, scorer, without
from scorekeeper.game.sides import FARKLES_FOR_PENALTY
from scorekeeper.game.words import all_dice, dice_count, faces


def resolve(position: Position, move: actions.TurnMove) -> list[Event]:
    require_unfinished(position)
    if position.roll_off:
        if not isinstance(move, actions.Roll) or len(move.dice) != ROLL_OFF_DICE:
            raise IllegalMove(f"{position.player.name} throws two dice first, to see who starts.")
        return [RolledOff(position.up, move.dice)]
    match move:
        case actions.Roll(dice=dice):
            return _roll(position, dice)
        case actions.KeepDice(dice=dice):
            return [_kept(position, legal_keep(position, dice))]
        case actions.SetAside(dice=dice):
            return _set_aside(position, dice)
        case actions.Bank():
            return _bank(position)
        case actions.Total(points=0):
            return [_ended(position, _scoreless(position, "farkle"), by_total=True)]
        case actions.Total(points=points):
            return [_ended(position, _banked(position, points), by_total=True)]
        case actions.Pass():
            return [_ended(position, _scoreless(position, "pass"))]
        case actions.PickUp():
            return [_pick_up(position)]
        case _:
            assert_never(move)


def require_unfinished(position: Position) -> None:
    if position.over:
        raise IllegalMove("The game is over. Undo to go back into it, or start another.")


def legal_keep(position: Position, dice: Sequence[int]) -> Keep:
    """The keep of these dice from the open roll."""
    roll, keeps = position.turn.roll, position.keeps
    if roll is None:
        raise IllegalMove("There is no roll to keep dice from. Roll first.")
    for keep in keeps:
        if list(keep.dice) == sorted(dice):
            return keep
    if not dice:
        raise IllegalMove("Keep at least one die that scores.")
    if without(roll, dice) is None:
        raise IllegalMove(f"The roll is {faces(roll)}, so {faces(dice)} cannot be kept.")
    if keeps[0].must_roll:
        raise IllegalMove("Every die scores, and these rules say to keep them all and roll on.")
    raise _not_all_scoring(position, dice)


def _set_aside(position: Position, dice: Sequence[int]) -> list[Event]:
    if position.turn.roll:
        return [_kept(position, legal_keep(position, dice))]
    if len(dice) == position.turn.dice_to_roll and position.rules.wins_outright(tuple(dice)):
        return _won_outright(position, tuple(dice))
    try:
        return [_kept(position, _keep_of_unseen_roll(position, dice))]
    except IllegalMove:
        # Dice that score only with those on offer must have been picked up.
        with suppress(IllegalMove):
            pick_up = _pick_up(position)
            return [pick_up, _kept(position, _keep_of_unseen_roll(fold(position, [pick_up]), dice))]
        raise


def _keep_of_unseen_roll(position: Position, dice: Sequence[int]) -> Keep:
    due = position.turn.dice_to_roll
    if len(dice) > due:
        raise IllegalMove(f"{position.player.name} has only {dice_count(due)} to keep from.")
    keep = scorer(position.rules).keep(tuple(sorted(dice)), due, position.inherited)
    if keep is None:
        raise _not_all_scoring(position, dice)
    return keep


def _not_all_scoring(position: Position, dice: Sequence[int]) -> IllegalMove:
    parts = scorer(position.rules).keeps(dice, position.inherited)
    scoring = max((keep.dice for keep in parts), key=len, default=())
    idle = without(dice, scoring) or dice
    return IllegalMove(f"Every kept die must score, and {faces(idle)} would not.")


def _kept(position: Position, keep: Keep) -> Kept:
    return Kept(position.up, keep.dice, keep.points, keep.explanation, keep.must_roll)


def _roll(position: Position, dice: tuple[int, ...]) -> list[Event]:
    happened = [*_implied_by_throwing(position, len(dice)), Rolled(position.up, dice)]
    rolled = fold(position, happened)
    if position.rules.wins_outright(dice):
        return happened + _won_outright(rolled, dice)
    if not rolled.keeps:
        happened.append(_ended(position, _scoreless(position, "farkle")))
    return happened


def _won_outright(position: Position, dice: tuple[int, ...]) -> list[Event]:
    """The turn goes on the card with this throw's best score, whatever a bank would need."""
    best = scorer(position.rules).keeps(dice)[0]
    kept = Kept(position.up, dice, best.points, best.explanation, must_roll=False)
    points = position.turn.points + kept.points
    won = TurnEnded(position.up, position.turns_played, "bank", points, wins=True)
    return [kept, _ended(position, won)]


def _implied_by_throwing(position: Position, count: int) -> list[Event]:
    name, turn = position.player.name, position.turn
    if turn.roll:
        for keep in position.keeps:
            if keep.dice_left == count:
                return [_kept(position, keep)]
        fitting = " or ".join(map(str, sorted({keep.dice_left for keep in position.keeps})))
        raise IllegalMove(
            f"No keep from {faces(turn.roll)} leaves {dice_count(count)} to roll: "
            f"{name} can roll {fitting}."
        )
    if position.carry_over and position.carry_over.dice_to_roll == count:
        return [_pick_up(position)]
    if count != turn.dice_to_roll:
        raise IllegalMove(f"{name} has {dice_count(turn.dice_to_roll)} to roll, not {count}.")
    return []


def _pick_up(position: Position) -> PickedUp:
    if position.rules.carry_over == "off":
        raise IllegalMove("These rules have no Poker Pass or piggyback.")
    if position.carry_over is None:
        raise IllegalMove("There are no dice to pick up. That is done straight after a bank.")
    return PickedUp(position.up, position.carry_over.dice, position.carry_over.points)


def _bank(position: Position) -> list[Event]:
    happened: list[Event] = [_kept(position, position.keeps[0])] if position.turn.roll else []
    name, turn = position.player.name, fold(position, happened).turn
    if not turn.kept:
        raise IllegalMove(f"{name} has nothing to bank yet. Roll first.")
    if turn.must_roll:
        dice = all_dice(turn.dice)
        raise IllegalMove(f"Hot dice: these rules say that {name} must roll {dice} again.")
    left_aside = () if position.rules.carry_over == "off" else turn.set_aside
    return [*happened, _ended(position, _banked(position, turn.points, left_aside))]


def _banked(position: Position, points: int, left_aside: tuple[int, ...] = ()) -> TurnEnded:
    if position.rules.busts(position.side.total, points):
        return replace(_scoreless(position, "farkle"), bust=points)
    _require_enough(position, points)
    return TurnEnded(position.up, position.turns_played, "bank", points, left_aside)


def _require_enough(position: Position, points: int) -> None:
    least, name = position.least_bank, position.player.name
    if points >= least:
        return
    if least == position.room:
        raise IllegalMove(f"{name} needs exactly {least:,} to finish, and has {points:,}.")
    if least > position.rules.minimum_bank:
        raise IllegalMove(f"{name} needs {least:,} to get on the board, and has {points:,}.")
    raise IllegalMove(f"The minimum bank is {least:,}, and {name} has {points:,}.")


def _scoreless(position: Position, outcome: Outcome) -> TurnEnded:
    third = position.player.farkles_counting + 1 == FARKLES_FOR_PENALTY
    points = -position.rules.three_farkles if third else 0
    return TurnEnded(position.up, position.turns_played, outcome, points)


def _ended(position: Position, ended: TurnEnded, by_total: bool = False) -> TurnEnded:
    """With what it does to the game's ending."""
    card = on_card(position, ended)
    assert card.latest
    return replace(ended, by_total=by_total, finish=endings.after_turn(card, card.latest))

"""The dice of an open roll that are picked out on the tablet, but not yet kept."""

from collections.abc import Sequence
from dataclasses import dataclass

from scorekeeper.game.actions import Bank, KeepDice, Move, Roll
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.position import Position
from scorekeeper.game.scoring import Keep
from scorekeeper.game.turn_moves import legal_keep


@dataclass(frozen=True)
class Selection:
    positions: tuple[int, ...]
    dice: tuple[int, ...]
    keep: Keep | None
    tapped: bool
    refusal: str | None = None


def positions_in(roll: Sequence[int], dice: Sequence[int]) -> tuple[int, ...]:
    """Places in the roll that show these dice."""
    return tuple(
        place for place, die in enumerate(roll) if roll[:place].count(die) < dice.count(die)
    )


def select(position: Position, tapped: Sequence[int] | None) -> Selection | None:
    """The dice at the `tapped` places of the open roll; the best keep if nothing was tapped."""
    roll = position.turn.roll
    if roll is None:
        return None
    if tapped is None:
        best = position.keeps[0]
        return Selection(positions_in(roll, best.dice), best.dice, best, tapped=False)
    places = tuple(sorted(set(tapped)))
    if places and places[-1] >= len(roll):
        raise IllegalMove("The roll has no die in that place.")
    dice = tuple(sorted(roll[place] for place in places))
    try:
        return Selection(places, dice, legal_keep(position, dice), tapped=True)
    except IllegalMove as refusal:
        return Selection(places, dice, None, tapped=True, refusal=str(refusal))


def at_stake(position: Position, selection: Selection | None) -> int:
    """The turn's points, with those of the selection, or else of the best keep."""
    selection = selection or select(position, None)
    return position.turn.points + (selection.keep.points if selection and selection.keep else 0)


def roll_sizes(position: Position, selection: Selection | None) -> list[int]:
    """How many dice the next roll may have. Tapping a keep settles it."""
    if selection and selection.tapped and selection.keep:
        return [selection.keep.dice_left]
    sizes = {keep.dice_left for keep in position.keeps} or {position.dice_due}
    return sorted(sizes | ({position.carry_over.dice_to_roll} if position.carry_over else set()))


def with_selection(selection: Selection | None, move: Move) -> tuple[Move, ...]:
    """The move, after keeping the tapped dice if it is a bank or a roll of the dice they leave."""
    if selection is None or not selection.tapped:
        return (move,)
    if isinstance(move, Bank) and selection.refusal:
        raise IllegalMove(selection.refusal)
    left = selection.keep.dice_left if selection.keep else None
    if isinstance(move, Bank) or (isinstance(move, Roll) and len(move.dice) == left):
        return KeepDice(dice=selection.dice), move
    return (move,)

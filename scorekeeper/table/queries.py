"""Questions to put before a move that is allowed, but may not be what the table means."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from scorekeeper.game import corrections, endings
from scorekeeper.game.actions import (
    Adjust,
    Bank,
    ChangeRules,
    Correct,
    End,
    Move,
    PickUp,
    Seat,
    SetAside,
    Total,
)
from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.game.fold import on_card
from scorekeeper.game.game import after
from scorekeeper.game.lines import Entry
from scorekeeper.game.position import Position
from scorekeeper.game.selection import Selection, at_stake, with_selection
from scorekeeper.game.totals import dice_can_make, dice_could_have_made, is_huge
from scorekeeper.game.words import all_dice, dice_count


@dataclass(frozen=True)
class Query:
    text: str
    answers: dict[str, tuple[Move, ...]]
    """The moves to make for each answer, likeliest first."""


def query(position: Position, selection: Selection | None, move: Move) -> Query | None:
    """The move must be legal, or lack only the choice of an ending."""
    match move:
        case Total():
            return _about_total(position, move)
        case SetAside():
            return _about_picking_up(position, move)
        case Correct():
            return _about_correction(position, move)
        case Seat() | End():
            return _about_stopping(position, selection, move)
        case Adjust() | ChangeRules():
            return _about_the_ending(position, selection, move)
        case _:
            return None


def _about_total(position: Position, move: Total) -> Query | None:
    carried = position.carry_over.points if position.carry_over else position.turn.points
    doubt = _doubt(position, move.points, dice_can_make(position, move.points), carried)
    if doubt is None:
        return None
    return Query(f"{doubt} Score it anyway?", {f"Yes, bank {move.points:,}": (move,)})


def _doubt(position: Position, points: int, possible: bool, carried: int = 0) -> str | None:
    if not possible:
        return f"Dice cannot make {points:,} under these rules."
    if is_huge(position.rules, points - carried):
        return f"{points:,} is a huge score for one turn."
    return None


def _about_picking_up(position: Position, move: SetAside) -> Query | None:
    """The dice kept do not tell how many were thrown."""
    offer = position.carry_over
    if offer is None:
        return None
    try:
        afresh, picked_up = after(position, move).turn, after(position, PickUp(), move).turn
    except IllegalMove:
        return None
    if afresh.picked_up:
        return None
    leftovers, every = dice_count(offer.dice_to_roll), all_dice(position.rules.dice)
    return Query(
        f"Did {position.player.name} pick up the {leftovers} left over, or throw {every}?",
        {
            f"Threw {every}: {afresh.points:,}": (move,),
            f"Picked up {leftovers}: {picked_up.points:,}": (PickUp(), move),
        },
    )


def _about_correction(position: Position, move: Correct) -> Query | None:
    card = on_card(position, corrections.drafted(position, move))
    entry = card.corrections[move.turn]
    undue = dict(corrections.recounted(card, entry))
    doubts = [*_against_the_rules(position, card, entry), *_about_penalties(card, entry, undue)]
    with suppress(ChoiceNeeded):
        then = after(position, move)
        if not endings.alike(position.finish, then.finish) and not position.over:
            doubts.append(f"That changes the ending. {corrections.how_it_goes_on(then)}.")
            doubts += _stake_lost(position, None, then)
    if not doubts:
        return None
    answers: dict[str, tuple[Move, ...]] = {}
    recount = move.model_copy(update={"recount": True})
    with suppress(IllegalMove):
        if corrections.drafted(position, recount).penalties:
            answers[f"Score {move.points:,} and put the penalties right"] = (recount,)
    answers[f"Score {move.points:,} {'and change nothing else' if answers else 'anyway'}"] = (move,)
    return Query(" ".join(doubts), answers)


def _against_the_rules(position: Position, card: Position, entry: Entry) -> Iterator[str]:
    rules, name = card.rules_at(entry.turn), card.side_of(entry.player).name
    opener, old_opener = (_first_bank(each, entry.player) for each in (card, position))
    opening = card.rules_at(opener.turn).opening if opener else 0
    if opener and opener.points < opening and opener != old_opener:
        yield (
            f"{opener.points:,} in round {opener.round} would put {name} on the board, "
            f"which takes {opening:,}."
        )
    elif 0 < entry.points < rules.minimum_bank:
        yield f"{entry.points:,} is under the minimum bank of {rules.minimum_bank:,}."
    points = max(entry.points, 0)
    if doubt := _doubt(card, points, dice_could_have_made(rules, points)):
        yield doubt


def _first_bank(position: Position, player: int) -> Entry | None:
    side = position.side_of(player).players
    banks = [entry for entry in position.entries() if entry.player in side and entry.points > 0]
    return banks[-1] if banks else None


def _about_penalties(card: Position, corrected: Entry, undue: dict[int, int]) -> Iterator[str]:
    name = card.players[corrected.player].name
    for entry in card.entries_of(corrected.player):
        if undue.get(entry.turn):
            yield (
                f"Round {entry.round} would be {name}'s third farkle in a row, "
                f"which costs {-undue[entry.turn]:,}."
            )
        elif entry.turn in undue:
            yield (
                f"Round {entry.round}, which cost {name} {-entry.points:,}, "
                "would no longer be a third farkle in a row."
            )


def _about_stopping(
    position: Position, selection: Selection | None, move: Seat | End
) -> Query | None:
    then = after(position, move)
    lost = _stake_lost(position, selection, then)
    doubts = list(lost)
    if isinstance(move, End):
        go_on = "end the game"
        if lost:
            doubts.append(f"{corrections.how_it_goes_on(then)}.")
    else:
        go_on = {"playing": "play", "sitting_out": "sit out", "left": "leave"}[move.status]
        if not endings.alike(position.finish, then.finish):
            doubts.append(f"That changes the ending. {corrections.how_it_goes_on(then)}.")
    if not doubts:
        return None
    answers: dict[str, tuple[Move, ...]] = {}
    with suppress(IllegalMove):
        banked = after(position, *with_selection(selection, Bank())) if lost else None
        if banked and banked.latest:
            label = f"Bank {banked.latest.points:,}"
            if banked.over:
                answers[f"{label}, which ends the game"] = (Bank(),)
            else:
                answers[f"{label}, then {go_on}"] = (Bank(), move)
    answers[f"Drop the points and {go_on}" if lost else f"Yes, {go_on}"] = (move,)
    return Query(" ".join(doubts), answers)


def _about_the_ending(
    position: Position, selection: Selection | None, move: Adjust | ChangeRules
) -> Query | None:
    then = after(position, move)
    if endings.alike(position.finish, then.finish):
        return None
    doubts = [f"That changes the ending. {corrections.how_it_goes_on(then)}."]
    doubts += _stake_lost(position, selection, then)
    return Query(" ".join(doubts), {"Yes, go ahead": (move,)})


def _stake_lost(position: Position, selection: Selection | None, then: Position) -> list[str]:
    points = at_stake(position, selection)
    if not points or then.turn.begun:
        return []
    return [f"{position.player.name} has {points:,} at stake, which would be lost."]

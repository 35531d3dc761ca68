"""The position after an event. Nothing here checks or scores: that was done when it was made."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from typing import assert_never

from scorekeeper.game import events, first_endings
from scorekeeper.game.actions import Status
from scorekeeper.game.events import Event
from scorekeeper.game.position import (
    CarryOver,
    Entry,
    LastRoll,
    Player,
    Position,
    RollOff,
    Seating,
    Turn,
)
from scorekeeper.game.values import ALL_DICE


def fold(position: Position, happened: Iterable[Event]) -> Position:
    return reduce(_after, happened, position)


def _after(position: Position, event: Event) -> Position:
    match event:
        case events.Began(names, starter):
            seats = tuple(range(len(names)))
            seated = replace(
                position,
                players=tuple(map(Player, names)),
                order=seats,
                seatings=tuple(Seating(0, seat, "playing") for seat in seats),
            )
            if starter is None:
                return replace(seated, roll_off=RollOff(seats))
            return _started_by(seated, starter)
        case events.RolledOff():
            return _rolled_off(position, event)
        case events.StarterChosen(player):
            return _started_by(position, player)
        case events.PickedUp(_, dice, points):
            turn = Turn(points, set_aside=dice, picked_up=True)
            return replace(position, turn=turn, carry_over=None)
        case events.Rolled(player, dice):
            turn = replace(position.turn, roll=dice)
            rolled = LastRoll(player, dice)
            return replace(position, turn=turn, carry_over=None, last_roll=rolled, last_keep=None)
        case events.Kept():
            return _kept(position, event)
        case events.Renamed(player, name):
            return position.with_player(player, replace(position.players[player], name=name))
        case events.Joined(name, after):
            order, newcomer = list(position.order), len(position.order)
            order.insert(order.index(after) + 1, newcomer)
            joined = replace(
                position, players=(*position.players, Player(name)), order=tuple(order)
            )
            return _seated(joined, newcomer, "playing")
        case _:
            card = on_card(position, event)
            finish = event.finish or first_endings.finish_after(card, event)
            if isinstance(event, events.Corrected) and event.finish:
                card = _back_to_anyone_passed_over(card, event.finish)
            return _someone_up(replace(card, finish=finish))


def on_card(position: Position, event: events.Decisive) -> Position:
    """The position with the event written down, before its finish takes effect."""
    match event:
        case events.TurnEnded():
            return _turn_ended(position, event)
        case events.Corrected():
            return _corrected(position, event)
        case events.Seated(player, status):
            return _seated(position, player, status)
        case events.EndedEarly():
            return replace(
                position, ended_early=True, roll_off=None, last_roll=None, last_keep=None
            )
        case _:
            assert_never(event)


def _seated(position: Position, index: int, status: Status) -> Position:
    seatings = (*position.seatings, Seating(position.turns_played, index, status))
    changed = replace(position.players[index], status=status)
    return replace(position.with_player(index, changed), seatings=seatings)


def _started_by(position: Position, starter: int) -> Position:
    order = position.order[starter:] + position.order[:starter]
    return replace(position, order=order, up=starter, roll_off=None)


def _rolled_off(position: Position, throw: events.RolledOff) -> Position:
    assert position.roll_off
    waiting, throws = position.roll_off.waiting[1:], (*position.roll_off.throws, throw)
    position = replace(position, last_roll=LastRoll(throw.player, throw.dice))
    if not waiting:
        highest = max(sum(each.dice) for each in throws)
        waiting = tuple(each.player for each in throws if sum(each.dice) == highest)
        throws = ()
        if len(waiting) == 1:
            return _started_by(position, waiting[0])
    return replace(position, roll_off=RollOff(waiting, throws), up=waiting[0])


def _kept(position: Position, keep: events.Kept) -> Position:
    turn = position.turn
    aside = tuple(sorted(turn.set_aside + keep.dice))
    return replace(
        position,
        turn=replace(
            turn,
            points=turn.points + keep.points,
            roll=None,
            kept=(*turn.kept, keep),
            set_aside=aside if len(aside) < ALL_DICE else (),
        ),
        carry_over=None,
        last_roll=position.last_roll if turn.roll else None,
        last_keep=None if turn.roll else keep,
    )


def _turn_ended(position: Position, end: events.TurnEnded) -> Position:
    entry = Entry(end.turn, position.round, end.player, end.outcome, end.points, position.latest)
    player = position.player.after(entry)
    last_roll = None
    if position.last_roll and not end.by_total and (position.turn.roll or position.turn.kept):
        last_roll = replace(position.last_roll, farkle=end.outcome == "farkle")
    carried = end.points if position.rules.carry_over == "piggyback" else 0
    position = replace(
        position.with_player(end.player, player),
        latest=entry,
        passed_over=None,
        last_roll=last_roll,
        last_keep=position.last_keep if position.turn.kept and not end.by_total else None,
        carry_over=CarryOver(end.player, end.left_aside, carried) if end.left_aside else None,
    )
    return _next_seat(position)


def _next_seat(position: Position) -> Position:
    place = (position.order.index(position.up) + 1) % len(position.order)
    return replace(
        position, up=position.order[place], round=position.round + (place == 0), turn=Turn()
    )


def _someone_up(position: Position) -> Position:
    """Moves play past those who are out, or have had their last turn."""
    if position.over:
        return replace(position, turn=Turn(), carry_over=None)
    while position.player.status != "playing" or position.up in (position.had_last_turn or ()):
        if position.player.status == "playing" and not position.passed_over:
            position = replace(position, passed_over=(position.up, position.round))
        position = _next_seat(position)
    if position.carry_over and position.carry_over.player == position.up:
        return replace(position, carry_over=None)
    return position


def _back_to_anyone_passed_over(position: Position, finish: events.Finish) -> Position:
    """A last round that a correction moves or calls off must not have cost anyone a turn."""
    if position.passed_over is None or position.turn.begun or finish == position.finish:
        return position
    up, in_round = position.passed_over
    return replace(position, up=up, round=in_round, passed_over=None)


def _corrected(position: Position, fix: events.Corrected) -> Position:
    points = {fix.turn: fix.points} | dict(fix.penalties)
    rewritten = {
        entry.turn: _rewritten(entry, points[entry.turn])
        for entry in position.entries()
        if entry.turn in points
    }
    position = replace(position, corrections={**position.corrections, **rewritten})
    before = position.players[fix.player]
    player = reduce(
        Player.after, position.entries_of(fix.player), Player(before.name, before.status)
    )
    offer = position.carry_over
    if offer and fix.turn == position.turns_played - 1:
        # The dice on offer come from this very bank, so a piggyback follows its points.
        offer = replace(offer, points=fix.points if offer.points else 0) if fix.points else None
    return replace(position.with_player(fix.player, player), carry_over=offer)


def _rewritten(old: Entry, points: int) -> Entry:
    scoreless: events.Outcome = "pass" if old.outcome == "pass" else "farkle"
    was = old.points if old.was is None else old.was
    return replace(old, outcome="bank" if points > 0 else scoreless, points=points, was=was)

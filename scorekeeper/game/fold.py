"""The position after an event. Nothing here checks or scores: that was done when it was made."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from typing import assert_never

from scorekeeper.game import events, first_endings
from scorekeeper.game.actions import Status
from scorekeeper.game.events import Event
from scorekeeper.game.lines import Adjustment, Entry, RuleChange, Seating
from scorekeeper.game.position import CarryOver, LastRoll, Position, RollOff, Turn
from scorekeeper.game.rules import Rules
from scorekeeper.game.sides import Player

_Mend = events.Corrected | events.Adjusted | events.RulesChanged


def fold(position: Position, happened: Iterable[Event]) -> Position:
    return reduce(_after, happened, position)


def _after(position: Position, event: Event) -> Position:
    match event:
        case events.Began():
            return _began(position, event)
        case events.RolledOff():
            return _rolled_off(position, event)
        case events.StarterChosen(player):
            return _started_by(position, player)
        case events.PickedUp(_, dice, points):
            turn = Turn(points, set_aside=dice, picked_up=True, dice=position.rules.dice)
            return replace(position, turn=turn, carry_over=None)
        case events.Rolled(player, dice):
            turn = replace(position.turn, roll=dice)
            rolled = LastRoll(player, dice)
            return replace(position, turn=turn, carry_over=None, last_roll=rolled, last_keep=None)
        case events.Kept():
            return _kept(position, event)
        case events.Renamed(player, name):
            return position.with_player(player, replace(position.players[player], name=name))
        case events.Joined(name, after, team):
            order, newcomer = list(position.order), len(position.order)
            order.insert(order.index(after) + 1, newcomer)
            arrival = Player(name, newcomer if team is None else team)
            joined = replace(position, players=(*position.players, arrival), order=tuple(order))
            return _seated(joined, newcomer, "playing")
        case _:
            card = on_card(position, event)
            finish = event.finish or first_endings.finish_after(card, event)
            if isinstance(event, _Mend) and event.finish:
                card = _back_to_anyone_passed_over(card, event.finish)
            return _someone_up(replace(card, finish=finish))


def on_card(position: Position, event: events.Decisive) -> Position:
    """The position with the event written down, before its finish takes effect."""
    match event:
        case events.TurnEnded():
            return _turn_ended(position, event)
        case events.Corrected():
            return _corrected(position, event)
        case events.Adjusted():
            return _adjusted(position, event)
        case events.RulesChanged(rules):
            return _rules_changed(position, rules)
        case events.Seated(player, status):
            return _seated(position, player, status)
        case events.EndedEarly():
            return replace(
                position, ended_early=True, roll_off=None, last_roll=None, last_keep=None
            )
        case _:
            assert_never(event)


def _began(position: Position, began: events.Began) -> Position:
    seats = tuple(range(len(began.names)))
    team_of = {seat: number for number, team in enumerate(began.teams) for seat in team.players}
    seated = replace(
        position,
        players=tuple(Player(began.names[seat], team_of.get(seat, seat)) for seat in seats),
        teams=tuple(team.name for team in began.teams),
        order=seats,
        turn=Turn(dice=position.rules.dice),
        interludes=tuple(Seating(*_now(position), seat, "playing") for seat in seats),
    )
    if began.starter is None:
        return replace(seated, roll_off=RollOff(seats))
    return _started_by(seated, began.starter)


def _now(position: Position) -> tuple[int, int, int, int]:
    return position.turns_played, position.round, position.up, position.round_under_way


def _seated(position: Position, index: int, status: Status) -> Position:
    interludes = (*position.interludes, Seating(*_now(position), index, status))
    changed = replace(position.players[index], status=status)
    return replace(position.with_player(index, changed), interludes=interludes)


def _adjusted(position: Position, by: events.Adjusted) -> Position:
    line = Adjustment(*_now(position), len(position.interludes), by.player, by.points, by.note)
    adjusted = position.with_player(by.player, position.players[by.player].after(line))
    return replace(adjusted, interludes=(*position.interludes, line))


def _rules_changed(position: Position, new: Rules) -> Position:
    old = position.rules
    same_dice = (old.dice, old.carry_over) == (new.dice, new.carry_over)
    return replace(
        position,
        rules=new,
        interludes=(*position.interludes, RuleChange(*_now(position), old, new)),
        turn=Turn(dice=new.dice),
        carry_over=position.carry_over if same_dice else None,
        last_roll=None,
        last_keep=None,
    )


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
            set_aside=aside if len(aside) < turn.dice else (),
        ),
        carry_over=None,
        last_roll=position.last_roll if turn.roll else None,
        last_keep=None if turn.roll else keep,
    )


def _turn_ended(position: Position, end: events.TurnEnded) -> Position:
    entry = Entry(end.turn, position.round, end.player, end.outcome, end.points, position.latest)
    entry = replace(entry, bust=end.bust, wins=end.wins)
    player = position.player.after(entry)
    last_roll = None
    if position.last_roll and not end.by_total and (position.turn.roll or position.turn.kept):
        last_roll = replace(position.last_roll, farkle=end.outcome == "farkle" and not end.bust)
    carried = end.points if position.rules.carry_over == "piggyback" else 0
    offer = CarryOver(end.player, end.left_aside, carried, position.turn.dice - len(end.left_aside))
    position = replace(
        position.with_player(end.player, player),
        latest=entry,
        passed_over=None,
        last_roll=last_roll,
        last_keep=position.last_keep if position.turn.kept and not end.by_total else None,
        carry_over=offer if end.left_aside else None,
    )
    return position.with_next_seat_up()


def _someone_up(position: Position) -> Position:
    """Moves play past those who are out, or have had their last turn."""
    if position.over:
        return replace(position, turn=Turn(dice=position.rules.dice), carry_over=None)
    while position.player.status != "playing" or position.up in (position.had_last_turn or ()):
        if position.player.status == "playing" and not position.passed_over:
            position = replace(position, passed_over=(position.up, position.round))
        position = position.with_next_seat_up()
    if position.carry_over and position.carry_over.player == position.up:
        return replace(position, carry_over=None)
    return position


def _back_to_anyone_passed_over(position: Position, finish: events.Finish) -> Position:
    """A last round that a mend moves or calls off must not have cost anyone a turn."""
    if position.passed_over is None or position.turn.begun or finish == position.finish:
        return position
    up, in_round = position.passed_over
    return replace(position, up=up, round=in_round, passed_over=None)


def _corrected(position: Position, fix: events.Corrected) -> Position:
    points, busts = {fix.turn: fix.points} | dict(fix.penalties), dict(fix.busts)
    rewritten = {
        entry.turn: _rewritten(entry, points[entry.turn], busts.get(entry.turn, 0))
        for entry in position.entries()
        if entry.turn in points
    }
    position = replace(position, corrections={**position.corrections, **rewritten})
    scores = [line for line in position.story() if isinstance(line, Entry | Adjustment)]
    for index in {entry.player for entry in rewritten.values()}:
        before = position.players[index]
        own = (line for line in scores if line.player == index)
        player = reduce(Player.after, own, Player(before.name, before.side, before.status))
        position = position.with_player(index, player)
    offer, banked = position.carry_over, points.get(position.turns_played - 1)
    if offer and banked is not None:
        # The dice on offer come from this very bank, so a piggyback follows its points.
        offer = replace(offer, points=banked if offer.points else 0) if banked > 0 else None
    return replace(position, carry_over=offer)


def _rewritten(old: Entry, points: int, bust: int) -> Entry:
    scoreless: events.Outcome = "pass" if old.outcome == "pass" and not bust else "farkle"
    return replace(
        old,
        outcome="bank" if points > 0 else scoreless,
        points=points,
        was=old.points if old.was is None else old.was,
        bust=bust,
        wins=old.wins and points > 0,
    )

"""What a step of a game did, in words to show or speak."""

from collections.abc import Iterator
from typing import Any

from scorekeeper.game import events
from scorekeeper.game.chart import differences
from scorekeeper.game.corrections import how_it_goes_on
from scorekeeper.game.game import Step
from scorekeeper.game.position import Position
from scorekeeper.game.words import all_dice, dice_count, listed, of_a_kind, turn_count

Moment = tuple[str, int | None, str]
"""Its kind, its player and its text."""

_STEP_NAMES = {
    "rolled_off": "{}'s roll",
    "rolled": "{}'s roll",
    "kept": "{}'s keep",
    "picked_up": "{}'s pick-up",
    "bank": "{}'s bank",
    "farkle": "{}'s farkle",
    "pass": "{}'s pass",
    "corrected": "the correction for {}",
    "adjusted": "the adjustment for {}",
    "rules_changed": "the change of rules",
    "renamed": "the renaming of {}",
    "seated": "{}'s change of seat",
    "starter_chosen": "the choice of starter",
    "joined": "the new player",
    "ended_early": "the end of the game",
}


def step_name(step: Step) -> str:
    """For "Undo ...": "Ann's bank"."""
    if step.replacing or not step.events:
        return "the last fix"
    event = step.events[-1]
    name = step.position.players[getattr(event, "player", 0)].name
    kind = event.outcome if isinstance(event, events.TurnEnded) else event.kind
    return _STEP_NAMES[kind].format(name)


def carry_over_text(position: Position) -> str:
    offer, name = position.carry_over, position.player.name
    assert offer
    dice, afresh = dice_count(offer.dice_to_roll), f"or start with {all_dice(position.rules.dice)}"
    if position.rules.carry_over == "piggyback":
        return f"Piggyback: {name} may roll {dice} from {offer.points:,}, {afresh}."
    return f"Poker Pass: {name} may roll {dice} to build on those set aside, {afresh}."


def ending_note(position: Position) -> str | None:
    """Why the highest total did not win, if it did not."""
    if not position.over:
        return None
    if position.finish.decided_in:
        return f"The game was over in round {position.finish.decided_in}. Later turns do not count."
    if thrower := next((player for player in position.players if player.won_outright), None):
        count, ones = position.rules.dice, position.rules.instant_win == "all_ones"
        throw = of_a_kind(count, 1) if ones else f"{all_dice(count)} dice alike"
        return f"{thrower.name} threw {throw}, which wins at once."
    best = 0 if position.winner is None else position.side_of(position.winner).total
    gone = [side.name for side in position.sides if side.gone and side.total > best]
    return f"{listed(gone)} had more points, but left the game." if gone else None


def moments(step: Step) -> list[dict[str, Any]]:
    return [{"kind": kind, "player": who, "text": text} for kind, who, text in _moments(step)]


def _moments(step: Step) -> Iterator[Moment]:
    if step.previous is None or not step.events:
        return
    before, now, last = step.previous.position, step.position, _main_event(step)
    names = [player.name for player in now.players]
    if isinstance(last, events.RolledOff | events.StarterChosen):
        yield from _roll_off_moments(now, last)
    if _brings_hot_dice(before, now, last):
        yield "hot_dice", now.up, f"Hot dice for {names[now.up]}!"
    if isinstance(last, events.TurnEnded):
        name = names[last.player]
        text = {
            "bank": f"{name} banks {last.points:,}.",
            "farkle": f"Farkle! {name} scores nothing.",
            "pass": f"{name} passes.",
        }[last.outcome]
        if last.bust:
            text = f"Bust! {last.bust:,} would go past {now.rules.target:,}: {name} scores nothing."
        yield "bust" if last.bust else last.outcome, last.player, text
        if last.points < 0:
            yield "penalty", last.player, f"Three in a row: {name} loses {-last.points:,}."
    if isinstance(last, events.Adjusted):
        verb = "gets" if last.points > 0 else "loses"
        why = f": {last.note}" if last.note else "."
        yield "adjusted", last.player, f"{names[last.player]} {verb} {abs(last.points):,}{why}"
    if isinstance(last, events.RulesChanged):
        changes = "; ".join(differences(before.rules, now.rules))
        yield "rules", None, f"New rules. {changes}." if changes else "The rules have a new name."
    if step.replacing:
        yield from _fix_moments(before, now)
    elif isinstance(last, events.Corrected):
        yield from _correction_moments(before, now)
    if step.replacing or not isinstance(last, events.TurnEnded):
        yield from _upsets(before, now, last)
    if now.last_round and not before.last_round:
        leader = now.ranking[0]
        yield "last_round", leader, f"Last round! {now.side_of(leader).total:,} to beat."
    elif not now.over and before.round < now.round == now.rules.rounds:
        yield "last_round", None, f"Round {now.round} is the last."
    if now.carry_over and isinstance(last, events.TurnEnded):
        yield "carry_over", now.up, carry_over_text(now)
    if now.winner is not None and now.winner != before.winner:
        yield "win", now.winner, f"{result(now)}!"


def result(position: Position) -> str:
    assert position.winner is not None
    side = position.side_of(position.winner)
    if position.solo:
        return f"{side.name} scores {side.total:,} in {turn_count(position.players[0].turns)}"
    return f"{side.name} won with {side.total:,}"


def _main_event(step: Step) -> events.Event:
    """A fix is about its roll, not about what was done around the table and is done again."""
    around = events.Corrected | events.Adjusted | events.Renamed | events.Joined | events.Seated
    in_turn = (event for event in reversed(step.events) if not isinstance(event, around))
    return next(in_turn, step.events[-1])


def _fix_moments(before: Position, now: Position) -> Iterator[Moment]:
    for turn in before.corrections.keys() - now.corrections.keys():
        lost = before.corrections[turn]
        yield "corrected", lost.player, f"The fix replaces the correction to {lost.points:,}."
    undone = before.entry(now.turns_played) if before.turns_played > now.turns_played else None
    if undone and undone.player == now.current:
        what = f"bank of {undone.points:,}" if undone.outcome == "bank" else undone.outcome
        yield "reopened", now.up, f"{now.player.name}'s {what} is taken back: the turn is open."


def _correction_moments(before: Position, now: Position) -> Iterator[Moment]:
    for turn, entry in sorted(now.corrections.items()):
        if entry is not before.corrections.get(turn) and (old := before.entry(turn)):
            name = now.players[entry.player].name
            text = f"{name}'s round {entry.round} now scores {entry.points:,}, not {old.points:,}."
            yield "corrected", entry.player, text


def _upsets(before: Position, now: Position, last: events.Event) -> Iterator[Moment]:
    """What a mend or a change of seat did to the turn under way, and to the ending."""
    around = isinstance(last, events.Decisive) and not isinstance(last, events.TurnEnded)
    if around and before.turn.begun and not now.turn.begun:
        yield "dropped", before.up, f"{before.player.name}'s unfinished turn is dropped."
    if before.had_last_turn is None or now.over or before.finish == now.finish:
        return
    if now.last_round:
        if around or before.over:
            yield "play_on", None, f"{how_it_goes_on(now)}."
    else:
        off = "The game is open again" if before.over else "The last round is off"
        yield "play_on", None, f"{off}. {how_it_goes_on(now)}."


def _roll_off_moments(
    now: Position, last: events.RolledOff | events.StarterChosen
) -> Iterator[Moment]:
    """The throw that ends a round of the roll-off is not on the tray, so it is told."""
    thrown = ""
    if isinstance(last, events.RolledOff):
        thrown = f"{now.players[last.player].name} throws {sum(last.dice)}. "
    if now.roll_off is None:
        yield "starter", now.up, f"{thrown}{now.player.name} starts."
    elif not now.roll_off.throws:
        yield "tie", None, f"{thrown}Those level at the top throw again."


def _brings_hot_dice(before: Position, now: Position, last: events.Event) -> bool:
    if isinstance(last, events.Rolled):
        return bool(now.keeps) and now.keeps[0].hot_dice
    announced = before.turn.roll is not None and before.keeps[0].hot_dice
    return (
        isinstance(last, events.Kept)
        and now.turn.begun
        and not now.turn.set_aside
        and not announced
    )

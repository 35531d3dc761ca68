"""Changing the points of a turn on the card, and how the game goes on from there."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.game import endings
from scorekeeper.game.actions import Correct, Sequel
from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.game.events import Corrected, Finish
from scorekeeper.game.fold import fold, on_card
from scorekeeper.game.position import FARKLES_FOR_PENALTY, Entry, Position
from scorekeeper.game.words import listed


def resolve(position: Position, move: Correct) -> Corrected:
    fix = drafted(position, move)
    card, rules = on_card(position, fix), position.rules
    player, total = position.players[fix.player], card.players[fix.player].total
    rises = rules.reached_by(total)
    if rises == rules.reached_by(player.total):
        # A table that chose an ending of its own keeps it.
        by_the_rules = endings.alike(position.finish, endings.by_the_card(position))
        return _going_on(card, fix, "by_the_card" if by_the_rules else "stand")
    sequels = _sequels(position, fix.player, rises)
    ways = {then: _going_on(card, fix, then) for then in (*sequels, "by_the_card")}
    if move.then in ways:
        return ways[move.then]
    raise ChoiceNeeded(
        f"That takes {player.name} to {total:,}, which {'reaches' if rises else 'is below'} "
        f"the target of {rules.target:,}. How does the game go on?",
        _choices(position, ways),
    )


def drafted(position: Position, move: Correct) -> Corrected:
    """What the correction does to the card, with the ending still to be settled."""
    entry = position.entry(move.turn)
    if entry is None:
        raise IllegalMove("That turn is not on the scorecard.")
    fix = Corrected(entry.player, entry.turn, move.points, "stand")
    if move.recount:
        fix = replace(fix, penalties=tuple(recounted(on_card(position, fix), entry)))
    if {entry.turn: move.points} | dict(fix.penalties) == {entry.turn: entry.points}:
        raise IllegalMove(f"That turn already scores {entry.points:,}.")
    return fix


def recounted(card: Position, corrected: Entry) -> Iterator[tuple[int, int]]:
    """The turns, from this one to its player's next bank, whose penalty is not what is due."""
    in_a_row = 0
    for entry in card.entries_of(corrected.player):
        if entry.points > 0 and entry.turn > corrected.turn:
            return
        restarts = entry.points > 0 or (entry.points < 0 and entry.turn < corrected.turn)
        in_a_row = 0 if restarts else in_a_row + 1
        due = 0 if in_a_row % FARKLES_FOR_PENALTY else -card.rules.three_farkles
        if in_a_row and entry.turn >= corrected.turn and entry.points != due:
            yield entry.turn, due


def _going_on(card: Position, fix: Corrected, then: Sequel) -> Corrected:
    if then == "by_the_card":
        return replace(fix, then=then, finish=endings.by_the_card(card))
    had_last_turn = {
        "stand": card.had_last_turn,
        "play_on": None,
        "last_round": frozenset([fix.player]),
        "end": frozenset(card.order),
    }[then]
    return replace(fix, then=then, finish=endings.settled(card, had_last_turn))


def _sequels(position: Position, index: int, rises: bool) -> tuple[Sequel, ...]:
    """What a table may choose in place of the rules' ending, likeliest first."""
    if position.ended_early:
        return ("stand",)
    if position.had_last_turn is None:
        if not rises:
            return ("play_on",)
        if position.rules.ending == "at_once":
            return "end", "last_round", "play_on"
        return "last_round", "end", "play_on"
    others = (other for at, other in enumerate(position.players) if at != index)
    if rises or any(position.rules.reached_by(other.total) for other in others):
        return "stand", "play_on"
    return "play_on", "stand"


def _choices(position: Position, ways: dict[Sequel, Corrected]) -> dict[str, str]:
    """The rules' ending first, and no ending twice. Of two ids for one ending, the plainer."""
    outcomes = {then: fold(position, [fix]) for then, fix in ways.items()}
    ruled: Finish = outcomes["by_the_card"].finish
    offered: dict[Sequel, Position] = {}
    for then in sorted(outcomes, key=lambda each: not endings.alike(outcomes[each].finish, ruled)):
        if not any(endings.alike(outcomes[then].finish, o.finish) for o in offered.values()):
            offered[then] = outcomes[then]
    labels: dict[str, str] = {}
    for then, outcome in offered.items():
        label = how_it_goes_on(outcome)
        if position.turn.begun and not outcome.turn.begun:
            label += f", dropping {position.player.name}'s unfinished turn"
        labels[then] = label if labels else f"{label} (by the rules)"
    return labels


def how_it_goes_on(position: Position) -> str:
    names = [player.name for player in position.players]
    if position.over:
        result = "nobody wins" if position.winner is None else f"{names[position.winner]} wins"
        if position.finish.decided_in:
            return f"The game was over in round {position.finish.decided_in}: {result}"
        return f"The game is over: {result}"
    if position.last_round:
        return f"Last round: one more turn for {listed([names[i] for i in position.still_to_play])}"
    return "Play on until a bank reaches the target"

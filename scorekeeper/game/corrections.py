"""Changing the points of a turn on the card, and how the game goes on from there."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.game import busts, endings
from scorekeeper.game.actions import Correct, Sequel
from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.game.events import Corrected, Finish
from scorekeeper.game.fold import fold, on_card
from scorekeeper.game.lines import Entry
from scorekeeper.game.position import Position
from scorekeeper.game.sides import FARKLES_FOR_PENALTY
from scorekeeper.game.words import listed


def resolve(position: Position, move: Correct) -> Corrected:
    fix = drafted(position, move)
    card, rules = on_card(position, fix), position.rules
    if rescored := busts.rescored(card, fix):
        return _with_other_busts(position, move, fix, rescored)
    side, total = position.side_of(fix.player), card.side_of(fix.player).total
    rises = rules.reached_by(total)
    if rises == rules.reached_by(side.total):
        # A table that chose an ending of its own keeps it.
        by_the_rules = endings.alike(position.finish, endings.by_the_card(position))
        return _going_on(card, fix, "by_the_card" if by_the_rules else "stand")
    sequels = _sequels(position, fix.player, rises)
    ways = {then: _going_on(card, fix, then) for then in (*sequels, "by_the_card")}
    if move.then in ways:
        return ways[move.then]
    raise ChoiceNeeded(
        f"That takes {side.name} to {total:,}, which {'reaches' if rises else 'is below'} "
        f"the target of {rules.target:,}. How does the game go on?",
        _choices(position, ways),
    )


def _with_other_busts(
    position: Position, move: Correct, alone: Corrected, rescored: Corrected
) -> Corrected:
    """Under an exact finish, the right points can make a bank go bust, or let a bust count."""
    card, ruled = on_card(position, alone), on_card(position, rescored)
    ways: dict[Sequel, Corrected] = {"by_the_card": _going_on(ruled, rescored, "by_the_card")}
    changed = [
        (old, new)
        for old, new in zip(card.entries(), ruled.entries(), strict=True)
        if old.bust != new.bust
    ][::-1]
    if not changed[0][1].bust and not card.rules.busts(card.side_of(alone.player).total, 0):
        ways["stand"] = replace(_going_on(card, alone, "by_the_card"), then="stand")
    if move.then in ways:
        return ways[move.then]
    labels = {
        "by_the_card": f"Score it so. {how_it_goes_on(fold(position, [ways['by_the_card']]))}"
        " (by the rules)",
        "stand": "Change only the turn that was corrected",
    }
    told = (
        f"{card.players[new.player].name}'s {old.bust or new.bust:,} in round {new.round} "
        + ("goes past it and scores as a farkle" if new.bust else "counts after all")
        for old, new in changed
    )
    raise ChoiceNeeded(
        f"The target must be hit exactly, so {listed(list(told))}.",
        {then: labels[then] for then in ways},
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
        due = 0 if in_a_row % FARKLES_FOR_PENALTY else -card.rules_at(entry.turn).three_farkles
        if in_a_row and entry.turn >= corrected.turn and entry.points != due:
            yield entry.turn, due


def _going_on(card: Position, fix: Corrected, then: Sequel) -> Corrected:
    match then:
        case "by_the_card":
            finish = endings.by_the_card(card)
        case "stand":
            finish = endings.as_it_stands(card)
        case "play_on":
            finish = endings.settled(card, None)
        case "last_round" if card.rules.ending == "equal_turns":
            finish = endings.begun_by(card, fix.player, card.round_under_way)
        case "last_round":
            finish = endings.settled(card, frozenset(card.side_of(fix.player).players))
        case "end":
            finish = endings.settled(card, frozenset(card.order))
    return replace(fix, then=then, finish=finish)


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
    others = (side for side in position.sides if index not in side.players)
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
        winner = "nobody" if position.winner is None else position.side_of(position.winner).name
        result = f"{winner} won"
        if position.finish.decided_in:
            return f"The game was over in round {position.finish.decided_in}: {result}"
        return f"The game is over: {result}"
    if position.last_round:
        return f"Last round: one more turn for {listed([names[i] for i in position.still_to_play])}"
    if position.rules.rounds:
        return f"Play on until a bank reaches the target, or round {position.rules.rounds} ends"
    return "Play on until a bank reaches the target"

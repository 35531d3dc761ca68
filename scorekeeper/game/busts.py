"""What a corrected turn does to the banks after it, where the target must be hit exactly."""

from dataclasses import replace

from scorekeeper.game.events import Corrected
from scorekeeper.game.lines import Adjustment, Entry
from scorekeeper.game.position import Position
from scorekeeper.game.sides import FARKLES_FOR_PENALTY, Player


def rescored(card: Position, fix: Corrected) -> Corrected | None:
    """The correction with its side's turns scored again from there, if others would be bust.

    `card` has the correction on it.
    """
    members = {index: Player("", None) for index in card.side_of(fix.player).players}
    points, busts, changed = {}, {}, False
    for line in card.story():
        if not isinstance(line, Entry | Adjustment) or line.player not in members:
            continue
        due = line
        if isinstance(line, Entry) and line.turn >= fix.turn and not line.wins:
            total = sum(member.total for member in members.values())
            due = _scored(card, line, members[line.player], total)
            changed = changed or due.bust != line.bust
            if due != line:
                points[line.turn], busts[line.turn] = due.points, due.bust
        members[line.player] = members[line.player].after(due)
    if not changed:
        return None
    own = points.pop(fix.turn, fix.points)
    return replace(fix, points=own, penalties=tuple(points.items()), busts=tuple(busts.items()))


def _scored(card: Position, entry: Entry, player: Player, total: int) -> Entry:
    rules, banked = card.rules_at(entry.turn), entry.bust or max(entry.points, 0)
    if banked and not rules.busts(total, banked):
        return replace(entry, points=banked, bust=0)
    third = player.farkles_counting + 1 == FARKLES_FOR_PENALTY
    return replace(entry, points=-rules.three_farkles if third else 0, bust=banked)

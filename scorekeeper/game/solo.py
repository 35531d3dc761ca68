"""A player alone plays against their own record: the fewest turns, or else the best total."""

from dataclasses import dataclass

from scorekeeper.game.lines import Seating
from scorekeeper.game.position import Position
from scorekeeper.game.rules import Rules


@dataclass(frozen=True)
class Result:
    turns: int
    total: int

    def rank(self, rules: Rules) -> tuple[bool, int]:
        """Sorts the best first. Reaching the target beats any total that does not."""
        return (False, self.turns) if rules.reached_by(self.total) else (True, -self.total)

    def is_whole(self, rules: Rules) -> bool:
        return rules.reached_by(self.total) or 0 < rules.rounds <= self.turns


def result_of(position: Position) -> Result | None:
    """Only a game played to its end, with no adjustment or change of rules, can be a record."""
    result = Result(position.players[0].turns, position.players[0].total)
    plain = all(isinstance(line, Seating) for line in position.interludes)
    return result if position.over and plain and result.is_whole(position.rules) else None

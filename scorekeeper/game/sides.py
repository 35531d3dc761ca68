"""Who plays: each player's own figures, and the sides whose totals win or lose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scorekeeper.game.actions import Status
from scorekeeper.game.lines import Adjustment, Entry

FARKLES_FOR_PENALTY = 3


@dataclass(frozen=True)
class Player:
    name: str
    side: int | None
    """Their team, or without teams their own number. None until they have joined."""
    status: Status = "playing"
    total: int = 0
    turns: int = 0
    farkles: int = 0
    farkles_in_a_row: int = 0
    best_turn: int = 0
    scored_at: tuple[int, int] = (0, 0)
    """When the total last moved, which settles ties: the turns played, then the adjustment."""
    won_outright: bool = False

    @property
    def on_board(self) -> bool:
        return self.best_turn > 0

    @property
    def farkles_counting(self) -> int:
        """Those towards the next penalty. A third restarts the count, even if it was let off."""
        return self.farkles_in_a_row % FARKLES_FOR_PENALTY

    def after(self, line: Entry | Adjustment) -> "Player":
        total = self.total + line.points
        if isinstance(line, Adjustment):
            return replace(self, total=total, scored_at=(line.turn, line.number))
        return replace(
            self,
            total=total,
            turns=self.turns + 1,
            farkles=self.farkles + (line.outcome == "farkle"),
            farkles_in_a_row=0 if line.points else self.farkles_in_a_row + 1,
            best_turn=max(self.best_turn, line.points),
            scored_at=(line.turn + 1, 0) if line.points else self.scored_at,
            won_outright=self.won_outright or line.wins,
        )


@dataclass(frozen=True)
class Side:
    """A team, or a player who plays alone."""

    name: str
    players: tuple[int, ...]
    total: int
    on_board: bool
    gone: bool
    """Everyone on it has left. Until then, it keeps the points of those who have."""
    top_scorer: int
    rank: tuple[bool, int, tuple[int, int]]
    """Sorts the leader first. In a tie, whoever got there first leads."""

    @classmethod
    def of(cls, name: str, seats: Sequence[int], everyone: Sequence[Player]) -> "Side":
        members = [everyone[seat] for seat in seats]
        total = sum(member.total for member in members)
        return cls(
            name,
            tuple(seats),
            total,
            on_board=any(member.on_board for member in members),
            gone=all(member.status == "left" for member in members),
            top_scorer=min(seats, key=lambda at: (-everyone[at].total, everyone[at].scored_at)),
            rank=(
                not any(member.won_outright for member in members),
                -total,
                max(member.scored_at for member in members),
            ),
        )

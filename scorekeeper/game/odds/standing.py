"""A game between turns, cut down to what decides who wins it."""

from dataclasses import dataclass, replace

from scorekeeper.game.position import Position
from scorekeeper.game.rules import Rules


@dataclass(frozen=True)
class Standing:
    """Sides are the teams, or the players, still in the game, numbered as they first play."""

    rules: Rules
    totals: tuple[int, ...]
    opened: tuple[bool, ...]
    ranking: tuple[int, ...]
    """The sides, leader first, which settles ties."""
    seats: tuple[int, ...]
    """The side of each turn of a round."""
    place: int
    """Which of those turns is about to be played."""
    round: int = 1
    owed: tuple[int, ...] | None = None
    """Once the target is reached: the sides of the turns that follow this one."""

    @classmethod
    def of(cls, position: Position) -> "Standing":
        numbers = side_numbers(position)
        sides = {numbers[player]: position.side_of(player) for player in numbers}
        later = position.still_to_play[1:]
        return cls(
            position.rules,
            tuple(side.total for side in sides.values()),
            tuple(side.on_board for side in sides.values()),
            tuple(numbers[player] for player in position.ranking),
            tuple(numbers[player] for player in position.playing),
            position.playing.index(position.up),
            position.round if position.rules.rounds else 1,
            tuple(numbers[player] for player in later) if position.last_round else None,
        )

    def with_total(self, side: int, total: int) -> "Standing":
        return replace(self, totals=(*self.totals[:side], total, *self.totals[side + 1 :]))

    @property
    def following(self) -> tuple[int, ...] | None:
        """The sides of all the turns after this one, where their number is limited."""
        if self.owed is None and self.rules.rounds:
            return turns_left(self.rules, self.seats, self.step)
        return self.owed

    @property
    def mover(self) -> int:
        return self.seats[self.place]

    @property
    def step(self) -> int:
        """How many turns of full rounds come before this one."""
        return (self.round - 1) * len(self.seats) + self.place

    @property
    def least_bank(self) -> int:
        least, room = self.rules.least_bank(self.opened[self.mover]), self.need
        return max(1, min(least, room) if self.rules.overshoot == "bust" else least)

    @property
    def need(self) -> int:
        return self.rules.target - self.totals[self.mover]


def side_numbers(position: Position) -> dict[int, int]:
    """The side of each player whose side is still in the game."""
    numbers: dict[int | None, int] = {}
    return {
        player: numbers.setdefault(position.players[player].side, len(numbers))
        for player in position.order
        if not position.side_of(player).gone
    }


def ends_suddenly(rules: Rules) -> bool:
    """Whether points past the target are of no use."""
    return bool(rules.target) and (rules.ending == "at_once" or rules.overshoot == "bust")


def rolls_on_when_bust(rules: Rules) -> bool:
    """Hot dice can still bring a throw that wins."""
    return rules.overshoot == "bust" and rules.instant_win != "off"


def turns_left(rules: Rules, seats: tuple[int, ...], step: int) -> tuple[int, ...]:
    """The sides of the turns after this one, in a game of fixed rounds."""
    return (seats * rules.rounds)[step + 1 :]


def last_turns(rules: Rules, seats: tuple[int, ...], step: int) -> tuple[int, ...]:
    """The sides of the turns that follow this one, if it reaches the target."""
    place = step % len(seats)
    if rules.ending == "at_once":
        return ()
    if rules.ending == "equal_turns":
        return seats[place + 1 :]
    in_final_round = rules.rounds and step // len(seats) + 1 >= rules.rounds
    following = seats[place + 1 :] + (() if in_final_round else seats[:place])
    return tuple(side for side in following if side != seats[place])

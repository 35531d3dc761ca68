"""Where a game stands after some events. Positions share their past, so each one is small."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from scorekeeper.game.actions import Status
from scorekeeper.game.events import Finish, Kept, Outcome, RolledOff
from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import Keep, Sorted, scorer
from scorekeeper.game.values import ALL_DICE

ROLL_OFF_DICE = 2
FARKLES_FOR_PENALTY = 3


@dataclass(frozen=True)
class Entry:
    """A finished turn: one cell of the scorecard."""

    turn: int
    round: int
    player: int
    outcome: Outcome
    points: int
    earlier: "Entry | None" = field(repr=False, compare=False)
    was: int | None = None
    """The points before a correction."""


@dataclass(frozen=True)
class Seating:
    """A player's arrival or change of status, before this turn ended."""

    turn: int
    player: int
    status: Status


@dataclass(frozen=True)
class Player:
    name: str
    status: Status = "playing"
    total: int = 0
    turns: int = 0
    farkles: int = 0
    farkles_in_a_row: int = 0
    best_turn: int = 0
    scored_at: int = -1
    """The turn that last moved the total, which settles ties."""

    @property
    def on_board(self) -> bool:
        return self.best_turn > 0

    @property
    def farkles_counting(self) -> int:
        """Those towards the next penalty. A third restarts the count, even if it was let off."""
        return self.farkles_in_a_row % FARKLES_FOR_PENALTY

    def after(self, entry: Entry) -> "Player":
        return replace(
            self,
            total=self.total + entry.points,
            turns=self.turns + 1,
            farkles=self.farkles + (entry.outcome == "farkle"),
            farkles_in_a_row=0 if entry.points else self.farkles_in_a_row + 1,
            best_turn=max(self.best_turn, entry.points),
            scored_at=entry.turn if entry.points else self.scored_at,
        )


@dataclass(frozen=True)
class Turn:
    """The turn under way."""

    points: int = 0
    roll: tuple[int, ...] | None = None
    """The roll that awaits a keep."""
    kept: tuple[Kept, ...] = ()
    set_aside: Sorted = ()
    """Since the last hot dice, picked-up dice included."""
    picked_up: bool = False

    @property
    def begun(self) -> bool:
        return bool(self.roll or self.kept or self.picked_up)

    @property
    def dice_to_roll(self) -> int:
        return ALL_DICE - len(self.set_aside)

    @property
    def must_roll(self) -> bool:
        return self.roll is None and bool(self.kept) and self.kept[-1].must_roll


@dataclass(frozen=True)
class CarryOver:
    """The dice that the last bank left for the current player to pick up."""

    player: int
    dice: Sorted
    points: int

    @property
    def dice_to_roll(self) -> int:
        return ALL_DICE - len(self.dice)


@dataclass(frozen=True)
class LastRoll:
    player: int
    dice: tuple[int, ...]
    farkle: bool = False


@dataclass(frozen=True)
class RollOff:
    waiting: tuple[int, ...]
    throws: tuple[RolledOff, ...] = ()


@dataclass(frozen=True)
class Position:
    rules: Rules
    players: tuple[Player, ...] = ()
    order: tuple[int, ...] = ()
    """The players in order of play, starter first."""
    up: int = 0
    """Whose turn it is, or would be if the game were not over."""
    round: int = 1
    turn: Turn = Turn()
    roll_off: RollOff | None = None
    carry_over: CarryOver | None = None
    last_roll: LastRoll | None = None
    last_keep: Kept | None = None
    """The latest dice entered, if they were kept from a roll that was not."""
    finish: Finish = field(default_factory=Finish)
    passed_over: tuple[int, int] | None = None
    """The first player skipped since the latest turn for having had their last, and the round."""
    ended_early: bool = False
    latest: Entry | None = None
    corrections: Mapping[int, Entry] = field(default_factory=dict)
    seatings: tuple[Seating, ...] = ()

    @property
    def playing(self) -> list[int]:
        return [index for index in self.order if self.players[index].status == "playing"]

    @property
    def seats_next_time(self) -> list[int]:
        """Those who have not left, as they sit, from the seat that came first at the start."""
        seats = [index for index in self.order if self.players[index].status != "left"]
        first = seats.index(min(seats))
        return seats[first:] + seats[:first]

    @property
    def over(self) -> bool:
        return self.finish.over

    @property
    def had_last_turn(self) -> frozenset[int] | None:
        return self.finish.had_last_turn

    @property
    def still_to_play(self) -> list[int]:
        """Those playing who have not had their last turn, from the current player on."""
        place = self.order.index(self.up)
        owed = set(self.playing) - (self.had_last_turn or set())
        return [index for index in self.order[place:] + self.order[:place] if index in owed]

    @property
    def last_round(self) -> bool:
        return self.had_last_turn is not None and not self.over

    @property
    def current(self) -> int | None:
        return None if self.over else self.up

    @property
    def player(self) -> Player:
        return self.players[self.up]

    @property
    def ranking(self) -> list[int]:
        """Those still in the game, leader first. In a tie, whoever got there first leads."""
        staying = [index for index in self.order if self.players[index].status != "left"]
        return sorted(staying, key=lambda i: (-self.players[i].total, self.players[i].scored_at))

    @property
    def winner(self) -> int | None:
        return self.finish.winner

    @property
    def rival(self) -> int | None:
        """In the last round, the best placed of the current player's opponents."""
        others = [index for index in self.ranking if index != self.up]
        return others[0] if self.last_round and others else None

    @property
    def least_bank(self) -> int:
        return self.rules.least_bank(self.player.on_board)

    @property
    def dice_due(self) -> int:
        return ROLL_OFF_DICE if self.roll_off else self.turn.dice_to_roll

    @property
    def inherited(self) -> Sorted:
        """The dice that may join this roll's: those set aside, on a Poker Pass pick-up."""
        first_roll = self.turn.picked_up and not self.turn.kept
        return self.turn.set_aside if first_roll and self.rules.carry_over == "poker_pass" else ()

    @property
    def keeps(self) -> tuple[Keep, ...]:
        """The legal keeps of the open roll, best first."""
        return scorer(self.rules).keeps(self.turn.roll or (), self.inherited)

    @property
    def turns_played(self) -> int:
        return self.latest.turn + 1 if self.latest else 0

    def with_player(self, index: int, player: Player) -> "Position":
        return replace(self, players=(*self.players[:index], player, *self.players[index + 1 :]))

    def entry(self, turn: int) -> Entry | None:
        return next((entry for entry in self.entries() if entry.turn == turn), None)

    def entries_of(self, player: int) -> list[Entry]:
        """One player's finished turns, in the order played."""
        return [entry for entry in self.entries() if entry.player == player][::-1]

    def entries(self) -> Iterator[Entry]:
        """Every finished turn as it now stands, the latest first."""
        entry = self.latest
        while entry:
            yield self.corrections.get(entry.turn, entry)
            entry = entry.earlier

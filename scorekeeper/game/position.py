"""Where a game stands after some events. Positions share their past, so each one is small."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from scorekeeper.game.events import Finish, Kept, RolledOff
from scorekeeper.game.lines import Adjustment, Entry, Line, RuleChange, Seating
from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import Keep, Sorted, scorer
from scorekeeper.game.sides import Player, Side
from scorekeeper.game.values import ALL_DICE, Team

ROLL_OFF_DICE = 2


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
    dice: int = ALL_DICE
    """How many the game is played with."""

    @property
    def begun(self) -> bool:
        return bool(self.roll or self.kept or self.picked_up)

    @property
    def dice_to_roll(self) -> int:
        return self.dice - len(self.set_aside)

    @property
    def must_roll(self) -> bool:
        return self.roll is None and bool(self.kept) and self.kept[-1].must_roll


@dataclass(frozen=True)
class CarryOver:
    """The dice that the last bank left for the current player to pick up."""

    player: int
    dice: Sorted
    points: int
    dice_to_roll: int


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
    interludes: tuple[Seating | Adjustment | RuleChange, ...] = ()
    teams: tuple[str, ...] = ()
    """Their names. Without teams, each player is a side."""

    def side_of(self, player: int) -> Side:
        own = self.players[player]
        if not self.teams or own.side is None:
            return Side.of(own.name, [player], self.players)
        seats = [seat for seat, other in enumerate(self.players) if other.side == own.side]
        return Side.of(self.teams[own.side], seats, self.players)

    @property
    def side(self) -> Side:
        """The current player's."""
        return self.side_of(self.up)

    @property
    def sides(self) -> list[Side]:
        """In the order of their numbers, which each player's `side` is."""
        seats = {p.side: seat for seat, p in enumerate(self.players) if p.side is not None}
        return [self.side_of(seats[side]) for side in sorted(seats)]

    @property
    def solo(self) -> bool:
        return len(self.players) == 1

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
        place, final = self.order.index(self.up), self.final_round
        this_round = self.order[place:] if final is None or self.round <= final else ()
        next_round = self.order[:place] if final is None or self.round < final else ()
        owed = set(self.playing) - (self.had_last_turn or set())
        return [index for index in this_round + next_round if index in owed]

    @property
    def final_round(self) -> int | None:
        """The round after which play stops, if that is known."""
        limits = (self.finish.final_round, self.rules.rounds or None)
        return min((limit for limit in limits if limit is not None), default=None)

    @property
    def round_under_way(self) -> int:
        """The latest round in which anyone has begun a turn."""
        return self.round if self.turn.begun else self.latest.round if self.latest else 0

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
        """The top scorer of each side still in the game, the leading side first."""
        staying = [side for side in self.sides if not side.gone]
        staying.sort(key=lambda side: (side.rank, self.order.index(side.top_scorer)))
        return [side.top_scorer for side in staying]

    @property
    def winner(self) -> int | None:
        """In a team game, the winning team's top scorer."""
        return self.finish.winner

    @property
    def winners(self) -> tuple[int, ...]:
        return () if self.winner is None else self.side_of(self.winner).players

    @property
    def rival(self) -> int | None:
        """In the game's closing round, the top scorer of the best placed opposing side."""
        if self.over or not (self.last_round or self.round == self.rules.rounds):
            return None
        own = self.side.players
        return next((index for index in self.ranking if index not in own), None)

    @property
    def room(self) -> int | None:
        """What the current side needs to hit the target, if going past it is a bust."""
        return self.rules.target - self.side.total if self.rules.overshoot == "bust" else None

    @property
    def least_bank(self) -> int:
        """A minimum never bars the bank that hits an exact target, or nobody could finish."""
        least, room = self.rules.least_bank(self.side.on_board), self.room
        return least if room is None else min(least, room)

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
        """The legal keeps of the open roll, best first. One that would go bust is not the best."""
        keeps, room = scorer(self.rules).keeps(self.turn.roll or (), self.inherited), self.room
        if room is None:
            return keeps
        return tuple(sorted(keeps, key=lambda keep: self.turn.points + keep.points > room))

    @property
    def turns_played(self) -> int:
        return self.latest.turn + 1 if self.latest else 0

    def with_player(self, index: int, player: Player) -> "Position":
        return replace(self, players=(*self.players[:index], player, *self.players[index + 1 :]))

    def with_next_seat_up(self) -> "Position":
        place = (self.order.index(self.up) + 1) % len(self.order)
        turn = Turn(dice=self.rules.dice)
        return replace(self, up=self.order[place], round=self.round + (place == 0), turn=turn)

    def teams_of(self, seats: Sequence[int]) -> list[Team]:
        """The teams for another game, in which these players sit in this order."""
        sides = [self.players[index].side for index in seats]
        teams = [
            Team.model_construct(
                name=name, players=tuple(seat for seat, side in enumerate(sides) if side == number)
            )
            for number, name in enumerate(self.teams)
            if number in sides
        ]
        return teams if len(teams) > 1 else []

    def rules_at(self, turn: int) -> Rules:
        """Those that a turn was played under. For -1, those that the game began with."""
        later = (line for line in self.interludes if line.turn > turn)
        return next((line.old for line in later if isinstance(line, RuleChange)), self.rules)

    def story(self) -> list[Line]:
        """Everything on the card, in the order that it happened."""
        # The sort is stable, so an interlude comes before the turn that followed it.
        lines: list[Line] = [*self.interludes, *self.entries()]
        return sorted(lines, key=lambda line: line.turn)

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

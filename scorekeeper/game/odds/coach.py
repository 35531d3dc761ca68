"""Reads a position against the solved turn: the odds, and what to do."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from scorekeeper.game.actions import Bank, PickUp
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import after
from scorekeeper.game.odds.exact_finish import ExactFinish, exact_finish
from scorekeeper.game.odds.turn import Solution, Stakes, farkle_cost, rolls_of, solve
from scorekeeper.game.position import Position
from scorekeeper.game.scoring import Keep
from scorekeeper.game.words import dice_count, of_a_kind


@dataclass(frozen=True)
class Plan:
    """A keep, if one is due, and what each way on from it is worth. None is not allowed."""

    keep: Keep | None
    points: int
    dice: int
    farkle_chance: float
    roll: float
    bank: float | None
    pick_up: "Plan | None" = None

    @property
    def advice(self) -> Literal["roll", "bank", "pick_up"]:
        if self.pick_up and self.pick_up.roll > self.roll:
            return "pick_up"
        return "bank" if self.bank and self.bank >= self.roll else "roll"

    @property
    def worth(self) -> float:
        return max(self.roll, self.bank or self.roll, (self.pick_up or self).roll)

    @property
    def risk(self) -> float:
        """The chance of a farkle on the next roll, or on rolling instead of banking."""
        if self.pick_up and self.advice == "pick_up":
            return self.pick_up.farkle_chance
        return self.farkle_chance


@dataclass(frozen=True)
class Advice:
    goal: Literal["points", "lead"]
    move: Literal["roll", "bank", "pick_up"]
    plan: Plan
    lead_chance: float | None
    text: str


def best_for_points(position: Position) -> Plan:
    """The play that banks most this turn, with no regard to penalties or the end of the game."""
    return _best_plan(position, Stakes(position.least_bank))


def advise(position: Position) -> Advice:
    rules, player, rival = position.rules, position.player, position.rival
    behind = 0 if rival is None else position.side_of(rival).total + 1 - position.side.total
    floor = max(behind, position.least_bank)
    for_the_lead = Stakes(floor, per_point=0.0, prize=1.0)
    # In a final round with rivals still to come, a bare lead is of little use.
    followed = any(other not in position.side.players for other in position.still_to_play)
    chasing = behind > 0 and (position.last_round or not followed)
    if chasing:
        stakes = for_the_lead
    else:
        cost = farkle_cost(rules, position.least_bank, player.farkles_counting)
        stakes = Stakes(floor, farkle_cost=cost)
    plan = _best_plan(position, stakes)
    goal: Literal["points", "lead"] = "lead" if chasing else "points"
    lead_chance = None if rival is None else 1.0
    if behind > 0:
        lead_chance = (plan if chasing else _best_plan(position, for_the_lead)).worth
    if _bank_wins(position):
        plan = next(_plans(position, _solution(position, stakes)))
        text = sentence(plan.keep, f"bank {plan.points:,}: it wins the game.")
        return Advice(goal, "bank", plan, lead_chance, text)
    words = _for_the_lead(plan) if goal == "lead" else _for_points(plan)
    return Advice(goal, plan.advice, plan, lead_chance, sentence(plan.keep, words))


def worth_in_points(position: Position) -> dict[tuple[Keep | None, str], float]:
    """What each keep, and each move after it, can be expected to bank."""
    worth: dict[tuple[Keep | None, str], float] = {}
    for plan in _plans(position, _solution(position, Stakes(position.least_bank))):
        worth |= {(plan.keep, "roll"): plan.roll, (plan.keep, "bank"): plan.bank or 0}
        if plan.pick_up:
            worth[None, "pick_up"] = plan.pick_up.roll
    return worth


def require_a_turn(position: Position) -> None:
    if position.over:
        raise IllegalMove("The game is over, so there are no odds to give.")
    if position.roll_off:
        raise IllegalMove("There are no odds until the roll-off is over.")


def _solution(position: Position, stakes: Stakes) -> Solution | ExactFinish:
    return exact_finish(position.rules, stakes, position.room) or solve(position.rules, stakes)


def _best_plan(position: Position, stakes: Stakes) -> Plan:
    require_a_turn(position)
    plans = _plans(position, _solution(position, stakes))
    return max(plans, key=lambda plan: (plan.worth, plan.advice == "bank"))


def _plans(position: Position, solution: Solution | ExactFinish) -> Iterator[Plan]:
    """One plan for each keep, the best paying first."""
    turn, stakes = position.turn, solution.stakes

    def plan(keep: Keep | None, points: int, dice: int, may_bank: bool) -> Plan:
        inherited = () if keep else position.inherited
        rolls = rolls_of(position.rules, dice, inherited)
        roll = solution.throwing(dice, inherited, points)
        bank = None
        if may_bank and points >= position.least_bank:
            busts = position.rules.busts(position.side.total, points)
            bank = stakes.banked(points) if points >= stakes.floor and not busts else 0.0
        roll = roll if stakes.per_point else min(roll, stakes.prize)
        return Plan(keep, points, dice, float(rolls.farkle[0]), roll, bank)

    for keep in position.keeps:
        yield plan(keep, turn.points + keep.points, keep.dice_left, not keep.must_roll)
    if turn.roll is None:
        rolling = plan(None, turn.points, turn.dice_to_roll, bool(turn.kept) and not turn.must_roll)
        if position.carry_over:
            rolling = replace(rolling, pick_up=next(_plans(after(position, PickUp()), solution)))
        yield rolling


def _bank_wins(position: Position) -> bool:
    with suppress(IllegalMove):
        return position.up in after(position, Bank()).winners
    return False


def sentence(keep: Keep | None, rest: str) -> str:
    if keep is None:
        return rest[0].upper() + rest[1:]
    return f"Keep {kept_dice(keep)}, then {rest}"


def kept_dice(keep: Keep) -> str:
    kinds = " and ".join(of_a_kind(n, face) for face, n in Counter(keep.dice).items())
    return "them all" if keep.hot_dice else kinds


def _for_points(plan: Plan) -> str:
    dice = dice_count(plan.dice)
    if plan.pick_up:
        fresh = dice.replace(" ", " fresh ")
        worths = f"picking up averages {plan.pick_up.roll:,.0f}, {fresh} {plan.roll:,.0f}."
        return f"{'pick up' if plan.advice == 'pick_up' else 'start afresh'}: {worths}"
    if plan.advice == "bank":
        return f"bank {plan.points:,}: rolling {dice} averages {plan.roll:,.0f}."
    instead = f", against {plan.points:,} in the bank" if plan.bank else ""
    return f"roll {dice}: that averages {plan.roll:,.0f}{instead}."


def _for_the_lead(plan: Plan) -> str:
    if plan.advice == "bank":
        return f"bank {plan.points:,}: it takes the lead."
    move = "pick up" if plan.advice == "pick_up" else f"roll {dice_count(plan.dice)}"
    chance = {"0%": "under 1%", "100%": "over 99%"}.get(f"{plan.worth:.0%}", f"{plan.worth:.0%}")
    return f"{move}: the chance of taking the lead is {chance}."

"""Which turn totals dice can make, so that a mistyped one can be queried."""

from functools import lru_cache
from itertools import combinations_with_replacement
from math import gcd

from scorekeeper.game.position import Position
from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import Sorted, scorer
from scorekeeper.game.values import FACES, MAX_POINTS

# A set of totals is an integer with one bit for each.
_EVERY_TOTAL = (1 << MAX_POINTS + 1) - 1
_BIG_TURN = 10_000


def dice_can_make(position: Position, points: int) -> bool:
    """Whether the current player could bank `points`, with a pick-up if one is to be had."""
    rules, offer = position.rules, position.carry_over
    if points == 0 or _bankable(rules)[rules.dice] >> points & 1:
        return True
    if offer is None:
        # After a pick-up the turn's start is no longer known, so it gets the benefit of the doubt.
        return position.turn.picked_up
    inherited = offer.dice if rules.carry_over == "poker_pass" else ()
    for gain, left, must_roll in _first_keeps(rules, offer.dice_to_roll, inherited):
        rest = points - offer.points - gain
        if (rest == 0 and not must_roll) or (rest > 0 and _bankable(rules)[left] >> rest & 1):
            return True
    return False


def dice_could_have_made(rules: Rules, points: int) -> bool:
    """For a turn on the card, which no longer tells what there was to pick up."""
    if rules.carry_over == "off":
        return points == 0 or bool(_bankable(rules)[rules.dice] >> points & 1)
    return points % gcd(rules.nothing_in_six, *_payouts(rules)) == 0


def is_huge(rules: Rules, points: int) -> bool:
    """More likely a slip of the finger than a turn: past any one throw, and a whole usual game."""
    return points > max(_BIG_TURN, *_payouts(rules))


def _payouts(rules: Rules) -> list[int]:
    return [combination.points for combination in scorer(rules).combinations.values()]


def _first_keeps(rules: Rules, count: int, inherited: Sorted = ()) -> set[tuple[int, int, bool]]:
    return {
        (keep.points, keep.dice_left, keep.must_roll)
        for roll in combinations_with_replacement(FACES, count)
        for keep in scorer(rules).keeps(roll, inherited)
    }


@lru_cache(maxsize=4)
def _bankable(rules: Rules) -> dict[int, int]:
    """The totals that can still be added and banked, by the number of dice about to be rolled."""
    to_bank: dict[int, set[int]] = {}  # without rolling them all again
    to_hot_dice: dict[int, set[int]] = {}
    for count in range(1, rules.dice + 1):
        to_bank[count], to_hot_dice[count] = set(), set()
        for gain, left, must_roll in _first_keeps(rules, count):
            if not must_roll:
                to_bank[count].add(gain)
            if left == rules.dice:
                to_hot_dice[count].add(gain)
            else:
                to_bank[count] |= {gain + more for more in to_bank[left]}
                to_hot_dice[count] |= {gain + more for more in to_hot_dice[left]}
    laps = 1
    for lap in sorted(to_hot_dice[rules.dice]):
        if not laps >> lap & 1:
            # Adding one lap, then two, then four... allows any number of them.
            for doublings in range((MAX_POINTS // lap).bit_length()):
                laps |= (laps << (lap << doublings)) & _EVERY_TOTAL
    from_all = _shifted(laps, to_bank[rules.dice])
    return {n: _shifted(1, to_bank[n]) | _shifted(from_all, to_hot_dice[n]) for n in to_bank}


def _shifted(totals: int, gains: set[int]) -> int:
    reached = 0
    for gain in gains:
        if gain <= MAX_POINTS:
            reached |= totals << gain
    return reached & _EVERY_TOTAL

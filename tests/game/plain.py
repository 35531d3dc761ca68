"""A slow, obvious scorer and solver that share no code with the product's."""

from collections import Counter
from functools import cache
from itertools import combinations, product

CEILING = 22_000


@cache
def chart_value(rules, group):
    """What these dice pay as one combination; 0 if they are none."""
    shape = sorted(Counter(group).values())
    face = group[0]
    if len(shape) == 1 and len(group) >= 3:
        triple = rules.three_ones if face == 1 else face * 100
        pays = {3: triple, 4: rules.four_of_a_kind, 5: rules.five_of_a_kind, 6: rules.six_of_a_kind}
        value = pays[len(group)]
        return triple * int(value[1:]) if isinstance(value, str) else value
    if shape == [2, 3]:
        pays = rules.full_house
        triple = tuple(die for die in group if group.count(die) == 3)
        return chart_value(rules, triple) + int(pays[1:]) if isinstance(pays, str) else pays
    by_dice = {
        (1,): 100,
        (5,): 50,
        (1, 2, 3, 4, 5): rules.low_straight,
        (2, 3, 4, 5, 6): rules.high_straight,
        (1, 2, 3, 4, 5, 6): rules.straight,
    }
    by_shape = {
        (2, 2, 2): rules.three_pairs,
        (2, 4): rules.four_and_pair,
        (3, 3): rules.two_triplets,
    }
    return by_dice.get(tuple(sorted(group)), 0) or by_shape.get(tuple(shape), 0)


def partitions(items):
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [[items[0]], *rest]
        for index, group in enumerate(rest):
            yield [*rest[:index], [items[0], *group], *rest[index + 1 :]]


@cache
def groupings(count, own):
    """Of so many places, without the groups that hold none of the first `own`."""
    return [
        [tuple(group) for group in groups if min(group) < own]
        for groups in partitions(list(range(count)))
    ]


@cache
def keep_value(rules, own, inherited=()):
    """Tries every way of grouping the dice. A group of inherited dice alone is just left out."""
    dice = own + inherited
    if len(dice) == 6 and len(set(dice)) == 1 and chart_value(rules, dice):
        return chart_value(rules, dice)
    value = cache(lambda group: chart_value(rules, tuple(dice[index] for index in group)))
    ways = groupings(len(dice), len(own))
    return max((sum(map(value, groups)) for groups in ways if all(map(value, groups))), default=0)


def forced(rules, rolled):
    return rules.hot_dice == "must" or (
        rules.hot_dice == "must_if_one_roll" and rolled == rules.dice
    )


@cache
def legal_keeps(rules, roll, inherited=()):
    """Points by keep, for a sorted roll."""
    subsets = {some for size in range(1, len(roll) + 1) for some in combinations(roll, size)}
    keeps = {some: value for some in subsets if (value := keep_value(rules, some, inherited))}
    if not keeps and len(roll) == 6 and rules.nothing_in_six:
        keeps = {roll: rules.nothing_in_six}
    if roll in keeps and forced(rules, len(roll)):
        return {roll: keeps[roll]}
    return keeps


@cache
def outcomes(rules, count, inherited=()):
    """How many ordered rolls offer each set of (points, dice kept)."""
    rolls = Counter(tuple(sorted(roll)) for roll in product(range(1, 7), repeat=count))
    found = Counter()
    for roll, ways in rolls.items():
        keeps = legal_keeps(rules, roll, inherited)
        found[frozenset((points, len(dice)) for dice, points in keeps.items())] += ways
    return found


def solver(rules, banked):
    """`rolling(count, points)` by plain recursion. `banked(points)` is None if it may not be.

    It stops at `CEILING`, which turns reach too seldom to matter.
    """

    @cache
    def holding(count, points, must_roll):
        if points >= CEILING:
            return banked(points)
        value = rolling(count, points)
        return value if must_roll or banked(points) is None else max(value, banked(points))

    @cache
    def rolling(count, points, inherited=()):
        rolls, must_roll = outcomes(rules, count, inherited), forced(rules, count)
        worth = {
            (gain, kept): holding(
                count - kept or rules.dice, points + gain, kept == count and must_roll
            )
            for gain, kept in frozenset().union(*rolls)
        }
        total = sum(ways * max(map(worth.get, keeps), default=0) for keeps, ways in rolls.items())
        return total / 6**count

    return rolling

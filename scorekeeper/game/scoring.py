"""What dice are worth: the combinations of a rule set, and the legal keeps of a roll."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations

from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.rules import Rules
from scorekeeper.game.values import ALL_DICE, FACES
from scorekeeper.game.words import dice_count, of_a_kind

SINGLES = {1: 100, 5: 50}

Sorted = tuple[int, ...]
"""Dice in rising order."""


@dataclass(frozen=True)
class Combination:
    label: str
    dice: Sorted
    points: int


Split = tuple[Combination, ...]


@dataclass(frozen=True)
class Keep:
    dice: Sorted
    split: Split
    points: int
    dice_left: int
    """How many are rolled next: all of them again after hot dice."""
    must_roll: bool
    hot_dice: bool

    @property
    def explanation(self) -> str:
        """The split in words, the dearest part first: "three 4s (400) + two 1s (200)"."""
        parts = [(part.points, part.label) for part in self.split if len(part.dice) > 1]
        singles = Counter(part.dice[0] for part in self.split if len(part.dice) == 1)
        parts += [(n * SINGLES[face], of_a_kind(n, face)) for face, n in singles.items()]
        return " + ".join(f"{label} ({points:,})" for points, label in sorted(parts, reverse=True))


def set_points(rules: Rules, count: int, face: int) -> int:
    """What three to six of one face pay as a set; 0 where the rule is off."""
    triple = rules.three_ones if face == 1 else 100 * face
    pays = (triple, rules.four_of_a_kind, rules.five_of_a_kind, rules.six_of_a_kind)[count - 3]
    return triple * int(pays[1:]) if isinstance(pays, str) else pays


def full_house_points(rules: Rules, triple: int) -> int:
    pays = rules.full_house
    return set_points(rules, 3, triple) + int(pays) if isinstance(pays, str) else pays


def _every_combination(rules: Rules) -> Iterator[Combination]:
    yield Combination("a straight", tuple(FACES), rules.straight)
    for pairs in combinations(FACES, 3):
        yield Combination("three pairs", tuple(sorted(pairs * 2)), rules.three_pairs)
    for triplets in combinations(FACES, 2):
        yield Combination("two triplets", tuple(sorted(triplets * 3)), rules.two_triplets)
    for four, pair in permutations(FACES, 2):
        dice = tuple(sorted([four] * 4 + [pair] * 2))
        yield Combination("four of a kind and a pair", dice, rules.four_and_pair)
    for triple, pair in permutations(FACES, 2):
        dice = tuple(sorted([triple] * 3 + [pair] * 2))
        yield Combination("a full house", dice, full_house_points(rules, triple))
    yield Combination("a low straight", (1, 2, 3, 4, 5), rules.low_straight)
    yield Combination("a high straight", (2, 3, 4, 5, 6), rules.high_straight)
    for count in (6, 5, 4, 3):
        for face in FACES:
            points = set_points(rules, count, face)
            yield Combination(of_a_kind(count, face), (face,) * count, points)
    for face, points in SINGLES.items():
        yield Combination(of_a_kind(1, face), (face,), points)


def without(dice: Sequence[int], taken: Sequence[int]) -> Sorted | None:
    """The dice that remain, or None if some of `taken` are not there."""
    rest = list(dice)
    for die in taken:
        if die not in rest:
            return None
        rest.remove(die)
    return tuple(rest)


def _selections(dice: Sorted) -> set[Sorted]:
    return {some for size in range(1, len(dice) + 1) for some in combinations(dice, size)}


def _worth(split: Split) -> int:
    return sum(part.points for part in split)


class Scorer:
    """Scores dice under one rule set. `inherited` are the dice set aside before a Poker Pass."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.combinations = {
            c.dice: c for c in _every_combination(rules) if c.points and len(c.dice) <= rules.dice
        }
        self._splits: dict[tuple[Sorted, Sorted], Split | None] = {}
        self._keeps: dict[tuple[Sorted, Sorted], tuple[Keep, ...]] = {}

    def keeps(self, roll: Sequence[int], inherited: Sorted = ()) -> tuple[Keep, ...]:
        """Every legal keep, best first; none for a farkle."""
        key = tuple(sorted(roll)), inherited
        if key not in self._keeps:
            self._keeps[key] = self._find_keeps(*key)
        return self._keeps[key]

    def _find_keeps(self, roll: Sorted, inherited: Sorted) -> tuple[Keep, ...]:
        found = [k for dice in _selections(roll) if (k := self.keep(dice, len(roll), inherited))]
        forced = [keep for keep in found if keep.must_roll]
        return tuple(
            forced or sorted(found, key=lambda keep: (-keep.points, -keep.dice_left, keep.dice))
        )

    def keep(self, dice: Sorted, rolled: int, inherited: Sorted = ()) -> Keep | None:
        """These dice as a keep from a roll of `rolled` dice, if every one of them scores."""
        split = self._best_split(dice, inherited) or self._nothing_in_six(dice)
        if not split:
            return None
        forcing = self._rules.hot_dice == "must" or (
            self._rules.hot_dice == "must_if_one_roll" and rolled == self._rules.dice
        )
        hot = rolled == len(dice)
        left = self._rules.dice if hot else rolled - len(dice)
        return Keep(dice, split, _worth(split), left, forcing and hot, hot)

    def _nothing_in_six(self, dice: Sorted) -> Split:
        pays = self._rules.nothing_in_six
        if pays and len(dice) == ALL_DICE and not _selections(dice) & self.combinations.keys():
            return (Combination("nothing in six", dice, pays),)
        return ()

    def _best_split(self, own: Sorted, inherited: Sorted) -> Split | None:
        if not own:
            return ()
        if (own, inherited) not in self._splits:
            best = max(self._all_splits(own, inherited), key=_worth, default=None)
            self._splits[own, inherited] = best
        return self._splits[own, inherited]

    def _all_splits(self, own: Sorted, inherited: Sorted) -> Iterator[Split]:
        together = own + inherited
        if together == (own[0],) * ALL_DICE and together in self.combinations:
            # Six of a kind pays what the chart says, even where a split would pay more.
            yield (self.combinations[together],)
            return
        loans = [(), *sorted(_selections(inherited))]
        # The first die must be in some combination. Try each way of making one around it.
        for size in range(len(own), 0, -1):
            for others in sorted(set(combinations(own[1:], size - 1))):
                for borrowed in loans:
                    part = self.combinations.get(tuple(sorted((own[0], *others, *borrowed))))
                    if part is None:
                        continue
                    rest = self._best_split(
                        without(own[1:], others) or (), without(inherited, borrowed) or ()
                    )
                    if rest is not None:
                        yield (part, *rest)


def keeps_of(rules: Rules, roll: Sequence[int]) -> tuple[Keep, ...]:
    """For a roll outside any game."""
    if len(roll) > rules.dice:
        raise IllegalMove(f"These rules are played with {dice_count(rules.dice)}, not {len(roll)}.")
    return scorer(rules).keeps(roll)


@lru_cache(maxsize=8)
def scorer(rules: Rules) -> Scorer:
    return Scorer(rules)

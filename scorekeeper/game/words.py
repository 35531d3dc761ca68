"""Small pieces of English that messages share."""

from collections.abc import Iterable, Sequence

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")


def dice_count(count: int) -> str:
    return "one die" if count == 1 else f"{_NUMBERS[count]} dice"


def turn_count(count: int) -> str:
    return "1 turn" if count == 1 else f"{count} turns"


def all_dice(count: int) -> str:
    return f"all {_NUMBERS[count]}"


def of_a_kind(count: int, face: int) -> str:
    return f"a {face}" if count == 1 else f"{_NUMBERS[count]} {face}s"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def faces(dice: Iterable[int]) -> str:
    return " ".join(map(str, sorted(dice)))

"""Small pieces of English that messages share."""

from collections.abc import Iterable

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")


def dice_count(count: int) -> str:
    return "one die" if count == 1 else f"{_NUMBERS[count]} dice"


def of_a_kind(count: int, face: int) -> str:
    return f"a {face}" if count == 1 else f"{_NUMBERS[count]} {face}s"


def faces(dice: Iterable[int]) -> str:
    return " ".join(map(str, sorted(dice)))

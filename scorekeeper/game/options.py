"""The house rules to choose from, as the editor lists them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from scorekeeper.game.rules import MULTIPLES


class Kind(StrEnum):
    POINTS = auto()
    POINTS_OR_MULTIPLE = auto()
    POINTS_OR_BONUS = auto()
    COUNT = auto()
    CHOICE = auto()


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    help: str
    kind: Kind = Kind.POINTS
    choices: Mapping[Any, str] | None = None
    example: tuple[int, ...] = ()
    """Dice that score by this rule, if it is a line of the chart."""


@dataclass(frozen=True)
class Group:
    title: str
    keys: tuple[str, ...]
    rare: bool = False
    """Folded away until it is opened, or holds a change."""


def times_triple(multiple: str) -> str:
    return f"{multiple[1:]} \N{MULTIPLICATION SIGN} the triple"


def _set(key: str, label: str, count: int) -> Option:
    about = "Fixed points, or a multiple of what three of that face pay."
    multiples = {multiple: times_triple(multiple) for multiple in MULTIPLES}
    return Option(key, label, about, Kind.POINTS_OR_MULTIPLE, multiples, (4,) * count)


def _combination(key: str, label: str, about: str, example: str) -> Option:
    return Option(key, label, about, example=tuple(map(int, example)))


def _choice(key: str, label: str, about: str, choices: Mapping[Any, str]) -> Option:
    return Option(key, label, about, Kind.CHOICE, choices)


OPTIONS = (
    Option("target", "Play to", "The total that starts the end. With 0, there is no target."),
    Option("opening", "To get on the board", "The least that a player's first bank may be."),
    Option("minimum_bank", "Minimum bank", "The least that any bank may be."),
    Option("three_ones", "Three 1s", "Three of any other face pay 100 times that face."),
    _set("four_of_a_kind", "Four of a kind", 4),
    _set("five_of_a_kind", "Five of a kind", 5),
    _set("six_of_a_kind", "Six of a kind", 6),
    _combination("straight", "Straight", "1 to 6 in one roll.", "123456"),
    _combination("three_pairs", "Three pairs", "Three different pairs.", "224466"),
    _combination("four_and_pair", "Four and a pair", "Four of a kind with a pair.", "333366"),
    _combination("two_triplets", "Two triplets", "Three each of two faces.", "222666"),
    _combination("low_straight", "Low straight", "1 to 5 in one roll.", "12345"),
    _combination("high_straight", "High straight", "2 to 6 in one roll.", "23456"),
    _combination(
        "nothing_in_six",
        "Nothing in six",
        "Six dice with no score pay this instead of a farkle, and are hot dice.",
        "223346",
    ),
    _choice(
        "hot_dice",
        "Hot dice",
        "What happens once all the dice have scored.",
        {
            "may": "Bank, or roll them all again",
            "must": "You must roll them all again",
            "must_if_one_roll": "You must roll again if they scored in one roll",
        },
    ),
    Option("three_farkles", "Three farkles in a row", "Points taken off at the third."),
    _choice(
        "ending",
        "The end",
        "What happens when a bank reaches the target.",
        {
            "last_round": "Everyone else gets one more turn",
            "at_once": "That player wins at once",
            "equal_turns": "The round is finished, for equal turns",
        },
    ),
    _choice(
        "carry_over",
        "Leftover dice",
        "Whether the next player may pick up the dice left after a bank.",
        {
            "off": "Every turn starts with all the dice",
            "poker_pass": "Poker Pass: roll the leftovers and build on the dice set aside",
            "piggyback": "Piggyback: roll the leftovers and start from the points just banked",
        },
    ),
    _choice("dice", "Dice", "With five, nothing that needs six scores.", {6: "Six", 5: "Five"}),
    Option(
        "rounds", "Rounds", "The game also ends after this many. With 0, it does not.", Kind.COUNT
    ),
    _choice(
        "overshoot",
        "Going past the target",
        "Whether the target must be hit exactly.",
        {"allowed": "Allowed", "bust": "Scores as a farkle"},
    ),
    Option(
        "full_house",
        "Full house",
        "Three of one face and two of another.",
        Kind.POINTS_OR_BONUS,
        example=(3, 3, 3, 6, 6),
    ),
    _choice(
        "instant_win",
        "Instant win",
        "A throw of all the dice that wins the game there and then.",
        {"off": "None", "all_ones": "All 1s", "all_alike": "All of any one face"},
    ),
)

GROUPS = (
    Group("The game", ("target", "opening", "ending", "rounds")),
    Group(
        "Scoring",
        (
            *("three_ones", "four_of_a_kind", "five_of_a_kind", "six_of_a_kind"),
            *("straight", "three_pairs", "four_and_pair", "two_triplets"),
        ),
    ),
    Group(
        "More combinations",
        ("full_house", "low_straight", "high_straight", "nothing_in_six"),
        rare=True,
    ),
    Group(
        "Dice and turns",
        ("dice", "hot_dice", "minimum_bank", "three_farkles", "carry_over"),
        rare=True,
    ),
    Group("Exact finish and instant win", ("overshoot", "instant_win"), rare=True),
)

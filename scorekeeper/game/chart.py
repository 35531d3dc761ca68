"""A rule set in plain words: its name, its scoring chart, and the house rules to choose from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from scorekeeper.game.names import is_visible, name_key
from scorekeeper.game.rules import MULTIPLES, PRESET_NAMES, Rules
from scorekeeper.game.scoring import SINGLES, set_points
from scorekeeper.game.values import FACES


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    help: str
    example: tuple[int, ...] = ()
    """Dice that score by this rule, if it is a line of the chart."""
    choices: Mapping[str, str] | None = None


_preset = cache(Rules.of)


def _times_triple(multiple: str) -> str:
    return f"{multiple[1:]} \N{MULTIPLICATION SIGN} the triple"


_MULTIPLES = {multiple: _times_triple(multiple) for multiple in MULTIPLES}
_SET_HELP = "Fixed points, or a multiple of what three of that face pay."

OPTIONS = (
    Option("target", "Play to", "The total that starts the end. With 0, play until you stop."),
    Option("opening", "To get on the board", "The least that a player's first bank may be."),
    Option("minimum_bank", "Minimum bank", "The least that any bank may be."),
    Option("three_ones", "Three 1s", "Three of any other face pay 100 times that face."),
    Option("four_of_a_kind", "Four of a kind", _SET_HELP, (4,) * 4, _MULTIPLES),
    Option("five_of_a_kind", "Five of a kind", _SET_HELP, (4,) * 5, _MULTIPLES),
    Option("six_of_a_kind", "Six of a kind", _SET_HELP, (4,) * 6, _MULTIPLES),
    Option("straight", "Straight", "1 to 6 in one roll.", (1, 2, 3, 4, 5, 6)),
    Option("three_pairs", "Three pairs", "Three different pairs.", (2, 2, 4, 4, 6, 6)),
    Option("four_and_pair", "Four and a pair", "Four of a kind with a pair.", (3, 3, 3, 3, 6, 6)),
    Option("two_triplets", "Two triplets", "Three each of two faces.", (2, 2, 2, 6, 6, 6)),
    Option("low_straight", "Low straight", "1 to 5 in one roll.", (1, 2, 3, 4, 5)),
    Option("high_straight", "High straight", "2 to 6 in one roll.", (2, 3, 4, 5, 6)),
    Option(
        "nothing_in_six",
        "Nothing in six",
        "Six dice with no score pay this instead of a farkle, and are hot dice.",
        (2, 2, 3, 3, 4, 6),
    ),
    Option(
        "hot_dice",
        "Hot dice",
        "What happens once all six dice have scored.",
        choices={
            "may": "Bank or roll all six again",
            "must": "You must roll all six again",
            "must_if_one_roll": "You must roll again only if all six scored in one roll",
        },
    ),
    Option("three_farkles", "Three farkles in a row", "Points taken off at the third."),
    Option(
        "ending",
        "The end",
        "What happens when a bank reaches the target.",
        choices={
            "last_round": "Everyone else gets one more turn",
            "at_once": "That player wins at once",
        },
    ),
    Option(
        "carry_over",
        "Leftover dice",
        "Whether the next player may pick up the dice left after a bank.",
        choices={
            "off": "Every turn starts with six dice",
            "poker_pass": "Poker Pass: roll the leftovers and build on the dice set aside",
            "piggyback": "Piggyback: roll the leftovers and start from the points just banked",
        },
    ),
)


def describe(rules: Rules) -> dict[str, Any]:
    return {
        "name": rules_name(rules),
        "changes": list(_changes(rules)),
        "values": rules.model_dump(exclude_none=True),
        "chart": [
            {"label": label, "dice": dice, "points": _pays(pays)}
            for label, dice, pays in _chart(rules)
            if pays
        ],
        "summary": list(_summary(rules)),
    }


def describe_options() -> list[dict[str, Any]]:
    return [
        {
            "key": option.key,
            "label": option.label,
            "help": option.help,
            "kind": _kind(option),
            "choices": [{"value": v, "label": text} for v, text in (option.choices or {}).items()],
        }
        for option in OPTIONS
    ]


def rules_name(rules: Rules) -> str:
    """Only a preset goes by a preset's name, whatever a set was once saved as."""
    if rules.name and is_visible(rules.name) and not is_preset_name(rules.name):
        return rules.name
    preset = PRESET_NAMES[rules.preset]
    return f"{preset}, house rules" if any(_changes(rules)) else preset


def is_preset_name(name: str) -> bool:
    titles = (f"{title}{end}" for title in PRESET_NAMES.values() for end in ("", ", house rules"))
    return name_key(name) in map(name_key, titles)


def _changes(rules: Rules) -> Iterator[str]:
    """What differs from the preset."""
    preset = _preset(rules.preset)
    for option in OPTIONS:
        value = getattr(rules, option.key)
        if value != getattr(preset, option.key):
            words = (option.choices or {}).get(value) or (_pays(value) if value else "off")
            yield f"{option.label}: {words}"


def _kind(option: Option) -> str:
    if option.choices is _MULTIPLES:
        return "points_or_multiple"
    return "choice" if option.choices else "points"


def _pays(pays: int | str) -> str:
    return _times_triple(pays) if isinstance(pays, str) else f"{pays:,}"


def _chart(rules: Rules) -> Iterator[tuple[str, tuple[int, ...], int | str]]:
    for face, points in SINGLES.items():
        yield f"Each {face}", (face,), points
    for face in FACES:
        yield f"Three {face}s", (face,) * 3, set_points(rules, 3, face)
    for option in OPTIONS:
        if option.example:
            yield option.label, option.example, getattr(rules, option.key)


def _summary(rules: Rules) -> Iterator[str]:
    if not rules.target:
        yield "There is no target: the highest total wins when you end the game."
    elif rules.ending == "at_once":
        yield f"The first to bank {rules.target:,} wins."
    else:
        yield (
            f"Once someone reaches {rules.target:,}, everyone else gets one more turn. "
            "The highest total wins, and a tie goes to whoever got there first."
        )
    if rules.opening:
        yield f"It takes {rules.opening:,} in one turn to get on the board."
    if rules.minimum_bank:
        yield f"No bank may be under {rules.minimum_bank:,}."
    yield {
        "may": "When all six dice have scored, you may bank or roll all six again.",
        "must": "When all six dice have scored, you must roll all six again.",
        "must_if_one_roll": "When all six dice have scored, you may roll all six again. "
        "If they scored in one roll, you must.",
    }[rules.hot_dice]
    if rules.three_farkles:
        yield f"A third farkle in a row costs {rules.three_farkles:,}."
    if rules.carry_over == "poker_pass":
        yield (
            "Poker Pass: after a bank, the next player may roll just the leftover dice, "
            "which can combine with those set aside."
        )
    if rules.carry_over == "piggyback":
        yield (
            "Piggyback: after a bank, the next player may roll just the leftover dice, "
            "starting from the points banked."
        )

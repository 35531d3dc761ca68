"""A rule set in plain words: its name, its scoring chart, and how it differs from another."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from typing import Any

from scorekeeper.game.names import is_visible, name_key
from scorekeeper.game.options import GROUPS, times_triple
from scorekeeper.game.options import OPTIONS as OPTIONS
from scorekeeper.game.presets import PRESETS
from scorekeeper.game.rules import PRESET_NAMES, Rules
from scorekeeper.game.scoring import SINGLES, set_points
from scorekeeper.game.values import FACES
from scorekeeper.game.words import all_dice, of_a_kind

_preset = cache(Rules.of)
_RESERVED = ("play-in", "bone", "zilch")
"""The later presets' names stay free, since tables may have saved their own rules under them."""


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


def describe_presets() -> list[dict[str, Any]]:
    return [
        describe(_preset(key)) | {"title": preset.title or preset.name, "about": preset.about}
        for key, preset in PRESETS.items()
    ]


def describe_options() -> list[dict[str, Any]]:
    return [
        {
            "key": option.key,
            "label": option.label,
            "help": option.help,
            "kind": option.kind.value,
            "choices": [{"value": v, "label": text} for v, text in (option.choices or {}).items()],
            "dice": len(option.example),
        }
        for option in OPTIONS
    ]


def describe_groups() -> list[dict[str, Any]]:
    return [asdict(group) for group in GROUPS]


def rules_name(rules: Rules) -> str:
    """Only a preset goes by a preset's name, whatever a set was once saved as."""
    if rules.name and is_visible(rules.name) and not is_preset_name(rules.name):
        return rules.name
    preset = PRESET_NAMES[rules.preset]
    return f"{preset}, house rules" if any(_changes(rules)) else preset


def is_preset_name(name: str) -> bool:
    names = (PRESET_NAMES[key] for key in _RESERVED)
    titles = (f"{title}{end}" for title in names for end in ("", ", house rules"))
    return name_key(name) in map(name_key, titles)


def _changes(rules: Rules) -> Iterator[str]:
    return differences(_preset(rules.preset), rules)


def differences(old: Rules, new: Rules) -> Iterator[str]:
    for option in OPTIONS:
        value = getattr(new, option.key)
        if value != getattr(old, option.key):
            words = (option.choices or {}).get(value) or (_pays(value) if value else "off")
            yield f"{option.label}: {words}"


def _pays(pays: int | str) -> str:
    if isinstance(pays, int):
        return f"{pays:,}"
    return f"the triple + {int(pays):,}" if pays.startswith("+") else times_triple(pays)


def _chart(rules: Rules) -> Iterator[tuple[str, tuple[int, ...], int | str]]:
    for face, points in SINGLES.items():
        yield f"Each {face}", (face,), points
    for face in FACES:
        yield f"Three {face}s", (face,) * 3, set_points(rules, 3, face)
    for option in OPTIONS:
        if 0 < len(option.example) <= rules.dice:
            yield option.label, option.example, getattr(rules, option.key)


def _endings(rules: Rules) -> Iterator[str]:
    last = f"{rules.rounds} round{'s' * (rules.rounds != 1)}"
    highest = "The highest total wins, and a tie goes to whoever got there first."
    if not rules.target and rules.rounds:
        yield f"The game lasts {last}. {highest}"
    elif not rules.target:
        yield "There is no target: the highest total wins when you end the game."
    elif rules.ending == "at_once":
        yield f"The first to bank {rules.target:,} wins."
    elif rules.ending == "equal_turns":
        yield f"Once someone reaches {rules.target:,}, that round is finished. {highest}"
    else:
        yield f"Once someone reaches {rules.target:,}, everyone else gets one more turn. {highest}"
    if rules.target and rules.rounds:
        yield f"After {last} the game ends in any case, and the highest total wins."
    if rules.overshoot == "bust":
        yield f"{rules.target:,} must be hit exactly: a bank that goes past it is a farkle."
    if rules.instant_win != "off":
        ones = rules.instant_win == "all_ones"
        throw = of_a_kind(rules.dice, 1) if ones else f"{all_dice(rules.dice)} dice alike"
        yield f"A throw of {throw} wins at once."


def _summary(rules: Rules) -> Iterator[str]:
    yield from _endings(rules)
    every = all_dice(rules.dice)
    if rules.opening:
        yield f"It takes {rules.opening:,} in one turn to get on the board."
    if rules.minimum_bank:
        yield f"No bank may be under {rules.minimum_bank:,}."
    yield {
        "may": f"When {every} dice have scored, you may bank or roll {every} again.",
        "must": f"When {every} dice have scored, you must roll {every} again.",
        "must_if_one_roll": f"When {every} dice have scored, you may roll {every} again. "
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

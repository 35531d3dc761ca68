"""The printed card's layout: what goes on which sheet, and the chart of the race."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from textwrap import wrap
from typing import Any

Row = Mapping[str, Any]

PLAYERS_ACROSS = 8
BLANK_ROUNDS = 21
LETTERS_A_ROW = 110

# Heights, in rows of a table. Sheets are laid out here since Safari repeats no heading in print.
SHEET_ROWS = 55
"""Below the title, on Letter within a browser's own margins."""
TABLE_ROWS = 6
"""A table's names, its totals and the gap below it."""
RULES_ROWS = 6
REVIEW_ROWS = 6
CHART_UNITS_A_ROW = 15
FEWEST_ROUNDS = 5
"""A table is not begun at the foot of a sheet for fewer."""

# The chart, in the units of its viewBox.
WIDTH, LEFT, RIGHT = 700, 52, 540
HEIGHT, TOP, FOOT = 165, 8, 17
LABEL_HEIGHT, LABEL_LETTERS = 11, 16
MOST_LEVELS, MOST_ROUND_MARKS = 6, 15
DASHES = (
    *("none", "6 3", "1.5 2", "9 2 2 2", "3 3"),
    *("13 3", "1.5 5", "7 2 1.5 2 1.5 2", "5 7", "7 2 7 2 1.5 2"),
)
MARKS = (None, "ring", "square", "triangle")
LINES_A_MARK = 5
"""More dashes than these are hard to tell apart without a mark at each round."""


@dataclass(frozen=True)
class Grid:
    seats: Sequence[int]
    rounds: Sequence[Row]
    has_totals: bool


@dataclass(frozen=True)
class Line:
    player: int
    points: str
    dashes: str
    mark: str | None
    end: float
    label: float
    """The height of the player's name: beside the line's end, but clear of the other names."""


@dataclass(frozen=True)
class Race:
    levels: list[tuple[int, float]]
    rounds: list[tuple[int, float]]
    lines: list[Line]
    height: int
    width: int = WIDTH
    left: int = LEFT
    right: int = RIGHT


def seat_groups(order: Sequence[int]) -> list[Sequence[int]]:
    """Splits the players evenly over as few tables as fit across the page."""
    size = math.ceil(len(order) / math.ceil(len(order) / PLAYERS_ACROSS))
    return [order[start : start + size] for start in range(0, len(order), size)]


def sheets(
    order: Sequence[int], rounds: Sequence[Row], chart: Race | None, more_rows: int = 0
) -> list[list[Grid]]:
    """The tables on each sheet. The last, which may have none, has room for chart and rules."""
    filled: list[list[Grid]] = [[]]
    room = SHEET_ROWS
    for seats in seat_groups(order):
        rest = rounds
        while True:
            if room - TABLE_ROWS < min(len(rest), FEWEST_ROUNDS):
                filled.append([])
                room = SHEET_ROWS
            part, rest = rest[: room - TABLE_ROWS], rest[room - TABLE_ROWS :]
            filled[-1].append(Grid(seats, part, has_totals=not rest))
            room -= TABLE_ROWS + len(part)
            if not rest:
                break
    closing = RULES_ROWS + more_rows + (chart.height / CHART_UNITS_A_ROW if chart else 0)
    return filled if closing <= room else [*filled, []]


def rows(rounds: Sequence[Row], lines: Sequence[Row]) -> list[Row]:
    """The rounds with the lines that stand between them, each cut to fit one row."""
    notes = [
        {"number": line["after_round"], "text": text}
        for line in lines
        for text in wrap(line["text"], LETTERS_A_ROW)
    ]
    return sorted([*rounds, *notes], key=lambda row: row["number"])


def side_totals(rounds: Sequence[Row], lines: Sequence[Row], sides: Sequence[int]) -> list[Row]:
    """The rounds with a cell for each side, for the race. `sides` has each player's."""
    gains = [
        (row["number"], player, cell["points"])
        for row in rounds
        for player, cell in enumerate(row["cells"])
        if cell
    ]
    gains += [(n["after_round"], n["player"], n["points"]) for n in lines if n["kind"] == "adjust"]
    gains.sort(reverse=True)
    totals, raced = [0] * len(set(sides)), list[Row]()
    for row in rounds:
        while gains and gains[-1][0] <= row["number"]:
            _, player, points = gains.pop()
            totals[sides[player]] += points
        raced.append({"cells": [{"total": total} for total in totals]})
    return raced


def blank_sheets(rounds: int) -> list[range]:
    """The numbers of the rounds on each sheet. A game of no fixed length gets one full sheet."""
    numbers = range(1, (rounds or BLANK_ROUNDS) + 1)
    return [numbers[at : at + BLANK_ROUNDS] for at in range(0, len(numbers), BLANK_ROUNDS)]


def race(rounds: Sequence[Row], players: int) -> Race | None:
    if not rounds:
        return None
    totals = [_running_totals(rounds, player) for player in range(players)]
    levels = _levels(min(map(min, totals)), max(map(max, totals)))
    height = max(HEIGHT, TOP + FOOT + players * LABEL_HEIGHT)

    def x(number: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * number / len(rounds), 1)

    def y(total: int) -> float:
        share = (levels[-1] - total) / (levels[-1] - levels[0])
        return round(TOP + (height - TOP - FOOT) * share, 1)

    ranked = sorted(range(players), key=lambda player: -totals[player][-1])
    ends = [y(totals[player][-1]) for player in ranked]
    lines = [
        Line(
            player,
            " ".join(f"{x(number)},{y(total)}" for number, total in enumerate(totals[player])),
            DASHES[rank % len(DASHES)],
            MARKS[rank // LINES_A_MARK],
            ends[rank],
            label,
        )
        for rank, (player, label) in enumerate(
            zip(ranked, _spread(ends, height - FOOT), strict=True)
        )
    ]
    every = _round_step(len(rounds) / MOST_ROUND_MARKS)
    marks = [(number, x(number)) for number in range(every, len(rounds) + 1, every)]
    return Race([(level, y(level)) for level in levels], marks, lines, height)


def labels(names: Sequence[str]) -> list[str]:
    """The names, cut to fit beside the chart so that no two read alike."""
    forms = [_cuts(name, number) for number, name in enumerate(names, start=1)]
    uses = Counter(form for own in forms for form in set(own))
    return [next((form for form in own if uses[form] == 1), own[-1]) for own in forms]


def _cuts(name: str, number: int) -> list[str]:
    if len(name) <= LABEL_LETTERS:
        return [name]
    half, mark = LABEL_LETTERS // 2, f"… ({number})"
    return [
        f"{name[: LABEL_LETTERS - 1].rstrip()}…",
        f"{name[: half - 1].rstrip()}…{name[-half:].lstrip()}",
        name[: LABEL_LETTERS - len(mark)].rstrip() + mark,
    ]


def _running_totals(rounds: Sequence[Row], player: int) -> list[int]:
    totals = [0]
    for played in rounds:
        turn = played["cells"][player]
        totals.append(turn["total"] if turn else totals[-1])
    return totals


def _round_step(at_least: float) -> int:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step >= at_least))


def _levels(lowest: int, highest: int) -> range:
    highest = max(highest, 100)
    step = _round_step((highest - lowest) / MOST_LEVELS)
    return range(lowest // step * step, highest + step, step)


def _spread(heights: Sequence[float], bottom: float) -> list[float]:
    """Moves sorted heights apart by a label each, without passing the bottom."""
    apart = accumulate(heights, lambda above, height: max(height, above + LABEL_HEIGHT))
    return [
        min(height, bottom - (len(heights) - place) * LABEL_HEIGHT)
        for place, height in enumerate(apart, start=1)
    ]

from itertools import pairwise

import pytest

from scorekeeper.server import card


def rounds_of(*totals):
    return [
        {"cells": [None if total is None else {"total": total} for total in row]} for row in totals
    ]


@pytest.mark.parametrize(("players", "sizes"), [(2, [2]), (8, [8]), (9, [5, 4]), (20, [7, 7, 6])])
def test_players_are_spread_evenly_over_tables(players, sizes):
    groups = card.seat_groups(range(players))
    assert [len(group) for group in groups] == sizes
    assert [seat for group in groups for seat in group] == list(range(players))


def test_the_race_spans_negative_totals_and_holds_level_over_a_missed_turn():
    race = card.race(rounds_of([-500, 900], [None, 2400]), players=2)
    assert [total for total, _ in race.levels] == [-500, 0, 500, 1000, 1500, 2000, 2500]
    leader, loser = race.lines
    assert (leader.player, loser.player) == (1, 0)
    height = dict(race.levels)
    heights = [float(point.split(",")[1]) for point in loser.points.split()]
    assert heights == [height[0], height[-500], height[-500]]


@pytest.mark.parametrize("total", [0, 1_000_000])
def test_twenty_tied_names_stay_apart_and_on_the_chart(total):
    race = card.race(rounds_of([total] * 20), players=20)
    labels = [line.label for line in race.lines]
    assert all(below - above >= card.LABEL_HEIGHT for above, below in pairwise(labels))
    assert 0 < labels[0] < labels[-1] < race.height


def test_names_beside_the_chart_are_cut_so_that_they_stay_distinct():
    middles = [f"Mary Elizabeth {initial} Fitzgerald" for initial in "AB"]
    names = ["Ann", "Christopher Anderson", "Christopher Andrews", "Bartholomew Roberts", *middles]
    assert card.labels(names) == [
        *("Ann", "Christo…Anderson", "Christo…Andrews", "Bartholomew Rob…"),
        *("Mary Elizab… (5)", "Mary Elizab… (6)"),
    ]


def test_no_two_players_share_a_line_style():
    lines = card.race(rounds_of(range(20)), players=20).lines
    assert len({(line.dashes, line.mark) for line in lines}) == 20
    assert len({line.dashes for line in lines[:10]}) == 10


@pytest.mark.parametrize("players", [2, 9, 20])
@pytest.mark.parametrize("length", [0, 30, 45, 50, 51, 140])
def test_sheets_hold_every_round_once_and_the_totals_after_the_last(players, length):
    rounds = rounds_of(*([number] * players for number in range(length)))
    sheets = card.sheets(range(players), rounds, card.race(rounds, players))
    for seats in card.seat_groups(range(players)):
        grids = [grid for sheet in sheets for grid in sheet if grid.seats == seats]
        assert [played for grid in grids for played in grid.rounds] == rounds
        assert [grid.has_totals for grid in grids] == [False] * (len(grids) - 1) + [True]
    for sheet in sheets:
        assert sum(card.TABLE_ROWS + len(grid.rounds) for grid in sheet) <= card.SHEET_ROWS

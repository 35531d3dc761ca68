from contextlib import suppress
from random import Random

import pytest

from scorekeeper.game.actions import FixKeep, FixRoll, Redo, Undo
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.selection import select
from scorekeeper.store.games import SavedGame
from scorekeeper.table.scorecard import rounds
from scorekeeper.table.view import game_view, preview
from tests.game.random_play import any_action, random_game, turn_move


@pytest.mark.parametrize("seed", range(40))
def test_a_plain_game_ends_fairly(seed):
    random = Random(seed)
    game = random_game(random)
    for _ in range(5000):
        with suppress(IllegalMove):
            game = game.act(turn_move(random, game.position))
        if game.position.over:
            break
    position, rules = game.position, game.rules
    seats, turns = position.order, list(position.entries())[::-1]
    assert [turn.player for turn in turns] == [seats[n % len(seats)] for n in range(len(turns))]
    running, opened, leader, reached = dict.fromkeys(seats, 0), set(), None, None
    for turn in turns:
        running[turn.player] += turn.points
        if turn.outcome == "bank":
            assert turn.points >= rules.least_bank(turn.player in opened)
            opened.add(turn.player)
        if running[turn.player] >= rules.target:
            reached = reached or turn
            if leader is None or running[turn.player] > running[leader]:
                leader = turn.player
    assert position.winner == leader
    assert turns[-1].turn - reached.turn == (0 if rules.ending == "at_once" else len(seats) - 1)
    assert [player.total for player in position.players] == [running[n] for n in sorted(seats)]


@pytest.mark.parametrize("seed", range(30))
def test_any_action_leaves_a_sound_game_that_undo_and_redo_retrace(seed):
    random = Random(seed)
    game = random_game(random)
    for _ in range(200):
        before = game
        action = any_action(random, game.position)
        if not isinstance(action, Undo | Redo | FixRoll | FixKeep):
            seen = preview(game.position, select(game.position, None), action)
            assert bool(seen["query"]) == bool(seen["answers"])
        try:
            game = game.act(action)
        except IllegalMove:
            continue
        position = game.position
        assert game.revision == before.revision + 1
        if not isinstance(action, Undo):
            assert game.act(Undo()).position is before.position
            assert game.act(Undo()).act(Redo()).position is position
        assert position.over or position.player.status == "playing"
        assert position.turn.roll is None or position.keeps
        cells = [row["cells"] for row in rounds(position)]
        assert sum(bool(cell) for row in cells for cell in row) == position.turns_played
        for index, player in enumerate(position.players):
            assert player.total == sum(row[index]["points"] for row in cells if row[index])
        state = game_view(SavedGame(1, "", game), select(position, None))
        assert (state["current"] is None) == (state["phase"] == "over")

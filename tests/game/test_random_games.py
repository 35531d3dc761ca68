from contextlib import suppress
from random import Random

import pytest

from scorekeeper.game.actions import FixKeep, FixRoll, Redo, Undo
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.selection import select
from scorekeeper.store.games import SavedGame
from scorekeeper.table.scorecard import card
from scorekeeper.table.view import game_view, preview
from tests.game.random_play import any_action, random_game, turn_move


def winning_side(game, turns):
    """Plays the turns again by hand, checking who took each and that the last was the last."""
    position, rules = game.position, game.rules
    side = {seat: player.side for seat, player in enumerate(position.players)}
    running, moved_at = dict.fromkeys(side.values(), 0), dict.fromkeys(side.values(), -1)
    opened, owed, turns = set(), None, iter(turns)
    for number in range(1, (rules.rounds or 10_000) + 1):
        for place, seat in enumerate(position.order):
            if owed is not None and seat not in owed:
                continue
            turn, own = next(turns), side[seat]
            assert (turn.player, turn.round) == (seat, number)
            if turn.wins:
                assert next(turns, None) is None
                return own
            if turn.bust:
                assert rules.overshoot == "bust"
                assert (running[own] + turn.bust > rules.target, turn.points <= 0) == (True, True)
            running[own] += turn.points
            moved_at[own] = turn.turn if turn.points else moved_at[own]
            exact = rules.overshoot == "bust" and running[own] == rules.target
            assert rules.overshoot == "allowed" or running[own] <= rules.target
            if turn.outcome == "bank":
                assert exact or turn.points >= rules.least_bank(own in opened)
                opened.add(own)
            if owed is not None:
                owed.remove(seat)
            elif running[own] >= rules.target:
                owed = {
                    "at_once": set(),
                    "equal_turns": set(position.order[place + 1 :]),
                    "last_round": {other for other in side if side[other] != own},
                }[rules.ending]
        if owed == set():
            break
    assert next(turns, None) is None
    assert [each.total for each in position.sides] == [running[own] for own in sorted(running)]
    return min(running, key=lambda own: (-running[own], moved_at[own])) if opened else None


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(80))
def test_a_plain_game_ends_fairly(seed):
    random = Random(seed)
    game = random_game(random)
    for _ in range(5000):
        with suppress(IllegalMove):
            game = game.act(turn_move(random, game.position))
        if game.position.over:
            break
    position = game.position
    side = winning_side(game, list(position.entries())[::-1])
    own_points = [player.total for player in position.players if player.side == side]
    assert position.winners == (() if side is None else position.sides[side].players)
    assert side is None or position.players[position.winner].total == max(own_points)


@pytest.mark.slow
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
        written = card(position)
        cells = [row["cells"] for row in written["rounds"]]
        assert sum(bool(cell) for row in cells for cell in row) == position.turns_played
        for index, player in enumerate(position.players):
            own = [row[index] for row in cells if row[index]]
            own += [line for line in written["lines"] if line.get("player") == index]
            assert player.total == sum(each["points"] for each in own)
        assert position.over or position.up == position.still_to_play[0]
        state = game_view(SavedGame(1, "", game), select(position, None))
        assert (state["current"] is None) == (state["phase"] == "over")

"""A mend gives the game that would have been, and a stored ending stays what it was."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from scorekeeper.game import endings, rules
from scorekeeper.game.actions import Adjust, ChangeRules, Correct, End, Join, Seat, Total, Undo
from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.game.events import Corrected, EndedEarly, Seated, TurnEnded
from scorekeeper.game.fold import fold
from scorekeeper.game.position import Position
from scorekeeper.game.stored import dump_events, load_events, load_rules
from scorekeeper.table.narration import ending_note
from tests.game.playing import by_the_rules, new_game, play, roll, said, totals
from tests.game.random_play import random_teams


def offered(game, correction):
    with pytest.raises(ChoiceNeeded) as asked:
        play(game, correction)
    return asked.value.choices


def test_a_later_bank_starts_the_last_round_once_a_false_one_is_corrected():
    game = play(new_game(players=3), 9000, 9500, 9000, 5000, 600)
    first = next(iter(offered(game, Correct(turn=3, points=500)).values()))
    assert first == "Last round: one more turn for Cy and Ann (by the rules)"
    game = by_the_rules(game, 3, 500)
    assert said(game) == (
        "Ann's round 2 now scores 500, not 5,000. Last round: one more turn for Cy and Ann."
    )
    assert play(game, 0).position.current == 0
    assert play(game, 0, 0).position.winner == 1


def test_turns_that_would_never_have_been_played_stay_on_the_card_but_cannot_win():
    game = by_the_rules(play(new_game(target=2000), 500, 500, 0, 1400), 0, 2000)
    assert (totals(game), game.position.winner, ending_note(game.position)) == (
        [2000, 1900],
        0,
        None,
    )
    game = play(game, Correct(turn=3, points=1450))
    game = by_the_rules(game, 3, 2000)
    assert (totals(game), game.position.winner) == ([2000, 2500], 0)
    assert ending_note(game.position) == "The game was over in round 1. Later turns do not count."


def test_an_ending_that_the_table_chose_outlives_an_unrelated_correction():
    game = play(new_game(), 500, 500, Correct(turn=0, points=10_000, then="play_on"))
    assert play(game, Correct(turn=1, points=600)).position.current == 0


def test_an_ending_is_offered_once_and_each_id_for_it_is_accepted():
    game = play(new_game(), 10_000)
    assert list(offered(game, Correct(turn=0, points=1000))) == ["play_on", "stand"]
    assert not play(game, Correct(turn=0, points=1000, then="by_the_card")).position.last_round


def test_a_correction_that_drops_the_turn_under_way_says_so_before_and_after():
    game = play(new_game(ending="at_once"), 500, roll("1 2 3 4 6 6"))
    assert "dropping Ben's unfinished turn" in offered(game, Correct(turn=0, points=10_000))["end"]
    assert "Ben's unfinished turn is dropped." in said(by_the_rules(game, 0, 10_000))


def _random_moves(random, game, variants):
    """The game, and its moves, each with whose turn it was."""
    moves, exact = [], game.rules.overshoot == "bust"
    for _ in range(random.randint(2, 16)):
        # Many variants have a short last round or none, so games would seldom stop in one.
        if variants and game.position.last_round and random.random() < 0.5:
            break
        position, move = game.position, Total(points=random.randrange(0, 1300, 100))
        if random.random() < 0.15:
            player = random.randrange(len(position.players))
            status = random.choice(["playing", "sitting_out", "left"])
            move = random.choice(
                [Seat(player=player, status=status), Join(name="Eve", after=player)]
            )
        elif variants and random.random() < 0.15:
            player = random.randrange(len(position.players))
            move = Adjust(player=player, points=random.randrange(-600, 0 if exact else 900, 100))
            if not exact and random.random() < 0.3:
                target = random.choice([1500, 2500])
                move = ChangeRules(rules=position.rules.model_copy(update={"target": target}))
        with suppress(IllegalMove):
            game = game.act(move)
            moves.append((position.current, move))
    return game, moves


def _replayed(game, moves, right_points):
    """The game as if the right points had been typed, or None if others would have played."""
    for player, move in moves:
        if game.position.over:
            break
        if isinstance(move, Total):
            if game.position.current != player:
                return None
            move = Total(points=right_points.get(game.position.turns_played, move.points))
        game = game.act(move)
    return game


def _some_game(random, variants):
    if not variants:
        ending = random.choice(["last_round", "last_round", "at_once"])
        return new_game("bone", random.randint(2, 4), target=2000, ending=ending)
    players = random.randint(1, 4)
    return new_game(
        "bone",
        players,
        starter=random.randrange(players),
        teams=random_teams(random, players),
        target=2000,
        ending=random.choice(["last_round", "equal_turns", "equal_turns", "at_once"]),
        rounds=random.choice([0, 0, 3]),
        overshoot=random.choice(["allowed", "allowed", "bust"]),
    )


# No replay exists where others would have played. A joiner's last turn can come sooner than a
# turn on the card. Teams add a second cause: a last round skips the whole team that began it.
@pytest.mark.slow
@pytest.mark.parametrize("variants", [False, True])
def test_the_first_choice_gives_the_game_that_a_replay_with_the_right_points_gives(variants):
    met = Counter()
    for seed in range(700):
        random = Random(seed)
        start = _some_game(random, variants)
        game, moves = _random_moves(random, start, variants)
        right_points = {}
        for _ in range(2):
            turn = random.randrange(game.position.turns_played or 1)
            points = random.randrange(0, 2500, 100)
            entry = game.position.entry(turn)
            if entry is None or entry.points == points:
                continue
            right_points[turn] = points
            game = by_the_rules(game, turn, points)
            replay = _replayed(start, moves, right_points)
            if replay is None:
                met["no such team game" if start.position.teams else "no such game"] += 1
                continue
            ours, theirs = game.position, replay.position
            assert (ours.over, ours.winner) == (theirs.over, theirs.winner), seed
            if theirs.turns_played == ours.turns_played and (
                len(theirs.interludes) == len(ours.interludes) or not variants
            ):
                assert totals(game)[: len(theirs.players)] == totals(replay), seed
            if not ours.over:
                assert ours.finish == theirs.finish, seed
                assert (ours.current, ours.round) == (theirs.current, theirs.round), seed
            met["over" if ours.over else "last round" if ours.last_round else "playing"] += 1
    assert min(met["over"], met["last round"], met["playing"]) > 100, met
    assert max(met["no such game"], met["no such team game"]) < met.total() * 0.01, met


def leaves(player):
    return Seat(player=player, status="left")


def test_nobody_wins_once_the_only_scorer_has_left():
    position = play(new_game(players=3), 500, leaves(0), End()).position
    assert (position.over, position.winner) == (True, None)
    assert ending_note(position) == "Ann had more points, but left the game."


def test_the_last_round_leaves_and_comes_back_with_the_only_player_at_the_target():
    game = play(new_game(players=3), 10_000, 500, leaves(0))
    assert (game.position.last_round, game.position.current) == (False, 2)
    assert said(game) == "The last round is off. Play on until a bank reaches the target."
    assert play(game, 0, 0, 0).position.current == 1
    assert play(game, Undo(), 0).position.winner == 0
    assert play(game, Seat(player=0, status="playing"), 0, 0).position.winner == 0


def test_the_last_round_goes_on_if_someone_else_has_reached_the_target():
    assert play(new_game(players=3), 10_000, 10_500, leaves(0), 0).position.winner == 1


def _begun(players=3):
    return new_game(players=players).position


def test_events_of_the_first_release_end_as_they_did_then():
    reached, gone = TurnEnded(0, 0, "bank", 10_000), Seated(0, "left")
    assert fold(_begun(), [reached, gone]).last_round
    assert fold(_begun(), [reached, gone, EndedEarly()]).winner == 1
    stood = [reached, TurnEnded(1, 1, "bank", 10_100), Corrected(0, 0, 500, "stand")]
    assert fold(_begun(), [*stood, TurnEnded(2, 2, "farkle", 0)]).winner == 1


def test_a_stored_ending_is_not_judged_again(monkeypatch):
    game = play(new_game(), 10_000, 10_000)
    log = dump_events(tuple(e for step in reversed([*game.head.lineage()]) for e in step.events))
    monkeypatch.setattr(Position, "ranking", [1, 0])
    monkeypatch.setattr(rules.Rules, "reached_by", lambda *_: False)
    assert endings.settled(game.position, frozenset({0, 1})).winner == 1
    events = load_events(log)
    unrecorded = [replace(e, finish=None) if isinstance(e, TurnEnded) else e for e in events]
    for stored in events, unrecorded:
        assert fold(Position(game.rules), stored).winner == 0


def test_a_rule_added_to_a_preset_does_not_reach_rules_stored_before_it():
    added = {"dice": 6, "rounds": 0, "overshoot": "allowed", "full_house": 0, "instant_win": "off"}
    for preset in "ten-thousand", "ten-rounds", "five-thousand":
        stored = rules.Rules.of(preset).model_dump_json(exclude=set(added))
        assert load_rules(stored).model_dump(include=set(added)) == added

"""What players have seen on screen is on disk, and each roll leads back to its throw."""

from contextlib import closing
from pathlib import Path

import pytest

from scorekeeper.game.actions import FixRoll, Redo, Roll, Undo
from scorekeeper.store.store import Store
from scorekeeper.table.table import Table
from scorekeeper.vision.doubt import Doubt
from tests.referee.seen import die, throw

TRIPLE = 4, 4, 4, 2, 3, 6
OTHER = 1, 2, 2, 3, 4, 6


@pytest.fixture
def restart(told, data_dir):
    """Another table on the same files, which knows only what reached them."""
    with closing(Store(data_dir)) as store:
        yield lambda: setattr(told, "table", Table(store))


def on_screen(state):
    return {key: value for key, value in state.items() if key != "sequence"}


def stored(told):
    return told.table.store.games.load(told.id).pending


def test_the_tapped_keep_outlives_a_restart(told, restart):
    told.tap(Roll(dice=(1, 1, 5, 2, 3, 4)))
    told.select(1, 1)
    restart()
    assert (told.state["selection"]["dice"], told.state["revision"]) == ((1, 1), 1)
    told.bank()
    assert told.totals == [200, 0]


def test_so_do_the_question_and_the_throws_behind_it(told, restart):
    told.see(*TRIPLE)
    told.see(*OTHER)
    before = told.see(5, 2, 3, 4, 6)
    restart()
    assert on_screen(told.state) == on_screen(before)
    told.choose("Yes")
    restart()
    assert (told.turn, told.totals) == (("Ben", 100, [2, 3, 4, 5, 6]), [400, 0])
    told.choose("Not a roll")
    assert told.turn == ("Ben", 0, list(OTHER))


def test_a_question_stays_with_its_game_while_another_is_played(told):
    first, asked = told.id, told.see(1, 2, 3)["question"]
    told.start()
    assert told.question is None
    assert told.table.resume(first)["question"] == asked


def test_a_question_stored_in_the_first_format_can_be_answered(told, restart):
    told.tap(Roll(dice=TRIPLE))
    sample = Path(__file__).with_name("pending-1.json").read_text(encoding="utf-8")
    told.table.store.games.set_pending(told.id, sample)
    restart()
    assert told.question == "Ann banks 400, and this is Ben's roll?"
    told.choose("Yes")
    assert (told.turn, told.marked) == (("Ben", 100, [2, 3, 4, 5, 6]), [6])


def test_no_words_or_pictures_are_stored(told):
    told.see(*TRIPLE)
    told.see(1, 2, 2, 3, 4, die(6, picture=b"JFIF"))
    assert told.question
    assert not any(text in stored(told) for text in (" ", "Ann", "JFIF", "SkZJRg"))


def test_a_new_watchers_dice_are_not_taken_for_those_from_before(told, restart):
    one, five, two = die(1), die(5), die(2)
    told.see(one, five, two, 1, 3, 4)
    restart()
    reused_id = type(two)(**vars(five) | {"id": two.id})
    told.see(2, 3, 5, 6, stayed=(one, reused_id))
    assert (told.turn, told.question) == (("Ann", 150, [2, 3, 5, 6]), None)


@pytest.mark.parametrize("text", ["{", "[]", '{"tapped": [9]}', '{"referee": {"waiting": [1]}}'])
def test_a_damaged_move_in_progress_does_not_cost_the_game(told, restart, text):
    told.tap(Roll(dice=TRIPLE))
    told.table.store.games.set_pending(told.id, text)
    restart()
    assert "could not be read" in told.state["notice"]
    assert told.bank()["notice"] is None
    assert told.totals == [400, 0]


def test_each_die_keeps_its_picture_through_the_question_and_a_fix(told, client):
    def pictures(dice):
        return [(each["value"], client.get(each["picture"]).data) for each in dice]

    seen = [die(value, picture=bytes([value])) for value in (6, 5, 4, 2, 1)]
    state = told.see(*seen, die(3, Doubt.UNCLEAR_FACE, picture=b"\3"))
    own = [(value, bytes([value])) for value in range(1, 7)]
    assert pictures(state["question"]["dice"]) == own
    told.restate(1, 2, 6, 4, 5, 6)
    told.bank()
    state = told.tap(FixRoll(dice=(1, 1, 4, 5, 6, 6)))
    assert pictures(state["last_throw"]["dice"]) == [
        own[0],
        (1, b"\2"),
        *own[3:5],
        (6, b"\3"),
        own[5],
    ]
    assert told.tap(Roll(dice=OTHER))["last_throw"] is None
    assert client.get(f"/api/games/{told.id}/pictures/1").status_code == 404


def test_a_recording_hears_what_each_throw_becomes(told):
    heard = []
    told.table.on_outcome = lambda seen, roll: heard.append((seen, roll))
    first, second, fixed = throw(*TRIPLE), throw(*OTHER), (1, 2, 2, 3, 4, 5)
    told.table.on_throw(first)
    told.table.on_throw(second)
    told.choose("Yes")
    for action in FixRoll(dice=fixed), Undo(), Undo(), Redo(), Undo(), Roll(dice=(1, 2, 3)):
        told.tap(action)
    rolls = None, OTHER, fixed, OTHER, None, OTHER, None
    assert heard == [(first, tuple(sorted(TRIPLE))), *((second, roll) for roll in rolls)]

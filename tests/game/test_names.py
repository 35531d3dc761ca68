import json

import pytest
from pydantic import ValidationError

from scorekeeper.game.actions import Join, Rename
from scorekeeper.game.chart import rules_name
from scorekeeper.game.game import Game
from scorekeeper.game.names import name_key
from scorekeeper.game.rules import Rules
from scorekeeper.game.stored import load_actions, load_rules
from tests.game.playing import play


@pytest.mark.parametrize(
    ("plain", "other"),
    [
        *(("O'Neil", f"O{mark}Neil") for mark in "\u2019\u2018\u02bc`\u00b4\uff07\u2032"),
        *(("Mary-Jo", f"Mary{dash}Jo") for dash in "\u2010\u2011\u2013\u2212"),
        *(("Ann", f"A{unseen}nn") for unseen in "\ufe0f\u034f\u200d\u00ad\U000e0100"),
        ("Ann \u2764", "Ann \u2764\ufe0f"),
        ("Ann Lee", "Ann \u200b Lee\u3164"),
        ("Ann Lee", "Ann\u2800Lee"),
        ("Zo\u00eb", "ZOE\u200d\u0308"),
    ],
)
def test_names_that_read_alike_are_one_name(plain, other):
    assert name_key(plain) == name_key(other)


def test_names_that_read_differently_are_not():
    names = ["Zoe", "Zo\u00eb", "ONeil", "O'Neil", "O Neil", "\U0001f3b2", "\u2764", "\u674e"]
    assert len({name_key(Join(name=name).name) for name in names}) == len(names)


@pytest.mark.parametrize("name", [*"\u3164\uffa0\u115f\u2800\ufe0f\u0301", "\u3164 \u200b"])
def test_nothing_to_see_is_no_name_unless_it_was_stored(name):
    with pytest.raises(ValidationError, match="one character"):
        Join(name=name)
    assert load_actions(json.dumps([{"type": "join", "name": name}]))[0].name == name
    saved = load_rules(json.dumps(Rules.of("bone").model_dump() | {"name": name}))
    assert rules_name(saved) == "Bone"


def test_a_game_that_seats_two_names_now_alike_can_still_change_its_players():
    game = Game.begin(["O'Neil", "O\u2019Neil"], Rules.of())
    assert len(play(game, Join(name="Cy"), Rename(player=1, name="Pat")).position.players) == 3

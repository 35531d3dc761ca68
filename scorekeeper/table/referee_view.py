"""The referee's question, offers, notice and throws, as the screens draw them."""

from collections.abc import Iterable
from zlib import crc32

from scorekeeper.game.game import Game
from scorekeeper.game.position import Position
from scorekeeper.table.referee import Referee
from scorekeeper.table.referee.choices import Choice, Question
from scorekeeper.table.referee.readings import unknown_logos
from scorekeeper.table.referee.referee import Witness, drop_id
from scorekeeper.table.referee_words import sentence
from scorekeeper.table.view import Json
from scorekeeper.vision.throws import FollowedDie, Throw


def referee_view(referee: Referee, game_id: int, game: Game) -> Json:
    position = game.position
    return {
        "question": referee.question and _question(referee.question, game_id, position),
        "offers": _choices(referee.offers, position),
        "notice": " ".join(sentence(notice, position) for notice in referee.notices) or None,
        "waiting": [
            {"id": throw.id, "dice": _known_faces(throw), "drop": drop_id(throw)}
            for throw in referee.waiting
        ],
        "typing": referee.typing,
        "last_throw": _last_throw(referee, game_id, game),
    }


def picture(referee: Referee, key: int) -> bytes | None:
    """The picture of a die that is on screen, by the key in its address."""
    pictures = (die.picture for throw in referee.throws_in_view() for die in throw.dice)
    return next((jpeg for jpeg in pictures if jpeg and crc32(jpeg) == key), None)


def _address(game_id: int, die: FollowedDie | None) -> str | None:
    return f"/api/games/{game_id}/pictures/{crc32(die.picture)}" if die and die.picture else None


def _known_faces(throw: Throw) -> list[int | None]:
    logos = unknown_logos(throw)
    return [None if die in logos else die.value for die in throw.dice]


def _question(question: Question, game_id: int, position: Position) -> Json:
    marked, logos = question.marked, unknown_logos(question.throw)
    return {
        "kind": question.asks.phrase.removeprefix("ask_"),
        "text": sentence(question.asks, position),
        "choices": _choices(question.choices, position),
        "restate": question.restate_id,
        "throw": question.throw.id,
        "dice": [
            {
                "value": die.value,
                "sure": die not in marked,
                "unknown_logo": die in logos,
                "picture": _address(game_id, die),
            }
            for die in question.dice
        ],
    }


def _choices(choices: Iterable[Choice], position: Position) -> list[Json]:
    return [
        {"id": choice.id, "label": sentence(choice.label, position), "likely": choice.likely}
        for choice in choices
    ]


def _last_throw(referee: Referee, game_id: int, game: Game) -> Json | None:
    """The throw that `last_roll` came from, with its dice in that roll's order."""
    roll, judge = game.position.last_roll, referee.judge
    number = judge.traces.last_throw(game.head)
    if roll is None or number is None:
        return None
    recent = judge.counted.lineage() if judge.counted else ()
    counted = next((each for each in recent if each.throw.id == number), None)
    dice = counted.dice_behind(roll.dice) if counted else [None] * len(roll.dice)
    return {
        "id": number,
        "dice": [
            {"value": value, "picture": _address(game_id, die)}
            for value, die in zip(roll.dice, dice, strict=True)
        ],
        "repeatable": referee.sole_witness is Witness.CAMERA,
    }

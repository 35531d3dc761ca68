"""The referee's question, offers and notice, as the screens draw them."""

from collections.abc import Iterable

from scorekeeper.table.referee import Referee
from scorekeeper.table.referee.choices import Choice
from scorekeeper.table.view import Json


def referee_view(referee: Referee) -> Json:
    question = referee.question
    return {
        "question": question
        and {
            "text": question.text,
            "choices": _choices(question.choices),
            "dice": [{"value": die.value, "sure": die.sure} for die in question.dice],
        },
        "offers": _choices(referee.offers),
        "notice": referee.notice,
    }


def _choices(choices: Iterable[Choice]) -> list[Json]:
    return [{"id": choice.id, "label": choice.label} for choice in choices]

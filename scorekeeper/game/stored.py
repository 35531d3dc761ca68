"""Reading back what was stored, as it was then: today's presets and checks have no say."""

from pydantic import TypeAdapter

from scorekeeper.game.actions import Move
from scorekeeper.game.events import Event
from scorekeeper.game.rules import Rules
from scorekeeper.game.values import STORED

_ACTIONS = TypeAdapter(tuple[Move, ...])
_EVENTS = TypeAdapter(tuple[Event, ...])


def load_rules(text: str) -> Rules:
    return Rules.model_validate_json(text, context=STORED)


def load_actions(text: str) -> tuple[Move, ...]:
    return _ACTIONS.validate_json(text, context=STORED)


def load_events(text: str) -> tuple[Event, ...]:
    return _EVENTS.validate_json(text, context=STORED)


def dump_rules(rules: Rules) -> str:
    return rules.model_dump_json()


def dump_actions(actions: tuple[Move, ...]) -> str:
    return _ACTIONS.dump_json(actions).decode()


def dump_events(events: tuple[Event, ...]) -> str:
    return _EVENTS.dump_json(events).decode()

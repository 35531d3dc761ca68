"""What is asked outside a game: a roll's score, the rule sets, and whether a name will do."""

from flask import Blueprint, abort, request
from pydantic import StrictBool

from scorekeeper.game.chart import (
    describe,
    describe_groups,
    describe_options,
    describe_presets,
    is_preset_name,
)
from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.game.names import name_key
from scorekeeper.game.rules import Rules
from scorekeeper.game.scoring import keeps_of
from scorekeeper.game.values import MAX_PLAYERS, Dice, Name, Value
from scorekeeper.server.context import body, table
from scorekeeper.table.view import Json, scored

blueprint = Blueprint("rules", __name__, url_prefix="/api")


class UnderRules(Value):
    rules: Rules = Rules.of()


class ToScore(UnderRules):
    dice: Dice


class ToSave(UnderRules):
    name: Name
    replace: StrictBool = True


class ToSeat(Value):
    name: Name
    seated: tuple[str, ...] = ()


@blueprint.post("/score")
def score() -> Json:
    roll = body(ToScore)
    keeps = keeps_of(roll.rules, roll.dice)
    return {"points": keeps[0].points if keeps else 0, "keeps": [scored(keep) for keep in keeps]}


@blueprint.post("/players/check")
def check_name() -> Json:
    """The name as it would be seated beside these, or why it cannot be."""
    new = body(ToSeat)
    if len(new.seated) >= MAX_PLAYERS:
        raise IllegalMove(f"The table is full: a game takes {MAX_PLAYERS} players.")
    for name in new.seated:
        if name_key(name) == name_key(new.name):
            raise IllegalMove(f"{name} already has a seat. Add an initial to tell two apart.")
    return {"name": new.name}


@blueprint.get("/rules")
def rule_sets() -> Json:
    return {
        "presets": describe_presets(),
        "saved": [describe(rules) for rules in table().store.rule_sets()],
        "options": describe_options(),
        "groups": describe_groups(),
    }


@blueprint.post("/rules/describe")
def described() -> Json:
    return describe(body(UnderRules).rules)


@blueprint.post("/rules/saved")
def save() -> Json:
    named = body(ToSave)
    if is_preset_name(named.name):
        raise IllegalMove(f"{named.name} is the name of a preset. Give these rules another.")
    if not named.replace:
        _require_nothing_replaced(named)
    table().store.save_rule_set(named.name, named.rules)
    return rule_sets()


def _require_nothing_replaced(named: ToSave) -> None:
    for saved in table().store.rule_sets():
        same_name = name_key(saved.name or "") == name_key(named.name)
        if same_name and saved != named.rules.model_copy(update={"name": saved.name}):
            raise ChoiceNeeded(
                f"Other rules are saved as \u201c{saved.name}\u201d already.",
                {"replace": "Replace them"},
            )


@blueprint.delete("/rules/saved")
def delete() -> Json:
    if not table().store.delete_rule_set(request.args.get("name", "")):
        abort(404, "No rule set is saved under that name.")
    return rule_sets()

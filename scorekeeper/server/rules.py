"""Scoring a roll, and the rule sets to choose from."""

from flask import Blueprint, abort, request

from scorekeeper.game.chart import describe, describe_options
from scorekeeper.game.rules import PRESET_NAMES, Rules
from scorekeeper.game.scoring import scorer
from scorekeeper.game.values import Dice, Name, Value
from scorekeeper.server.context import body, table
from scorekeeper.table.view import Json, scored

blueprint = Blueprint("rules", __name__, url_prefix="/api")


class UnderRules(Value):
    rules: Rules = Rules.of()


class ToScore(UnderRules):
    dice: Dice


class ToSave(UnderRules):
    name: Name


@blueprint.post("/score")
def score() -> Json:
    roll = body(ToScore)
    keeps = scorer(roll.rules).keeps(roll.dice)
    return {"points": keeps[0].points if keeps else 0, "keeps": [scored(keep) for keep in keeps]}


@blueprint.get("/rules")
def rule_sets() -> Json:
    return {
        "presets": [describe(Rules.of(preset)) for preset in PRESET_NAMES],
        "saved": [describe(rules) for rules in table().store.rule_sets()],
        "options": describe_options(),
    }


@blueprint.post("/rules/describe")
def described() -> Json:
    return describe(body(UnderRules).rules)


@blueprint.post("/rules/saved")
def save() -> Json:
    named = body(ToSave)
    table().store.save_rule_set(named.name, named.rules)
    return rule_sets()


@blueprint.delete("/rules/saved")
def delete() -> Json:
    if not table().store.delete_rule_set(request.args.get("name", "")):
        abort(404, "No rule set is saved under that name.")
    return rule_sets()

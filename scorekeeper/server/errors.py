"""Every refusal as a status and a sentence: JSON for the API, a page for a browser."""

from flask import Blueprint, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, default_exceptions

from scorekeeper.game.errors import ChoiceNeeded, IllegalMove
from scorekeeper.store.folder import StoreError
from scorekeeper.table.table import MovedOn, UnknownGame

blueprint = Blueprint("errors", __name__)

TOO_LARGE = "The request is too large."
_STATUSES = {UnknownGame: 404, MovedOn: 409, IllegalMove: 422, StoreError: 507}
_PLAINER = {
    404: "There is nothing at this address.",
    405: "This address does not take that kind of request.",
    413: TOO_LARGE,
    500: "The scorekeeper hit a fault of its own. Its log has the details.",
}


def wants_json() -> bool:
    return request.path.startswith("/api/")


def refusal(status: int, sentence: str, **more: object) -> ResponseReturnValue:
    if wants_json():
        return jsonify(error=sentence, **more), status
    page = "pair.html" if status in (401, 429) else "error.html"
    return render_template(page, message=sentence), status


@blueprint.app_errorhandler(HTTPException)
def _http_error(error: HTTPException) -> ResponseReturnValue:
    status, sentence = error.code or 500, error.description or ""
    if status in _PLAINER and sentence == default_exceptions[status].description:
        sentence = _PLAINER[status]
    return refusal(status, sentence)


@blueprint.app_errorhandler(ChoiceNeeded)
def _choice_needed(error: ChoiceNeeded) -> ResponseReturnValue:
    choices = [{"id": key, "label": label} for key, label in error.choices.items()]
    return refusal(422, str(error), choices=choices)


def _refused(error: Exception) -> ResponseReturnValue:
    return refusal(next(s for kind, s in _STATUSES.items() if isinstance(error, kind)), str(error))


for _kind in _STATUSES:
    blueprint.app_errorhandler(_kind)(_refused)

"""What a view works with: the table, and the request's body as a checked value."""

from typing import Any, TypeVar

from flask import abort, current_app, request
from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, from_json

from scorekeeper.game.chart import OPTIONS
from scorekeeper.table.table import Table

MAX_BODY_BYTES = 64 * 1024

Checked = TypeVar("Checked")
Model = TypeVar("Model", bound=BaseModel)

_LABELS = {f'"{option.key}"': f"\u201c{option.label}\u201d" for option in OPTIONS} | {
    '"points"': "The points"
}
"""For the limits that people meet. Only a program sends the wrong type, and it needs the key."""

_WANTED = {
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "text",
    "tuple_type": "a list",
    "list_type": "a list",
}


def table() -> Table:
    found: Table = current_app.extensions["table"]
    return found


def json_object() -> dict[str, Any]:
    try:
        data = from_json(request.get_data(), allow_inf_nan=False)
    except ValueError as error:
        abort(400, f"The request is not valid JSON: {error}.")
    if not isinstance(data, dict):
        abort(400, "The request must be a JSON object.")
    return data


def body(model: type[Model]) -> Model:
    return checked(TypeAdapter(model), json_object())


def checked(shape: TypeAdapter[Checked], data: object) -> Checked:
    try:
        return shape.validate_python(data)
    except ValidationError as error:
        abort(400, _sentence(error.errors()[0]))


def _sentence(error: ErrorDetails) -> str:
    field = next((f'"{part:.40}"' for part in reversed(error["loc"]) if isinstance(part, str)), "")
    label = _LABELS.get(field, field)
    details = error.get("ctx", {})
    match error["type"]:
        case "value_error":
            message = str(details["error"])
            return message if message[0].isupper() else f"{label} {message}."
        case "missing":
            return f"The request needs {field}."
        case "extra_forbidden":
            return f"{field} has no meaning in this request."
        case "union_tag_not_found":
            return 'The action needs a "type".'
        case "union_tag_invalid":
            return f"There is no action {details['tag']!r:.40}. Use {details['expected_tags']}."
        case "less_than_equal":
            return f"{label} can be at most {details['le']:,}."
        case "greater_than_equal":
            return f"{label} must be at least {details['ge']:,}."
        case kind if kind in _WANTED:
            return f"{field} must be {_WANTED[kind]}."
        case _:
            return f"{field or 'The request'}: {error['msg']}."

"""Who may ask for what. Every request passes through here, and routes are closed by default."""

from collections.abc import Callable
from enum import IntEnum
from hmac import compare_digest
from typing import TypeVar
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, current_app, g, redirect, request
from flask.typing import ResponseReturnValue

from scorekeeper.server import addresses
from scorekeeper.server.context import table
from scorekeeper.server.errors import refusal, wants_json

blueprint = Blueprint("access", __name__)

_COOKIE = "farkle_pairing"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; each page load renews it
_TAKE_PICTURES = ("camera.photo", "phone.frame")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

View = TypeVar("View", bound=Callable[..., object])


class Role(IntEnum):
    STRANGER = 0
    WATCHER = 1
    PLAYER = 2
    HOST = 3
    """A request from the machine itself."""


def open_to(least: Role) -> Callable[[View], View]:
    """Sets who may use a view, where that is not players and the host."""

    def mark(view: View) -> View:
        view.__dict__["least_role"] = least
        return view

    return mark


def role_for(given: str, for_players: str, for_watchers: str) -> Role:
    """The role that a code or token earns."""
    if compare_digest(given.encode(errors="replace"), for_players.encode()):
        return Role.PLAYER
    if compare_digest(given.encode(errors="replace"), for_watchers.encode()):
        return Role.WATCHER
    return Role.STRANGER


@blueprint.before_app_request
def _admit() -> ResponseReturnValue | None:
    g.role = Role.STRANGER
    _refuse_other_sites()
    if request.endpoint == "static":
        return None
    g.role = _role()
    view = current_app.view_functions.get(request.endpoint or "")
    least = getattr(view, "least_role", Role.PLAYER)
    if g.role < least:
        return _turn_away(least)
    # A form on another site can post text, but neither JSON nor a picture's own type.
    takes_json = view and request.method == "POST" and request.endpoint not in _TAKE_PICTURES
    if takes_json and request.mimetype != "application/json":
        abort(415, "The request must be JSON, sent as application/json.")
    return None


def _refuse_other_sites() -> None:
    host = request.headers.get("Host", "").lower()
    try:
        name = urlsplit(f"//{host}").hostname if "@" not in host else None
    except ValueError:
        name = None
    if not name or not addresses.is_ours(name):
        abort(403, f"Open the scorekeeper by its address, or as {addresses.local_name()}.")
    own_origin = f"{request.scheme}://{host}"
    if request.headers.get("Origin", own_origin).lower() != own_origin:
        abort(403, "Requests from other web sites are not accepted.")


def _role() -> Role:
    if addresses.is_loopback(request.remote_addr or ""):
        return Role.HOST
    keys = table().store.keys.current()
    g.token = request.cookies.get(_COOKIE, "")
    return role_for(g.token, keys.token, keys.watch_token)


def _turn_away(least: Role) -> ResponseReturnValue:
    if g.role == Role.STRANGER:
        return refusal(401, "This device is not paired yet." if wants_json() else "")
    if least == Role.HOST:
        return refusal(403, "That can be done only on the machine that runs the scorekeeper.")
    if request.method == "GET" and not wants_json():
        return redirect("/watch")
    return refusal(403, "This device can watch the scores, and no more.")


@blueprint.after_app_request
def _seal(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if g.get("role") in (Role.WATCHER, Role.PLAYER) and not wants_json():
        response.set_cookie(_COOKIE, g.token, _COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response

"""Letting a device in by its code, and showing the codes to those who are in."""

import unicodedata
from typing import Any

from flask import Blueprint, abort, current_app, g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from scorekeeper.server import reach
from scorekeeper.server.access import Role, open_to, role_for
from scorekeeper.server.context import table
from scorekeeper.server.errors import refusal

blueprint = Blueprint("pairing", __name__)


def link(address: str, code: str) -> str:
    return f"{address}/pair?code={code}"


def spaced(code: str) -> str:
    return f"{code[:4]} {code[4:]}"


@blueprint.get("/api/pairing")
def invitation() -> dict[str, Any]:
    keys = table().store.keys.current()
    ours = [reach.plain_url(host) for host in reach.hosts()]
    play, watch = link(ours[0], keys.code), link(ours[0], keys.watch_code)
    return {
        "code": spaced(keys.code),
        "watch_code": spaced(keys.watch_code),
        "addresses": ours,
        "link": play,
        "watch_link": watch,
        "qr": reach.qr_code(play),
        "watch_qr": reach.qr_code(watch),
        "host": g.role == Role.HOST,
    }


@blueprint.post("/api/pairing/reset")
@open_to(Role.HOST)
def reset() -> dict[str, Any]:
    table().store.keys.renew()
    table().screens.close_all()
    return invitation()


@blueprint.get("/awake")
@open_to(Role.WATCHER)
def awake() -> str:
    """Leads a tablet to the secure port, where a page may keep its screen on."""
    host, path = reach.asked_host(), request.args.get("page", "").lstrip("/")
    return render_template("awake.html", host=host, onward=f"{reach.secure_url(host)}/{path}")


@blueprint.get("/pair")
@open_to(Role.STRANGER)
def pair() -> ResponseReturnValue:
    typed = request.args.get("code", "")
    if not typed.strip():
        return redirect("/") if g.role >= Role.PLAYER else refusal(401, "")
    code = "".join(str(unicodedata.decimal(c)) for c in typed if c.isdecimal())
    keys = table().store.keys.current()
    earned = role_for(code, keys.code, keys.watch_code)
    if g.role < Role.PLAYER:
        limit = current_app.extensions["guess_limit"]
        if not limit.allow(request.remote_addr, right=earned != Role.STRANGER):
            abort(429, "Too many wrong codes. Wait a minute, then try again.")
        if earned == Role.STRANGER:
            abort(401, "That is not the code. Look for it where the scorekeeper was started.")
        g.role, g.token = earned, keys.token if earned == Role.PLAYER else keys.watch_token
    if earned == Role.WATCHER:
        return redirect("/watch")
    game_id = request.args.get("game", type=int)
    return redirect("/" if game_id is None else f"/tables/{game_id}")

"""A phone's browser as the camera: its invitation, its pages, and the frames that it sends."""

import time
from collections import deque
from hmac import compare_digest
from typing import Annotated, Any

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field, TypeAdapter

from scorekeeper.server import reach
from scorekeeper.server.access import Role, open_to
from scorekeeper.server.addresses import is_loopback
from scorekeeper.server.context import checked, table
from scorekeeper.server.errors import refusal
from scorekeeper.server.takeover import Standing, Takeover
from scorekeeper.table.camera.errors import CameraUnavailableError
from scorekeeper.table.camera.thread import CameraThread

MAX_FRAME_BYTES = 1_000_000
MAX_SIDE_PX = 1920
MAX_FRAMES_A_SECOND = 40
"""From all phones together. A page sends 15."""

_VOID = "This link is no longer valid. On the scorekeeper, tap Use a phone and scan the new code."

Side = Annotated[int, Field(ge=16, le=MAX_SIDE_PX)]


class Sender(BaseModel):
    page: str = Field(min_length=1, max_length=40)
    take: bool = False


class Capture(BaseModel):
    at: float = Field(ge=0, le=1e13)
    """Milliseconds on the page's own clock."""
    width: Side
    height: Side
    """The camera's picture, before any shrinking for slow Wi-Fi."""


_SENDER, _CAPTURE = TypeAdapter(Sender), TypeAdapter(Capture)


def blueprint(thread: CameraThread) -> Blueprint:
    routes = Blueprint("phone", __name__)
    takeover = Takeover()
    arrivals: deque[float] = deque(maxlen=MAX_FRAMES_A_SECOND)

    @routes.errorhandler(CameraUnavailableError)
    def unavailable(error: CameraUnavailableError) -> ResponseReturnValue:
        return refusal(503, str(error))

    @routes.get("/api/camera/phone")
    def invitation() -> dict[str, Any]:
        host, token = reach.hosts()[0], table().store.keys.current().camera_token
        link = f"{reach.plain_url(host)}/phone?token={token}"
        return {
            "link": link,
            "qr": reach.qr_code(link),
            "page": _camera_page(host, token),
            "reachable": not is_loopback(host),
        }

    @routes.get("/phone")
    @open_to(Role.STRANGER)
    def warning() -> str:
        host, token = reach.asked_host(), _valid(request.args.get("token"))
        return render_template("phone_warning.html", host=host, onward=_camera_page(host, token))

    @routes.get("/phone/camera")
    @open_to(Role.STRANGER)
    def camera_page() -> str:
        _valid(request.args.get("token"))
        return render_template("phone_camera.html")

    @routes.post("/api/camera/phone/frame")
    @open_to(Role.STRANGER)
    def frame() -> dict[str, Any]:
        """With no picture, the page only asks where it stands."""
        _valid(request.authorization.token if request.authorization else None)
        _limit_rate(arrivals)
        sender = checked(_SENDER, request.args.to_dict())
        jpeg, camera = _jpeg(), thread.camera()
        if jpeg:
            capture = checked(_CAPTURE, request.args.to_dict())
            if problem := camera.phone.fault_in(jpeg, (capture.width, capture.height)):
                abort(422, problem)
            if takeover.offer(sender.page, sender.take):
                camera.use_phone()
            if sender.page == takeover.holder:
                size = capture.width, capture.height
                camera.phone.push(jpeg, size, sender.page, capture.at / 1000)
        standing = takeover.standing(sender.page, camera.phone_in_use)
        return {"standing": standing, **(camera.marks() if standing is Standing.FILMING else {})}

    return routes


def _camera_page(host: str, token: str) -> str:
    return f"{reach.secure_url(host)}/phone/camera?token={token}"


def _valid(given: str | None) -> str:
    token = table().store.keys.current().camera_token
    if not compare_digest((given or "").encode(errors="replace"), token.encode()):
        abort(403, _VOID)
    return token


def _limit_rate(arrivals: deque[float]) -> None:
    now = time.monotonic()
    if len(arrivals) == arrivals.maxlen and now - arrivals[0] < 1:
        abort(429, f"At most {MAX_FRAMES_A_SECOND} frames a second are taken.")
    arrivals.append(now)


def _jpeg() -> bytes:
    if request.mimetype != "image/jpeg":
        abort(415, "Send the frame as image/jpeg.")
    if (request.content_length or 0) > MAX_FRAME_BYTES:
        abort(413, f"A frame can be at most {MAX_FRAME_BYTES // 1_000_000} MB.")
    request.max_content_length = MAX_FRAME_BYTES
    return request.get_data()

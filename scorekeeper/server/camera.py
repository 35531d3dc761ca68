"""The table set-up page, and the routes that work the camera."""

from typing import Annotated, Any

from flask import Blueprint, Response, abort, render_template, request
from pydantic import BaseModel, Field, StrictBool

from scorekeeper.server.context import body
from scorekeeper.table.camera.errors import CameraRefusalError, CameraUnavailableError
from scorekeeper.table.camera.thread import CameraThread

MAX_PHOTO_BYTES = 30_000_000

Answer = dict[str, Any]
Fraction = Annotated[float, Field(strict=True, ge=0, le=1)]
Corner = tuple[Fraction, Fraction]


class Pause(BaseModel):
    paused: StrictBool


class Choice(BaseModel):
    id: str


class Area(BaseModel):
    corners: tuple[Corner, Corner, Corner, Corner] | None


def blueprint(thread: CameraThread) -> Blueprint:
    routes = Blueprint("camera", __name__)
    camera = thread.camera

    @routes.errorhandler(CameraRefusalError)
    def refused(error: CameraRefusalError) -> tuple[Answer, int]:
        return {"error": str(error)}, 422

    @routes.errorhandler(CameraUnavailableError)
    def unavailable(error: CameraUnavailableError) -> tuple[Answer, int]:
        return {"error": str(error)}, 503

    @routes.get("/setup")
    def page() -> str:
        return render_template("setup.html")

    @routes.get("/api/camera")
    def describe() -> Answer:
        return camera().describe()

    @routes.get("/api/camera/picture")
    def picture() -> Response:
        jpeg = camera().picture() or abort(404, "The camera has no picture.")
        return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "no-store"})

    @routes.post("/api/camera/pause")
    def pause() -> Answer:
        camera().loop.pause(body(Pause).paused)
        return describe()

    @routes.post("/api/camera/source")
    def choose() -> Answer:
        camera().choose(body(Choice).id)
        return describe()

    @routes.post("/api/camera/area")
    def set_area() -> Answer:
        camera().set_area(body(Area).corners)
        return describe()

    @routes.post("/api/camera/test")
    def start_test() -> Answer:
        camera().start_test()
        return describe()

    @routes.post("/api/camera/done")
    def finish_set_up() -> Answer:
        camera().finish_set_up()
        return describe()

    @routes.post("/api/camera/demo/throw")
    def throw_demo_dice() -> Answer:
        camera().throw_demo_dice()
        return describe()

    @routes.post("/api/camera/photo")
    def photo() -> Answer:
        # No other site can make a browser send this type without asking first.
        if not request.mimetype.startswith(("application/octet-stream", "image/")):
            abort(415, "Send the photo itself, as application/octet-stream or an image type.")
        if (request.content_length or 0) > MAX_PHOTO_BYTES:
            abort(413, f"That photo is over {MAX_PHOTO_BYTES // 1_000_000} MB.")
        request.max_content_length = MAX_PHOTO_BYTES
        return camera().read_photo(request.stream)

    return routes

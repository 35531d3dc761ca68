"""The table set-up page, and the routes that work the camera."""

from typing import Annotated, Any

from flask import Blueprint, Response, abort, g, render_template, request
from pydantic import BaseModel, Field, StrictBool

from scorekeeper.server.access import Role, open_to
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


class NetworkAddress(BaseModel):
    address: str = Field(max_length=2000)
    user: str = Field("", max_length=200)
    password: str = Field("", max_length=200)


class Logo(BaseModel):
    face: Annotated[int, Field(strict=True, ge=1, le=6)] | None


class SetUpPage(BaseModel):
    open: StrictBool
    page: str | None = Field(None, max_length=40)


class Record(BaseModel):
    on: StrictBool


def blueprint(thread: CameraThread) -> Blueprint:
    routes = Blueprint("camera", __name__)
    camera = thread.camera

    @routes.errorhandler(CameraRefusalError)
    def refused(error: CameraRefusalError) -> tuple[Answer, int]:
        return {"error": str(error)}, 422

    @routes.errorhandler(CameraUnavailableError)
    def unavailable(error: CameraUnavailableError) -> tuple[Answer, int]:
        return {"error": str(error)}, 503

    @routes.app_context_processor
    def recording() -> Answer:
        return {"recording": thread.recording}

    @routes.get("/setup")
    def page() -> str:
        return render_template("setup.html", on_this_machine=g.role == Role.HOST)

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

    # Only the machine itself may name an address, or the Wi-Fi could aim the server's requests.
    @routes.post("/api/camera/network")
    @open_to(Role.HOST)
    def add_network_camera() -> Answer:
        given = body(NetworkAddress)
        camera().add_network_camera(given.address, given.user, given.password)
        return describe()

    @routes.post("/api/camera/network/forget")
    @open_to(Role.HOST)
    def forget_network_camera() -> Answer:
        camera().forget_network_camera(body(Choice).id)
        return describe()

    @routes.post("/api/camera/logo")
    def set_logo() -> Answer:
        camera().set_logo(body(Logo).face)
        return describe()

    @routes.post("/api/camera/record")
    def record() -> Answer:
        camera().record(body(Record).on)
        return describe()

    @routes.post("/api/camera/setup")
    def set_up_page() -> Answer:
        told = body(SetUpPage)
        camera().set_up_page(told.page, told.open)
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
        return camera().pictures.read_photo(request.stream)

    return routes

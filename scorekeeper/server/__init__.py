"""The web server: one small blueprint for each concern."""

import mimetypes
from typing import TYPE_CHECKING

from flask import Flask

from scorekeeper.resources import WEB_DIR
from scorekeeper.server import (
    access,
    club,
    errors,
    events,
    exports,
    games,
    odds,
    pages,
    pairing,
    phone,
    review,
    rules,
    standings,
)
from scorekeeper.server import camera as camera_routes
from scorekeeper.server.addresses import EVERY_ADDRESS
from scorekeeper.server.context import MAX_BODY_BYTES
from scorekeeper.server.guess_limit import GuessLimit
from scorekeeper.table.solver import Solver
from scorekeeper.table.table import Table

if TYPE_CHECKING:
    from scorekeeper.table.camera.thread import CameraThread

# Some Windows PCs call scripts text/plain, and browsers then refuse to run them as modules.
mimetypes.add_type("text/javascript", ".js")


def create_app(table: Table, camera: "CameraThread | None" = None) -> Flask:
    app = Flask(__name__, template_folder=WEB_DIR / "templates", static_folder=WEB_DIR / "static")
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_BODY_BYTES, LISTENING_ON=EVERY_ADDRESS[0], PORTS={"http": 80}
    )
    app.extensions.update(table=table, guess_limit=GuessLimit(), solver=Solver(table.store.solved))
    about_games = club, events, exports, games, odds, review, rules, standings
    for concern in (access, errors, pages, pairing, *about_games):
        app.register_blueprint(concern.blueprint)
    if camera:
        app.register_blueprint(camera_routes.blueprint(camera))
        app.register_blueprint(phone.blueprint(camera))
    return app

"""The state of a game as server-sent events."""

import time
from collections.abc import Iterator

from flask import Blueprint, Response

from scorekeeper.server.access import Role, open_to
from scorekeeper.server.context import table
from scorekeeper.table.screens import Screen

blueprint = Blueprint("events", __name__)

HEARTBEAT_SECONDS = 5
RECONNECT_MS = 250
# A stream holds a thread, and waitress never drops a client that has stopped reading. So each
# stream ends by itself, and well before waitress's 16 MB buffer would block that thread.
STREAM_SECONDS = 60
STREAM_BYTES = 8 * 1024 * 1024


@blueprint.get("/api/games/<int:game_id>/events")
@open_to(Role.WATCHER)
def events(game_id: int) -> Response:
    screen, screens = table().watch(game_id), table().screens
    response = Response(_stream(screen), mimetype="text/event-stream")
    response.call_on_close(lambda: screens.remove(screen))
    return response


def _stream(screen: Screen) -> Iterator[str]:
    until, sent = time.monotonic() + STREAM_SECONDS, 0
    opening = f"retry: {RECONNECT_MS}\n"
    while time.monotonic() < until and sent < STREAM_BYTES:
        text = "".join(f"data: {state}\n\n" for state in screen.wait(HEARTBEAT_SECONDS))
        if text or not screen.ended:
            yield opening + (text or "event: heartbeat\ndata: {}\n\n")
        opening, sent = "", sent + len(text)
        if screen.ended == "gone":
            yield "event: gone\ndata: {}\n\n"
        if screen.ended:
            return

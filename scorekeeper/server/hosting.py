"""Runs the app under waitress, sized for long-lived event streams."""

import json
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask

from scorekeeper.server.errors import TOO_LARGE
from scorekeeper.table.screens import MAX_SCREENS

MAX_UPLOAD_BYTES = 32 * 1024 * 1024
_SPARE_THREADS = 12
_CONNECTIONS = 400  # Windows can watch 512 sockets at once
_STOP_SECONDS = 0.5


class _JsonErrorTask(ErrorTask):
    """Gives waitress's own refusals, made before the app is called, the shape of ours."""

    def execute(self) -> None:
        error: Any = self.request.error  # type: ignore[attr-defined]
        sentence = TOO_LARGE if error.code == 413 else f"The request is malformed: {error.body}."
        content = json.dumps({"error": sentence}).encode()
        self.status = f"{error.code} {error.reason}"
        self.response_headers = [("Content-Type", "application/json"), ("Connection", "close")]
        self.close_on_finish, self.content_length = True, len(content)
        self.write(content)


class _Channel(HTTPChannel):
    error_task_class = _JsonErrorTask


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family)


@contextmanager
def hosting(app: Flask, listener: socket.socket) -> Iterator[None]:
    """Serves in the background while the block runs."""
    sockets: dict[int, Any] = {}
    server: Any = create_server(
        app,
        sockets,
        sockets=[listener],
        threads=MAX_SCREENS + _SPARE_THREADS,
        connection_limit=_CONNECTIONS,
        max_request_body_size=MAX_UPLOAD_BYTES,
        max_request_header_size=32 * 1024,
        channel_timeout=30,
        cleanup_interval=10,
        ident="scorekeeper",
    )
    server.channel_class = _Channel
    loop = threading.Thread(target=server.run, name="http", daemon=True)
    loop.start()
    try:
        yield
    finally:
        server.accepting = False
        app.extensions["table"].screens.close_all()
        server.task_dispatcher.shutdown(timeout=_STOP_SECONDS)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        loop.join(_STOP_SECONDS)

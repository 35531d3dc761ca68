"""Runs the app under waitress, on plain and on secure ports, sized for long-lived event streams.

waitress reads and writes every connection from one thread, and hands only whole requests to its
pool. So a connection that stalls, even within a TLS handshake, occupies nothing but its socket.
"""

import json
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import TcpWSGIServer
from waitress.task import ErrorTask, ThreadedTaskDispatcher

from scorekeeper.server.errors import TOO_LARGE
from scorekeeper.table.screens import MAX_SCREENS

MAX_UPLOAD_BYTES = 32 * 1024 * 1024
MAX_CONNECTIONS = 180
"""On both ports together. macOS lets a process have 256 files open, and Windows watch 512."""

_SPARE_THREADS = 12
_STACK_BYTES = 1 << 20  # the usual 8 MB each would fill a small computer's memory cap
_STOP_SECONDS = 0.5
_NOT_NOW = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)
_SETTINGS = {
    "connection_limit": MAX_CONNECTIONS + 20,  # reached only if all of them are being answered
    "max_request_body_size": MAX_UPLOAD_BYTES,
    "max_request_header_size": 32 * 1024,
    "recv_bytes": 64 * 1024,  # over a TLS record, or its rest would wait unseen inside OpenSSL
    "channel_timeout": 30,
    "cleanup_interval": 10,
    "log_socket_errors": False,  # every browser hangs up once, to warn of the certificate
    "ident": "scorekeeper",
}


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
    """A TLS socket that is ready may still have nothing to give, and takes one thread at a time."""

    error_task_class = _JsonErrorTask

    def handle_read(self) -> None:
        try:
            with self.outbuf_lock:
                data = self.recv(self.adj.recv_bytes)
        except _NOT_NOW:
            return
        except OSError:
            self.handle_close()
        else:
            self.last_activity = time.time()
            self.received(data)

    def send(self, data: bytes, do_close: bool = True) -> int:
        try:
            with self.outbuf_lock:
                return super().send(data, do_close)
        except _NOT_NOW:
            return 0


class _Port(TcpWSGIServer):
    channel_class = _Channel

    def handle_accept(self) -> None:
        """A newcomer never waits for room: the connection that has been quiet longest makes way."""
        channels = [each for each in self._map.values() if isinstance(each, _Channel)]  # type: ignore[attr-defined]
        idle = [channel for channel in channels if not channel.requests]
        if len(channels) >= MAX_CONNECTIONS and idle:
            min(idle, key=lambda channel: channel.last_activity).handle_close()
        super().handle_accept()


def listen(host: str, port: int, tls: ssl.SSLContext | None = None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    if tls is None:
        return listener
    return tls.wrap_socket(listener, server_side=True, do_handshake_on_connect=False)


def _start_pool() -> ThreadedTaskDispatcher:
    pool, usual = ThreadedTaskDispatcher(), threading.stack_size(_STACK_BYTES)
    pool.set_thread_count(MAX_SCREENS + _SPARE_THREADS)
    threading.stack_size(usual)
    return pool


@contextmanager
def hosting(app: Flask, *listeners: socket.socket) -> Iterator[None]:
    """Serves in the background while the block runs."""
    sockets: dict[int, Any] = {}
    pool = _start_pool()
    ports: list[Any] = []
    for listener in listeners:
        scheme = "https" if isinstance(listener, ssl.SSLSocket) else "http"
        app.config["PORTS"][scheme] = listener.getsockname()[1]
        options: dict[str, Any] = {**_SETTINGS, "url_scheme": scheme, "bind_socket": False}
        ports.append(_Port(app, sockets, _sock=listener, dispatcher=pool, **options))
    loop = threading.Thread(target=ports[0].run, name="http", daemon=True)
    loop.start()
    try:
        yield
    finally:
        for port in ports:
            port.accepting = False
        app.extensions["table"].screens.close_all()
        app.extensions["solver"].close()
        pool.shutdown(timeout=_STOP_SECONDS)  # type: ignore[arg-type]
        # A loop that is already awake may close the trigger before it is pulled.
        with suppress(OSError):
            ports[0].trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        loop.join(_STOP_SECONDS)

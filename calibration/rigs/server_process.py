"""A real `scorekeeper serve` on a loopback port, for benchmarks and tests to drive."""

import json
import re
import selectors
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
PATIENCE_SECONDS = 60
PROGRAM = (sys.executable, "-m", "scorekeeper")


def serve_command(
    data_dir: Path,
    camera: str = "none",
    port: int = 0,
    program: Sequence[str] = PROGRAM,
    secure_port: int = 0,
) -> list[str]:
    options = {"--camera": camera, "--host": HOST, "--port": port, "--data-dir": data_dir}
    options["--secure-port"] = secure_port
    return [*program, "serve", "--no-browser", *(f"{k}={v}" for k, v in options.items())]


@dataclass(frozen=True)
class Client:
    port: int

    def request(self, path: str, body: object = None) -> tuple[int, bytes]:
        """A GET, or a POST of `body`: bytes as they are, and anything else as JSON."""
        with closing(HTTPConnection(HOST, self.port, PATIENCE_SECONDS)) as connection:
            if body is None:
                connection.request("GET", path)
            elif isinstance(body, bytes):
                connection.request("POST", path, body, {"Content-Type": "application/octet-stream"})
            else:
                content = json.dumps(body).encode()
                connection.request("POST", path, content, {"Content-Type": "application/json"})
            answer = connection.getresponse()
            return answer.status, answer.read()

    def json(self, path: str, body: object = None) -> Any:
        status, content = self.request(path, body)
        if status >= 300:
            raise RuntimeError(f"{path} answered {status}: {content!r}")
        return json.loads(content)

    def timed(self, path: str, body: object = None) -> float:
        """The round trip, in milliseconds."""
        began = time.perf_counter()
        status, _ = self.request(path, body)
        if status != 200:
            raise RuntimeError(f"{path} answered {status}.")
        return 1000 * (time.perf_counter() - began)

    def open_stream(self, game_id: int) -> socket.socket:
        """Asks for a game's events, and leaves reading them to the caller."""
        stream = socket.create_connection((HOST, self.port), PATIENCE_SECONDS)
        stream.sendall(f"GET /api/games/{game_id}/events HTTP/1.1\r\nHost: {HOST}\r\n\r\n".encode())
        return stream


@dataclass(frozen=True)
class Server(Client):
    process: subprocess.Popen[str]


@contextmanager
def running(
    data_dir: Path, camera: str = "none", program: Sequence[str] = PROGRAM, secure_port: int = 0
) -> Iterator[Server]:
    command = serve_command(data_dir, camera, program=program, secure_port=secure_port)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as p:
        try:
            assert p.stdout
            found = re.search(r":(\d+)$", p.stdout.readline())
            if not found:
                raise RuntimeError("The server did not start.")
            yield Server(int(found[1]), p)
        finally:
            p.kill()


@contextmanager
def in_background(work: Callable[[], object], every_seconds: float = 0) -> Iterator[None]:
    stop = threading.Event()

    def loop() -> None:
        while not stop.wait(every_seconds):
            work()

    thread = threading.Thread(target=loop)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def reading(streams: list[socket.socket]) -> Callable[[], None]:
    selector = selectors.DefaultSelector()
    for index, stream in enumerate(streams):
        selector.register(stream, selectors.EVENT_READ, index)

    def read() -> None:
        for key, _ in selector.select(0.1):
            if not streams[key.data].recv(1 << 16):
                selector.unregister(key.fileobj)

    return read

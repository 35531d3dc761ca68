"""The real command, in a process of its own."""

import signal
import subprocess
from contextlib import ExitStack
from io import BytesIO

import pytest
from PIL import Image

from calibration.kills import survive
from calibration.rigs.server_process import HOST, PATIENCE_SECONDS, running, serve_command
from scorekeeper.cli import serve
from scorekeeper.server.hosting import listen
from tests.cameras import eventually

resource = pytest.importorskip("resource", reason="needs Unix signals and limits")

pytestmark = pytest.mark.slow

NEW_GAME = {"players": ["Ann", "Ben"]}


def test_a_killed_server_loses_nothing(data_dir):
    assert survive(3, data_dir)["restarts with the game intact"] == 3


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_abandoned_streams_stall_neither_play_nor_stopping(data_dir, stop):
    with running(data_dir) as server, ExitStack() as streams:
        server.json("/api/games", NEW_GAME)
        for _ in range(60):
            assert streams.enter_context(server.open_stream(1)).recv(15) == b"HTTP/1.1 200 OK"
        assert server.json("/api/games/1/actions", {"type": "pass"})["current"] == 1
        server.process.send_signal(stop)
        assert server.process.wait(PATIENCE_SECONDS / 3) == 0


def test_a_second_server_is_told_what_is_in_its_way(data_dir, tmp_path):
    with running(data_dir) as server:
        for command, cause in (
            (serve_command(data_dir), "Another scorekeeper is already using"),
            (serve_command(tmp_path, port=server.port), f"Port {server.port} is already in use"),
        ):
            second = subprocess.run(command, capture_output=True, text=True, timeout=60)
            assert (second.returncode, second.stderr.startswith(f"Error: {cause}")) == (1, True)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_disk_that_takes_no_more_refuses_the_action_until_it_does(data_dir):
    with running(data_dir) as server:
        server.json("/api/games", NEW_GAME)
        limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
        status, answer = server.request("/api/games/1/actions", {"type": "pass"})
        assert (status, b"nothing was changed" in answer) == (507, True)
        assert server.json("/api/games/1")["revision"] == 0
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        server.json("/api/games/1/actions", {"type": "total", "points": 500})
    with running(data_dir) as server:
        state = server.json("/api/games/1")
    assert (state["revision"], state["players"][0]["total"]) == (1, 500)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_500_mb_hold_the_camera_and_a_64_megapixel_photo(data_dir, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    Image.new("RGB", (9248, 6936)).save(photo := BytesIO(), "JPEG")
    with running(data_dir, camera="demo") as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (500_000_000, 500_000_000))
        server.json("/api/games", NEW_GAME)
        eventually(lambda: server.json("/api/games/1")["camera"]["status"] == "ready")
        status, answer = server.request("/api/camera/photo", photo.getvalue())
        assert (status, b"No dice were found" in answer) == (422, True), answer
        assert server.json("/api/games/1/actions", {"type": "pass"})["current"] == 1


def test_the_table_runs_without_https_when_its_port_is_taken(data_dir):
    with (
        listen(HOST, 0) as taken,
        running(data_dir, secure_port=taken.getsockname()[1]) as server,
    ):
        assert server.json("/api/games", NEW_GAME)["id"] == 1
        status, answer = server.request("/api/camera/phone")
    assert (status, b"HTTPS, which did not start" in answer) == (422, True)


def test_the_secure_port_is_the_first_free_one(data_dir, monkeypatch):
    data_dir.mkdir()
    with listen(HOST, 0) as taken:
        monkeypatch.setattr(serve, "SECURE_PORTS", (taken.getsockname()[1], 0))
        with serve._secure_listener(HOST, None, data_dir) as listener:
            assert listener.getsockname() != taken.getsockname()

"""The real command, with a camera that lets it down."""

import os
import socket
import subprocess
import sys

import pytest

from calibration.rigs.server_process import running, serve_command
from tests.cameras import PATIENCE_S, eventually

pytestmark = pytest.mark.slow


def start_game(server):
    return f"/api/games/{server.json('/api/games', {'players': ['Ann', 'Ben']})['id']}"


def total_after_a_turn(server, game):
    return server.json(f"{game}/actions", {"type": "total", "points": 650})["players"][0]["total"]


@pytest.mark.parametrize("library", ["cv2", "onnxruntime"])
def test_manual_scoring_works_when_a_library_does_not_load(library, tmp_path, monkeypatch, capfd):
    (tmp_path / f"{library}.py").write_text("raise ImportError('built for another computer')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with running(tmp_path / "data", camera="demo") as server:
        game = start_game(server)
        eventually(lambda: "by hand" in server.json(game)["camera"]["message"])
        assert total_after_a_turn(server, game) == 650
        assert server.request("/setup")[0] == 200
    assert "built for another computer" in capfd.readouterr().err

    doctor = [sys.executable, "-m", "scorekeeper", "doctor", f"--data-dir={tmp_path / 'data'}"]
    report = subprocess.run([*doctor, "--port=0"], capture_output=True, text=True, check=False)
    assert report.returncode == 1
    assert "built for another computer" in report.stdout


def test_a_camera_that_never_answers_holds_up_neither_play_nor_stopping(data_dir, capfd):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(PATIENCE_S)
        address = f"rtsp://ann:hunter2@127.0.0.1:{silent.getsockname()[1]}/stream"
        with running(data_dir, camera=address) as server, silent.accept()[0]:
            assert total_after_a_turn(server, start_game(server)) == 650
            assert b"hunter2" not in server.request("/api/camera")[1]
            server.process.terminate()
            assert server.process.wait(PATIENCE_S) == 0
    assert "hunter2" not in capfd.readouterr().err


def test_a_profile_from_a_newer_version_stops_the_start(data_dir):
    data_dir.mkdir()
    (data_dir / "table.json").write_text('{"version": 99}')
    done = subprocess.run(serve_command(data_dir), capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert "table.json is from a newer version" in done.stderr

import socketserver
import subprocess
import sys
import threading
import traceback
from base64 import b64encode
from hashlib import md5
from itertools import islice
from threading import Event
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from scorekeeper.vision.cameras import network
from scorekeeper.vision.cameras.backends import asked_for
from scorekeeper.vision.cameras.network import NetworkCamera
from scorekeeper.vision.cameras.source import CameraError
from tests.cameras import phone

SECRET = "hunter2"


def shapes(address):
    return [shot.frame.shape for shot in islice(NetworkCamera(address).shots(Event()), 2)]


def complaint(address):
    """What a user is told, having checked that nothing on the way holds the password."""
    camera = NetworkCamera(address)
    with pytest.raises(CameraError) as caught:
        list(camera.shots(Event()))
    assert SECRET not in camera.name + "".join(traceback.format_exception(caught.value))
    return str(caught.value)


@pytest.mark.parametrize("path", ["/video", "/shot.jpg"])
def test_a_phone_streams_or_gives_snapshots_and_no_proxy_is_asked(path, monkeypatch):
    with phone() as proxy, phone() as camera:
        monkeypatch.setenv("http_proxy", f"http://{proxy.host}")
        monkeypatch.setenv("no_proxy", "")
        assert shapes(f"http://{camera.host}{path}") == [(48, 64, 3)] * 2
        assert not proxy.logins


@pytest.mark.parametrize(("typed", "meant"), [("p@ss:1", "p@ss:1"), ("a%2Fb%23", "a/b#")])
def test_a_password_is_sent_as_meant(typed, meant):
    with phone() as camera:
        camera.accepts = f"Basic {b64encode(f'ann:{meant}'.encode()).decode()}".__eq__
        assert len(shapes(f"http://ann:{typed}@{camera.host}/video")) == 2


def test_a_camera_that_asks_for_a_digest_login_gets_one():
    def digest(*parts):
        return md5(":".join(parts).encode()).hexdigest()

    right = digest(digest("ann", "phone", SECRET), "once", digest("GET", "/video"))
    with phone() as camera:
        camera.challenge = 'Digest realm="phone", nonce="once"'
        camera.accepts = lambda login: (
            login.startswith("Digest")
            and parse_keqv_list(parse_http_list(login))["response"] == right
        )
        assert len(shapes(f"http://ann:{SECRET}@{camera.host}/video")) == 2
        assert "name and password" in complaint(f"http://ann:not{SECRET}@{camera.host}/video")


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/", "web page"), (f"/cam?pwd={SECRET}", "error 404"), (f"/é {SECRET}", "error 404")],
)
def test_a_wrong_address_is_explained(path, cause):
    with phone() as camera:
        assert cause in complaint(f"http://ann:{SECRET}@{camera.host}{path}")


def test_a_wrong_password_is_explained():
    with phone() as camera:
        camera.accepts = lambda _: False
        assert "name and password" in complaint(f"http://ann:{SECRET}@{camera.host}/video")


def test_an_app_that_is_not_running_is_explained():
    with phone() as camera:
        address = f"http://ann:{SECRET}@{camera.host}/video"
    assert f"{camera.host} sends no picture" in complaint(address)


@pytest.mark.parametrize(
    "address",
    [
        f"http://ann:{SECRET}/x@127.0.0.1/video",
        f"http://ann:1#{SECRET}@127.0.0.1/video",
        f"rtsp://ann:{SECRET}[@127.0.0.1/video",
        f"http://ann:{SECRET}",
        f"ftp://ann:{SECRET}@127.0.0.1/video",
        f"ann:{SECRET}@127.0.0.1/video",
    ],
)
def test_an_address_that_cannot_be_taken_apart_is_not_repeated(address):
    assert "should look like" in complaint(address)


def test_an_intel_mac_says_that_it_cannot_play_rtsp_and_still_plays_mjpeg(monkeypatch):
    monkeypatch.setattr(network, "BACKENDS", asked_for("darwin", "x86_64"))
    with phone() as camera:
        assert "Intel Mac" in complaint(f"rtsp://ann:{SECRET}@{camera.host}/stream")
        assert len(shapes(camera.url)) == 2


def test_a_password_in_the_path_is_kept_out_of_the_log(caplog):
    caplog.set_level("INFO")
    with phone() as camera:
        complaint(f"http://{camera.host}/cam?pwd={SECRET}")
    assert SECRET not in caplog.text


@pytest.mark.slow
def test_ffmpeg_and_opencv_print_nothing_about_a_stream_that_refuses_us():
    requests = []

    class Refusal(socketserver.BaseRequestHandler):
        def handle(self):
            requests.append(self.request.recv(4096))
            self.request.sendall(b"RTSP/1.0 404 Not Found\r\nCSeq: 1\r\n\r\n")

    script = """
import sys
from scorekeeper.vision.cameras.find import shots
try:
    next(shots(sys.argv[1]))
except Exception as error:
    print(error)
"""
    with socketserver.TCPServer(("127.0.0.1", 0), Refusal) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        host = f"127.0.0.1:{server.server_address[1]}"
        command = [sys.executable, "-c", script, f"rtsp://ann:{SECRET}@{host}/pwd={SECRET}"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert requests[0].startswith(b"OPTIONS")
    assert done.stdout.startswith(f"Network camera {host} sends no picture.")
    assert (done.stdout.count("\n"), done.stderr) == (1, "")

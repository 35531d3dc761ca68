"""Stand-ins for cameras: a phone's MJPEG app on loopback, rpicam-vid, and a video file."""

import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

from calibration.rigs.lockstep import Lockstep
from scorekeeper.cli.wiring import build_camera
from scorekeeper.simulation.stage import Stage
from scorekeeper.simulation.tabletop import Tabletop
from scorekeeper.table.camera import set_up
from scorekeeper.table.camera import thread as camera_thread
from scorekeeper.vision.cameras import attached, feed
from scorekeeper.vision.cameras.source import LOOKS_PER_SECOND, Shot

PATIENCE_S = 30


def eventually(condition):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


class FilmClock:
    """Stands in for `time`. It runs only while a `Webcam` films, so no time-out depends on how
    busy this computer is."""

    def __init__(self):
        self.now = 0.0

    def monotonic(self):
        return self.now


@contextmanager
def running_camera(table, data_dir, monkeypatch, source="none"):
    """The real vision thread, blind to this computer's webcams and patient with a busy one."""
    monkeypatch.setattr(attached, "_devices", list)
    monkeypatch.setattr(feed, "RETRY_S", 0.01)
    clock = FilmClock()
    for timed in (feed, set_up):
        monkeypatch.setattr(timed, "time", clock)
    monkeypatch.setattr(camera_thread, "_LOAD_WAIT_S", PATIENCE_S)
    thread = build_camera(table, source, data_dir)
    thread.clock = clock
    thread.start()
    try:
        yield thread
    finally:
        thread.stop()


class Webcam(Lockstep):
    """Takes over a running camera, and films a simulated table for it."""

    def __init__(self, thread):
        super().__init__(thread.camera().loop)
        self.clock, rng = thread.clock, np.random.default_rng(1)
        self.tabletop = Tabletop(rng, Stage(rng, 960))
        self.show(then_wait_s=0.3)

    def show(self, then_wait_s):
        self.tabletop.wait(then_wait_s)
        for frame, at in self.tabletop.film(LOOKS_PER_SECOND):
            self.clock.now += 1 / LOOKS_PER_SECOND
            self.hand_over(Shot(frame, at))


def noise(seed=None):
    return np.random.default_rng(seed).integers(0, 256, (48, 64, 3), np.uint8)


def cut_short(picture, share=0.4):
    """As a cheap camera sends it: most is missing, but the end mark is there."""
    return picture[: int(len(picture) * share)] + b"\xff\xd9"


def jpeg(frame):
    return cv2.imencode(".jpg", frame)[1].tobytes()


def with_clock(frame, at):
    """As a camera stamps it, to the hundredth of a second."""
    text, font = f"2026-03-14 20:15:{at:05.2f}", cv2.FONT_HERSHEY_SIMPLEX
    return cv2.putText(frame.copy(), text, (10, len(frame) // 12), font, 0.9, (255, 255, 255), 2)


def noisy_black(like, at, spread=12):
    return np.random.default_rng(round(at * 100)).integers(0, 3 * spread, like.shape, np.uint8)


def write_video(path, frames, per_second):
    frames = list(frames)
    size = frames[0].shape[1::-1]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), per_second, size)
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


class Phone(BaseHTTPRequestHandler):
    """Sends `server.picture()`; a picture of None drops the connection."""

    def do_GET(self):
        self.server.logins.append(self.headers["Authorization"])
        if not self.server.accepts(self.headers["Authorization"] or ""):
            self.answer(401, "text/plain", {"WWW-Authenticate": self.server.challenge})
        elif self.path == "/":
            self.answer(200, "text/html")
        elif self.path == "/shot.jpg":
            self.answer(200, "image/jpeg")
            self.wfile.write(self.server.picture())
        elif self.path == "/video":
            self.answer(200, "multipart/x-mixed-replace; boundary=next")
            with suppress(OSError):
                while picture := self.server.picture():
                    self.wfile.write(b"--next\r\nContent-Type: image/jpeg\r\n\r\n%b\r\n" % picture)
                    time.sleep(1 / 30)
        else:
            self.answer(404, "text/plain")

    def answer(self, status, kind, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def phone(picture=lambda: jpeg(noise())):
    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as server:
        server.picture, server.logins = picture, []
        server.accepts, server.challenge = lambda _: True, 'Basic realm="phone"'
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}/video"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.picture = lambda: None
            server.shutdown()


def install_rpicam_vid(folder, monkeypatch, then, listing=""):
    """A program that notes its process id and options, and runs `then` with `send` to hand."""
    for index in range(2):
        (folder / f"{index}.jpg").write_bytes(jpeg(noise(index)))
    program = folder / "rpicam-vid"
    program.write_text(f"""#!{sys.executable}
import os, pathlib, sys, time
here = pathlib.Path(__file__).parent
if "--list-cameras" in sys.argv:
    sys.exit(print({listing!r}))
(here / "started").write_text(" ".join([str(os.getpid()), *sys.argv[1:]]))
def send(count):
    for index in range(count):
        sys.stdout.buffer.write((here / f"{{index % 2}}.jpg").read_bytes())
        sys.stdout.flush()
        time.sleep(1 / 15)
{then}
""")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))

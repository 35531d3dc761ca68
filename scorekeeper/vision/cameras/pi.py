"""The Raspberry Pi's ribbon-cable camera, which only its own programs can read."""

import re
import select
import shutil
import subprocess
import time
from collections.abc import Iterator
from threading import Event
from typing import IO

from scorekeeper.vision.cameras.mjpeg import CHUNK_BYTES, decode_newest, split_jpegs
from scorekeeper.vision.cameras.source import (
    HEIGHT,
    LOOKS_PER_SECOND,
    TIMEOUT_S,
    WIDTH,
    CameraError,
    Captures,
)

_PROGRAM = "rpicam-vid"
_OPTIONS = (
    f"-t 0 -n --codec mjpeg --quality 85 --width {WIDTH} --height {HEIGHT} "
    f"--framerate {LOOKS_PER_SECOND} --flush -o - "
    # Focus once, at the start. Left to itself it hunts after every hand.
    "--autofocus-mode auto"
)
_MODE = re.compile(r"(\d+)x(\d+) \[([\d.]+) fps - \(\d+, \d+\)/(\d+)x\d+ crop\]")
"""A sensor mode in `--list-cameras`: its size, its rate and the width of sensor that it uses."""
_POLL_S = 0.1


class PiCamera:
    name = "Raspberry Pi camera"
    live = True

    @staticmethod
    def installed() -> bool:
        return shutil.which(_PROGRAM) is not None

    def shots(self, stop: Event) -> Captures:
        if not self.installed():
            raise CameraError(
                f"The Raspberry Pi camera needs {_PROGRAM}: run sudo apt install rpicam-apps."
            )
        with subprocess.Popen(
            [_PROGRAM, *_OPTIONS.split(), *_whole_view()],
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            assert process.stdout is not None
            try:
                yield from decode_newest(split_jpegs(_chunks(process.stdout, stop)))
            finally:
                process.kill()
        raise CameraError(
            "The Raspberry Pi camera sends no picture. Check its ribbon cable, "
            "and that no other program is using it."
        )


def _whole_view() -> list[str]:
    """Asks for the smallest mode that spans the sensor. Unasked, 720p is cut from its middle."""
    try:
        listed = subprocess.run(
            [_PROGRAM, "--list-cameras"], capture_output=True, timeout=TIMEOUT_S, check=False
        )
    except subprocess.TimeoutExpired:
        return []
    first_camera = re.split(r"\n1 : ", (listed.stdout + listed.stderr).decode(errors="replace"))[0]
    modes = [
        (-int(span), int(width), int(height))
        for width, height, rate, span in _MODE.findall(first_camera)
        if float(rate) >= LOOKS_PER_SECOND and int(width) >= WIDTH
    ]
    return ["--mode", "{1}:{2}".format(*min(modes))] if modes else []


def _chunks(pipe: IO[bytes], stop: Event) -> Iterator[bytes]:
    """What comes down the pipe until it closes or falls silent."""
    heard = time.monotonic()
    while not stop.is_set() and time.monotonic() - heard < TIMEOUT_S:
        if select.select([pipe], [], [], _POLL_S)[0]:
            if not (chunk := pipe.read(CHUNK_BYTES)):
                return
            yield chunk
            heard = time.monotonic()

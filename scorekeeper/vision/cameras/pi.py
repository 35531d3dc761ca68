"""The Raspberry Pi's ribbon-cable camera, which only its own programs can read."""

import select
import shutil
import subprocess
import time
from collections.abc import Iterator
from threading import Event
from typing import IO

from scorekeeper.vision.cameras.mjpeg import CHUNK_BYTES, decode_wanted, split_jpegs
from scorekeeper.vision.cameras.source import (
    HEIGHT,
    LOOKS_PER_SECOND,
    TIMEOUT_S,
    WIDTH,
    CameraError,
    Shots,
)

_PROGRAM = "rpicam-vid"
_OPTIONS = (
    f"-t 0 -n --codec mjpeg --quality 85 --width {WIDTH} --height {HEIGHT} "
    f"--framerate {LOOKS_PER_SECOND} --flush -o -"
)
_POLL_S = 0.1


class PiCamera:
    name = "Raspberry Pi camera"
    live = True

    @staticmethod
    def installed() -> bool:
        return shutil.which(_PROGRAM) is not None

    def shots(self, stop: Event) -> Shots:
        if not self.installed():
            raise CameraError(
                f"The Raspberry Pi camera needs {_PROGRAM}: run sudo apt install rpicam-apps."
            )
        with subprocess.Popen(
            [_PROGRAM, *_OPTIONS.split()],
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            assert process.stdout is not None
            try:
                yield from decode_wanted(split_jpegs(_chunks(process.stdout, stop)))
            finally:
                process.kill()
        raise CameraError(
            "The Raspberry Pi camera sends no picture. Check its ribbon cable, "
            "and that no other program is using it."
        )


def _chunks(pipe: IO[bytes], stop: Event) -> Iterator[bytes]:
    """What comes down the pipe until it closes or falls silent."""
    heard = time.monotonic()
    while not stop.is_set() and time.monotonic() - heard < TIMEOUT_S:
        if select.select([pipe], [], [], _POLL_S)[0]:
            if not (chunk := pipe.read(CHUNK_BYTES)):
                return
            yield chunk
            heard = time.monotonic()

"""A Chromium whose camera plays a clip, in the part of a phone."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
from playwright.sync_api import Browser, Page

from calibration.rigs.tablet import FLAGS, find_chromium, open_tablet
from scorekeeper.vision.reading import Frame

CLIP_RATE = 30
"""Chromium plays a file of JPEGs at this many a second, in a loop."""
PHONE = (390, 720)


def write_clip(path: Path, frames: Iterable[Frame], per_second: int) -> Path:
    """The name must end in .mjpeg."""
    with path.open("wb") as clip:
        for frame in frames:
            clip.write(cv2.imencode(".jpg", frame)[1].tobytes() * (CLIP_RATE // per_second))
    return path


def launch_filming(beside: Browser, clip: Path) -> Browser:
    camera = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={clip}",
    ]
    return beside.browser_type.launch(executable_path=find_chromium(), args=[*FLAGS, *camera])


def open_phone(browser: Browser, port: int, **options: Any) -> Page:
    """One whose owner has waved the certificate through."""
    return open_tablet(browser, port, PHONE, ignore_https_errors=True, **options)

"""The doctor's checks that need OpenCV and onnxruntime."""

import time
from collections.abc import Iterator
from contextlib import closing

import numpy as np

from scorekeeper.cli.findings import Finding, Grade
from scorekeeper.resources import MODELS_DIR
from scorekeeper.simulation.stage import Stage
from scorekeeper.simulation.tabletop import Tabletop
from scorekeeper.vision.cameras.attached import attached_cameras
from scorekeeper.vision.cameras.feed import Feed
from scorekeeper.vision.cameras.find import find_source
from scorekeeper.vision.cameras.source import LOOKS_PER_SECOND, CameraError, Shot, Source
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.watcher import Watcher

_SAMPLE = [1, 2, 3, 4, 5, 6]
_OPENING_S = 25
_COUNTING_S = 2
_FEWEST_LOOKS = 7
"""Frames a second below which a quick throw may be missed."""


def reader() -> Iterator[Finding]:
    try:
        values, seconds = _watch_sample(Watcher(Reader(MODELS_DIR)))
    except Exception as error:  # onnxruntime's errors share no narrower class.
        words = f"They do not load from {MODELS_DIR} ({error}). Install the scorekeeper again."
        yield Finding(Grade.FAULT, "Models", words)
        return
    if values == _SAMPLE:
        yield Finding(Grade.OK, "Models", "They load, and read a simulated throw correctly.")
    else:
        words = f"They read a simulated {_SAMPLE} as {values}. Install the scorekeeper again."
        yield Finding(Grade.FAULT, "Models", words)
    words = f"{1000 * seconds:.0f} ms a frame during a throw"
    if seconds < 1 / _FEWEST_LOOKS:
        yield Finding(Grade.OK, "Reading speed", f"{words}, which is fast enough.")
    else:
        advice = "Close other programs; on a Pi, check the power supply and the cooling."
        yield Finding(Grade.NOTE, "Reading speed", f"{words}, so throws may be missed. {advice}")


def _watch_sample(watcher: Watcher) -> tuple[list[int], float]:
    """The values called for a rendered throw at 720p, and the mean time that a frame took."""
    rng = np.random.default_rng(0)
    table = Tabletop(rng, Stage(rng))
    table.wait(0.3)
    table.throw(dict(enumerate(_SAMPLE)))
    table.wait(1)
    values, seconds = [], []
    for frame, at in table.film(LOOKS_PER_SECOND):
        start = time.perf_counter()
        throw = watcher.step(frame, at).throw
        seconds.append(time.perf_counter() - start)
        if throw:
            values = throw.values
    return values, float(np.mean(seconds))


def cameras(source_text: str | None) -> Iterator[Finding]:
    if source_text in ("demo", "none", "phone"):
        yield Finding(Grade.OK, "Cameras", f"--camera {source_text} needs none here.")
    elif source_text:
        yield _try(find_source(source_text), if_dead=Grade.FAULT)
    elif attached := attached_cameras():
        yield from (_try(camera, if_dead=Grade.NOTE) for camera in attached)
    else:
        words = (
            "None found. Tap Use a phone in table set-up, or plug in a webcam. "
            "The demo, photos from the tablet and entering dice by hand work without one."
        )
        yield Finding(Grade.NOTE, "Cameras", words)


def _try(camera: Source, if_dead: Grade) -> Finding:
    with closing(Feed(camera)) as feed:
        try:
            first = next(_shots_within(feed, _OPENING_S), None)
            later = sum(1 for _ in _shots_within(feed, _COUNTING_S))
        except CameraError as error:
            return Finding(if_dead, "Cameras", str(error))
    if not first or not later:
        trouble = "is frozen, or its lens is covered" if first else "does not open"
        return Finding(if_dead, "Cameras", f"{camera.name} {trouble}. Try plugging it in again.")
    height, width = first.frame.shape[:2]
    rate = later / _COUNTING_S
    words = f"{camera.name} gives {width}x{height} at {rate:.0f} frames a second."
    if rate < _FEWEST_LOOKS:
        advice = "That is too few. Put on more light; on a phone, lower the resolution."
        return Finding(Grade.NOTE, "Cameras", f"{words} {advice}")
    return Finding(Grade.OK, "Cameras", words)


def _shots_within(feed: Feed, seconds: float) -> Iterator[Shot]:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if shot := feed.next(timeout_s=0.1):
            yield shot

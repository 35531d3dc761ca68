"""A phone as the camera: frames a second, a roll's way to the tablet, and the server's CPU.

Chromium films a rendered 720p game for a real server, over HTTPS on loopback, and a second
Chromium is the tablet. The same frames are then played to a server from an MP4 file. Linux only.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import click
import cv2
import numpy as np
from playwright.sync_api import Browser, Page

from calibration.rigs.phone import launch_filming, open_phone, write_clip
from calibration.rigs.server_process import HOST as LOOPBACK
from calibration.rigs.server_process import Server, running
from calibration.rigs.tablet import HOST, chromium, open_tablet
from scorekeeper.simulation.stage import Stage
from scorekeeper.simulation.tabletop import Tabletop
from scorekeeper.vision.cameras.source import HEIGHT, LOOKS_PER_SECOND, WIDTH
from scorekeeper.vision.reading import Frame

FRAMES_TARGET = 12
DELAY_TARGET_MS = 600
CPU_TARGET = 2

_LEAD_IN_S = 4
_REST_S = 2.5
_LAMP_PX = 8
"""A corner of the picture is white while thrown dice rest, so the phone can tell when they stop."""

_WATCH_PHONE = """() => {
  const [video, corner] = [document.querySelector("video"), new OffscreenCanvas(1, 1)];
  const pixels = corner.getContext("2d", { willReadFrequently: true });
  Object.assign(window, { rests: [], widths: [] });
  let lit = false;
  const look = (now, frame) => {
    pixels.drawImage(video, 2, 2, 2, 2, 0, 0, 1, 1);
    const white = pixels.getImageData(0, 0, 1, 1).data[1] > 128;
    if (white && !lit) rests.push(performance.timeOrigin + (frame.captureTime ?? now));
    lit = white;
    video.requestVideoFrameCallback(look);
  };
  video.requestVideoFrameCallback(look);
  const encode = HTMLCanvasElement.prototype.toDataURL;
  HTMLCanvasElement.prototype.toDataURL = function (...options) {
    widths.push(this.width);
    return encode.apply(this, options);
  };
}"""
_WATCH_TABLET = """(game) => {
  window.rolls = [];
  let revision = 0;
  new EventSource(`/api${game}/events`).onmessage = (event) => {
    const state = JSON.parse(event.data);
    const note = () => {
      rolls.push([Date.now(), state.turn.roll.toSorted()]);
      setTimeout(() => document.getElementById("bank").click(), 1000);
    };
    if (state.revision > revision && state.turn.roll) requestAnimationFrame(() => setTimeout(note));
    revision = state.revision;
  };
}"""


@dataclass(frozen=True)
class _Film:
    clip: Path
    video: Path
    rolls: list[list[int]]
    seconds: float


def _scene(rolls: list[list[int]], table: Tabletop[Stage]) -> Iterator[Frame]:
    def filmed(resting: bool) -> Iterator[Frame]:
        for frame, _ in table.film(LOOKS_PER_SECOND):
            frame[:_LAMP_PX, :_LAMP_PX] = 255 * resting
            yield frame

    table.wait(_LEAD_IN_S)
    for roll in rolls:
        table.throw(dict(enumerate(roll)))
        yield from filmed(resting=False)
        table.wait(_REST_S)
        yield from filmed(resting=True)
        table.lift(range(len(roll)))
        table.wait(0.5)
    yield from filmed(resting=False)


def _render(folder: Path, throws: int) -> _Film:
    """Each throw scores, so that the tablet can bank it."""
    rng = np.random.default_rng(0)
    rolls = [[1, 2, 3, 4, 4, int(other)] for other in rng.choice([1, 2, 3, 5, 6], throws)]
    table, video = Tabletop(rng, Stage(rng, WIDTH)), folder / "game.mp4"
    codec = cv2.VideoWriter.fourcc(*"mp4v")
    writer = cv2.VideoWriter(str(video), codec, LOOKS_PER_SECOND, (WIDTH, HEIGHT))

    def written_as_video() -> Iterator[Frame]:
        for frame in _scene(rolls, table):
            writer.write(frame)
            yield frame

    clip = write_clip(folder / "game.mjpeg", written_as_video(), LOOKS_PER_SECOND)
    writer.release()
    return _Film(clip, video, [sorted(roll) for roll in rolls], table.time)


def _seat(browser: Browser, server: Server) -> Page:
    new = server.json("/api/games", {"players": ["Ann", "Ben"], "rules": "bone"})
    server.json("/api/camera/done", {})
    tablet = open_tablet(browser, server.port)
    tablet.goto(game := f"/games/{new['id']}")
    tablet.evaluate(_WATCH_TABLET, game)
    return tablet


def _cpu_share(server: Server, seconds: float) -> float:
    """Of one core, over so many seconds from now."""

    def used() -> float:
        fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    before = used()
    time.sleep(seconds)
    return (used() - before) / seconds


def _from_file(browser: Browser, film: _Film, folder: Path) -> float:
    with running(folder, str(film.video)) as server, closing(_seat(browser, server)):
        return _cpu_share(server, film.seconds)


def _from_phone(browser: Browser, film: _Film, folder: Path) -> tuple[float, float, list[float]]:
    """The server's share of a core, 720p frames a second, and each right roll's delay."""
    with (
        running(folder, "phone") as server,
        closing(_seat(browser, server)) as tablet,
        launch_filming(browser, film.clip) as filming,
    ):
        phone = open_phone(filming, server.port)
        phone.goto(server.json("/api/camera/phone")["page"].replace(LOOPBACK, HOST))
        phone.get_by_role("heading", name="This phone is the camera").wait_for()
        phone.evaluate(_WATCH_PHONE)
        cpu = _cpu_share(server, film.seconds)
        widths, rests = phone.evaluate("[widths, rests]")
        shown = tablet.evaluate("rolls")
    delays = [
        next((at - rest for at, dice in shown if dice == roll and at > rest), float("inf"))
        for roll, rest in zip(film.rolls, rests, strict=False)
    ]
    return cpu, widths.count(WIDTH) / film.seconds, [ms for ms in delays if ms < 1000 * _REST_S]


@click.command(help=__doc__)
@click.option("--throws", default=12, type=click.IntRange(1), show_default=True)
def main(throws: int) -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        film = _render(folder := Path(name), throws)
        cpu, rate, delays = _from_phone(browser, film, folder / "phone")
        baseline = _from_file(browser, film, folder / "file")
    click.echo(f"Frames at 720p: {rate:.1f} a second (target {FRAMES_TARGET})")
    click.echo(
        f"The server's CPU: {cpu:.0%} of a core, {cpu / baseline:.2f} times the file's "
        f"(target {CPU_TARGET})"
    )
    click.echo(f"Rolls shown rightly: {len(delays)} of {throws}")
    if delays:
        click.echo(
            f"From rest to the tablet: median {statistics.median(delays):.0f} ms, "
            f"slowest {max(delays):.0f} ms (target {DELAY_TARGET_MS})"
        )
    in_time = len(delays) == throws and max(delays) <= DELAY_TARGET_MS
    if not in_time or rate < FRAMES_TARGET or cpu > CPU_TARGET * baseline:
        raise click.ClickException("A target was missed.")


if __name__ == "__main__":
    main()

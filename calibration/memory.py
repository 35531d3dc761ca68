"""Does an evening at the table leave memory flat and small?

    python -m calibration.memory --hours 3

Games are played on rendered 720p video through the real camera loop, table, database and web
server, while a tablet follows the events and the picture. Frames are fed as fast as they are read.
They are rendered in another process, whose memory is not counted. Linux only.
"""

import multiprocessing
import resource
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median

import click
import numpy as np
from tqdm import tqdm

from calibration.rigs.lockstep import Lockstep
from calibration.rigs.server_process import HOST, Client
from scorekeeper.cli.wiring import build_camera
from scorekeeper.server import create_app
from scorekeeper.server.hosting import hosting, listen
from scorekeeper.store.store import Store
from scorekeeper.table.table import Table
from scorekeeper.vision.cameras.source import LOOKS_PER_SECOND, Shot
from scorekeeper.vision.reading import Frame

MOST_MB = 300
MOST_GROWTH = 1.05
"""The last quarter of the evening over the second. In the first, caches are still filling."""
FRAMES_A_PICTURE = 30
THINKING_S = 10
"""How long the dice lie still between throws."""


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def render(orders: Connection) -> None:
    """For each number of dice ordered, sends the frames of their throw and then None."""
    from scorekeeper.simulation.stage import Stage
    from scorekeeper.simulation.tabletop import DICE, Tabletop

    rng = np.random.default_rng(0)
    tabletop = Tabletop(rng, Stage(rng))
    while dice := orders.recv():
        tabletop.lift(DICE)
        tabletop.throw(dict(enumerate(rng.integers(1, 7, dice).tolist())))
        tabletop.wait(0.5)
        for frame, _ in tabletop.film(LOOKS_PER_SECOND):
            orders.send(frame)
        orders.send(None)


def film(renderer: Connection, dice: int) -> Iterator[Frame]:
    """A throw, and then a still table: its last frames, which differ by noise, over and over."""
    renderer.send(dice)
    still: deque[Frame] = deque(maxlen=2)
    while (frame := renderer.recv()) is not None:
        still.append(frame)
        yield frame
    for index in range(THINKING_S * LOOKS_PER_SECOND):
        yield still[index % len(still)].copy()


def play(table: Table, webcam: Lockstep, renderer: Connection, tablet: Client) -> Iterator[int]:
    """Plays game after game, one throw a turn, and after each gives the frames so far."""
    frames = 0
    while True:
        state = tablet.json("/api/games", {"players": ["Ann", "Ben", "Cy"], "rules": "bone"})
        game = f"/api/games/{state['id']}"
        while state["winner"] is None:
            for frame in film(renderer, table.dice_to_throw()):
                frames += 1
                webcam.hand_over(Shot(frame, frames / LOOKS_PER_SECOND))
                if frames % FRAMES_A_PICTURE == 0:
                    tablet.request("/api/camera/picture")
            yield frames
            with tablet.open_stream(state["id"]) as events:
                events.recv(1)
            state = tablet.json(game)
            while question := state["question"]:
                state = tablet.json(f"{game}/answer", {"choice": question["choices"][0]["id"]})
            if not state["bank"]["refusal"]:
                state = tablet.json(f"{game}/actions", {"type": "bank"})


def measure(data_dir: Path, frames_wanted: int) -> tuple[list[float], int]:
    """Resident megabytes after each throw, and the games begun."""
    processes = multiprocessing.get_context("spawn")
    renderer, orders = processes.Pipe()
    processes.Process(target=render, args=(orders,), daemon=True).start()
    with closing(Store(data_dir)) as store, listen(HOST, 0) as listener:
        table = Table(store)
        camera = build_camera(table, "none", data_dir)
        camera.start()
        webcam = Lockstep(camera.camera().loop)
        samples = []
        with (
            hosting(create_app(table, camera), listener),
            tqdm(total=frames_wanted, unit="frame", disable=None) as progress,
        ):
            for frames in play(table, webcam, renderer, Client(listener.getsockname()[1])):
                samples.append(resident_mb())
                progress.update(frames - progress.n)
                if frames >= frames_wanted:
                    break
        renderer.send(0)
        camera.stop()
        return samples, table.followed or 0


@click.command(help=__doc__)
@click.option("--hours", type=click.FloatRange(0.05), default=3.0, show_default=True)
def main(hours: float) -> None:
    frames = round(hours * 3600 * LOOKS_PER_SECOND)
    with tempfile.TemporaryDirectory() as folder:
        samples, games = measure(Path(folder), frames)
    quarters = [median(part) for part in np.array_split(samples, 4)]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    growth = quarters[3] / quarters[1]
    click.echo(f"{frames:,} frames, {len(samples)} throws, {games} games")
    click.echo(f"Resident MB by quarter: {', '.join(f'{mb:.1f}' for mb in quarters)}")
    click.echo(f"Last quarter over second: {growth:.3f} (at most {MOST_GROWTH})")
    click.echo(f"Peak: {peak:.0f} MB (under {MOST_MB})")
    if growth > MOST_GROWTH or peak >= MOST_MB:
        raise click.ClickException("Memory is over its target.")


if __name__ == "__main__":
    main()

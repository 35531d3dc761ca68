"""How long a tap on one tablet takes to show on another, and a waking tablet to catch up.

Both are Chromium pages on a real server, over loopback. A time runs until the page has laid out
and painted the change. It includes the write to disk, but not the delay of a real display.
"""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
from playwright.sync_api import Page

from calibration.rigs.server_process import Server, running
from calibration.rigs.tablet import chromium, open_tablet

PLAYERS = [f"Player {seat}" for seat in range(1, 9)]
TAP_TARGET_MS = 100
WAKE_TARGET_MS = 1000

_NOTE_TAPS = "addEventListener('touchend', () => { window.began = Date.now() }, true)"
_AWAIT_NEXT_TURN = """() => {
  window.shown = new Promise((resolve) => new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
  }).observe(document.getElementById("headline"), { childList: true }));
}"""
_SET_ASLEEP = """(asleep) => {
  window.began = Date.now();
  Object.defineProperty(document, "hidden", { value: asleep, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def _taps(first: Page, second: Page, samples: int) -> Iterator[float]:
    first.evaluate(_NOTE_TAPS)
    for sample in range(samples):
        second.evaluate(_AWAIT_NEXT_TURN)
        first.locator("#undo" if sample % 2 else "#pass").tap()
        yield second.evaluate("shown") - first.evaluate("began")


def _wakings(server: Server, path: str, page: Page, samples: int) -> Iterator[float]:
    for _ in range(samples):
        page.evaluate(_SET_ASLEEP, True)
        page.evaluate(_AWAIT_NEXT_TURN)
        server.json(f"/api{path}/actions", {"type": "pass"})
        page.evaluate(_SET_ASLEEP, False)
        yield page.evaluate("shown") - page.evaluate("began")


def _report(name: str, times: list[float], target_ms: int) -> bool:
    slow = statistics.quantiles(times, n=20)[-1]
    click.echo(
        f"{name}: median {statistics.median(times):.0f} ms, 95th percentile {slow:.0f} ms "
        f"(target {target_ms} ms, {len(times)} samples)"
    )
    return slow <= target_ms


@click.command(help=__doc__)
@click.option("--samples", default=60, type=click.IntRange(2), show_default=True)
def main(samples: int) -> None:
    with (
        tempfile.TemporaryDirectory() as data,
        running(Path(data)) as server,
        chromium() as browser,
    ):
        path = f"/games/{server.json('/api/games', {'players': PLAYERS})['id']}"
        first, second = (open_tablet(browser, server.port) for _ in range(2))
        for page in (first, second):
            with page.expect_response("**/events"):
                page.goto(path)
        taps = list(_taps(first, second, samples))
        wakings = list(_wakings(server, path, second, samples))
    met = [
        _report("Tap to second screen", taps, TAP_TARGET_MS),
        _report("Waking to current", wakings, WAKE_TARGET_MS),
    ]
    if not all(met):
        raise click.ClickException("A target was missed.")


if __name__ == "__main__":
    main()

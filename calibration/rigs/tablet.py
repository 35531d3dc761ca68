"""A real Chromium with a touch screen, which reaches the server as a tablet does."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from scorekeeper.server.addresses import local_name

# On localhost a browser would allow what it denies to a tablet on plain HTTP.
HOST = local_name()
TABLET = (1024, 768)
PATIENCE_MS = 30_000

# The shell is the same engine without a browser's windows around it, and takes a third less CPU.
_PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]

# This replaces Playwright's own list, so it repeats those of its entries that matter here.
_FEATURES_OFF = [
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "MediaRouter"),
    *("OptimizationHints", "NetworkTimeServiceQuerying", "PreconnectToSearch", "LensOverlay"),
    # Chromium would load two pages of its own for each window, and a process for each navigation.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "AimEnabled"),
    *("SpareRendererForSitePerProcess", "RenderDocument"),
]
FLAGS = [
    f"--disable-features={','.join(_FEATURES_OFF)}",
    "--force-prefers-reduced-motion",
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)


def open_tablet(
    browser: Browser, port: int, size: tuple[int, int] = TABLET, **options: Any
) -> Page:
    """A page on a device of its own, whose relative addresses lead to the server."""
    device = browser.new_context(
        base_url=f"http://{HOST}:{port}",
        viewport={"width": size[0], "height": size[1]},
        has_touch=True,
        reduced_motion="reduce",
        **options,
    )
    device.set_default_timeout(PATIENCE_MS)
    return device.new_page()

"""What every page must be, whatever it shows."""

from axe_playwright_python.sync_playwright import Axe

_SMALL_TARGETS = """() => [...document.querySelectorAll("button, a, input, select")]
  .filter((node) => node.checkVisibility())
  .filter((node) => Math.min(node.offsetWidth, node.offsetHeight) < 48)
  .map((node) => `${node.offsetWidth}x${node.offsetHeight} ${node.outerHTML.slice(0, 120)}`)"""


def assert_fits(page):
    """Every target takes a finger, and nothing sticks out at the side."""
    assert page.evaluate(_SMALL_TARGETS) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def assert_accessible(page):
    assert_fits(page)
    faults = [
        (fault["id"], [(node["target"], node["failureSummary"]) for node in fault["nodes"]])
        for fault in Axe().run(page).response["violations"]
        if fault["impact"] in ("serious", "critical")
    ]
    assert faults == []

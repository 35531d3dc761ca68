"""What every page must be, whatever it shows."""

from axe_playwright_python.sync_playwright import Axe

_SMALL_TARGETS = """() => [...document.querySelectorAll("button, a, input, select")]
  .filter((node) => node.checkVisibility())
  .filter((node) => Math.min(node.offsetWidth, node.offsetHeight) < 48)
  .map((node) => `${node.offsetWidth}x${node.offsetHeight} ${node.outerHTML.slice(0, 120)}`)"""

_CUT_OFF = """(nodes) => nodes.filter((node) => {
  const box = node.getBoundingClientRect();
  const frame = (node.closest("#tray, #totals li, #pad") ?? document.body).getBoundingClientRect();
  return !box.height || box.top < frame.top || box.bottom > Math.min(frame.bottom, innerHeight)
    || box.left < frame.left || box.right > frame.right;
}).map((node) => node.outerHTML)"""


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.evaluate("new Promise(requestAnimationFrame)")


def cut_off(page, selector):
    """Those of the selector's elements that are not wholly in view."""
    return page.locator(selector).evaluate_all(_CUT_OFF)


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

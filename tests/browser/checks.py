"""What every page must be, whatever it shows."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe

_SMALL_TARGETS = """() => [...document.querySelectorAll("button, a, input, select")]
  .filter((node) => node.checkVisibility())
  .filter((node) => Math.min(node.offsetWidth, node.offsetHeight) < 48)
  .map((node) => `${node.offsetWidth}x${node.offsetHeight} ${node.outerHTML.slice(0, 120)}`)"""

_SERIOUS_FAULTS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter((fault) => ["serious", "critical"].includes(fault.impact))
  .map(({ id, nodes }) => [id, nodes.map((node) => [node.target, node.failureSummary])])"""

_CUT_OFF = """(nodes) => nodes.filter((node) => {
  const box = node.getBoundingClientRect();
  const frame = (node.closest("#tray, #totals li, #pad") ?? document.body).getBoundingClientRect();
  return !box.height || box.top < frame.top || box.bottom > Math.min(frame.bottom, innerHeight)
    || box.left < frame.left || box.right > frame.right;
}).map((node) => node.outerHTML)"""


@contextmanager
def free_of_script_errors(page):
    """A script error or a breach of the security policy fails the test."""
    faults = []

    def on_error(error):
        faults.append(error.stack)

    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    page.on("pageerror", on_error)
    page.on("console", on_console)
    yield page
    page.remove_listener("pageerror", on_error)
    page.remove_listener("console", on_console)
    assert faults == [], faults


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.evaluate("new Promise(requestAnimationFrame)")


def cut_off(page, selector):
    """Those of the selector's elements that are not wholly in view."""
    return page.locator(selector).evaluate_all(_CUT_OFF)


def assert_fits(page):
    """Every target takes a finger, and nothing sticks out at the side."""
    small = page.evaluate(_SMALL_TARGETS)
    assert small == [], (page.url, small)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def assert_accessible(page):
    assert_fits(page)
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    faults = page.evaluate(_SERIOUS_FAULTS)
    assert faults == [], (page.url, faults)

"""One tablet for test after test, since opening a window costs more than most tests do."""

from contextlib import contextmanager, suppress

from playwright.sync_api import Error

from calibration.rigs.tablet import TABLET, open_tablet

# Whether two taps fall within a double tap's time would depend on this computer's speed. A click
# elsewhere parts them at once. Tests of double taps use the mouse.
_EVERY_TOUCH_IS_MEANT = "addEventListener('touchstart', () => document.body.click(), true)"
_WITHOUT_SCRIPTS = "/static/css/dice.css"


def open_device(browser, port, **options):
    page = open_tablet(browser, port, **options)
    page.add_init_script(_EVERY_TOUCH_IS_MEANT)
    return page


class SharedTablet:
    def __init__(self, browser, port):
        self.port, self._browser = port, browser
        self._page, self._spoilt = None, False

    @contextmanager
    def lent(self, monkeypatch):
        page, self._page = self._page or open_device(self._browser, self.port), None
        self._spoilt = False
        for part, name in _lasting(page):
            monkeypatch.setattr(part, name, self._spoiling(getattr(part, name)))
        try:
            yield page
        finally:
            # A page that was left on its way somewhere cannot be wiped.
            with suppress(Error):
                self._page = None if self._spoilt else _wiped(page)
            if self._page is None:
                page.context.close()

    def _spoiling(self, method):
        def noted(*arguments, **options):
            self._spoilt = True
            return method(*arguments, **options)

        return noted


def _lasting(page):
    """What these do cannot be undone, so the tablet is replaced after a test that uses one."""
    context = page.context
    return [
        (page.clock, "install"),
        (page, "add_init_script"),
        (context, "add_init_script"),
        (context, "new_page"),
    ]


def _wiped(page):
    page.context.set_offline(False)
    page.unroute_all(behavior="ignoreErrors")
    page.goto(_WITHOUT_SCRIPTS)
    page.evaluate("localStorage.clear(); sessionStorage.clear()")
    page.context.clear_cookies()
    page.emulate_media(media="null", color_scheme="light", reduced_motion="reduce")
    page.set_viewport_size({"width": TABLET[0], "height": TABLET[1]})
    return page

"""A game on a page, handled the way players handle it."""

from playwright.sync_api import expect

from calibration.rigs.tablet import PATIENCE_MS
from scorekeeper.vision.throws import FollowedDie, Throw

LONG_NAME = "Maximiliana Wolfeschlegelsteinhausen III"
AWKWARD_NAMES = ["<img src=x onerror=alert(1)>", "=SUM(A1)", "محمد", "Zoë 🎲", "</script>李"]

_CATCH_UP = """async ([revision, patience]) => {
  const { follow } = await import("/static/js/table/live.js");
  const offline = document.getElementById("offline");
  if (document.hidden || !navigator.onLine || !offline?.hidden) return;
  await new Promise((resolve, reject) => {
    follow((state) => state.revision >= revision && resolve());
    setTimeout(reject, patience, new Error("The page did not catch up."));
  });
}"""
_HOLD_ACTIONS = """() => {
  const released = new Promise((resolve) => { window.release = resolve });
  const send = fetch;
  window.fetch = async (path, options) => {
    if (path.endsWith("/actions")) await released;
    return send(path, options);
  };
}"""
# Offline, a tap will not land until the test goes on.
_TAP_ON_ITS_WAY = "body:has(#dock[aria-busy=true]):has(#offline[hidden])"


def names(count):
    return [LONG_NAME, *AWKWARD_NAMES, *(f"Player {seat}" for seat in range(7, 21))][:count]


def throw_of(*values, unclear=None):
    """A throw as the camera would report it; `unclear` is the place of a die in doubt."""
    dice = (
        FollowedDie(
            90 * at,
            90,
            40,
            tuple(float(face == value) for face in range(1, 7)),
            0.6 if at == unclear else 1,
            at,
        )
        for at, value in enumerate(values)
    )
    return Throw(0.0, tuple(dice))


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def tap(within, name):
    button(within, name).tap()


def dialog(page):
    return page.get_by_role("dialog").last


def take_photo(page, content):
    with page.expect_file_chooser() as chooser:
        tap(page, "Photo")
    chooser.value.set_files({"name": "roll.jpg", "mimeType": "image/jpeg", "buffer": content})


def hold_actions(page):
    """A slow network: no action reaches the server until the function given back is called.

    The page's clock stands still, so that a busy machine cannot turn slow into stalled.
    """
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    page.evaluate(_HOLD_ACTIONS)
    return lambda: page.evaluate("release()")


class Playing:
    """Reading or changing the game first waits for the page's taps to land, and a change then
    waits for the page to show it. `stored` and `unseen` do not, for a page that is cut off."""

    def __init__(self, page, client, players=("Ann", "Ben"), rules="bone", **more):
        self.page, self._client = page, client
        created = client.post("/api/games", json={"players": players, "rules": rules, **more})
        self.path = f"/games/{created.json['id']}"

    def open(self):
        self.page.goto(self.path)
        return self

    @property
    def stored(self):
        return self._client.get(f"/api{self.path}").json

    @property
    def state(self):
        self._let_taps_land()
        return self.stored

    def unseen(self, kind, **fields):
        answer = self._client.post(f"/api{self.path}/actions", json={"type": kind, **fields})
        assert answer.status_code == 200, answer.json
        return self

    def act(self, kind, **fields):
        """An action from another screen."""
        self._let_taps_land()
        return self.unseen(kind, **fields)._shown()

    def score(self, *turns):
        self._let_taps_land()
        for points in turns:
            self.unseen("total", points=points)
        return self._shown()

    def _shown(self):
        if self._is_open():
            self.page.evaluate(_CATCH_UP, [self.stored["revision"], PATIENCE_MS])
        return self

    def _is_open(self):
        return self.page.url.endswith(self.path)

    def _let_taps_land(self):
        if self._is_open():
            self.page.wait_for_selector(_TAP_ON_ITS_WAY, state="detached")

    def faces(self, *values):
        for value in values:
            tap(self.page.locator("#dice-pad"), str(value))

    def bank(self):
        self.page.locator("#bank").tap()

    def menu(self, item):
        tap(self.page, "Menu")
        tap(dialog(self.page), item)
        return dialog(self.page)

    def shows(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def shows_turn(self, name):
        expect(self.page.locator("#headline")).to_have_text(
            f"{name}\N{RIGHT SINGLE QUOTATION MARK}s turn"
        )

    def shows_totals(self, *totals):
        expect(self.page.locator("#totals .total")).to_have_text([f"{total:,}" for total in totals])

    def shows_dice(self, *values):
        for place, value in enumerate(values):
            expect(self.page.locator(".staged").nth(place)).to_have_attribute(
                "data-value", str(value)
            )
        expect(self.page.locator(".staged")).to_have_count(len(values))

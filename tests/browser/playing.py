"""A game on a page, handled the way players handle it."""

from playwright.sync_api import expect

from scorekeeper.vision.throws import FollowedDie, Throw

DOUBLE_TAP_MS = 450
LONG_NAME = "Maximiliana Wolfeschlegelsteinhausen III"
AWKWARD_NAMES = ["<img src=x onerror=alert(1)>", "=SUM(A1)", "محمد", "Zoë 🎲", "</script>李"]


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


def after_a_pause(page):
    """Long enough for the next tap on the same spot to be meant."""
    page.wait_for_timeout(DOUBLE_TAP_MS)


class Playing:
    def __init__(self, page, client, players=("Ann", "Ben"), rules="bone", **more):
        self.page, self._client = page, client
        created = client.post("/api/games", json={"players": players, "rules": rules, **more})
        self.path = f"/games/{created.json['id']}"

    def open(self):
        self.page.goto(self.path)
        return self

    @property
    def state(self):
        return self._client.get(f"/api{self.path}").json

    def act(self, kind, **fields):
        """An action from another screen."""
        answer = self._client.post(f"/api{self.path}/actions", json={"type": kind, **fields})
        assert answer.status_code == 200, answer.json
        return self

    def score(self, *turns):
        for points in turns:
            self.act("total", points=points)
        return self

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

"""Pairing and watching, from a device that the server takes for one across the Wi-Fi."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.playing import dialog, tap

VISITOR = "A visiting tablet"


@pytest.fixture
def visitor(app, new_page):
    direct = app.wsgi_app

    def as_if_remote(environ, start_response):
        if environ.get("HTTP_USER_AGENT") == VISITOR:
            environ["REMOTE_ADDR"] = "192.0.2.7"
        return direct(environ, start_response)

    app.wsgi_app = as_if_remote
    return new_page(user_agent=VISITOR)


def pair(visitor, code):
    visitor.get_by_label("Pairing code").fill(code)
    tap(visitor, "Pair this device")


def test_a_device_pairs_by_the_printed_code_until_the_host_unpairs_it(new_game, page, visitor):
    game = new_game()
    page.goto("/devices")
    assert_accessible(page)
    visitor.goto(game.path)
    pair(visitor, "1")
    expect(visitor.get_by_role("alert").first).to_contain_text("not the code")
    assert_accessible(visitor)
    pair(visitor, page.locator(".code").first.inner_text())
    tap(visitor, "Pass")
    expect(visitor.locator("#headline")).to_contain_text("Ben")

    tap(page, "Unpair every device")
    tap(dialog(page), "Unpair them all")
    expect(visitor.get_by_label("Pairing code")).to_be_visible()


def test_a_watcher_hears_of_unpairing_has_no_controls_and_follows_each_game(
    new_game, client, visitor
):
    visitor.goto(f"/pair?code={client.get('/api/pairing').json['watch_code']}")
    expect(visitor.locator("h1")).to_have_text("No game yet")
    codes = client.post("/api/pairing/reset", json={}).json
    pair(visitor, codes["watch_code"])
    expect(visitor.locator("h1")).to_have_text("No game yet")
    new_game().score(500).act("roll", dice=[1, 5, 2, 3, 3, 6])
    expect(visitor.locator("#totals .total")).to_have_text(["500", "0"])
    expect(visitor.locator(".staged")).to_have_count(6)
    expect(visitor.locator("main button, main a, input, img")).to_have_count(0)
    new_game(["Cy", "Di"])
    expect(visitor.locator("#headline")).to_contain_text("Cy")

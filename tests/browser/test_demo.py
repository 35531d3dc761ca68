"""The whole way of a roll: the demo's rendered frames, the shipped reader, the page, the card."""

from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from scorekeeper.cli import demo_source
from scorekeeper.server import create_app
from scorekeeper.simulation.stage import Stage
from scorekeeper.simulation.tabletop import Tabletop
from tests.browser.checks import assert_accessible
from tests.browser.playing import button, dialog, take_photo, tap
from tests.cameras import eventually, jpeg, running_camera


@pytest.fixture
def app(table, data_dir, monkeypatch):
    monkeypatch.setattr(demo_source, "SimulatedTable", partial(demo_source.SimulatedTable, 1))
    with running_camera(table, data_dir, monkeypatch) as camera:
        yield create_app(table, camera)


@pytest.fixture
def throw(monkeypatch):
    """Taps Throw with loaded dice. The page can learn their faces only from the pictures."""
    tumble = Tabletop.throw

    def loaded(game, *faces):
        def landing_on_faces(tabletop, dice):
            tumble(tabletop, dict(zip(dice, faces, strict=True)))

        monkeypatch.setattr(Tabletop, "throw", landing_on_faces)
        tap(game.page, "Throw")
        eventually(lambda: sorted((game.state["last_roll"] or {}).get("dice", ())) == sorted(faces))

    return loaded


def test_a_whole_game_from_camera_to_printed_card(new_game, page, throw):
    game = new_game(rules={"preset": "bone", "target": 1000}).open()
    tap(page, "Try the demo")
    expect(page.locator("#picture")).to_contain_class("live")
    game.shows("#camera-status", "Ready")

    throw(game, 1, 1, 5, 2, 3, 6)
    game.shows("#bank", "Bank 250")
    throw(game, 1, 2, 4)
    game.shows("#bank", "Bank 350")
    assert_accessible(page)
    game.bank()
    game.shows_totals(350, 0)

    throw(game, 2, 2, 3, 4, 6, 6)
    game.shows("#caption", "Farkle! Ben")
    page.locator('.staged[data-value="3"]').tap()
    tap(dialog(page), "2")
    tap(page, "Save the roll")
    game.shows("#bank", "Bank 200")
    game.bank()
    game.shows_totals(350, 200)

    tap(page, "Full roll")
    game.faces(1, 1, 1, 2, 3, 4)
    game.shows("#bank", "Bank 1,000")
    game.bank()
    game.shows("#situation", "beat 1,350")

    throw(game, 5, 2, 3, 4, 6, 6)
    game.shows("#bank", "Bank 50")
    game.bank()
    game.shows("#headline", "Ann won!")
    page.get_by_role("link", name="Print the card").tap()
    expect(page.locator(".result")).to_contain_text("Ann won with 1,350")
    expect(page.locator(".turn")).to_have_text(["350", "200", "1,000", "50"])
    page.wait_for_load_state()
    page.evaluate("addEventListener('beforeprint', () => { document.title = 'printing' })")
    tap(page, "Print")
    expect(page).to_have_title("printing")


def test_pause_is_one_tap_each_way(game, page):
    tap(page, "Try the demo")
    tap(page, "Pause")
    game.shows("#camera-status", "Paused")
    tap(page, "Resume")
    game.shows("#camera-status", "Ready")
    expect(button(page, "Pause")).to_be_visible()


def photo_of(*faces):
    rng = np.random.default_rng(1)
    tabletop = Tabletop(rng, Stage(rng, 960))
    tabletop.throw(dict(enumerate(faces)))
    tabletop.wait(1)
    return jpeg(tabletop.frame(tabletop.time))


def test_a_photo_is_a_roll_and_one_that_does_not_fit_is_checked_first(game, page):
    tap(page, "Camera")
    take_photo(page, b"no picture")
    game.shows("#toast", "not a picture")
    take_photo(page, photo_of(1, 1, 1, 3, 4))
    game.shows(".advice", "Add any that were missed")
    tap(dialog(page), "Add a die")
    tap(dialog(page), "1")
    tap(page, "Save the roll")
    game.shows("#bank", "Bank 2,000")
    take_photo(page, photo_of(5, 3))
    game.shows("#bank", "Bank 2,050")

"""What the camera infers or asks, given throws that are scripted instead of seen."""

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.playing import dialog, tap, throw_of


def test_the_page_always_says_what_the_camera_is_doing(game, page, table):
    game.shows("#camera-status", "No camera")
    words = {"ready": "Ready", "moving": "Dice moving", "read": "Read", "paused": "Paused"}
    for status, word in words.items():
        table.set_camera_status(status)
        expect(page.locator("#camera-status")).to_have_text(word)


def test_one_tap_settles_an_unclear_die(game, page, table):
    table.on_throw(throw_of(1, 1, 3, 2, 4, 6, unclear=2))
    game.shows("#camera-status", "Needs you")
    expect(page.locator(".unclear")).to_have_accessible_name("3 Unclear")
    assert_accessible(page)
    tap(page.locator("#question"), "1")
    game.shows_dice(1, 1, 1, 2, 4, 6)
    game.shows("#bank", "Bank 1,000")
    expect(page.locator("#question")).to_be_hidden()


def test_any_other_die_in_question_can_be_put_right(game, page, table):
    table.on_throw(throw_of(2, 2, 3, 3, 4, 6, unclear=2))
    page.locator(".staged").nth(5).tap()
    tap(dialog(page), "5")
    tap(page, "Save the roll")
    game.shows("#bank", "Bank 50")


def test_a_forgotten_bank_is_asked_about_and_an_inference_reversed(game, page, table):
    table.on_throw(throw_of(5, 5, 5, 2, 3, 4))
    table.on_throw(throw_of(1, 2, 3, 3, 4, 6))
    game.shows("#question", "Ann banks 500, and this is Ben's roll?")
    page.locator("#question .primary").tap()
    game.shows_totals(500, 0)
    game.shows_dice(1, 2, 3, 3, 4, 6)
    tap(page.locator("#offers"), "Not a roll")
    game.shows_dice()
    game.shows_turn("Ben")

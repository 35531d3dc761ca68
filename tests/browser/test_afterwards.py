"""The printed cards and past games."""

import re

from playwright.sync_api import expect

from scorekeeper.store.loss import Cause, Loss
from tests.browser.checks import assert_accessible
from tests.browser.playing import LONG_NAME, dialog, names, tap

PAPERS = ["A4", "Letter"]
EVERY_RULE = {
    "preset": "zilch",
    "target": 25_000,
    "opening": 500,
    "two_triplets": 2500,
    "low_straight": 750,
    "high_straight": 750,
    "carry_over": "poker_pass",
}


def printed_pages(page):
    return [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in PAPERS]


def test_eight_players_and_25_rounds_fit_one_page_and_more_go_on(new_game, page):
    players = [f"{seat}{LONG_NAME[1:]}" for seat in range(8)]
    game = new_game(players, EVERY_RULE).score(*[950] * 8 * 25).act("end")
    page.goto(f"{game.path}/print")
    expect(page.locator(".grid tbody tr")).to_have_count(25 + 1)
    assert printed_pages(page) == [1, 1]

    game = new_game().score(*[0] * 2 * 60)
    page.goto(f"{game.path}/print")
    assert printed_pages(page) == [2, 2]
    second = page.locator(".paper").nth(1)
    expect(second.locator("header")).to_contain_text(re.compile("Farkle.*page 2 of 2", re.DOTALL))
    expect(second.locator("thead")).to_contain_text("Ben")

    page.goto("/blank-card")
    assert printed_pages(page) == [1, 1]


def test_the_card_tells_the_game(new_game, page):
    game = new_game().score(500, 0, 300, 400).act("correct", turn=2, points=350).act("end")
    page.goto(f"{game.path}/print")
    expect(page.locator(".result")).to_contain_text("Ann won with 850")
    cells = ["500", "500", "✕", "0", "350*", "850", "400", "400", "850", "400"]
    expect(page.locator(".grid td")).to_have_text(cells)
    expect(page.locator(".race polyline")).to_have_count(2)
    expect(page.locator(".played")).to_contain_text("Three 1s 1,000")
    assert_accessible(page)


def test_past_games_are_exported_resumed_and_deleted(new_game, page, table):
    left = new_game().score(500, 0)
    new_game().score(0, 700).act("end")
    page.goto("/history")
    record = page.get_by_role("row", name="Ben").locator("td")
    expect(record).to_have_text(["1", "1", "700", "50%"])
    finished = page.locator(".past", has_text="Ben won")
    for name in ("CSV", "JSON"):
        with page.expect_download() as download:
            finished.get_by_role("link", name=name).tap()
        assert '"Ben"' in download.value.path().read_text(encoding="utf-8")
    tap(finished, "Delete")
    expect(dialog(page)).to_contain_text("Ann, Ben played it on")
    assert_accessible(page)
    tap(dialog(page), "Delete the game")
    expect(page.locator(".past")).to_have_count(1)
    tap(page, "Resume")
    left.shows_totals(500, 0)
    assert table.followed == left.state["id"]


def test_records_are_on_a_phones_first_screen(new_game, new_page):
    for _ in range(3):
        new_game(names(8)).act("end")
    phone = new_page(size=(390, 844))
    phone.goto("/history")
    expect(phone.locator(".records")).to_be_in_viewport(ratio=1)
    expect(phone.locator(".past").first).to_be_in_viewport()
    assert_accessible(phone)
    tap(phone, "Show all 8 players")
    expect(phone.locator(".records tbody tr:visible")).to_have_count(8)


def test_the_warning_of_lost_games_can_be_put_off_or_ended(page, table):
    table.store._database.loss = Loss(cause=Cause.MISSING, backup="games-000004.sqlite")
    page.goto("/new")
    expect(page.locator("#loss")).to_contain_text("games-000004.sqlite")
    tap(page, "Dismiss")
    tap(dialog(page), "Hide it for now")
    page.goto("/history")
    expect(page.locator("#loss")).to_have_count(0)
    assert table.store.loss()

    page.evaluate("sessionStorage.clear()")
    page.reload()
    tap(page, "Dismiss")
    tap(dialog(page), "Go on without what is missing")
    expect(page.locator("#loss")).to_have_count(0)
    assert table.store.loss() is None

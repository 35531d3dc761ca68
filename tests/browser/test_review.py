"""The review: its page, its route, and what of it reaches the card and the export."""

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_fits, resize
from tests.browser.playing import AWKWARD_NAMES, LONG_NAME
from tests.browser.test_afterwards import printed_pages
from tests.game.coached import FIVE


def won_after(game, rounds):
    game.score(*[0] * len(game.stored["players"]) * rounds)
    game.act("roll", dice=[5, 2, 3, 4, 4]).act("bank").act("roll", dice=[2, 3, 4, 6, 6])
    return game.act("end")


def test_the_review_waits_for_the_solver_and_any_turn_can_be_opened(new_game, page, client):
    game = won_after(new_game([AWKWARD_NAMES[0], LONG_NAME], FIVE), 1).open()
    page.get_by_role("link", name="Was it luck?").tap()
    game.shows(".verdict", f"{AWKWARD_NAMES[0]} began with a chance of")
    game.shows("main", "Round 2: banked 50 with four dice left; rolling on was")
    game.shows("main", "2 turns were typed as one number")
    expect(page.locator(".chances polyline")).to_have_count(2)
    page.locator("#turn-2 summary").tap()
    expect(page.locator("#turn-2").get_by_role("img", name="5 2 3 4 4")).to_be_visible()
    assert_accessible(page)
    resize(page, (360, 640))
    assert_fits(page)

    rolls = [{"dice": [5, 2, 3, 4, 4], "keep": [5], "points": 50}]
    for route in ("review", "export.json"):
        assert client.get(f"/api{game.path}/{route}").json["turns"][2]["rolls"] == rolls


def test_the_card_has_a_few_lines_of_the_review_and_stays_one_page(new_game, page):
    players = [f"{seat}{LONG_NAME[1:]}" for seat in range(8)]
    for rounds in (17, 25):
        game = won_after(new_game(players, FIVE), rounds)
        page.goto(f"{game.path}/print")
        game.shows(".reviewed", "Costliest farkle")
        assert printed_pages(page) == [1, 1]

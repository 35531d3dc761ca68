"""The coach in the tray, and live chances on the scoreboard."""

import pytest
from playwright.sync_api import expect

from scorekeeper.table.solver import NotSolvedYet
from tests.browser.checks import assert_accessible, cut_off, resize
from tests.browser.playing import dialog, names, tap
from tests.game.coached import FIVE, models


@pytest.fixture(autouse=True)
def solver(app, monkeypatch):
    """Solved once for all of these tests, and not in a process for each."""
    monkeypatch.setattr(app.extensions["solver"], "if_ready", models)
    return app.extensions["solver"]


def expect_marked(page, *values):
    marked = page.locator(".staged.keep")
    expect(marked).to_have_count(len(values))
    for place, value in enumerate(values):
        expect(marked.nth(place)).to_have_attribute("data-value", str(value))


def test_the_tray_marks_the_coachs_keep_and_its_bank_is_the_buttons(new_game, page):
    game = new_game(rules=FIVE).act("roll", dice=[1, 5, 5, 2, 3]).open()
    expect(page.locator("#coach")).to_be_hidden()
    expect_marked(page, 1, 5, 5)
    tap(game.menu("Coach"), "Ann")
    tap(dialog(page), "Close")
    game.shows("#coach", "Keep a 1, then roll four dice")
    game.shows("#coach", "Farkle risk 16%")
    expect_marked(page, 1)
    for selector in ("#coach", "#bank"):
        game.shows(selector, "Bank 200")
    game.shows("#entry-hint", "4 dice")
    assert_accessible(page)

    page.locator(".staged").nth(1).tap()
    expect_marked(page, 1, 5)
    for selector in ("#coach", "#bank"):
        game.shows(selector, "Bank 150")
    tap(page, "Keep those")
    game.shows("#stake", "100")
    expect(page.locator("#coach button")).to_be_hidden()
    game.bank()
    game.shows_turn("Ben")
    expect(page.locator("#coach")).to_be_hidden()


def test_a_lesser_bank_that_the_coach_advises_is_what_the_button_pays(new_game, page, client):
    game = new_game(rules=FIVE).score(800, 950).act("roll", dice=[1, 1, 5, 2, 3])
    client.post(f"/api{game.path}/coach", json={"players": [0]})
    game.open().shows("#coach", "bank 150: it is too soon to start the last round")
    game.shows("#bank", "Bank 150")
    game.bank()
    game.shows_totals(950, 950)


def test_a_roll_typed_after_the_coachs_keep_waits_for_all_its_dice(new_game, page, client):
    game = new_game(rules=FIVE).act("roll", dice=[1, 5, 5, 2, 3])
    client.post(f"/api{game.path}/coach", json={"players": [0]})
    game.open().shows("#coach", "Keep a 1")
    game.faces(2, 3, 4, 1)
    game.shows_dice(2, 3, 4, 1)
    assert (game.state["revision"], game.state["turn"]["set_aside"]) == (2, [1])


def test_live_chances_fit_a_phone(new_game, page, client):
    game = new_game(names(6), FIVE | {"target": 0}).score(*[19_950] * 6)
    client.post(f"/api{game.path}/chances", json={"live": True})
    resize(page, (360, 640))
    game.open().shows("#totals", "%")
    assert cut_off(page, "#totals .chance, #totals .total, #totals bdi") == []


def test_the_coach_plays_for_points_until_the_game_is_solved(
    new_game, page, client, solver, monkeypatch
):
    def not_yet(terms):
        raise NotSolvedYet

    game = new_game(rules=FIVE).act("roll", dice=[1, 5, 5, 2, 3])
    client.post(f"/api{game.path}/coach", json={"players": [0]})
    with monkeypatch.context() as waiting:
        waiting.setattr(solver, "if_ready", not_yet)
        game.open().shows("#coach", "Playing for points")
        game.shows("#coach", "Bank 200")
    game.shows("#coach", "Roll on wins")


def test_live_chances_are_off_until_asked_for_and_then_reach_the_tv(new_game, page, client):
    game = new_game(rules=FIVE).score(600).open()
    expect(page.locator(".chance")).to_have_count(0)
    tap(game.menu("Coach"), "Show chances of winning on the scoreboard")
    chances = client.get(f"/api{game.path}/odds?goal=win&wait=no").json["winning"]["chances"]
    shown = [f"{chance:.0%} to win" for chance in chances]
    expect(page.locator(".chance")).to_have_text(shown)
    page.goto("/watch")
    expect(page.locator(".chance")).to_have_text(shown)
    game.act("end")
    assert client.post(f"/api{game.path}/rematch", json={}).json["live_chances"]

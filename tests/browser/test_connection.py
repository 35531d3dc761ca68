"""Sleep, reload and lost Wi-Fi lose nothing."""

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.playing import tap

SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_a_tap_made_offline_is_sent_when_the_network_is_back(game, page):
    game.act("roll", dice=[1, 1, 1, 2, 3, 4]).shows("#bank", "1,000")
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    game.bank()
    assert game.state["revision"] == 1
    page.context.set_offline(False)
    game.shows_totals(1000, 0)
    expect(page.locator("#offline")).to_be_hidden()


def test_a_tap_made_offline_does_not_count_if_the_game_moved_on(game, page):
    page.context.set_offline(True)
    tap(page, "Farkle")
    game.score(500)
    page.context.set_offline(False)
    game.shows("#toast", "Farkle, for Ann")
    game.shows_totals(500, 0)
    game.shows_turn("Ben")


def test_a_waiting_total_is_shown_counts_once_and_outlives_a_reload(game, page):
    tap(page, "Turn total")
    page.route("**/api/**", lambda route: route.abort())
    page.keyboard.type("750\n")
    game.shows("#outbox", "for Ann: Bank 750")
    page.keyboard.type("750\n")
    game.shows("#toast", "already waiting")
    page.reload()
    game.shows("#outbox", "for Ann: Bank 750")
    assert_accessible(page)
    page.unroute("**/api/**")
    game.shows_totals(750, 0)
    expect(page.locator("#outbox")).to_be_hidden()
    assert game.state["revision"] == 1


def test_several_waiting_taps_outlive_a_reload_but_not_their_turn(game, page):
    page.route("**/api/**", lambda route: route.abort())
    game.faces(1, 2, 3, 3, 4, 6)
    game.shows("#outbox", "for Ann: 1 2 3 3 4 6")
    game.faces(2, 3, 3, 4, 6, 1, 1, 1, 2, 3, 4)
    game.bank()
    page.reload()
    page.unroute("**/api/**")
    game.shows("#toast", "That turn was over")
    game.shows("#caption", "Farkle! Ann")
    assert game.state["revision"] == 2
    expect(page.locator("#typed .die")).to_have_count(0)


def test_a_waiting_total_can_be_cancelled_and_changed(game, page):
    tap(page, "Turn total")
    page.context.set_offline(True)
    page.keyboard.type("750\n")
    tap(page, "Cancel")
    expect(page.locator("#total")).to_have_value("750")
    page.locator("#total").fill("700")
    game.bank()
    page.context.set_offline(False)
    game.shows_totals(700, 0)


def test_a_network_that_hangs_is_treated_as_one_that_is_down(game, page):
    tap(page, "Turn total")
    page.clock.install()
    page.route("**/actions", lambda route: None, times=1)
    with page.expect_request("**/actions"):
        page.keyboard.type("750\n")
    page.clock.fast_forward(2000)
    game.shows("#outbox", "for Ann: Bank 750")
    page.keyboard.type("750\n")
    page.clock.fast_forward(10_000)
    game.shows_totals(750, 0)
    assert game.state["revision"] == 1


def test_a_tap_whose_answer_was_lost_counts_once(game, page, client):
    def lose_the_answer(route):
        client.post(f"/api{game.path}/actions", json=route.request.post_data_json)
        route.abort()

    page.route("**/actions", lose_the_answer, times=1)
    tap(page, "Turn total")
    with page.expect_response("**/actions"):
        page.keyboard.type("650\n")
    assert game.state["revision"] == 1
    game.shows_totals(650, 0)
    expect(page.locator("#toast")).to_be_empty()
    expect(page.locator("#total")).to_be_empty()


def test_waking_catches_up_without_waiting_for_any_timer(game, page):
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    page.evaluate(SET_HIDDEN, True)
    game.score(500)
    page.evaluate(SET_HIDDEN, False)
    game.shows_totals(500, 0)


def test_a_stream_that_dies_in_silence_is_noticed(new_game, page):
    game = new_game()
    page.clock.install()
    page.route("**/events", lambda route: None, times=1)
    with page.expect_request("**/events"):
        game.open()
    game.unseen("total", points=500)
    page.clock.fast_forward(12_000)
    game.shows_totals(500, 0)


def test_a_screen_that_was_away_for_the_rematch_joins_it(game, page, client):
    game.score(300).act("end")
    page.get_by_role("link", name="Print the card").tap()
    page.wait_for_url("**/print")
    rematch = f"/games/{client.post(f'/api{game.path}/rematch', json={}).json['id']}"
    page.go_back(wait_until="commit")
    page.wait_for_url(f"**{rematch}")
    game.open().shows("#headline", "Ann won!")
    tap(page, "Go to the rematch")
    page.wait_for_url(f"**{rematch}")


def test_the_coach_recovers_from_a_cut(new_game, page, client):
    game = new_game()
    client.post(f"/api{game.path}/coach", json={"players": [0]})
    page.clock.install()
    page.route("**/odds?*", lambda route: route.abort())
    game.open().shows("#coach", "does not answer")
    page.unroute("**/odds?*")
    page.clock.fast_forward(2000)
    game.shows("#coach", "Farkle risk")


def test_a_screen_is_told_when_its_game_is_deleted(game, page, client):
    client.delete(f"/api{game.path}")
    expect(page.locator("main")).to_contain_text("may have been deleted")


def test_a_half_typed_roll_outlives_a_reload_and_a_rotation(game, page):
    game.faces(1, 1, 5)
    page.reload()
    page.set_viewport_size({"width": 768, "height": 1024})
    game.faces(2, 3, 4)
    game.shows_dice(1, 1, 5, 2, 3, 4)


def test_a_half_typed_roll_goes_when_the_roll_arrives_another_way(game, page):
    game.faces(1, 1, 5)
    game.act("roll", dice=[1, 1, 5, 2, 3, 4]).shows_dice(1, 1, 5, 2, 3, 4)
    expect(page.locator("#typed .die")).to_have_count(0)

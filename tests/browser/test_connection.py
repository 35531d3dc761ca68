"""Sleep, reload and lost Wi-Fi lose nothing."""

from playwright.sync_api import expect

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
    game.shows("#toast", "moved on")
    game.shows_totals(500, 0)
    game.shows_turn("Ben")


def test_a_tap_whose_answer_was_lost_counts_once(game, page, client):
    def lose_the_answer(route):
        client.post(f"/api{game.path}/actions", json=route.request.post_data_json)
        route.abort()

    page.route("**/actions", lose_the_answer, times=1)
    tap(page, "Turn total")
    with page.expect_response("**/actions") as retry:
        page.keyboard.type("650\n")
    assert (retry.value.status, game.state["revision"]) == (409, 1)
    game.shows("#toast", "Check the score")
    game.shows_totals(650, 0)
    expect(page.locator("#total")).to_be_empty()


def test_a_total_typed_on_two_screens_does_not_pass_to_the_next_player(game, page):
    tap(page, "Turn total")
    page.keyboard.type("650")
    game.shows("#bank", "Bank 650")
    game.score(650).shows_turn("Ben")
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
    game.score(500)
    page.clock.fast_forward(12_000)
    game.shows_totals(500, 0)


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

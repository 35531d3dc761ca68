"""Scoring by hand."""

from playwright.sync_api import expect

from tests.browser.playing import after_a_pause, button, dialog, tap


def hold_actions(page):
    """A slow network: no action reaches the server until the function given back is called."""
    held = []
    page.route("**/actions", lambda route: held.append(route))

    def release():
        page.wait_for_timeout(50)
        for route in held:
            route.continue_()
        page.unroute("**/actions")

    return release


def test_a_full_roll_is_one_tap_a_die_and_the_keep_can_be_changed(game, page):
    game.faces(1, 5, 2, 3, 3, 6)
    game.shows("#caption", "A 1 (100) + a 5 (50)")
    game.shows("#bank", "Bank 150")
    page.locator(".staged").nth(2).tap()
    expect(page.locator("#bank")).to_contain_class("barred")
    page.locator(".staged").nth(2).tap()
    tap(page, "5 Keep")
    game.shows("#stake", "100")
    game.faces(4, 4, 4, 2, 6)
    game.shows("#aside", "Set aside100")
    game.shows("#bank", "Bank 500")
    game.bank()
    game.shows_totals(500, 0)
    game.shows_turn("Ben")


def test_only_the_dice_kept_and_the_habit_is_remembered(game, page):
    tap(page, "Dice kept")
    game.faces(5, 5, 5)
    game.shows("#bank", "Bank 500")
    tap(page, "Keep")
    game.shows("#aside", "500")
    game.faces(2)
    expect(page.locator("#typed .die")).to_have_count(1)
    page.reload()
    expect(button(page, "Dice kept")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#typed")).to_have_accessible_name("Typed: 2")
    expect(page.locator("#bank")).to_contain_class("barred")
    tap(page, "Erase")
    game.faces(1)
    game.bank()
    game.shows_totals(600, 0)


def test_a_turn_as_one_number_however_it_is_written(game, page):
    tap(page, "Turn total")
    for key in ("6", "50"):
        tap(page, key)
    game.shows("#bank", "Bank 650")
    page.keyboard.press("Enter")
    page.keyboard.type("1,050\n1 050\n")
    game.shows_totals(1700, 1050)
    page.keyboard.type("10,5\n")
    game.shows("#toast", "not a number of points")
    expect(page.locator("#total")).to_have_value("10,5")


def test_a_total_that_dice_cannot_make_is_queried_not_refused(game, page):
    tap(page, "Turn total")
    page.keyboard.type("655\n")
    tap(dialog(page), "No, change it")
    expect(page.locator("#total")).to_have_value("655")
    assert game.state["revision"] == 0
    game.bank()
    after_a_pause(page)
    tap(dialog(page), "Yes, bank 655")
    game.shows_totals(655, 0)


def test_digit_keys_and_enter_type_rolls(game, page):
    page.get_by_role("button", name="Pass").click()
    page.keyboard.type("15333")
    page.keyboard.press("Backspace")
    page.keyboard.type(
        "46\n"
    )  # the roll goes in with its last die; Enter must not press Pass again
    game.shows_dice(1, 5, 3, 3, 4, 6)
    page.keyboard.press("b")
    game.shows_totals(0, 150)


def test_a_bank_that_is_not_allowed_says_why(new_game, page):
    game = new_game(rules="play-in").act("roll", dice=[1, 2, 3, 3, 4, 6]).open()
    game.shows("#situation", "400 more to get on the board")
    game.shows("#bank-reason", "needs 500")
    game.bank()
    game.shows("#toast", "needs 500")
    tap(page, "Pass")
    game.shows_turn("Ben")
    tap(page, "Dice kept")
    game.faces(1, 5)
    game.shows("#bank-reason", "Ben needs 500 to get on the board, and has 150.")


def test_quick_taps_wait_their_turn_on_a_slow_network(game, page):
    release = hold_actions(page)
    game.faces(1, 2, 3, 3, 4, 6, 5, 2, 3, 3, 4)
    game.bank()
    game.faces(2, 2, 2, 3, 4, 6)
    game.bank()
    assert game.state["revision"] == 0
    release()
    game.shows_totals(150, 200)


def test_taps_behind_a_refused_one_do_not_score_for_the_wrong_player(new_game, page):
    game = new_game(rules="play-in").open()
    tap(page, "Turn total")
    release = hold_actions(page)
    page.keyboard.type("200\n600\n")
    release()
    game.shows("#toast", "after that was not entered")
    assert game.state["revision"] == 0


def test_a_double_tap_counts_once_but_a_second_farkle_counts(new_game, page):
    game = new_game(players=["Ann", "Ben", "Cy"]).open()
    box = button(page, "Farkle").bounding_box()
    device = page.context.new_cdp_session(page)
    # The taps carry their own times, so that a busy machine cannot pull them apart.
    now = page.evaluate("Date.now()") / 1000
    for delay in (0, 0.2, 2):
        for kind in ("mousePressed", "mouseReleased"):
            spot = {"x": box["x"] + 20, "y": box["y"] + 20, "timestamp": now + delay}
            device.send(
                "Input.dispatchMouseEvent",
                {"type": kind, "button": "left", "clickCount": 1, **spot},
            )
        game.shows_turn("Cy" if delay == 2 else "Ben")
    game.faces(1, 2, 3, 3, 4, 6)
    game.shows_dice(1, 2, 3, 3, 4, 6)
    assert game.state["revision"] == 3

"""Scoring by hand."""

from playwright.sync_api import expect

from scorekeeper.table.camera_state import CameraState, Health
from tests.browser.playing import button, dialog, hold_actions, tap, throw_of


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
    game.shows_turn("Ben")
    page.keyboard.type("1,050\n")
    game.shows_turn("Ann")
    page.keyboard.type("1 050\n")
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
    tap(dialog(page), "Yes, bank 655")
    game.shows_totals(655, 0)


def test_digit_keys_and_enter_type_rolls(game, page):
    page.get_by_role("button", name="Pass").click()
    game.shows_turn("Ben")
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
    assert game.stored["revision"] == 0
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


def test_a_total_typed_before_the_last_one_has_landed_is_the_next_players(game, page):
    tap(page, "Turn total")
    release = hold_actions(page)
    page.keyboard.type("300\n45")
    release()
    game.shows_turn("Ben")
    page.keyboard.type("0\n")
    game.shows_totals(300, 450)


def test_a_typed_total_goes_with_its_turn_and_enter_does_not_repeat_undo(new_game, page):
    game = new_game(["Ann", "Ben", "Cy"]).score(300, 400).open()
    tap(page, "Turn total")
    ways_on = {
        "Ben": button(page, "Undo").click,
        "Cy": lambda: game.act("seat", player=1, status="sitting_out"),
        "Ann": lambda: game.score(500),
    }
    for name, move_on in ways_on.items():
        tap(page, "50")
        move_on()
        game.shows_turn(name)
        expect(page.locator("#total")).to_be_empty()
        revision = game.state["revision"]
        page.keyboard.press("Enter")
        assert game.state["revision"] == revision
    tap(page, "50")
    page.goto("/static/favicon.svg")
    game.score(600).open().shows_turn("Cy")
    expect(page.locator("#total")).to_be_empty()


def test_a_roll_that_would_end_the_turn_waits_while_it_may_be_unfinished(game, page):
    game.act("roll", dice=[1, 5, 5, 2, 3, 4])
    game.faces(2, 3, 4)
    game.shows("#entry-hint", "A farkle?")
    game.faces(6, 1)
    game.shows_dice(2, 3, 4, 6, 1)
    game.shows("#bank", "Bank 200")

    for key in ("Enter", "Farkle"):
        game.act("pass").act("roll", dice=[1, 5, 5, 2, 3, 4]).faces(2, 3, 4)
        tap(page, key)
        game.shows("#caption", "Farkle! Ben")
        game.shows_dice(2, 3, 4)


def test_a_roll_that_went_in_early_can_be_joined_to_its_other_dice(game, page):
    game.act("roll", dice=[1, 5, 5, 2, 3, 4])
    game.faces(1, 3, 4, 6, 2)
    game.shows("#entry-hint", "was 1 3 4 6 2 one roll?")
    tap(page, "One roll")
    game.shows_dice(1, 3, 4, 6, 2)
    game.shows("#bank", "Bank 200")


def test_a_change_of_keep_hides_no_typed_die(game, page):
    game.act("roll", dice=[1, 5, 5, 2, 3, 4])
    for place in (1, 2):
        page.locator(".staged").nth(place).tap()
    game.faces(2, 3, 4, 6)
    for place in (1, 2):
        page.locator(".staged").nth(place).tap()
    game.shows("#entry-hint", "More dice than this keep leaves")
    expect(page.locator("#typed .die")).to_have_count(4)
    tap(page, "Enter")
    game.shows("#toast", "Erase one")
    assert game.state["revision"] == 1


def test_dice_kept_asks_whether_the_dice_on_offer_were_picked_up(new_game, page):
    game = new_game(rules={"carry_over": "piggyback", "opening": 0})
    game.act("set_aside", dice=[4, 4, 4]).act("bank").open()
    tap(page, "Dice kept")
    game.faces(1)
    game.bank()
    picked_up = dialog(page).get_by_role("button", name="picked up")
    expect(picked_up).to_be_visible()
    expect(dialog(page).locator(".primary")).to_have_count(0)
    picked_up.tap()
    game.shows_totals(400, 500)


def test_a_poker_pass_keep_is_asked_about_even_over_a_reload_and_can_be_fixed(new_game, page):
    game = new_game(rules={"carry_over": "poker_pass", "opening": 0})
    game.act("set_aside", dice=[1, 1]).act("bank").open()
    tap(page, "Dice kept")
    game.faces(1)
    game.bank()
    expect(button(page, "Threw all six: 100")).to_be_visible()
    page.reload()
    tap(page, "Picked up four dice: 300")
    game.shows_totals(200, 300)
    tap(page, "Fix a die")
    tap(dialog(page), "5")
    tap(page, "Save the keep")
    game.shows_totals(200, 50)


def test_typing_wins_over_a_camera_that_comes_back(game, page, table):
    table.set_camera(CameraState(Health.LOST, "The camera does not answer."))
    game.shows("#camera-note", "does not answer")
    with page.expect_response("**/typing"):
        game.faces(1, 1, 5)
    table.set_camera(CameraState(Health.OK, "The camera is back."))
    expect(page.get_by_text("The camera is back.").locator("visible=true")).to_have_count(1)
    table.on_throw(throw_of(1, 1, 5, 2, 3, 4))
    expect(page.locator("#camera-status")).not_to_contain_text("No camera")
    game.faces(2, 3, 4)
    game.shows("#bank", "Bank 250")
    expect(page.locator("#camera-pad")).to_be_visible()
    assert game.state["revision"] == 1


def test_a_roll_typed_after_the_camera_entered_it_counts_once(game, page, table):
    tap(page, "Full roll")
    table.on_throw(throw_of(1, 1, 5, 2, 3, 4))
    game.shows("#bank", "Bank 250")
    game.faces(1, 1, 5, 2, 3, 4)
    assert game.state["at_stake"] == 250
    expect(page.locator("#typed .die")).to_have_count(0)


def test_no_turn_can_be_ended_while_the_demos_dice_are_in_the_air(game, page, table):
    game.act("roll", dice=[1, 1, 5, 2, 3, 4])
    for throwing in (True, False):
        table.set_camera(CameraState(Health.OK, demo=True, throwing=throwing))
        expect(page.locator(".endings :disabled")).to_have_count(3 * throwing)

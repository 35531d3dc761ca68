"""What the camera infers or asks, given throws that are scripted instead of seen."""

from base64 import b64encode

import numpy as np
from playwright.sync_api import expect

from scorekeeper.server.camera import MAX_PHOTO_BYTES
from scorekeeper.server.hosting import MAX_UPLOAD_BYTES
from scorekeeper.table.camera.pictures import placed
from scorekeeper.table.camera_state import CameraState, Health
from scorekeeper.vision.doubt import Doubt
from scorekeeper.vision.throws import Activity
from tests.browser.checks import assert_accessible
from tests.browser.playing import button, dialog, take_photo, tap, throw_of
from tests.referee.seen import die, pictured, throw

WIDTHS = "images => Promise.all(images.map(image => image.decode().then(() => image.naturalWidth)))"


def test_the_page_says_what_the_camera_is_doing_even_under_a_question(game, page, table):
    def says(word, health=Health.OK, **more):
        table.set_camera(CameraState(health, **more))
        expect(page.locator("#camera-status")).to_have_text(word)

    game.shows("#camera-status", "No camera")
    says("Ready")
    says("Dice moving", activity=Activity.MOVING)
    says("Read", activity=Activity.READ)
    table.on_throw(throw_of(1, 2, 3))
    says("Needs you")
    says("No camera", Health.LOST, message="It is unplugged.")
    expect(page.get_by_text("It is unplugged.").locator("visible=true")).to_have_count(1)
    expect(button(page, "Pause")).to_be_visible()
    says("Paused", paused=True)
    expect(button(page, "Resume")).to_be_visible()


def test_one_tap_settles_an_unclear_die_and_each_die_has_its_picture(game, page, table):
    clear = map(pictured, (1, 1, 2, 4, 6))
    table.on_throw(throw(*clear, pictured(3, Doubt.UNCLEAR_FACE)))
    game.shows("#camera-status", "Needs you")
    expect(page.locator(".unclear")).to_have_accessible_name("3 Unclear")
    assert page.locator("#question img").evaluate_all(WIDTHS) == [1, 1, 2, 3, 4, 6]
    assert_accessible(page)
    tap(page.locator("#question"), "1")
    game.shows_dice(1, 1, 1, 2, 4, 6)
    game.shows("#bank", "Bank 1,000")
    expect(page.locator("#question")).to_be_hidden()
    tap(page, "Fix a die")
    assert dialog(page).locator("img").evaluate_all(WIDTHS) == [1, 1, 3, 2, 4, 6]
    assert_accessible(page)


def test_any_other_die_in_question_can_be_put_right(game, page, table):
    table.on_throw(throw_of(2, 2, 3, 3, 4, 6, unclear=2))
    page.locator(".staged").nth(5).tap()
    tap(dialog(page), "5")
    tap(page, "Save the roll")
    game.shows("#bank", "Bank 50")


def test_a_forgotten_bank_is_asked_about_and_an_inference_reversed(game, page, table):
    table.on_throw(throw_of(5, 5, 5, 2, 3, 4))
    table.on_throw(throw_of(1, 2, 3, 3, 4, 6))
    table.on_throw(throw_of(1, 2, 3, 4, 4))
    table.on_throw(throw_of(1, 2))
    game.shows("#question", "Ann banks 500, and this is Ben's roll?")
    game.shows("#question", "2 throws wait")
    page.locator(".staged").first.tap()
    tap(page, "Save the roll")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert game.state["revision"] == 1
    tap(page, "Drop them")
    expect(page.locator(".waiting")).to_have_count(0)
    page.locator("#question .primary").tap()
    game.shows_totals(500, 0)
    game.shows_dice(1, 2, 3, 3, 4, 6)
    tap(page.locator("#offers"), "Not a roll")
    game.shows_dice()
    game.shows_turn("Ben")


def test_a_refused_fix_stays_open_and_further_offers_are_found_there(game, page, table):
    table.on_throw(throw(1, 1, 5, 2, 3, 4))
    table.on_throw(throw(1, 2, 3, 4))
    expect(page.locator("#offers button")).to_have_text(
        ["Ann kept 1 5", "A die is missing", "Fix a die"]
    )
    tap(page, "Fix a die")
    for _ in range(2):
        tap(dialog(page), "Add a die")
        expect(button(page, "Save the roll")).to_be_disabled()
        tap(dialog(page), "2")
    tap(page, "Save the roll")
    expect(dialog(page).get_by_role("alert")).to_contain_text("No keep from")
    tap(dialog(page), "Not a roll")
    game.shows_dice(1, 1, 2, 3, 4, 5)


def test_a_logo_is_given_its_worth_with_one_tap(game, page, table):
    table.on_throw(throw(pictured(1, Doubt.UNKNOWN_LOGO), 6, 6, 2, 3, 4))
    game.shows("#question", "What is this face worth?")
    expect(page.locator("#question .marked img")).to_be_visible()
    expect(page.locator("#question .primary")).to_have_count(0)
    expect(page.locator(".unclear")).to_have_accessible_name("Logo Unclear")
    expect(page.locator(".unclear .die use")).to_have_attribute("href", "#face-unknown")
    table.on_throw(throw(die(1, Doubt.UNKNOWN_LOGO), 2, 3))
    expect(page.locator(".waiting .dice")).to_have_accessible_name("logo 2 3")
    tap(page, "Drop it")
    tap(page, "A 6")
    game.shows("#bank", "Bank 600")


def test_the_demo_waits_for_its_dice_and_asks_before_it_replaces_a_camera(game, page, table):
    table.set_camera(CameraState(Health.OK, demo=True, throwing=True))
    expect(button(page, "Throw")).to_be_disabled()
    table.set_camera(CameraState(Health.LOST, replaceable=False))
    tap(page, "Try the demo")
    expect(dialog(page)).to_contain_text("made-up throws are scored")


def test_the_demo_asks_before_it_throws_into_a_game_that_has_begun(game, page, table):
    table.set_camera(CameraState(Health.LOST, replaceable=True))
    game.score(500)
    tap(page, "Camera")
    tap(page, "Try the demo")
    expect(dialog(page)).to_contain_text("made-up throws are scored")


def take_photo_read_as(page, *dice):
    seen, jpeg = throw(*dice), pictured(6).picture
    read = {
        "values": seen.values,
        "sure": seen.sure,
        "dice": [placed(each, np.zeros((120, 120))) for each in seen.dice],
        "picture": f"data:image/jpeg;base64,{b64encode(jpeg).decode()}",
    }
    page.route("**/api/camera/photo", lambda route: route.fulfill(json=read))
    take_photo(page, jpeg)


def test_a_photo_over_the_limit_is_not_blamed_on_the_wifi(game, page, tmp_path):
    with (photo := tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(MAX_UPLOAD_BYTES + 1)
    page.locator("#photo-file").set_input_files(photo)
    game.shows("#toast", f"over {MAX_PHOTO_BYTES // 10**6} MB")


def test_a_logo_in_a_photo_is_not_guessed_and_its_worth_is_remembered(game, page):
    logos = (die(1, Doubt.UNKNOWN_LOGO) for _ in range(2))
    take_photo_read_as(page, 6, *logos, 2, 3, 4)
    game.shows(".advice", "What is the face with a picture worth?")
    expect(button(page, "Save the roll")).to_be_disabled()
    tap(dialog(page), "6")
    page.route("**/api/camera/logo", lambda route: route.fulfill(json={}))
    with page.expect_request("**/api/camera/logo") as told:
        tap(page, "Save the roll")
    assert told.value.post_data_json == {"face": 6}
    game.shows("#bank", "Bank 600")


def test_a_photo_that_holds_kept_dice_says_so_and_they_are_tapped_away(game, page):
    game.act("roll", dice=[1, 1, 2, 3, 4, 6]).shows_dice(1, 1, 2, 3, 4, 6)
    take_photo_read_as(page, 1, 1, 5, 2, 3, 4)
    expect(dialog(page).get_by_alt_text("The photo")).to_be_visible()
    game.shows(".advice", "Ann can roll 4 or 5")
    game.shows(".advice", "dice kept earlier")
    tap(page, "Leave out die 1")
    tap(page, "Leave out die 2")
    tap(page, "Save the roll")
    game.shows("#bank", "Bank 250")

import re

import pytest
from playwright.sync_api import expect

from scorekeeper.server import create_app
from scorekeeper.vision.cameras.pi import PiCamera
from scorekeeper.vision.profile import ProfileFile
from tests.browser.checks import assert_accessible, assert_fits
from tests.cameras import Webcam, eventually, phone, running_camera

LIVE = re.compile("live")


@pytest.fixture
def camera(table, data_dir, monkeypatch):
    monkeypatch.setattr(PiCamera, "installed", lambda *_: False)
    with running_camera(table, data_dir, monkeypatch, source=None) as thread:
        yield thread


@pytest.fixture
def app(table, camera):
    return create_app(table, camera)


@pytest.fixture
def webcam(camera):
    return Webcam(camera)


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


def drag_by_touch(page, name, x, y):
    """Takes a corner to this fraction of the picture."""
    corner = page.get_by_label(name).bounding_box()
    picture = page.locator("#setup-picture").bounding_box()
    start = {"x": corner["x"] + corner["width"] / 2, "y": corner["y"] + corner["height"] / 2}
    end = {"x": picture["x"] + x * picture["width"], "y": picture["y"] + y * picture["height"]}
    screen = page.context.new_cdp_session(page)
    for kind, points in ("touchStart", [start]), ("touchMove", [end]), ("touchEnd", []):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_a_table_is_set_up_from_the_first_run(page, webcam, data_dir):
    def stored_area():
        return ProfileFile(data_dir).profile.areas.get(webcam.name)

    page.goto("/")
    expect(page.locator("#first-picture")).to_have_class(LIVE)
    expect(page.get_by_text("A laptop's own camera faces you")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Other cameras and set-up").tap()
    expect(page.locator("#setup-picture")).to_have_class(LIVE)

    drag_by_touch(page, "Top left corner", 0.15, 0.05)
    assert eventually(stored_area)[0] == pytest.approx((0.15, 0.05), abs=0.01)
    page.get_by_label("Bottom left corner").press("ArrowRight")
    eventually(lambda: stored_area()[3] == (0.02, 1))
    webcam.show(then_wait_s=0.3)

    tap(page, "Test throw")
    expect(page.get_by_text("Throw all six dice now")).to_be_visible()
    webcam.show(then_wait_s=0.2)
    webcam.tabletop.throw(dict(enumerate([1, 2, 3, 4, 5, 6])))
    webcam.show(then_wait_s=1)
    expect(page.get_by_text("This table reads well.")).to_be_visible()
    expect(page.get_by_role("img", name="1 2 3 4 5 6")).to_be_visible()
    assert_accessible(page)

    page.set_viewport_size({"width": 390, "height": 844})
    assert_fits(page)
    tap(page, "Whole picture")
    eventually(lambda: stored_area() is None)
    with page.expect_response("**/api/camera/done"):
        tap(page, "Done")
    assert ProfileFile(data_dir).profile.set_up


def test_nothing_is_scored_until_set_up_is_left_or_another_screen_resumes(
    game, page, webcam, client
):
    def setting_up():
        return game.state["camera"]["setting_up"]

    page.goto("/setup")
    eventually(setting_up)
    client.post("/api/camera/setup", json={"open": False})
    expect(page.get_by_text("The game has resumed")).to_be_visible()
    tap(page, "Test throw")
    expect(page.get_by_text("Throw all six dice now")).to_be_visible()
    page.get_by_role("link", name="Table").tap()
    eventually(lambda: not setting_up())
    assert not client.get("/api/camera").json["testing"]


def test_the_logo_and_the_recording_are_switched_in_set_up(page, webcam, data_dir):
    page.goto("/setup")
    tap(page, "Worth 6")
    expect(page.get_by_label("Worth 6")).to_have_attribute("aria-pressed", "true")
    eventually(lambda: ProfileFile(data_dir).profile.logo == 6)
    switch = page.get_by_role("switch", name="Record this game")
    expect(switch).not_to_be_checked()
    switch.tap()
    expect(switch).to_be_checked()
    page.goto("/history")
    expect(page.locator("#recording")).to_be_visible()
    page.goto("/setup")
    expect(switch).to_be_checked()
    switch.tap()
    expect(page.locator("#recording")).to_be_hidden()


def test_a_network_camera_is_added_and_forgotten_on_the_machine_itself(page, port):
    with phone() as camera:
        page.goto(f"http://127.0.0.1:{port}/setup")
        tap(page, "Network camera")
        page.get_by_label("Address").fill("ftp://camera")
        tap(page, "Use this camera")
        expect(page.get_by_role("dialog")).to_contain_text("should look like")
        page.get_by_label("Address").fill(f"{camera.host}/video")
        page.get_by_label("Password").fill("hunter2")
        assert_accessible(page)
        tap(page, "Use this camera")
        expect(page.locator("#setup-picture")).to_have_class(LIVE)
        assert "hunter2" not in page.content()
        tap(page, "Network camera")
        tap(page, f"Forget Network camera {camera.host}")
        expect(page.get_by_text("No camera found.")).to_be_visible()


def test_an_area_whose_sides_cross_is_refused_and_springs_back(page, webcam):
    page.goto("/setup")
    expect(page.locator("#setup-picture")).to_have_class(LIVE)
    drag_by_touch(page, "Top left corner", 0.5, 0.5)
    expect(page.get_by_role("button", name="Whole picture")).to_be_enabled()
    drag_by_touch(page, "Bottom left corner", 0.6, 0.05)
    expect(page.get_by_text("cross each other")).to_be_visible()
    expect(page.get_by_label("Bottom left corner")).to_have_css("left", "0px")


def test_the_tap_after_a_quick_drag_counts(page, webcam):
    page.goto("/setup")
    expect(page.locator("#setup-picture")).to_have_class(LIVE)
    whole = page.get_by_role("button", name="Whole picture")
    for x, y in (0.5, 0.4), (0.1, 0.1):
        drag_by_touch(page, "Top left corner", x, y)
        expect(whole).to_be_enabled()
    whole.tap()
    expect(whole).to_be_disabled()


def test_nothing_can_be_tapped_until_the_seats_have_taken_their_room(new_page):
    page, held = new_page(), []
    page.route("**/api/players", lambda route: held.append(route))
    with page.expect_request("**/api/players"):
        page.goto("/new")
    expect(page.locator("#first-message")).to_have_text("No camera found.")
    demo = page.get_by_role("button", name="Try the demo table")
    expect(demo).to_be_hidden()
    held[0].continue_()
    expect(demo).to_be_visible()


def test_with_no_camera_the_demo_and_manual_entry_are_offered(page, data_dir):
    page.goto("/")
    expect(page.get_by_text("No camera found.")).to_be_visible()
    expect(page.get_by_role("button", name="Use a phone")).to_be_visible()
    tap(page, "Try the demo table")
    expect(page.locator("#first-picture")).to_have_class(LIVE)
    page.get_by_role("link", name="Use a real camera").tap()
    tap(page, "Enter dice by hand")
    expect(page.get_by_text("The camera is off.")).to_be_visible()
    expect(page.get_by_role("button", name="Test throw")).to_be_disabled()
    eventually(lambda: ProfileFile(data_dir).profile.camera == "none")

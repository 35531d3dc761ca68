import pytest
from playwright.sync_api import expect

from scorekeeper.table.camera_state import CameraState, Health
from scorekeeper.vision.throws import Activity
from tests.browser.checks import assert_accessible, assert_fits, cut_off, resize
from tests.browser.playing import AWKWARD_NAMES, names, throw_of

TABLETS = [(1024, 768), (768, 1024), (1920, 1080)]
DEMO = CameraState(Health.OK, activity=Activity.READ, demo=True)
PHONE = (390, 844)
ESSENTIALS = "#headline, #situation, #stake, .staged, #aside, #bank, #camera-status, #totals b"


def assert_in_view(page, selector, sizes=TABLETS):
    for size in sizes:
        resize(page, size)
        assert_fits(page)
        assert cut_off(page, selector) == [], size
    resize(page, PHONE)
    assert_fits(page)


@pytest.mark.parametrize("players", [2, 8, 20])
def test_a_tablet_shows_the_whole_turn_without_scrolling(new_game, page, table, players):
    game = new_game(names(players), "play-in").score(0, 10_000, *[1050] * (players - 2))
    game.act("roll", dice=[1, 2, 2, 3, 4, 6]).open()
    table.set_camera(DEMO)
    table.on_throw(throw_of(5, 2, 3, 3, 6))
    game.shows("#situation", "350 more to get on the board")
    game.shows("#situation", "beat 10,000")
    assert_in_view(page, f"{ESSENTIALS}, #offers button")
    table.on_throw(throw_of(1, 2, 3, 6, unclear=0))
    game.shows("#question", "Is the marked die")
    assert_in_view(page, f"{ESSENTIALS}, #question button")


def test_the_fullest_tray_fits_under_a_tablet_browsers_toolbar(new_game, page, table, client):
    game = new_game(names(2), {"carry_over": "poker_pass"}).score(500, 500).open()
    client.post(f"/api{game.path}/coach", json={"players": [0]})
    table.set_camera(DEMO)
    table.on_throw(throw_of(1, 1, 2, 3, 4, 6))
    table.on_throw(throw_of(5, 2, 3, 3))
    game.shows("#offers", "pick-up")
    game.shows("#coach", "Farkle risk")
    assert_in_view(page, f"{ESSENTIALS}, #coach, #offers > *", [(1024, 690)])


@pytest.mark.parametrize(("theme", "size"), [("light", TABLETS[0]), ("dark", PHONE)])
def test_every_page_is_accessible_and_names_stay_text(new_game, page, theme, size):
    page.emulate_media(color_scheme=theme)
    resize(page, size)
    game = new_game(AWKWARD_NAMES).score(500, 0, 300).act("roll", dice=[1, 5, 2, 3, 3, 6])
    for path in ("/new", "/watch", f"{game.path}/print", "/history", game.path):
        page.goto(path)
        for name in AWKWARD_NAMES:
            # A name that had to be shortened is whole in its title.
            expect(page.get_by_text(name).or_(page.get_by_title(name)).first).to_be_attached()
        expect(page.locator('img[src="x"]')).to_have_count(0)
        assert_accessible(page)
    expect(page.locator("html")).to_have_attribute("data-theme", theme)


def test_a_screen_remembers_its_own_choice_of_dark(game, page):
    game.menu("Dark")
    assert_accessible(page)
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(27, 21, 17)")

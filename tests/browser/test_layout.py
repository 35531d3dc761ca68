import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_fits
from tests.browser.playing import AWKWARD_NAMES, names, throw_of

TABLETS = [(1024, 768), (768, 1024), (1920, 1080)]
PHONE = (390, 844)
ESSENTIALS = "#headline, #situation, #stake, .staged, #aside, #bank, #camera-status, #totals b"
CUT_OFF = """(nodes) => nodes.filter((node) => {
  const box = node.getBoundingClientRect();
  const frame = (node.closest("#tray, #pad") ?? document.body).getBoundingClientRect();
  return !box.height || box.top < frame.top || box.bottom > Math.min(frame.bottom, innerHeight)
    || box.left < frame.left || box.right > frame.right;
}).map((node) => node.outerHTML)"""


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.evaluate("new Promise(requestAnimationFrame)")


def assert_in_view(page, selector, sizes=TABLETS):
    for size in sizes:
        resize(page, size)
        assert_fits(page)
        assert page.locator(selector).evaluate_all(CUT_OFF) == [], size
    resize(page, PHONE)
    assert_fits(page)


@pytest.mark.parametrize("players", [2, 8, 20])
def test_a_tablet_shows_the_whole_turn_without_scrolling(new_game, page, table, players):
    game = new_game(names(players), "play-in").score(0, 10_000, *[1050] * (players - 2))
    game.act("roll", dice=[1, 2, 2, 3, 4, 6]).open()
    table.set_camera_status("read", demo=True)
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
    table.set_camera_status("read", demo=True)
    table.on_throw(throw_of(1, 1, 2, 3, 4, 6))
    table.on_throw(throw_of(5, 2, 3, 3))
    game.shows("#offers", "pick-up")
    game.shows("#coach", "Farkle risk")
    assert_in_view(page, f"{ESSENTIALS}, #coach, #offers > *", [(1024, 690)])


@pytest.mark.parametrize(
    ("theme", "size", "paths"),
    [
        ("light", TABLETS[0], ["/new", "/watch", "{game}/print"]),
        ("dark", PHONE, ["/history", "{game}"]),
    ],
)
def test_every_page_is_accessible_and_names_stay_text(new_game, page, theme, size, paths):
    page.emulate_media(color_scheme=theme)
    resize(page, size)
    game = new_game(AWKWARD_NAMES).score(500, 0, 300).act("roll", dice=[1, 5, 2, 3, 3, 6])
    for path in paths:
        page.goto(path.format(game=game.path))
        for name in AWKWARD_NAMES:
            expect(page.locator("main")).to_contain_text(name)
        assert_accessible(page)
    expect(page.locator("html")).to_have_attribute("data-theme", theme)


def test_a_screen_remembers_its_own_choice_of_dark(game, page):
    game.menu("Dark")
    assert_accessible(page)
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(27, 21, 17)")

"""From 375x560 up, the turn, the stake, Bank and six players' totals are in view together."""

import pytest
from playwright.sync_api import expect

from scorekeeper.store.loss import Cause, Loss
from scorekeeper.table.camera_state import CameraState, Health
from scorekeeper.vision.doubt import Doubt
from tests.browser.checks import assert_accessible, assert_fits, cut_off, resize
from tests.browser.playing import LONG_NAME, tap, throw_of
from tests.referee.seen import pictured, throw

SMALLEST = (375, 560)
SIZES = [(390, 720), (375, 620), (660, 560), (700, 720), (900, 660), SMALLEST]
SIX = ["Christopher Anderson", "Christopher Andrews", LONG_NAME, "Ann", "Anna", "Zoë 🎲"]
ESSENTIALS = "#headline, #stake b, #bank, #totals b, #totals bdi"
NO_CAMERA = CameraState(Health.LOST, "No camera found. Plug one in, or use a phone.")
OVERFLOWING = "(all) => all.filter((n) => n.scrollWidth > n.clientWidth).map((n) => n.outerHTML)"
BROKEN_WORDS = """(all) => all.flatMap((node) => {
  const text = document.createTreeWalker(node, NodeFilter.SHOW_TEXT).nextNode();
  return [...text.data.matchAll(/\\S+/g)].filter(({ 0: word, index }) => {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    return range.getClientRects().length > 1;
  }).flat();
})"""


def assert_in_view(page, *more):
    for size in SIZES:
        resize(page, size)
        assert_fits(page)
        assert page.evaluate("document.documentElement.scrollHeight") == size[1]
        for selector in (ESSENTIALS, *more):
            assert page.locator(selector).count()
            assert cut_off(page, selector) == [], size
        assert page.locator(f"{ESSENTIALS}, #totals li").evaluate_all(OVERFLOWING) == [], size


@pytest.fixture
def six(new_game, page, client):
    """Six players with wide totals, all of whom have the coach."""
    game = new_game(SIX, {"preset": "bone", "target": 200_000}).score(*[108_850] * 6)
    client.post(f"/api{game.path}/coach", json={"players": list(range(6))})
    resize(page, SMALLEST)
    return game.open()


def test_every_keypad_with_the_coach_and_no_camera(six, page, table):
    table.set_camera(NO_CAMERA)
    six.act("roll", dice=[1, 5, 5, 2, 3, 4]).shows("#coach", "Keep")
    for tab, keys in [
        ("Full roll", "#dice-pad .faces, #camera-note, #quick-photo, .staged, #coach"),
        ("Dice kept", "#dice-pad .faces, .staged"),
        ("Turn total", "#total, #digits"),
        ("Camera", "#camera-message, #photo, .staged, #coach"),
    ]:
        tap(page, tab)
        assert_in_view(page, *keys.split(", "))
    assert page.locator("#photo").bounding_box()["y"] == page.locator("#set-up").bounding_box()["y"]
    assert_accessible(page)


def test_camera_play_with_the_coach_and_a_question(six, page, table):
    table.set_camera(CameraState(Health.OK, demo=True, recording=True))
    table.on_throw(throw_of(1, 1, 2, 3, 4, 6))
    table.on_throw(throw_of(5, 2, 3, 3))
    six.shows("#coach", "Keep a 5")
    assert_in_view(page, ".staged", "#coach", "#offers .primary", "#recording")
    table.on_throw(throw_of(1, 2, 6, unclear=0))
    expect(page.locator("#question")).to_be_visible()
    for tab in ("camera", "total"):
        page.locator(f"button[data-mode={tab}]").dispatch_event("click")
        assert_in_view(page, "#question button")


def test_the_longest_questions_fit_with_their_pictures_and_waiting_throws(six, page, table):
    table.set_camera(CameraState(Health.OK, recording=True))
    six.score(0, 0).act("roll", dice=[5, 5, 5, 2, 3, 4])
    table.on_throw(throw(*map(pictured, (1, 2, 3, 3, 4, 6))))
    six.shows("#question", "Maximiliana W. I. banks 500")
    table.on_throw(throw(1, 2, 3, 4, 4))
    six.shows("#question", "1 throw waits")
    assert_in_view(page, "#question button, #question p")
    tap(page, "Drop it")
    six.act("keep", dice=[5]).act("pass")
    table.on_throw(throw(*map(pictured, (1, 1, 2, 4, 6)), pictured(3, Doubt.CUT_OFF)))
    for count in (4, 3, 2):
        table.on_throw(throw(*range(1, count + 1)))
    six.shows("#question", "3 throws wait")
    assert_in_view(page, "#question button, #question p")
    assert cut_off(page, "#question .pictures .die") == []
    resize(page, (844, 390))
    assert cut_off(page, f"{ESSENTIALS}, #question button") == []


def test_the_win_fits_with_what_explains_it(new_game, page):
    game = new_game(SIX).score(900, 9000, 500, 500, 500, 500).open()
    game.act("seat", player=1, status="left").act("end")
    game.shows("#situation", "had more points")
    for size in SIZES:
        resize(page, size)
        assert cut_off(page, "#headline, #situation, #stake b, #totals b, #after > *") == [], size


def test_a_warning_of_lost_games_leaves_the_turn_readable(new_game, page, table):
    table.store._database.loss = Loss(cause=Cause.MISSING, backup="games-000004.sqlite")
    resize(page, SMALLEST)
    new_game().open()
    page.locator("#bank").scroll_into_view_if_needed()
    assert cut_off(page, "#headline, #stake b, #totals b") == []
    expect(page.locator("#bank")).to_be_in_viewport(ratio=1)


def test_names_shorten_so_that_they_stay_distinct(new_game, page):
    twins = [f"{LONG_NAME[:-4]} {ending}" for ending in ("II", "III")]
    game = new_game([*SIX[:2], *twins, "Bartholomew-Jonathan1", "Bartholomew-Jonathan2"])
    resize(page, SMALLEST)
    game.open().shows_turn("C. Anderson")
    names = page.locator("#totals bdi")
    shown = names.all_inner_texts()
    assert shown[:2] == ["C. Anderson", "C. Andrews"]
    assert len(set(shown)) == 6
    assert names.evaluate_all(OVERFLOWING) == []
    resize(page, (1920, 1080))
    expect(names.first).to_have_text("Christopher Anderson")


def test_lists_of_names_cut_none(new_game, page):
    def assert_whole(selector):
        expect(page.locator(selector)).to_have_count(2)
        assert page.locator(selector).evaluate_all(OVERFLOWING) == [], page.url
        assert page.locator(selector).evaluate_all(BROKEN_WORDS) == [], page.url
        assert_fits(page)

    resize(page, SMALLEST)
    game = new_game(SIX[:2]).score(12_500, 500).open()
    game.menu("Scorecard")
    assert_whole(".sheet .name")
    for path, names in ("/history", ".records"), ("/standings", ".standings"), ("/new", "#seats"):
        page.goto(path)
        assert_whole(f"{names} .name")

"""A club night: several tables, the next round, and the standings."""

from playwright.sync_api import expect

from scorekeeper.table.camera_state import CameraState, Health
from tests.browser.checks import assert_accessible, cut_off, resize
from tests.browser.playing import dialog, names, tap
from tests.browser.test_afterwards import printed_pages
from tests.server.asking import act, score, start

PHONE, TV = (390, 844), (1280, 720)


def test_a_new_game_asks_before_it_takes_the_camera_and_can_leave_it(page, client, table):
    score(client, start(client), 500)
    table.set_camera(CameraState(Health.OK))
    page.goto("/new?table")
    expect(page.get_by_label("Table name")).to_have_value("Table 2")
    for name in ("Cy", "Di"):
        page.get_by_label("Name of a player").fill(name)
        page.keyboard.press("Enter")
    tap(page, "Start the game")
    expect(dialog(page)).to_contain_text("Ann, Ben, still in play")
    tap(dialog(page), "Leave them there, and play by hand")
    expect(page.locator("#rules-name")).to_contain_text("Table 2")
    expect(page.locator("#dice-pad")).to_be_visible()
    expect(page.locator("#offers button, #offers a, #pause:visible")).to_have_count(0)
    assert table.followed == 1

    tap(page.locator("#modes"), "Camera")
    tap(page, "Move them here")
    tap(dialog(page), "Move them to this game")
    expect(page.locator("#camera-status")).to_have_text("Ready")
    page.goto("/history")
    tap(page.locator(".past", has_text="Ann"), "Resume")
    tap(dialog(page), "Cancel")
    assert table.followed == 2


def test_a_phone_stays_with_its_table_through_a_shuffle(page, new_page, client):
    start(client, names(4), name="Window")
    door = start(client, names(8)[4:], name="Door", follow=False)
    phone = new_page(size=PHONE)
    phone.goto("/tables/2")
    act(client, door, "end")
    page.goto("/")
    assert_accessible(page)
    page.get_by_role("link", name="Shuffle the next round").tap()
    expect(page.locator("#drawn h2")).to_have_text(["Door", "Window"])
    drawn = page.locator("#drawn li").all_text_contents()
    page.reload()
    expect(page.locator("#drawn li")).to_have_text(drawn)
    assert_accessible(page)
    tap(page, "Start the round")
    expect(dialog(page)).to_contain_text("Still in play: Window.")
    tap(dialog(page), "End them, and start the round")
    phone.wait_for_url("**/games/3")
    assert [player["name"] for player in client.get("/api/games/3").json["players"]] == drawn[:4]


def test_standings_fit_a_phone_a_tv_and_paper(page, new_page, client):
    for players in (names(20), [f"Guest {number}" for number in range(11)]):
        game = start(client, players)
        score(client, game, 1_000_000)
        act(client, game, "end")
    game = start(client, ["Late", "Later"])
    tv = new_page(size=TV)
    tv.goto("/watch")
    resize(page, PHONE)
    page.goto("/standings")
    assert_accessible(page)
    tap(page, "Show on the TV")
    tap(dialog(page), "Show the standings")
    expect(tv.locator(".slide:visible tbody tr")).to_have_count(24)
    assert cut_off(tv, ".slide:visible tr") == []
    score(client, game, 500)
    act(client, game, "end")
    expect(tv.locator("tbody tr").nth(2)).to_contain_text("Late")
    tap(page, "TV back to the game")
    expect(tv.locator("#headline")).to_have_text("Late won!")
    page.goto("/standings/print")
    assert printed_pages(page) == [2, 2]

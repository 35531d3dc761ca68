"""Teams, the rule editor, and what a pencil can do, as players meet them."""

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, resize
from tests.browser.playing import button, dialog, tap
from tests.browser.test_phone_layout import SMALLEST, assert_in_view
from tests.browser.test_questions import take_photo_read_as
from tests.browser.test_starting import seat, start


def test_teams_are_picked_played_and_remembered(page, client):
    page.goto("/new")
    seat(page, "Ann", "Ben", "Cy", "Di")
    expect(page.get_by_label("How many teams")).to_be_hidden()
    page.get_by_text("Teams", exact=True).tap()
    page.get_by_label("How many teams").select_option("2")
    page.get_by_label("Name of team 1").fill("Kids")
    page.get_by_label("Di\N{RIGHT SINGLE QUOTATION MARK}s team").select_option("Kids")
    tap(page, "Kingdom Come")
    page.reload()
    teams = [("Kids", [0, 2, 3]), ("Team 2", [1])]
    assert [(team["name"], team["players"]) for team in start(page, client)["teams"]] == teams
    for points in 1000, 500, 3000:
        client.post("/api/games/1/actions", json={"type": "total", "points": points})
    expect(page.locator("#headline")).to_have_text("Kids won!")
    expect(page.locator("#totals .total")).to_have_text(["4,000", "500"])

    page.get_by_role("link", name="New game").tap()
    expect(page.locator("#seats small")).to_have_text(["Kids", "Team 2", "Kids", "Kids"])
    resize(page, SMALLEST)
    assert_accessible(page)
    assert [(team["name"], team["players"]) for team in start(page, client)["teams"]] == teams


def test_the_editor_folds_rare_rules_away_and_marks_what_differs(page, client):
    page.goto("/new")
    seat(page, "Ann")
    tap(page, "Change house rules")
    expect(page.get_by_label("Full house", exact=True)).to_be_hidden()
    page.get_by_label("Three 1s").fill("1000")
    page.get_by_text("More combinations").tap()
    page.get_by_label("Full house: how it pays").select_option(label="The triple, plus")
    page.get_by_label("Full house", exact=True).fill("250")
    page.get_by_text("Dice and turns").tap()
    page.get_by_label("Dice", exact=True).select_option(label="Five")
    expect(page.get_by_label("Three pairs")).to_be_hidden()
    expect(dialog(page)).to_contain_text("3 rules differ from Play-in.")
    tap(page, "Back to 300")
    tap(page, "Play these rules")
    expect(page.locator("#start-rules")).to_contain_text("house rules")
    tap(page, "Change house rules")
    expect(page.get_by_label("Full house", exact=True)).to_have_value("250")
    expect(page.get_by_label("Full house", exact=True)).to_be_visible()
    tap(page, "Close")
    assert start(page, client)["rules"]["changes"] == ["Dice: Five", "Full house: the triple + 250"]


def test_a_sum_an_adjustment_and_new_rules_go_on_the_card(game, page):
    tap(page, "Turn total")
    for key in "3", "50", "Plus", "Plus", "2", "00", "Plus":
        tap(page.locator("#total-pad"), key)
    expect(page.locator("#total")).to_have_value("350+200+")
    game.shows("#bank-points", "550")
    game.bank()
    game.shows_totals(550, 0)

    game.menu("Adjust a total").get_by_label("Points").fill("-1,000")
    page.get_by_label("Note for the card").fill("<elbows>")
    tap(dialog(page), "Add")
    expect(dialog(page).get_by_role("alert")).to_contain_text("minus sign")
    assert_accessible(page)
    button(dialog(page), "Take away").dblclick()
    game.shows("#recent", "Ben \u22121,000, total \u22121,000: <elbows>")

    tap(game.menu("Rules"), "Change the rules")
    page.get_by_label("Play to").fill("500")
    tap(page, "Play these from now on")
    expect(dialog(page)).to_contain_text("Last round: one more turn for Ben")
    tap(page, "Yes, go ahead")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(game.menu("Scorecard")).to_contain_text("New rules from Ben's turn in round 1. Play to")
    assert game.state["revision"] == 3


def test_in_mid_turn_the_rules_say_when_they_can_be_changed(game):
    rules = game.act("roll", dice=[1, 1, 1, 2, 3, 4]).menu("Rules")
    expect(rules).to_contain_text("first finish this turn or undo it")
    expect(button(rules, "Change the rules")).to_have_count(0)


def test_the_final_round_tells_the_leader_the_lead_and_the_others_what_to_beat(new_game):
    game = new_game(rules={"opening": 0, "rounds": 2}).score(800, 500).open()
    game.shows("#situation", "Last round: 300 ahead of Ben")
    game.score(0).shows("#situation", "Last round: beat 800 (Ann), 301 more to lead")


def test_five_dice_to_an_exact_finish_on_a_phone(new_game, page):
    rules = {"preset": "five-thousand", "overshoot": "bust", "rounds": 20}
    resize(page, SMALLEST)
    game = new_game(rules=rules).score(4900, 0).open()
    game.shows("#situation", "Needs exactly 100")
    game.faces(1, 5, 2, 3, 3)
    game.shows("#bank-points", "100")
    page.locator(".staged[data-value='5']").tap()
    game.shows("#bank-reason", "a bust")
    assert_in_view(page, "#situation", ".staged")
    game.bank()
    game.shows_turn("Ben")
    game.shows_totals(4900, 0)


def test_a_photo_of_an_instant_win_is_asked_about(new_game, page):
    game = new_game(rules={"instant_win": "all_ones"}).open()
    take_photo_read_as(page, *[1] * 6)
    game.shows(".advice", "wins the game at once")
    tap(page, "Save the roll")
    game.shows("#situation", "Ann threw six 1s")

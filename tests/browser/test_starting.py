from playwright.sync_api import expect

from scorekeeper.game.presets import PRESETS
from tests.browser.checks import assert_accessible, assert_fits
from tests.browser.playing import button, dialog, hold_actions, tap


def seat(page, *names):
    for name in names:
        page.get_by_label("Name of a player").fill(name)
        page.keyboard.press("Enter")


def start(page, client):
    tap(page, "Start the game")
    page.wait_for_url("**/games/*")
    return client.get(f"/api/games/{page.url.rpartition('/')[2]}").json


def test_seats_are_reordered_and_the_table_is_remembered(page, client):
    page.goto("/")
    assert not page.evaluate("isSecureContext")
    seat(page, "Ann", "Ben", " ann ")
    expect(page.locator("#toast")).to_contain_text("already has a seat")
    tap(page, "Move Ben up")
    page.get_by_label("Who starts").select_option(label="Ann")
    tap(page, "Zilch")
    expect(page.locator(".chart")).to_contain_text("Nothing in six")
    page.get_by_label("Name of a player").fill("C" * 45)
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("at most 40")
    page.get_by_label("Name of a player").fill("Cy")  # typed, but never added
    state = start(page, client)
    assert [player["name"] for player in state["players"]] == ["Ben", "Ann", "Cy"]
    assert (state["current"], state["rules"]["name"]) == (1, "Zilch")

    page.goto("/new")
    expect(page.locator("#seats .name")).to_have_text(["Ben", "Ann", "Cy"])
    expect(button(page, "Zilch")).to_have_attribute("aria-pressed", "true")
    tap(page, "Remove Ben")
    assert_fits(page)
    assert_accessible(page)
    tap(page, "Add Ben")
    expect(page.locator("#seats .name")).to_have_text(["Ann", "Cy", "Ben"])


def test_house_rules_are_changed_and_saved_under_a_name(page, client):
    page.goto("/new")
    seat(page, "Ann", "Ben")
    tap(page, "Change house rules")
    page.get_by_label("Play to").fill("five thousand")
    tap(page, "Play these rules")
    expect(dialog(page).get_by_role("alert")).to_contain_text("not a number")
    page.get_by_label("Play to").fill("5 000")
    page.get_by_label("Four of a kind: how it pays").select_option("x2")
    page.get_by_text("Dice and turns").tap()
    page.get_by_label("Leftover dice").select_option("piggyback")
    assert_accessible(page)
    page.get_by_label("Name for these rules").fill("Gran & <co>")
    tap(page, "Save")
    expect(button(page, "Gran & <co>")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#rule-sets button")).to_have_count(len(PRESETS) + 1)

    rules = start(page, client)["rules"]
    chosen = {"target": 5000, "four_of_a_kind": "x2", "carry_over": "piggyback"}
    assert chosen.items() <= rules["values"].items()
    tap(page, "Rules")
    expect(dialog(page)).to_contain_text("Rules: Gran & <co>")
    expect(dialog(page)).to_contain_text("reaches 5,000")

    page.goto("/new")
    page.get_by_role("link", name="Blank card").tap()
    expect(page.locator(".paper")).to_contain_text("Scoring: Gran & <co>")
    page.goto("/new")
    tap(page, "Delete this set")
    tap(dialog(page), "Delete")
    expect(page.locator("#rule-sets button")).to_have_count(len(PRESETS))


def change_target(page, target, name=None):
    tap(page, "Change house rules")
    page.get_by_label("Play to").fill(target)
    if name:
        page.get_by_label("Name for these rules").fill(name)
    page.get_by_label("Name for these rules").blur()
    tap(page, "Play these rules")


def test_house_rules_are_in_view_and_neither_lost_nor_overwritten_unasked(new_page, client):
    client.post("/api/rules/saved", json={"name": "Gran", "rules": {"target": 3000}})
    page = new_page(size=(390, 664))
    page.goto("/new")
    seat(page, "Ann", "Ben")
    change_target(page, "5000")
    expect(page.locator("#start-rules")).to_have_text("Rules: Play-in, house rulesPlay to: 5,000")
    tap(page, "Doubling sets (Bone)")
    page.reload()
    tap(page, "Play-in, house rules")

    change_target(page, "6000", "Bone")
    expect(dialog(page).get_by_role("alert")).to_contain_text("name of a preset")
    page.get_by_label("Name for these rules").fill("gran")
    tap(page, "Play these rules")
    tap(page, "Choose another name")
    page.get_by_label("Name for these rules").fill("Ours")
    tap(page, "Play these rules")
    expect(page.locator("#rule-sets button").nth(-1)).to_have_text("OursPlay to: 6,000")
    saved = client.get("/api/rules").json["saved"]
    assert {each["name"]: each["values"]["target"] for each in saved} == {
        "Gran": 3000,
        "Ours": 6000,
    }

    assert start(page, client)["rules"]["name"] == "Ours"
    page.goto("/new")
    expect(page.locator("#start-rules")).to_contain_text("Ours")
    expect(page.locator("#start-rules")).to_be_in_viewport()
    assert_accessible(page)


def test_a_roll_off_is_typed_and_a_tie_throws_again(new_game, page):
    game = new_game(starter="roll_off").open()
    game.shows("#headline", "Ann rolls off")
    game.faces(3, 4, 6, 1)
    game.shows("#caption", "Ben throws 7. Those level at the top throw again.")
    game.faces(1, 2, 5, 5)
    game.shows_turn("Ben")
    game.shows("#caption", "Ben throws 10. Ben starts.")


def test_a_roll_off_can_be_typed_without_a_pause(new_game, page):
    game = new_game(starter="roll_off").open()
    release = hold_actions(page)
    game.faces(3, 4, 6, 1, 1, 2, 5, 5)
    release()
    game.shows_turn("Ben")


def test_a_roll_off_can_be_cut_short(new_game, page):
    game = new_game(starter="roll_off").open()
    tap(page, "Pick who starts")
    tap(dialog(page), "Ben")
    game.shows_turn("Ben")


def test_a_rematch_is_one_tap_and_takes_every_screen_along(new_game, new_page, page):
    game = new_game(rules={"target": 1000, "ending": "at_once"}).score(1000).open()
    other = new_page()
    other.goto(game.path)
    game.shows("#headline", "Ann won!")
    assert_accessible(page)
    tap(page, "Rematch")
    game.shows_turn("Ben")
    game.shows_totals(0, 0)
    other.wait_for_url(page.url)

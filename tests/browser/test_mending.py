"""Any mistake can be mended, and the table can change in mid-game."""

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.playing import dialog, tap


def correct(page, cell, points):
    tap(page, "Scorecard")
    page.locator(".sheet button").nth(cell).tap()
    page.keyboard.type(f"{points}\n")


def test_undo_and_redo_reach_across_the_win(new_game, page):
    game = new_game(rules={"target": 1000}).score(1000).open()
    game.shows("#situation", "Last round: beat 1,000 (Ann)")
    tap(page, "Farkle")
    game.shows("#headline", "Ann won!")
    tap(page, "Undo")
    tap(page, "Undo")
    game.shows_totals(0, 0)
    game.shows("#caption", "Took back Ann's bank.")
    tap(page, "Redo")
    tap(page, "Redo")
    game.shows("#headline", "Ann won!")


def test_a_misread_farkle_is_fixed_after_it_passed_the_turn(game, page):
    game.faces(2, 2, 3, 4, 6, 6)
    game.shows_turn("Ben")
    page.locator(".staged").nth(3).tap()
    tap(dialog(page), "5")
    assert_accessible(page)
    tap(page, "Save the roll")
    game.shows_turn("Ann")
    game.shows_dice(2, 2, 3, 5, 6, 6)


def test_an_earlier_turn_is_corrected_and_marked(game, page):
    game.score(300, 400, 500).shows_totals(800, 400)
    correct(page, 0, "1,300")
    expect(page.locator(".sheet button").first).to_contain_text("1,300corrected")
    assert_accessible(page)
    game.shows_totals(1800, 400)
    game.shows_turn("Ben")


def test_a_recent_turn_is_corrected_from_the_score_pad(game, page):
    game.score(300, 400).shows_totals(300, 400)
    page.locator("#recent button").last.tap()
    page.keyboard.type("450\n")
    game.shows_totals(300, 450)


def test_a_correction_across_the_target_asks_how_to_go_on(game, page):
    game.score(300, 400).shows_totals(300, 400)
    correct(page, 0, "10000")
    expect(dialog(page)).to_contain_text("How does the game go on?")
    assert game.state["players"][0]["total"] == 300
    dialog(page).locator(".primary").tap()
    game.shows_totals(10_000, 400)


def test_a_correction_against_the_rules_is_asked_about_and_then_told(new_game, page):
    game = new_game(rules="play-in").score(0).open()
    tap(page, "Scorecard")
    page.locator(".sheet button").tap()
    page.get_by_label("Points for this turn").fill("100")
    dialog(page).locator("form").evaluate("form => { form.requestSubmit(); form.requestSubmit() }")
    expect(dialog(page)).to_contain_text("would put Ann on the board, which takes 500")
    tap(dialog(page), "Cancel")
    expect(page.get_by_label("Points for this turn")).to_have_value("100")
    assert game.state["players"][0]["total"] == 0
    page.get_by_label("Points for this turn").fill("150")
    page.keyboard.press("Enter")
    tap(page, "Score 150 anyway")
    expect(dialog(page)).to_contain_text("Ann's round 1 now scores 150, not 0.")


def test_sitting_out_offers_to_bank_and_the_list_follows_other_screens(new_game, page):
    game = new_game(players=["Ann", "Ben", "Cy"]).act("roll", dice=[1, 1, 1, 2, 3, 4]).open()
    players = game.menu("Players")
    page.get_by_label("Name of the new player").fill("ben")
    page.keyboard.press("Enter")
    expect(players.get_by_role("alert")).to_contain_text("both be called")
    game.act("rename", player=1, name="Bo").act("seat", player=2, status="left")
    places = ["Plays last in the round", "Sits after Ann", "Sits after Bo"]
    expect(players.get_by_role("option")).to_have_text(places)
    expect(players.locator(".problem")).to_be_empty()
    tap(players.get_by_role("group", name="Ann"), "Sitting out")
    tap(page, "Bank 1,000, then sit out")
    game.shows("#totals", "sitting out")
    assert game.state["players"][0]["total"] == 1000


def test_players_are_renamed_join_sit_out_and_leave(new_game, page):
    game = new_game(players=["Ann", "Ben", "Cy"]).score(300).open()
    players = game.menu("Players")
    tap(players, "Rename Ben")
    page.keyboard.type("ANN\n")
    expect(dialog(page).get_by_role("alert")).not_to_be_empty()
    dialog(page).get_by_label("Name", exact=True).fill("Benny")
    tap(dialog(page), "Rename")
    game.shows_turn("Benny")
    page.get_by_label("Where they sit").select_option(label="Sits after Ann")
    page.get_by_label("Name of the new player").fill("Di")
    page.keyboard.press("Enter")
    expect(page.locator("#totals bdi")).to_have_text(["Ann", "Di", "Benny", "Cy"])
    tap(players.get_by_role("group", name="Cy"), "Sitting out")
    tap(players.get_by_role("group", name="Ann"), "Left")
    game.shows("#totals", "Annleft")
    assert_accessible(page)
    game.shows_turn("Benny")
    tap(players, "Close")
    tap(page, "Pass")
    game.shows_turn("Di")


def test_a_game_is_ended_early(game, page):
    game.score(300, 400)
    tap(game.menu("End the game early"), "End the game")
    game.shows("#headline", "Ben won!")
    game.shows("#situation", "Ended early")


def test_dice_kept_are_fixed_after_their_bank(game, page):
    game.act("set_aside", dice=[1, 1]).act("bank").shows_totals(200, 0)
    tap(page, "Fix a die")
    tap(dialog(page), "5")
    tap(page, "Save the keep")
    game.shows_totals(150, 0)
    game.shows_turn("Ben")


def test_a_winner_with_fewer_points_than_one_who_left_is_explained(new_game, page):
    game = new_game(players=["Ann", "Ben", "Cy"]).score(900, 300).open()
    game.act("seat", player=0, status="left").act("end").shows("#headline", "Ben won!")
    game.shows("#situation", "Ann had more points, but left the game.")

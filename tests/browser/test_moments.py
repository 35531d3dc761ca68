"""What the table is told: moments and spoken calls."""

from playwright.sync_api import expect

from scorekeeper.table.camera_state import CameraState, Health
from tests.browser.playing import tap

LISTEN = "() => { window.heard = []; speechSynthesis.speak = (call) => heard.push(call.text) }"


def test_farkle_hot_dice_a_poker_pass_and_the_win_are_moments(new_game, page):
    game = new_game(rules={"carry_over": "poker_pass", "opening": 0}).open()
    game.act("roll", dice=[2, 2, 3, 4, 6, 6]).shows("#moment", "Farkle!")
    game.act("roll", dice=[1, 2, 3, 4, 5, 6]).shows("#moment", "Hot dice!")
    game.act("roll", dice=[4, 4, 4, 2, 3, 6]).act("bank").shows("#moment", "Poker Pass?")
    game.shows("#caption", "Throw 6 dice, or pick up 3")
    tap(page, "Pick up 3 dice")
    game.faces(4, 2, 3)
    game.shows("#bank", "Bank 1,000")
    game.act("end")
    expect(page.locator("#moment .die").first).to_be_attached()


def test_two_farkles_are_a_warning_only_where_a_third_costs(new_game, page):
    new_game(rules="zilch").score(0, 0, 0).open().shows("#totals", "two farkles in a row")
    new_game(rules="play-in").score(0, 0, 0).open().shows("#totals", "Annnot on the board")


def test_calls_are_spoken_only_when_asked_for(game, page):
    page.evaluate(LISTEN)
    game.score(300).shows_turn("Ben")
    game.menu("Spoken calls")
    game.score(400).shows_turn("Ann")
    assert page.evaluate("heard") == ["Spoken calls are on.", "Ben banks 400. Ann to throw."]


def test_every_screen_names_the_rules_and_shows_a_recording(new_game, page, table):
    game = new_game(rules={"preset": "bone", "target": 5000})
    for path in (game.path, "/watch"):
        page.goto(path)
        game.shows("#rules-name", "Bone, house rules")
        for recording in (True, False):
            table.set_camera(CameraState(Health.OK, recording=recording))
            expect(page.locator("#recording")).to_be_visible(visible=recording)


def test_a_mend_is_told_while_a_roll_is_open(game):
    game.score(300).act("roll", dice=[1, 5, 2, 3, 3, 6]).act("correct", turn=0, points=350)
    game.shows("#caption", "350")

"""What is asked about an unsure throw, and what each answer settles. Cases 29 and 34 too."""

import pytest

from scorekeeper.vision.doubt import Doubt
from tests.referee.seen import die

TRIPLE = 4, 4, 4, 2, 3, 6
GAP = {"doubts": [Doubt.GAP], "tumbled": False}


def unclear(value):
    return die(value, Doubt.UNCLEAR_FACE)


def logo():
    return die(1, Doubt.UNKNOWN_LOGO, probability=0.2)


def test_29_a_die_half_out_of_view_is_asked_about_and_the_others_are_kept(told):
    told.see(1, 1, 2, 3, 4, die(6, Doubt.CUT_OFF))
    assert told.question == "The marked die is half out of view. Is it a 6?"
    assert (told.marked, told.gold) == ([6], [])
    told.restate(1, 1, 2, 3, 4, 1)
    assert (told.turn, told.question) == (("Ann", 0, [1, 1, 1, 2, 3, 4]), None)


def test_34_dice_that_landed_in_a_gap_are_offered_if_they_are_the_number_due(told):
    told.see(*TRIPLE, tumbled=False)
    told.choose("Count")
    assert told.see(1, 2, 3, **GAP)["revision"] == 1, "not even a table that uses a cup"
    told.choose("Count 1 2 3 as Ann's roll")
    assert (told.turn, told.question) == (("Ann", 400, [1, 2, 3]), None)


def test_34_counting_such_dice_does_not_make_dice_set_down_a_roll(told):
    told.see(*TRIPLE, **GAP)
    told.choose("Count")
    assert told.see(1, 2, 3, tumbled=False)["revision"] == 1


@pytest.mark.parametrize("dice", [(), (1, 2)])
def test_34_otherwise_a_throw_may_have_been_missed(told, dice):
    state = told.see(*dice, **GAP)
    assert "A throw may have been missed" in state["notice"]
    assert (state["revision"], state["question"], state["offers"]) == (0, None, [])


def test_34_behind_a_question_they_are_still_only_offered(told):
    told.see(4, 4, 4, 2, 3, unclear(6))
    told.see(1, 2, 3, **GAP)
    told.choose("Yes")
    assert told.turn == ("Ann", 0, sorted(TRIPLE))
    told.choose("Count 1 2 3")
    assert (told.turn, told.waiting) == (("Ann", 400, [1, 2, 3]), [])


def test_naming_a_missing_die_does_not_accept_an_unclear_one(told):
    told.see(1, 1, 2, 4, unclear(3))
    told.choose("A die is missing")
    told.choose("A 6")
    assert (told.question, told.marked) == ("Is the marked die a 3?", [3])


@pytest.mark.parametrize(
    ("doubts", "question"),
    [((), "No keep from"), ((Doubt.MISSED_DIE,), "Are these all the dice?")],
)
def test_settling_an_unclear_die_does_not_accept_the_count(told, doubts, question):
    told.see(*((1, 5, 2, 3, 4, 4) if doubts else (1, 2, 3, 4, 6, 6)))
    told.see(1, 2, 4, unclear(3), doubts=doubts)
    told.restate(1, 2, 5, 4)
    assert told.question.startswith(question)
    assert "A die is missing" in told.labels


def test_a_forgotten_bank_is_not_answered_along_with_an_unclear_die(told):
    told.see(*TRIPLE)
    told.see(1, 2, 2, 4, 6, unclear(3))
    told.choose("Yes, 1 2 2 3 4 6")
    assert (told.question, told.totals) == ("Ann banks 400, and this is Ben's roll?", [0, 0])


def test_saying_what_was_thrown_answers_no_other_question(told):
    told.see(*TRIPLE)
    asked = told.see(1, 2, 2, 3, 4, 6)["question"]
    assert told.restate(1, 2, 2, 3, 4, 6)["question"] == asked
    told.restate(1, 2, 2, 3, 4, 5)
    assert (told.question, told.totals) == (asked["text"], [0, 0])


def test_unchanged_dice_do_not_invent_the_missing_one(told):
    told.see(2, 2, 3, 4, 6)
    asked = told.choose("A die is missing")["question"]
    assert told.gold == []
    assert told.restate(2, 2, 3, 4, 6)["question"] == asked


def test_no_answer_is_gold_without_evidence(told):
    told.see(1, 2, 3)
    assert (told.labels, told.gold) == (["Not a roll"], [])
    told.choose("Not a roll")
    told.see(1, 2, 3, 4, 4, die(6, probability=0.4))
    assert told.gold == []
    told.choose("Not a roll")
    told.see(1, 2, 3, 4, 4, die(6, probability=0.8))
    assert told.gold == ["Yes, 1 2 3 4 4 6"]


@pytest.mark.parametrize(("stayed", "offered"), [((1, 5), False), ((), True)])
def test_no_die_is_missing_while_six_are_in_view(told, stayed, offered):
    told.see(1, 5, 2, 3, 4, 4)
    told.see(1, 2, 3, 4, stayed=stayed)
    assert ("A die is missing" in told.labels) is offered


def test_small_doubts_that_add_up_mark_the_weakest_die(told):
    told.see(1, 2, 2, die(3, probability=0.98), die(4, probability=0.97), 6)
    assert told.marked == [4]


def test_dice_that_may_not_have_been_thrown_together_are_asked_about(told):
    told.see(*TRIPLE, together=0.8)
    assert (told.question, told.marked) == ("Were these dice thrown?", [])
    assert told.choose("Yes")["question"] is None


@pytest.mark.parametrize(
    ("doubt", "answer"),
    [(Doubt.MAYBE_NO_DIE, "The 5 is no die"), (Doubt.NOT_ONE_THROW, "The 5 was not thrown")],
)
def test_one_tap_leaves_out_a_stray_die(told, doubt, answer):
    told.see(*TRIPLE, die(5, doubt))
    told.choose(answer)
    assert (told.turn, told.question) == (("Ann", 0, sorted(TRIPLE)), None)


def test_one_answer_about_a_logo_serves_every_logo_that_waits(told):
    remembered = []
    told.table.on_logo = remembered.append
    state = told.see(logo(), logo(), 6, 2, 3, 4)
    assert (told.question, state["revision"], told.gold) == ("What is this face worth?", 0, [])
    told.see(logo(), 5, 2)
    told.choose("A 6")
    assert (told.turn, told.question, remembered) == (("Ann", 600, [2, 5, 6]), None, [6])


def test_a_logo_does_not_settle_another_die(told):
    told.see(logo(), unclear(5), 6, 2, 3, 3)
    assert told.marked == [1]
    told.choose("A 6")
    assert told.marked == [5]


def test_whatever_tumbled_and_is_not_counted_is_said(told):
    told.start(target=1000, ending="at_once")
    assert told.see(*TRIPLE, 1)["notice"] == "7 dice are too many for a roll."
    dice = [die(value) for value in TRIPLE]
    told.see(*dice)
    told.bank()
    assert "play has moved on" in told.see(*dice[:5], 1, amends=True)["notice"]
    assert told.see(2, 3)["notice"].startswith("Not counted: two dice fell")
    told.see(1, 1, 1, 2, 3, 4)
    told.bank()
    assert "game is over" in told.see(*TRIPLE)["notice"]


@pytest.mark.parametrize("face", [1, 5])
def test_a_die_taken_for_a_logo_is_put_right_without_teaching_the_table(told, table, face):
    table.on_logo = pytest.fail
    told.see(die(1, Doubt.UNKNOWN_LOGO), 2, 3, 4, 6, 6)
    assert told.restate(face, 2, 3, 4, 6, 6)["turn"]["roll"] == tuple(sorted((face, 2, 3, 4, 6, 6)))

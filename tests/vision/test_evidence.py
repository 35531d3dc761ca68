from dataclasses import replace

import pytest

from scorekeeper.vision.doubt import SILENT_MISTAKE, Doubt, is_sure
from scorekeeper.vision.reader.calibration import Calibration
from scorekeeper.vision.reader.candidates import Candidate
from scorekeeper.vision.reader.classifier import Classification
from scorekeeper.vision.reader.evidence import Evidence
from scorekeeper.vision.reader.fusion import fuse
from scorekeeper.vision.reading import Spot

CALIBRATION = Calibration(
    die={"bias": 0, "classifier": 1, "many_pips_agree": 2},
    company={"bias": 0, "by_itself": 1},
    face={"bias": 0, "classifier": 1, "pips_agree": 2, "more_pips": -4},
    complete={"bias": 9},
    followed={"bias": 0, "usual_look": 1, "looks": 1, "best_against": -1},
)
LOGO, NUMERALS = 7, 8


def find(x, top=5, size=50, chance=0.999, presence=0.9999, pips=None, margin=3, peak=0.9):
    tops = [chance if each == top else (1 - chance) / 7 for each in range(1, 9)]
    seen = Classification(Spot(x, 100, size, peak), presence, tuple(tops[:6]), *tops[6:])
    return Candidate(seen, pips, margin, CALIBRATION.die)


def weigh(*finds, logo=None):
    return Evidence(finds, CALIBRATION, logo).reading()


def fused(*finds):
    return fuse([weigh(each).dice[0] for each in finds], CALIBRATION.followed)


def test_a_silent_mistake_costs_at_least_25_questions():
    assert SILENT_MISTAKE >= 25
    assert is_sure(0.961, ())
    assert not is_sure(0.959, ())
    assert not is_sure(1, [Doubt.TOO_SMALL])


def test_an_agreeing_pip_count_makes_a_likely_face_sure():
    assert weigh(find(100, chance=0.8, pips=5)).sure
    assert weigh(find(100, chance=0.8)).doubts == {Doubt.UNCLEAR_FACE}


def test_more_pips_than_the_classifier_saw_spoil_a_confident_face():
    assert weigh(find(100, 4)).sure
    (die,) = weigh(find(100, 4, pips=6)).dice
    assert (die.value, die.doubts) == (4, {Doubt.PIPS_DIFFER})
    assert sorted(die.faces)[-2] == die.faces[5]


def test_small_doubts_add_up_over_the_dice():
    reading = weigh(*(find(100 * place, chance=0.985) for place in range(6)))
    assert all(die.sure for die in reading.dice)
    assert reading.probability == pytest.approx(reading.dice[0].probability ** 6, abs=0.001)
    assert (reading.sure, reading.doubts) == (False, {Doubt.UNCLEAR_FACE})


def test_a_near_miss_is_no_die_but_spoils_sureness():
    reading = weigh(find(100), find(300, presence=0.25))
    assert (reading.values, reading.doubts) == ([5], {Doubt.MISSED_DIE})
    assert [spot.x for spot in reading.suspects] == [300]


def test_many_counted_pips_vouch_for_a_die_but_one_does_not():
    plain = find(300, 2, size=70)
    assert weigh(find(100, 6, presence=0.2, pips=6), plain).values == [2, 6]
    assert weigh(find(100, 1, presence=0.2, pips=1), plain).values == [2]


def test_a_picture_without_one_likely_die_holds_none():
    assert weigh(find(100, presence=0.7), find(300, presence=0.6)).doubts == {Doubt.NO_DICE}
    assert weigh(find(100, presence=0.9), find(300, presence=0.6)).values == [5, 5]


def test_counted_pips_make_no_die_of_a_lone_thing_that_the_classifier_denies():
    card = find(100, 6, presence=0.15, pips=6)
    card = replace(card, weights=CALIBRATION.die | {"many_pips_agree": 4})
    assert weigh(card).values == []
    assert weigh(card, find(300, 2)).values == [2, 6]


def test_one_key_of_a_keyboard_is_no_die_but_a_die_among_keys_is():
    keys = [find(50 * place, 2, presence=0.1) for place in range(1, 4)]
    assert weigh(find(0, 6), *keys).values == []
    assert weigh(find(0, 6, pips=6), *keys).values == [6]


def test_an_unreadable_twin_of_the_dice_spoils_sureness():
    assert weigh(find(100), find(300, presence=0.001)).doubts == {Doubt.MISSED_DIE}
    assert weigh(find(100), find(300, presence=0.001, peak=0.2)).sure


def test_a_twin_of_the_dice_that_the_frame_cuts_needs_only_a_faint_peak():
    twin = find(300, presence=0.001, peak=0.4)
    assert weigh(find(100), twin).sure
    assert weigh(find(100), replace(twin, margin=0.2)).doubts == {Doubt.MISSED_DIE}


def test_among_clutter_an_unreadable_twin_is_no_surprise():
    things = [find(x, size=20, presence=0.0001) for x in range(400, 700, 100)]
    assert weigh(find(100), find(300, presence=0.001), *things).sure


def test_a_twin_with_pips_that_the_classifier_denies_is_never_sure():
    plug = replace(find(300, 2, presence=0.1, pips=2), weights={"bias": 9})
    reading = weigh(find(100), plug)
    assert (reading.values, reading.doubts) == ([2, 5], {Doubt.MAYBE_NO_DIE})


def test_a_faint_find_counts_for_less_among_things_that_look_like_it():
    def values(colour):
        calibration = replace(CALIBRATION, company=CALIBRATION.company | {"look_alikes": -3})
        keys = [replace(find(x, presence=0.001, pips=5), colour=colour) for x in (400, 500)]
        return (
            Evidence([find(100), find(300, 2, presence=0.8), *keys], calibration).reading().values
        )

    assert values(colour=(0, 0, 0)) == [5]
    assert values(colour=(90, 120, 90)) == [2, 5]


def test_a_disc_that_may_be_a_spinning_die_is_one_suspect_however_many_finds_lie_on_it():
    disc = Spot(300, 100, 50, 0.2)
    pips = [replace(find(x, 1, size=15, presence=0.001), whirl=disc) for x in (290, 310)]
    reading = weigh(find(100), *pips)
    assert (reading.suspects, reading.doubts) == ((disc,), {Doubt.MISSED_DIE})


def test_a_loose_box_does_not_displace_a_good_one():
    (die,) = weigh(find(100, presence=0.99, size=75), find(100)).dice
    assert die.size == 50


def test_a_block_of_dice_is_not_one_large_die():
    assert weigh(find(125, 4, size=110, presence=0.99), find(100, 1), find(150, 2)).values == [1, 2]


def test_a_weak_die_is_shown_but_unsure():
    reading = weigh(find(100), find(300, 2, presence=0.6))
    assert [(die.value, die.doubts) for die in reading.dice] == [
        (5, set()),
        (2, {Doubt.MAYBE_NO_DIE}),
    ]


def test_a_die_swallows_its_own_side_face():
    reading = weigh(find(122, 4, size=30), find(100, 1, presence=0.99))
    assert (reading.values, reading.sure) == ([1], True)


def test_a_clear_die_of_another_size_is_kept_but_unsure():
    reading = weigh(find(100), find(200), find(400, 3, size=25))
    assert (reading.values, reading.doubts) == ([3, 5, 5], {Doubt.ODD_SIZE})


@pytest.mark.parametrize(
    ("die", "doubt"),
    [
        (find(5, margin=0.1), Doubt.CUT_OFF),
        (find(100, size=18), Doubt.TOO_SMALL),
        (find(100, LOGO), Doubt.UNKNOWN_LOGO),
        (find(100, NUMERALS), Doubt.NUMERALS),
    ],
)
def test_what_is_never_sure_in_a_photo_is_never_sure_on_video(die, doubt):
    for seen in (weigh(die), fused(*[die] * 12)):
        assert (seen.sure, seen.doubts) == (False, {doubt})


def test_a_logo_counts_as_the_face_that_it_is_said_to_be():
    reading = weigh(find(100, LOGO), find(200, 2), logo=6)
    assert (reading.values, reading.sure) == ([2, 6], True)
    assert [die.logo for die in reading.dice] == [True, False]


@pytest.mark.parametrize("others", [[NUMERALS], [LOGO, LOGO]])
def test_a_logo_may_be_a_numeral_among_dice_without_pips(others):
    finds = [find(100 * place, top) for place, top in enumerate([LOGO, *others])]
    assert weigh(*finds, logo=1).dice[0].doubts == {Doubt.NUMERALS}


def test_among_its_like_with_pips_a_mark_is_rather_a_logo_than_a_numeral():
    mark = find(100, LOGO)
    mark = replace(mark, classification=replace(mark.classification, logo=0.7, numerals=0.3))
    assert weigh(mark, logo=6).doubts == {Doubt.NUMERALS}
    assert weigh(mark, find(200, 2), logo=6).sure
    assert weigh(find(100, NUMERALS, chance=0.6), find(200, 2), logo=6).doubts == {Doubt.NUMERALS}


def test_on_dice_known_to_have_a_logo_half_a_numeral_beside_counted_pips_is_that_logo():
    def doubts(numerals, *others):
        seen = replace(find(100).classification, faces=(0,) * 6, numerals=numerals)
        mark = replace(find(100), classification=replace(seen, logo=1 - numerals))
        return weigh(mark, *others, logo=6).doubts

    counted = find(200, 2, pips=2)
    assert doubts(0.6, counted) == set()
    assert doubts(0.6) == doubts(0.95, counted) == {Doubt.NUMERALS}


def test_looks_that_agree_are_surer_together():
    look = find(100, 4, chance=0.93)
    assert not fused(look).sure
    assert fused(look, look, look).sure


def test_one_sure_look_against_two_is_no_sure_die():
    die = fused(find(100, 4), find(100, 4), find(100, 5))
    assert (die.value, die.doubts) == (4, {Doubt.UNCLEAR_FACE})


@pytest.mark.parametrize(
    ("x", "size", "sure"), [(300, 40, True), (300, 70, False), (300, 90, True), (138, 70, True)]
)
def test_a_faint_find_that_may_be_a_die_swollen_by_blur_spoils_sureness(x, size, sure):
    blur = find(x, size=size, presence=0.2, peak=0.25)
    blur = replace(blur, weights={"bias": -6}, colour=(90, 120, 90))
    reading = weigh(find(100), blur)
    assert (reading.values, reading.sure) == ([5], sure)


def test_a_dismissed_find_spoils_sureness_on_a_tidy_table_and_not_among_clutter():
    def read(*dismissed):
        calibration = replace(CALIBRATION, complete={"bias": 5, "lone_find": -4})
        return Evidence([find(100), *dismissed], calibration).reading()

    ball = replace(find(300, 1, size=45, presence=0.004, peak=0.4), colour=(90, 120, 90))
    assert (read(ball).values, read(ball).doubts) == ([5], {Doubt.MISSED_DIE})
    assert read(ball, *(find(x, size=20, presence=0.001, peak=0.4) for x in (400, 500))).sure
    assert read(find(300, 1, size=20, presence=0.004, peak=0.4)).sure


@pytest.mark.parametrize(
    ("margin", "keys", "sure"), [(3, 0, True), (0.4, 0, False), (0.4, 2, True)]
)
def test_a_dismissed_find_at_the_frames_edge_may_be_a_cut_die_unless_it_is_one_of_many(
    margin, keys, sure
):
    calibration = replace(CALIBRATION, complete={"bias": 5, "edge_find": -4})
    cut = replace(find(300, presence=0.001, peak=0.4, margin=margin), colour=(90, 120, 90))
    others = (
        replace(find(400 + 60 * key, presence=0.001), colour=cut.colour) for key in range(keys)
    )
    assert Evidence([find(100), cut, *others], calibration).reading().sure == sure


@pytest.mark.parametrize(("pips", "doubt"), [(5, Doubt.UNKNOWN_LOGO), (None, Doubt.UNCLEAR_FACE)])
def test_marks_that_cannot_be_counted_where_all_others_can_are_rather_a_logo(pips, doubt):
    marks = find(0, 2)
    seen = replace(marks.classification, faces=(0, 0.6, 0, 0, 0, 0), logo=0.4, numerals=0)
    others = (find(x, pips=pips) for x in range(100, 600, 100))
    assert weigh(replace(marks, classification=seen), *others).doubts == {doubt}

import numpy as np

from scorekeeper.vision.reader.classifier import Classification
from scorekeeper.vision.reader.evidence import Candidate, Thresholds, weigh
from scorekeeper.vision.reading import Spot

THRESHOLDS = Thresholds(
    sure_face_agreed=0.7,
    sure_face_alone=0.95,
    sure_weight=0.8,
    suspect_weight=0.2,
    suspect_score=0.5,
)


def find(x, value=5, size=50, chance=0.99, presence=1.0, score=0.9, pips=None, margin=3):
    faces = tuple(chance if face == value else (1 - chance) / 5 for face in range(1, 7))
    return Candidate(
        Classification(Spot(x, 100, size, score), presence, faces, np.zeros(0)), pips, margin
    )


def test_an_agreeing_pip_count_makes_a_likely_face_sure():
    assert weigh([find(100, chance=0.8, pips=5)], THRESHOLDS).sure
    assert not weigh([find(100, chance=0.8, pips=4)], THRESHOLDS).sure
    assert not weigh([find(100, chance=0.8)], THRESHOLDS).sure


def test_a_near_miss_is_no_die_but_spoils_sureness():
    reading = weigh([find(100), find(300, presence=0.25)], THRESHOLDS)
    assert (reading.values, reading.sure) == ([5], False)
    assert [spot.x for spot in reading.suspects] == [300]


def test_a_strong_peak_that_the_classifier_turns_down_spoils_sureness():
    assert not weigh([find(100), find(300, presence=0.001, score=0.7)], THRESHOLDS).sure
    assert weigh([find(100), find(300, presence=0.001, score=0.3)], THRESHOLDS).sure


def test_many_counted_pips_vouch_for_a_die_but_one_does_not():
    assert weigh([find(100, 6, presence=0.2, pips=6)], THRESHOLDS).values == [6]
    assert weigh([find(100, 1, presence=0.2, pips=1)], THRESHOLDS).values == []


def test_a_block_of_dice_is_not_one_large_die():
    block = find(125, 4, size=110, score=0.6)
    assert weigh([block, find(100, 1), find(150, 2)], THRESHOLDS).values == [1, 2]


def test_a_weak_die_is_shown_but_unsure():
    reading = weigh([find(100), find(300, 2, presence=0.6)], THRESHOLDS)
    assert [(die.value, die.sure) for die in reading.dice] == [(5, True), (2, False)]


def test_a_die_swallows_its_own_side_face():
    reading = weigh([find(122, 4, size=30, score=0.99), find(100, 1, presence=0.95)], THRESHOLDS)
    assert (reading.values, reading.sure) == ([1], True)


def test_a_clear_die_of_another_size_is_kept_but_unsure():
    reading = weigh([find(100), find(200), find(400, 3, size=20)], THRESHOLDS)
    assert (reading.values, reading.sure) == ([3, 5, 5], False)


def test_a_die_at_the_edge_of_the_frame_is_unsure():
    assert not weigh([find(5, margin=0.1)], THRESHOLDS).sure

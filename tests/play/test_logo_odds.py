"""Faces that half pass for a logo, at tables that have shown none and at tables that have."""

from dataclasses import replace

import pytest

from scorekeeper.vision.doubt import Doubt
from scorekeeper.vision.reader.classifier import Classifier
from scorekeeper.vision.reading import Die
from scorekeeper.vision.watcher import Settings
from scorekeeper.vision.watcher.logo_odds import LogoOdds

PLAIN = Die(0, 0, 40, (1, 0, 0, 0, 0, 0), 0.999)


def test_sure_pips_make_a_logo_rare_but_never_impossible_and_one_logo_undoes_that():
    logos = LogoOdds(Settings())
    logos.learn([PLAIN, PLAIN, replace(PLAIN, probability=0.6)])
    assert logos.odds == pytest.approx(25 / 36)
    logos.learn([PLAIN] * 100)
    assert logos.odds == 0.1
    logos.learn([PLAIN, replace(PLAIN, logo=True)])
    assert logos.odds == 1


@pytest.mark.parametrize(
    ("plain_throws", "mark", "chance", "doubts"),
    [
        (0, "logo", 0.3, {Doubt.UNCLEAR_FACE}),
        (2, "logo", 0.3, set()),
        (2, "logo", 0.95, {Doubt.UNKNOWN_LOGO}),
        (0, "numerals", 0.3, {Doubt.NUMERALS}),
        (2, "numerals", 0.3, set()),
        (2, "numerals", 0.7, {Doubt.NUMERALS}),
    ],
)
def test_glare_is_no_longer_taken_for_a_mark_once_the_dice_are_known(
    film, reader, monkeypatch, plain_throws, mark, chance, doubts
):
    table, judge = film(per_second=8), Classifier.judge
    # These answers are made up, so the weights that were fitted to the networks' own do not apply.
    weights = {"face": {"bias": 1, "classifier": 1}, "followed": {"bias": 0, "usual_look": 1}}
    monkeypatch.setattr(reader, "calibration", replace(reader.calibration, **weights))

    def glaring(classifier, frame, spot):
        seen = judge(classifier, frame, spot)
        share = chance * seen.faces[5]
        faces = tuple(face * (1 - share) for face in seen.faces)
        return replace(seen, faces=faces, **{mark: share})

    monkeypatch.setattr(Classifier, "judge", glaring)
    table.wait(0.4)
    for faces in [*[dict.fromkeys(range(6), 3)] * plain_throws, {0: 6, 1: 2}]:
        table.lift(range(6))
        table.throw(faces)
        table.wait(1.2)
    *_, last = table.throws()
    assert set().union(*(die.doubts for die in last.dice)) == doubts
    assert last.sure == (not doubts)


@pytest.mark.parametrize(
    ("plain_throws", "numerals", "sure"), [(0, 0.3, False), (1, 0.3, True), (1, 0.95, False)]
)
def test_a_known_logo_that_is_a_little_like_a_numeral_is_sure_once_pips_have_come_up(
    film, reader, monkeypatch, plain_throws, numerals, sure
):
    table, judge = film(per_second=8), Classifier.judge

    def with_a_logo_for_a_six(classifier, frame, spot):
        seen = judge(classifier, frame, spot)
        logo, numeral = (seen.faces[5] * share for share in (1 - numerals, numerals))
        return replace(seen, faces=(*seen.faces[:5], 0), logo=logo, numerals=numeral)

    monkeypatch.setattr(Classifier, "judge", with_a_logo_for_a_six)
    monkeypatch.setattr("scorekeeper.vision.reader.reader.count_pips", lambda *_: None)
    monkeypatch.setattr(reader, "logo", 6)
    table.wait(0.4)
    for faces in [*[{0: 3, 1: 4}] * plain_throws, {0: 6}]:
        table.lift(range(2))
        table.throw(faces)
        table.wait(1.2)
    throws = list(table.throws())
    assert len(throws) == plain_throws + 1
    assert (throws[-1].sure and throws[-1].values == [6]) == sure

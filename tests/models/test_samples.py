from dataclasses import replace

import cv2
import numpy as np
import pytest

from models.training.deck import Deck
from models.training.examples import Example, decoded, render
from models.training.patches import CLOSE, crop_sample, cut_patches
from models.training.wide_crops import WIDE, wide_sample
from models.training.windows import window_sample
from scorekeeper.resources import MODELS_DIR
from scorekeeper.simulation.awkward import awkward_finish, with_odd_one
from scorekeeper.simulation.finish import random_finish, random_pips
from scorekeeper.vision.reader.crops import CROP_PIXELS
from scorekeeper.vision.reader.locator import STRIDE, TYPICAL_SIZE, Locator


@pytest.fixture
def photo():
    picture = np.zeros((400, 600, 3), np.uint8)
    picture[100:160, 350:410] = 255
    return Example(picture, np.array([[379.5, 129.5, 60, 3]], np.float32))


def patches_of(rng, examples, framing=CLOSE):
    return cut_patches(rng, examples, Locator(MODELS_DIR / "locator.onnx"), framing)


def test_the_same_seed_gives_the_same_batch():
    def batch(seed):
        rng = np.random.default_rng(seed)
        return next(Deck(rng, patches_of(rng, render(rng, 2)), crop_sample).batches(4)).parts[0]

    assert np.array_equal(batch(1), batch(1))
    assert not np.array_equal(batch(1), batch(2))


def test_what_was_got_wrong_comes_up_more_often():
    cards = [Example(np.zeros(1), np.zeros((0, 4))) for _ in range(10)]
    deck = Deck(np.random.default_rng(1), cards, lambda *_: (np.zeros(1),))
    batch = next(deck.batches(100))
    deck.mark(batch, (batch.cards == 3).astype(float))
    assert np.mean(next(deck.batches(100)).cards == 3) > 0.5


@pytest.mark.parametrize("framing", [CLOSE, WIDE])
def test_box_corrections_follow_the_die_through_every_turn_and_flip(photo, framing):
    rng = np.random.default_rng(1)
    photo.stored[:] = 0
    photo.stored[120:140, 370:390] = 255
    (patch,) = [patch for patch in patches_of(rng, [photo], framing) if patch.value]
    assert decoded(patch.jpeg).max() == 255
    for _ in range(20):
        cut, shares, (across, down, _), _, _ = crop_sample(rng, patch)
        centre = (CROP_PIXELS - 1) / 2 + np.array([down, across]) * CROP_PIXELS / framing.crop
        assert centre == pytest.approx(np.argwhere(cut.max(2) > 60).mean(0), abs=1)
        assert shares.argmax() == 3


def test_a_die_that_is_moved_to_another_table_keeps_its_face(photo):
    rng = np.random.default_rng(1)
    (patch,) = [patch for patch in patches_of(rng, [photo], WIDE) if patch.value]
    table = replace(patch, jpeg=cv2.imencode(".jpg", np.full((88, 88, 3), 128, np.uint8))[1])
    cuts = np.array([wide_sample([table], rng, patch)[0].mean(2) for _ in range(40)])
    corners, faces = cuts[:, 0, 0], cuts[:, 20:28, 20:28].mean((1, 2))
    assert 5 < np.sum(corners > 30) < 35
    assert np.all(faces > 1.2 * corners)


def test_locator_targets_follow_the_die_through_every_zoom_and_flip(photo):
    rng = np.random.default_rng(1)
    checked = 0
    for _ in range(40):
        window, heat, _, boxes, _ = window_sample(rng, photo)
        lit = np.argwhere(window.max(2) > 60)
        if heat.max() == 1 and lit.min() > 0 and lit.max() < len(window) - 1:
            row, column = np.argwhere(heat == 1)[0]
            across, down, log_size = boxes[:, row, column]
            centre = (row + 0.5 + down) * STRIDE, (column + 0.5 + across) * STRIDE
            assert centre == pytest.approx(lit.mean(0) + 0.5, abs=1)
            assert np.exp(log_size) * TYPICAL_SIZE == pytest.approx(len(lit) ** 0.5, abs=2)
            checked += 1
    assert checked > 15


@pytest.mark.parametrize(("trained", "again"), [(False, []), (True, [3])])
def test_only_a_trained_network_drills_hard_photos_and_never_wrong_labels(photo, trained, again):
    deck = Deck(np.random.default_rng(1), [photo] * 10, lambda *_: (np.zeros(1),), trained=trained)
    batch = next(deck.batches(100))
    deck.mark(batch, (batch.cards == 3) * 1.0 + (batch.cards == 7) * 6.0)
    dealt = np.bincount(next(deck.batches(500)).cards)
    assert np.flatnonzero(dealt > 100).tolist() == again


def test_an_odd_1_is_still_one_pip_and_leaves_the_other_faces_alone():
    counted = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        pips = awkward_finish(rng, random_finish(rng, with_odd_one(rng, random_pips(rng)))).pips
        faces = np.hsplit((pips.cover > 0.9).astype(np.uint8), 6)
        counted.append([cv2.connectedComponents(face)[0] - 1 for face in faces[:5]])
    assert counted == [[1, 2, 3, 4, 5]] * 30

import numpy as np
import pytest
from models.training.samples import batches, classifier_samples, locator_samples

from models.training.examples import Example, render
from scorekeeper.vision.reader.locator import STRIDE, TYPICAL_SIZE


def test_the_same_seed_gives_the_same_batch():
    def batch(seed):
        rng = np.random.default_rng(seed)
        return next(batches(rng, classifier_samples, render(rng, 4), [], 4))[0]

    assert np.array_equal(batch(1), batch(1))
    assert not np.array_equal(batch(1), batch(2))


def test_locator_targets_follow_the_die_through_every_zoom_and_flip():
    picture = np.zeros((400, 600, 3), np.uint8)
    picture[100:160, 350:410] = 255
    photo = Example(picture, np.array([[379.5, 129.5, 60, 3]], np.float32))
    rng = np.random.default_rng(1)
    checked = 0
    for _ in range(40):
        ((window, heat, _, boxes, _),) = locator_samples(rng, photo)
        lit = np.argwhere(window.max(2) > 60)
        if heat.max() == 1 and lit.min() > 0 and lit.max() < len(window) - 1:
            row, column = np.argwhere(heat == 1)[0]
            across, down, log_size = boxes[:, row, column]
            centre = (row + 0.5 + down) * STRIDE, (column + 0.5 + across) * STRIDE
            assert centre == pytest.approx(lit.mean(0) + 0.5, abs=1)
            assert np.exp(log_size) * TYPICAL_SIZE == pytest.approx(len(lit) ** 0.5, abs=2)
            checked += 1
    assert checked > 15

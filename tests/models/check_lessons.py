"""Needs PyTorch, so `make test` leaves it to `make test-training`."""

import numpy as np
import pytest
import torch

from models.training.crops import CLOSE, WIDE
from models.training.deck import Deck
from models.training.examples import SCENE_PIXELS, TOPS_PIXELS, Origin
from models.training.shelf import SPOTS, Shelf
from models.training.tiles import MOST_DECOYS, MOST_DICE, Tiles
from models.training.windows import Windows
from scorekeeper.vision.reader.crops import CROP_PIXELS
from scorekeeper.vision.reader.locator import STRIDE, TYPICAL_SIZE

DIE = 119.5, 99.5, 40, 3


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(1)


def tiles_of(origin, count=1, lit=40):
    """A white square of side `lit`, in the middle of a die's box."""
    pictures = torch.zeros(count, SCENE_PIXELS, SCENE_PIXELS, 3, dtype=torch.uint8)
    pictures[:, 100 - lit // 2 : 100 + lit // 2, 120 - lit // 2 : 120 + lit // 2] = 255
    dice, decoys = torch.zeros(count, MOST_DICE, 4), torch.zeros(count, MOST_DECOYS, 3)
    dice[:, 0] = torch.tensor(DIE)
    tops = pictures[:, :: SCENE_PIXELS // TOPS_PIXELS, :: SCENE_PIXELS // TOPS_PIXELS, :2]
    origins, any_way_up = torch.full((count,), origin), torch.ones(count, dtype=torch.bool)
    return Tiles(pictures, tops, dice, dice[..., 3] > 0, decoys, origins, any_way_up)


def finding(*places):
    """A locator that finds something of the die's size at each of these places of a tile."""

    def locator(pictures):
        count, side = pictures.shape[:2]
        maps, zoom = torch.zeros(count, 4, side // STRIDE, side // STRIDE), side / SCENE_PIXELS
        maps[:, 0], maps[:, 3] = -200, np.log(DIE[2] * zoom / TYPICAL_SIZE)
        for place in places:
            x, y = (np.add(place, 0.5) * zoom / STRIDE).tolist()
            maps[:, :3, int(y), int(x)] = torch.tensor([3, x % 1 - 0.5, y % 1 - 0.5])
        return maps

    return locator


def shelved(tiles, *finds):
    shelf = Shelf(tiles, 1, torch.device("cpu"))
    shelf.add(tiles, finding(*finds))
    return shelf


def lit_in(view):
    return np.argwhere(view.amax(2).numpy() > view.max().item() / 2)


@pytest.mark.parametrize("lessons", [CLOSE, WIDE])
@pytest.mark.parametrize("origin", [Origin.RENDER, Origin.DICE_PHOTO])
def test_box_corrections_follow_the_die_through_every_turn_and_flip(lessons, origin):
    deck = Deck(shelved(tiles_of(origin, lit=16)), lessons)
    crops, shares, _, boxes, _, tops, _ = deck.batch(deck.deal(1, 30)[0])
    assert shares.argmax(1).tolist() == [3] * 30
    for crop, (across, down, growth), top in zip(crops, boxes.tolist(), tops, strict=True):
        lit, size = lit_in(crop), CROP_PIXELS / lessons.margin
        centre = (CROP_PIXELS - 1) / 2 + np.array([down, across]) * size
        assert centre == pytest.approx(lit.mean(0), abs=1)
        assert centre == pytest.approx(lit_in(top.permute(1, 2, 0)).mean(0) * 4 + 1.5, abs=2.5)
        if origin is Origin.RENDER:
            assert np.exp(growth) * size * 16 / 40 == pytest.approx(len(lit) ** 0.5, abs=1.5)


def test_locator_targets_follow_the_die_through_every_zoom_and_flip():
    deck = Deck(shelved(tiles_of(Origin.RENDER)), Windows())
    for window, heat, _, boxes, _ in zip(*deck.batch(deck.deal(1, 30)[0]), strict=True):
        lit, (row, column) = lit_in(window), np.argwhere(heat.numpy() == 1)[0]
        across, down, log_size = boxes[:, row, column].tolist()
        centre = (row + 0.5 + down) * STRIDE, (column + 0.5 + across) * STRIDE
        assert centre == pytest.approx(lit.mean(0) + 0.5, abs=1)
        assert np.exp(log_size) * TYPICAL_SIZE == pytest.approx(len(lit) ** 0.5, abs=2)


def test_a_false_find_becomes_a_decoy_and_a_true_one_does_not():
    shelf = shelved(tiles_of(Origin.RENDER), DIE[:2], (200, 41))
    assert shelf.spots[shelf.worth > 0].numpy() == pytest.approx(np.array([DIE, (200, 41, 40, 0)]))


def test_a_strong_find_in_a_photo_of_dice_is_taken_for_a_missing_label():
    shelf = shelved(tiles_of(Origin.DICE_PHOTO), (200, 41))
    assert shelf.spots[shelf.worth > 0].tolist() == [list(DIE)]


@pytest.mark.parametrize(("loss", "drilled"), [(1.0, True), (0.0, False), (6.0, False)])
def test_a_die_that_was_got_wrong_comes_up_more_often_unless_it_is_hopeless(loss, drilled):
    deck = Deck(shelved(tiles_of(Origin.DICE_PHOTO, 10)), CLOSE)
    (cards,) = deck.deal(1, 200)
    deck.mark(cards, (cards // SPOTS == 3) * loss)
    dealt = (deck.deal(1, 1000)[0] // SPOTS).bincount()
    assert (dealt > 200).nonzero().flatten().tolist() == [3] * drilled

import cv2
import numpy as np
import pytest

from models.training.examples import SCENE_PIXELS, Example, Origin, load_photos
from models.training.labels import Label
from models.training.pasting import pasted
from models.training.tiles import MOST_DICE, TileMaker
from scorekeeper.simulation.awkward import awkward_finish, with_odd_one
from scorekeeper.simulation.finish import random_finish, random_pips


def photo_of(*dice):
    """White squares on black, each given by its left, top and size."""
    picture = np.zeros((400, 600, 3), np.uint8)
    for left, top, size in dice:
        picture[top : top + size, left : left + size] = 255
    rows = [(left + (size - 1) / 2, top + (size - 1) / 2, size, 3) for left, top, size in dice]
    return Example(picture, np.array(rows, np.float32).reshape(-1, 4))


def photo_tiles(photo):
    maker, rng = TileMaker([photo]), np.random.default_rng(1)
    tiles = (maker._tile(rng, Origin.DICE_PHOTO) for _ in range(12))
    return [(tile.pictures, tile.dice, tile.readable) for tile in tiles]


def test_the_same_seed_gives_the_same_tiles_of_every_origin():
    maker = TileMaker([photo_of((350, 100, 60)), photo_of()])
    first, again, other = (maker.tiles(np.random.default_rng(seed), 9) for seed in (1, 1, 2))
    assert set(first.origins) == set(Origin)
    assert all(map(np.array_equal, first, again))
    assert not np.array_equal(first.pictures, other.pictures)


def test_without_photos_every_tile_is_a_render():
    assert set(TileMaker([]).tiles(np.random.default_rng(1), 3).origins) == {Origin.RENDER}


def test_a_photos_box_follows_its_die_into_the_tile():
    whole = 0
    for picture, ((x, y, size, value), *_), readable in photo_tiles(photo_of((350, 100, 60))):
        if min(x, y, SCENE_PIXELS - x, SCENE_PIXELS - y) < size / 2:
            continue
        whole += 1
        lit = np.argwhere(picture.mean(2) > picture.max() / 2)
        assert (y, x) == pytest.approx(lit.mean(0), abs=1)
        assert size == pytest.approx(len(lit) ** 0.5, rel=0.1)
        assert value == 3
        assert readable[0]
    assert whole > 6


@pytest.mark.parametrize("die", [(350, 100, 25), (590, 100, 60)], ids=["small", "cut off"])
def test_enlarging_a_die_or_drawing_out_its_edge_does_not_make_it_readable(die):
    tiles = photo_tiles(photo_of(die))
    assert any(dice[0, 2] for _, dice, _ in tiles)
    assert not any(readable.any() for _, _, readable in tiles)


def test_a_wrong_label_is_corrected_and_its_neighbours_are_not(tmp_path):
    (file := tmp_path / "byler" / "177.jpg").parent.mkdir()
    cv2.imwrite(file, np.zeros((640, 640, 3), np.uint8))
    boxes = [{"value": 2, "x": x, "y": 339, "width": 40, "height": 40} for x in (240.5, 280)]
    label = Label(file=file, values=[2, 2], boxes=boxes)
    assert load_photos([label])[0].dice[:, 3].tolist() == [3, 2]


def test_a_tile_of_a_crowded_photo_leaves_no_die_without_a_row():
    crowd = [(left, top, 20) for left in range(20, 570, 30) for top in range(20, 370, 30)]
    for picture, dice, _ in photo_tiles(photo_of(*crowd)):
        lit = (picture.mean(2) > picture.max() / 2).astype(np.uint8)
        assert cv2.connectedComponents(lit)[0] - 1 <= np.sum(dice[:, 2] > 0) <= MOST_DICE


def test_a_die_that_is_pasted_on_another_table_keeps_its_face_and_other_cut_outs_are_decoys():
    rng, photo = np.random.default_rng(1), photo_of((350, 100, 60))
    photo.stored[120:140, 370:390] = 0, 0, 255
    empty = [photo_of()]
    tables = [pasted(rng, [(photo, photo.dice[0])], empty, empty) for _ in range(8)]
    for table in tables:
        assert table.stored.shape == (SCENE_PIXELS, SCENE_PIXELS, 3)
        for x, y, size, value in table.dice.astype(int):
            assert table.stored[y, x, 2] > 180 > 20 > table.stored[y, x, 0]
            assert table.stored[y, x + round(0.33 * size)].min() > 150
            assert value == 3
        assert all(table.stored[spot.y, spot.x].max() < 20 for spot in table.decoys)
    assert sum(len(table.dice) for table in tables) > sum(len(t.decoys) for t in tables) > 5


def test_an_odd_1_is_still_one_pip_and_leaves_the_other_faces_alone():
    counted = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        pips = awkward_finish(rng, random_finish(rng, with_odd_one(rng, random_pips(rng)))).pips
        faces = np.hsplit((pips.cover > 0.9).astype(np.uint8), 6)
        counted.append([cv2.connectedComponents(face)[0] - 1 for face in faces[:5]])
    assert counted == [[1, 2, 3, 4, 5]] * 30

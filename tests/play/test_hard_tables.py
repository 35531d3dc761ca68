"""Bold cloths, dim rooms, low lamps and dice that spin on the spot."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from scorekeeper.simulation.stage import WIDTH, DiePose, Moment, grainy
from scorekeeper.vision.reading import Die, Spot
from scorekeeper.vision.watcher import Settings, Watcher, search
from scorekeeper.vision.watcher.arrival import Clues, Sight
from scorekeeper.vision.watcher.changes import changed_places, share_stirred
from scorekeeper.vision.watcher.history import History, Look, Pose
from scorekeeper.vision.watcher.motion import Thumbnail
from scorekeeper.vision.watcher.patches import find, patch_at
from scorekeeper.vision.watcher.readings import Readings
from scorekeeper.vision.watcher.scene import Scene
from scorekeeper.vision.watcher.shadows import is_shadow
from scorekeeper.vision.watcher.sightings import Arrival
from tests.play.conftest import shipped_reader
from tests.still_life import still_life

SETTINGS = Settings()
SIZE = 36
NO_HAND = np.zeros((144, 256), np.uint8)


def cloth(seed=0):
    threads = np.random.default_rng(seed).integers(2, size=(45, 80, 1), dtype=np.uint8)
    return cv2.resize(30 + 180 * threads.repeat(3, 2), (960, 540))


def camouflaged(frame, x, y):
    """With a square of another such cloth laid there."""
    square = np.s_[y - SIZE // 2 : y + SIZE // 2, x - SIZE // 2 : x + SIZE // 2]
    frame = frame.copy()
    frame[square] = cloth(seed=1)[square]
    return frame


def look(frame, time=0, slid=0, light=1, hands=NO_HAND):
    shift = np.array([[1.0, 0, slid.real], [0, 1, slid.imag]])
    frame = cv2.warpAffine(frame, shift, frame.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
    return Look(cv2.convertScaleAbs(frame, alpha=light), time, 0.1, Pose(1, slid), hands, hands)


def changes(*looks, known=()):
    history = History(SETTINGS)
    for each in looks:
        history.add(each)
    now = Thumbnail.of(looks[-1].frame, SETTINGS)
    return [(spot.x, spot.y) for spot in changed_places(history, now, known, SIZE, SETTINGS)]


def near(x, y):
    return pytest.approx((x, y), abs=SIZE / 3)


@pytest.mark.parametrize(("slid", "light"), [(0, 1), (0, 0.7), (21 - 13j, 1.15)])
def test_a_thing_in_the_cloths_own_pattern_is_the_clearest_change(slid, light):
    after = look(camouflaged(cloth(), 300, 200), 1, slid, light)
    assert changes(look(cloth()), after)[0] == near(300 + slid.real, 200 + slid.imag)


def test_a_change_of_light_is_no_change_to_the_cloth():
    assert changes(look(cloth()), look(cloth(), 1, light=0.7)) == []


def test_a_known_die_does_not_hide_the_change_beside_it():
    after = look(camouflaged(camouflaged(cloth(), 300, 200), 340, 200), 1)
    assert changes(look(cloth()), after, known=[Spot(340, 200, SIZE, 1)])[0] == near(300, 200)


def test_what_a_hand_hid_at_first_is_compared_with_a_later_look():
    covered, hand = cloth(), NO_HAND.copy()
    covered[120:, 225:420], hand[32:, 60:112] = (90, 120, 180), 255
    looks = look(covered, hands=hand), look(cloth(), 0.5), look(camouflaged(cloth(), 300, 200), 1)
    assert changes(*looks) == [near(300, 200)]


def test_a_hand_stirs_a_dies_surroundings_as_its_own_coming_and_the_light_do_not():
    table, spot = np.full((540, 960, 3), 120, np.uint8), Spot(300, 200, SIZE, 1)
    covered, after = table.copy(), look(camouflaged(table, 300, 200), light=0.7)
    covered[180:, 225:420] = 80
    assert share_stirred(look(table), after, spot, SETTINGS) < 0.1
    assert share_stirred(look(covered), after, spot, SETTINGS) > 0.45


def under_a_low_lamp(*places, shadows=True):
    """Dice, whose shadows reach a width to the right."""
    frame = np.full((540, 960, 3), 150, np.uint8)
    for x, y in places if shadows else ():
        cv2.line(frame, (x, y), (x + SIZE, y), (45, 45, 45), SIZE)
    for x, y in places:
        cv2.circle(frame, (x, y), SIZE // 2, (35, 35, 35), cv2.FILLED)
    return frame


@pytest.mark.parametrize(
    ("unread", "shadows", "expected"),
    [([], True, True), ([(336, 200)], True, False), ([(336, 200)], False, False)],
    ids=["a shadow", "a die in a shadow", "a die where no shadows fall"],
)
def test_a_dark_patch_beside_a_die_is_its_shadow_only_if_the_others_have_the_like(
    unread, shadows, expected
):
    read = [(300, 200), (500, 300), (700, 100)]
    frame = under_a_low_lamp(*read, *unread, shadows=shadows)
    dice = [Spot(*place, SIZE, 1) for place in read]
    assert is_shadow(frame, Spot(336, 200, SIZE, 0.2), dice, SETTINGS) is expected


@pytest.mark.slow
def test_a_passing_shadow_is_no_hand_on_the_dice_that_land_behind_it(film):
    table = film(per_second=8)
    table.shadow = lambda time: 2 + 12 * time
    table.wait(0.4)
    table.throw({0: 5, 1: 2}, places={0: (12, 5), 1: (15, 9)})
    assert called(table) == [([2, 5], True)]


def called(table, seconds=1.2):
    table.wait(seconds)
    return [(throw.values, throw.sure) for throw in table.throws()]


@pytest.fixture
def blind_to_twos(monkeypatch):
    """Lets the scene notice no arrival, and gives a 2 this score from the locator."""

    def blind(score):
        def locate(frame, size=None):
            spots = found(frame, size)
            twos = [reader.look(frame, spot, 0).value == 2 for spot in spots]
            spots = [
                replace(s, score=score) if two else s for s, two in zip(spots, twos, strict=True)
            ]
            return [spot for spot in spots if spot.score]

        reader = shipped_reader()
        found = reader.locate
        monkeypatch.setattr(reader, "locate", locate)
        monkeypatch.setattr(Scene, "is_new", lambda *_: False)
        monkeypatch.setattr(Scene, "_note_arrival", lambda *_: None)

    return blind


@pytest.mark.slow
def test_a_die_that_only_the_changed_table_gives_away_is_counted(film, blind_to_twos):
    table = film()
    blind_to_twos(score=0)
    table.wait(0.4)
    table.throw({0: 5, 1: 2, 2: 6})
    assert called(table) == [([2, 5, 6], True)]


@pytest.mark.slow
def test_such_a_die_is_counted_though_another_spins_for_longer_than_frames_are_kept(
    film, blind_to_twos
):
    table = film()
    blind_to_twos(score=0)
    table.wait(0.4)
    table.throw({0: 5, 1: 2, 2: 6}, {2: SETTINGS.history_s})
    assert called(table) == [([2, 5, 6], True)]


@pytest.mark.slow
def test_a_die_that_only_a_weak_find_gives_away_is_counted(film, blind_to_twos, monkeypatch):
    table = film()
    blind_to_twos(score=0.25)
    monkeypatch.setattr(search, "changed_places", lambda *_: ())
    table.wait(0.4)
    table.throw({0: 5, 1: 2, 2: 6})
    assert called(table) == [([2, 5, 6], True)]


@pytest.mark.slow
@pytest.mark.parametrize(("paused", "turning"), [(2, 1), (2, 3), (3, 1), (3, 2), (4, 1)])
def test_a_die_spinning_on_the_spot_is_not_read_from_a_face_like_its_last(film, paused, turning):
    table = film()
    spin = [DiePose(16, 9, 1, 0, tumble) for tumble in range(8)]
    three, two = DiePose(16, 9, 3, 0), DiePose(16, 9, 2, 0)
    poses = [None] * 6 + [replace(pose, x=24 - i) for i, pose in enumerate(spin)]
    poses += [three] * paused + spin[:turning] + [two] * 15
    frames = (table.stage.frame(Moment((pose,) if pose else ())) for pose in poses)
    views = [table.watcher.step(frame, tick / 15) for tick, frame in enumerate(frames)]
    last_words = {view.throw.id: view.throw for view in views if view.throw}
    assert [throw.values for throw in last_words.values()] == [[2]]


def test_in_a_dim_room_a_hand_of_the_tables_own_hue_is_seen():
    def arm(reach):
        grey = np.full((540, 960), 14, np.float32)
        cv2.line(grey, (480, 700), (480, 700 - reach), 32, 120)
        frame = cv2.merge([cv2.GaussianBlur(grey, (0, 0), 8)] * 3)
        grain = np.random.default_rng(reach).normal(0, 6, frame.shape)
        return np.clip(frame + grain, 0, 255).astype(np.uint8)

    scene = Scene(Thumbnail.of(arm(0), SETTINGS), SETTINGS)
    for tick, reach in enumerate(range(1, 500, 60)):
        frame = arm(reach)
        seen = scene.advance(frame, Thumbnail.of(frame, SETTINGS), tick / 15, 1 / 15, SIZE, ())
    assert seen.hand_near(Spot(480, 350, SIZE, 1), 0.5) > 0.9


@pytest.mark.parametrize(("solid", "light"), [(True, 0.7), (True, 1.3), (False, 0.6)])
def test_on_wood_an_arm_of_its_hue_is_a_hand_and_a_shadow_is_not(solid, light):
    rng = np.random.default_rng(0)
    grain = cv2.resize(rng.normal(1, 0.06, (90, 12)), (960, 540))
    wood = 70, 100, 140

    def seen(reach):
        arm = cv2.line(np.zeros((540, 960)), (480, 700), (480, 700 - reach), 1, 120)
        cover = cv2.GaussianBlur(arm, (0, 0), 3 if solid else 12)
        shade = grain * (1 - cover) + light * cover * (1 if solid else grain)
        return grainy(rng, cv2.merge([(level * shade).astype(np.uint8) for level in wood]), 1, 2)

    scene = Scene(Thumbnail.of(seen(0), SETTINGS), SETTINGS)
    for tick, reach in enumerate(range(1, 500, 60)):
        frame = seen(reach)
        last = scene.advance(frame, Thumbnail.of(frame, SETTINGS), tick / 15, 1 / 15, SIZE, ())
    assert last.hand_near(Spot(480, 350, SIZE, 1), 0.5) == solid


@pytest.mark.parametrize(
    ("flight", "familiar", "counts"), [(1, 0, True), (0, 0, False), (1, 1, False)]
)
def test_what_hardly_looks_like_a_die_counts_only_if_something_new_flew_there(
    flight, familiar, counts
):
    clues = Clues(*[0] * len(Clues._fields))._replace(flight=flight, familiar=familiar)
    faint = Die(300, 200, SIZE, (1, 0, 0, 0, 0, 0), 0.9, presence=0.05)
    reader = SimpleNamespace(look=lambda *_: faint, fuse=lambda looks: looks[0])
    readings, frame, spot = Readings(reader, SETTINGS), cloth(), Spot(300, 200, SIZE, 0.4)
    readings.add(Sight(look(frame), find(frame, spot, patch_at(frame, spot))))
    readings.read(spot.score, {Arrival.TUMBLED: 1}, clues, most=2)
    assert readings.suspect
    assert (readings.die is not None) == counts


@pytest.mark.slow
def test_a_dot_in_the_cloth_does_not_stand_in_for_the_1_that_was_taken_from_it(film):
    def dotted(rng, height, width):
        cloth = np.full((height, width, 3), (0.75, 0.55, 0.4), np.float32)
        edge = width / WIDTH
        cv2.circle(cloth, (round(12 * edge), round(5 * edge)), round(0.1 * edge), (0.1,) * 3, -1)
        return cloth

    table = film(surface=dotted)
    table.wait(0.4)
    table.throw({0: 1, 1: 4}, places={0: (12, 5), 1: (20, 9)})
    assert called(table) == [([1, 4], True)]
    table.lift([0, 1])
    table.throw({1: 3}, places={1: (20, 9)})
    table.wait(1.2)
    (throw,) = table.throws()
    assert (throw.values, throw.stayed) == ([3], ())


@pytest.mark.slow
@pytest.mark.parametrize("turns", [2, 3])
def test_a_die_whose_last_turns_are_too_faint_to_stir_the_scene_is_called(film, turns):
    dull = Settings(change_levels=60, stir_levels=60, sweep_levels=60)
    stage, watcher = film().stage, Watcher(shipped_reader(), settings=dull)
    flight = [DiePose(24 - tick, 9, 1, 0, tick) for tick in range(8)]
    poses = [None] * 6 + flight + [DiePose(16, 9, 3, 2 * tick) for tick in range(turns)]
    frames = (stage.frame(Moment((pose,) if pose else ())) for pose in poses + poses[-1:] * 15)
    views = [watcher.step(frame, tick / 10) for tick, frame in enumerate(frames)]
    assert [view.throw.values for view in views if view.throw] == [[3]]


@pytest.mark.parametrize("found_at", [0, 2])
def test_a_like_face_that_a_die_showed_as_it_landed_is_no_part_of_its_reading(found_at):
    three, one = (still_life([face], places=[(0.5, 0.5)], yaw=0.6) for face in (3, 1))
    frames = three, one, one
    spot = shipped_reader().locate(one, 55)[0]
    readings, patch = Readings(shipped_reader(), SETTINGS), patch_at(frames[found_at], spot)
    for tick, frame in enumerate(frames):
        readings.add(Sight(look(frame, tick / 15), find(frame, spot, patch)))
    readings.read(spot.score, {Arrival.TUMBLED: 1}, None, most=6)
    assert find(one, spot, readings.drop_its_landing()).likeness > 0.99
    readings.read(spot.score, {Arrival.TUMBLED: 1}, None, most=6)
    assert (readings.die.value, readings.die.sure) == (1, True)

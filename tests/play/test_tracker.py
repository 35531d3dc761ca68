"""What the tracker makes of a lying die, from pictures with the hands and flights marked."""

from dataclasses import replace

import numpy as np
import pytest

from scorekeeper.vision.watcher import Settings
from scorekeeper.vision.watcher.arrival import Sight, arrival_of
from scorekeeper.vision.watcher.history import Box, History, Look, Pose
from scorekeeper.vision.watcher.motion import Thumbnail
from scorekeeper.vision.watcher.patches import find, patch_at
from scorekeeper.vision.watcher.scene import Scene
from scorekeeper.vision.watcher.sightings import Arrival
from scorekeeper.vision.watcher.tracker import Tracker
from tests.play.conftest import shipped_reader
from tests.still_life import still_life

SETTINGS = Settings()
STEP_S = 1 / 30
BARE, FIVE = still_life([]), still_life([5], places=[(0.5, 0.5)])
NO_HAND = np.zeros((192, 256), np.uint8)


class Film:
    """A 5 has lain in the middle of the table, and has been counted."""

    def __init__(self):
        self.history, self.scene = History(SETTINGS), Scene(Thumbnail.of(FIVE, SETTINGS), SETTINGS)
        self.tracker = Tracker(shipped_reader(), self.history, SETTINGS)
        self.look = Look(FIVE, 0, STEP_S, Pose(), NO_HAND, NO_HAND)
        self.history.add(self.look)
        self.spot = shipped_reader().locate(FIVE, 55)[0]
        self.find()
        self.show(FIVE, 10)
        self.tracker.read()
        (self.die,) = self.tracker.tracks
        self.tracker.settle(self.look, [self.die.key], [self.die.key])

    def show(self, frame, frames, hands=NO_HAND, flying=()):
        for _ in range(frames):
            last, time = self.look, self.look.time + STEP_S
            self.scene.advance(frame, Thumbnail.of(frame, SETTINGS), time, STEP_S, 55, ())
            self.look = Look(frame, time, STEP_S, last.pose, hands, hands, flying)
            self.history.add(self.look)
            self.tracker.follow(self.look, last, self.scene)

    def find(self):
        self.tracker.take_on(self.look, [self.spot], lambda _: True)


@pytest.mark.parametrize(("frames", "surely_taken"), [(2, False), (9, True)])
def test_a_die_was_surely_taken_only_by_a_hand_that_stayed_a_while(frames, surely_taken):
    film = Film()
    film.show(BARE, frames, hands=~NO_HAND)
    film.show(BARE, 3)
    assert not film.die.in_place
    assert (film.die.touched == 1) == surely_taken


@pytest.mark.parametrize("reaches", [[], [30], [90]], ids=["nothing", "a die", "a cluster"])
def test_a_die_lying_just_as_a_lost_one_did_is_that_one_unless_something_flew_there(reaches):
    film = Film()
    film.show(BARE, 20)
    film.show(FIVE, 1, flying=tuple(Box.around(film.spot, reach) for reach in reaches))
    film.find()
    (lying,) = (track for track in film.tracker.tracks if track.in_place)
    assert (lying is not film.die) == bool(reaches)


def test_a_flicker_is_a_lying_dies_rim_only_if_it_is_no_larger_and_in_its_place():
    film = Film()
    assert film.tracker.lies_in(Box.around(film.spot, 0.5 * film.spot.size))
    assert not film.tracker.lies_in(Box.around(film.spot, 2 * film.spot.size))
    assert not film.tracker.lies_in(Box(10, 10, 60, 60))


def test_a_die_that_lands_on_a_pattern_once_taken_for_a_find_is_read_afresh():
    film = Film()
    film.show(BARE, 20)
    pattern = replace(film.spot, x=film.spot.x + 15)
    film.tracker.take_on(film.look, [pattern], lambda _: False)
    cloth = film.tracker.tracks[-1]
    cloth.first, cloth.arrival = None, {Arrival.FOUND: 1}
    film.tracker.read()
    film.tracker.take_on(film.look, [pattern], lambda _: False)
    assert cloth in film.tracker.tracks, "with nothing new there, it is not read again"
    film.find()
    assert cloth not in film.tracker.tracks


@pytest.mark.parametrize("hidden", [True, False])
def test_a_die_lay_there_all_along_only_if_something_could_have_hidden_it(hidden):
    history, hands = History(SETTINGS), ~NO_HAND if hidden else NO_HAND
    history.add(Look(FIVE, 0, 0.1, Pose(), NO_HAND, NO_HAND))
    for time in 0.5, 1, 1.5, 1.9:
        history.add(Look(BARE, time, 0.1, Pose(), hands, hands))
    history.add(now := Look(FIVE, 2, 0.1, Pose(), NO_HAND, NO_HAND))
    spot = shipped_reader().locate(FIVE, 55)[0]
    patch = patch_at(FIVE, spot)
    sight = Sight(now, find(FIVE, spot, patch))
    arrival, _ = arrival_of(history, sight, patch, lambda *_: [], SETTINGS)
    assert (Arrival.FOUND in arrival) == hidden

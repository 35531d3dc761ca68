from threading import Event

import cv2
import numpy as np
import pytest

from scorekeeper.vision.cameras.phone import SILENT_S, PhoneCamera
from scorekeeper.vision.cameras.source import CameraError, Unreadable

WIDE, TALL = (64, 32), (32, 64)


def jpeg(size=WIDE, grey=128):
    return cv2.imencode(".jpg", np.full((size[1], size[0], 3), grey, np.uint8))[1].tobytes()


class Filming:
    def __init__(self):
        self.now = 100.0
        self.camera = PhoneCamera(lambda: self.now)
        self.shots = self.camera.shots(Event())

    def push(self, at, picture=None, size=WIDE, sender="a"):
        self.camera.push(picture or jpeg(size), size, sender, at)

    def shot(self, *args, **options):
        self.push(*args, **options)
        return next(self.shots)


@pytest.fixture
def phone():
    return Filming()


def test_frames_are_timed_by_their_capture_and_not_their_arrival(phone):
    first = phone.shot(7.0)
    phone.now += 1
    second = phone.shot(7.125)
    assert (second.time - first.time, first.cut, second.cut) == (0.125, True, False)


def test_only_the_newest_frame_waits_and_it_inherits_a_cut(phone):
    for at, grey in ((7.0, 10), (7.2, 200), (7.1, 90)):
        phone.push(at, jpeg(grey=grey))
    shot = next(phone.shots)
    assert (shot.frame.mean(), shot.cut) == (200, True)


def test_a_shrunk_frame_comes_back_to_size_with_no_cut(phone):
    phone.shot(7.0)
    shot = phone.shot(7.1, jpeg((32, 16)))
    assert (shot.frame.shape, shot.cut) == ((32, 64, 3), False)


@pytest.mark.parametrize(
    "change", [{"at": 7.1, "size": TALL}, {"at": 0.5, "sender": "b"}, {"at": 0.5}, {"at": 900.0}]
)
def test_a_turn_another_phone_or_a_jump_in_time_is_a_cut_and_time_runs_on(phone, change):
    before, after = phone.shot(7.0), phone.shot(**change)
    assert after.cut
    assert 0 < after.time - before.time < 1


def test_a_damaged_frame_is_not_read_and_its_cut_is_kept(phone):
    assert isinstance(phone.shot(7.0, jpeg()[:-20]), Unreadable)
    assert phone.shot(7.1).cut


def test_silence_is_reported_in_words_that_fit(phone):
    with pytest.raises(CameraError, match="No phone is filming yet"):
        next(phone.camera.shots(Event()))
    phone.shot(7.0)
    phone.now += SILENT_S + 0.1
    with pytest.raises(CameraError, match="has stopped sending"):
        next(phone.shots)

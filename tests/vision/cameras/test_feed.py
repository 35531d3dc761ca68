from contextlib import closing
from queue import Queue

import pytest

from scorekeeper.vision.cameras import feed as feed_module
from scorekeeper.vision.cameras.feed import Feed
from scorekeeper.vision.cameras.network import NetworkCamera
from scorekeeper.vision.cameras.source import CameraError, Fault, Shot, Unreadable
from tests.cameras import PATIENCE_S, eventually, jpeg, noise, phone


class Scripted:
    """Gives or raises what it is handed, and blocks like a dead driver in between."""

    name, live = "Webcam", True

    def __init__(self):
        self.script, self.openings = Queue(), 0

    def shots(self, _stop):
        self.openings += 1
        while True:
            step = self.script.get()
            try:
                if isinstance(step, Exception):
                    raise step
                yield step
            finally:
                self.script.task_done()

    def play(self, *steps):
        for step in steps:
            self.script.put(step)
        self.script.join()


@pytest.fixture
def feed(monkeypatch):
    monkeypatch.setattr(feed_module, "RETRY_S", 0.01)
    monkeypatch.setattr(feed_module, "_CLOSE_S", 0.01)
    monkeypatch.setattr(feed_module, "STALE_S", PATIENCE_S)
    with closing(Feed(Scripted())) as feed:
        yield feed


def complaint(feed):
    def said():
        try:
            feed.next(0.01)
        except CameraError as error:
            return str(error)

    return eventually(said)


def test_a_slow_reader_gets_the_newest_frame_and_still_hears_of_a_cut(feed):
    feed.source.play(*(Shot(noise(time), time) for time in range(5)))
    assert (shot := feed.next(0)).time == 4
    assert shot.cut
    assert feed.next(0) is None
    feed.source.play(Shot(noise(5), 5))
    assert not feed.next(0).cut


def test_a_camera_that_is_slow_to_open_is_waited_for(feed, monkeypatch):
    monkeypatch.setattr(feed_module, "STALE_S", 0)
    assert feed.next(0.05) is None


def test_a_read_that_blocks_is_noticed_and_ends_in_a_cut(feed, monkeypatch):
    feed.source.play(Shot(noise(0), 0))
    monkeypatch.setattr(feed_module, "STALE_S", 0.01)
    assert complaint(feed) == "Webcam has stopped sending pictures."
    feed.source.play(Shot(noise(1), 1))
    assert feed.next(0).cut


def test_a_repeated_frame_is_held_back_then_reported_then_the_camera_reopened(feed):
    feed.source.play(*(Shot(noise(index), index / 10) for index in range(11)), Shot(noise(10), 1.1))
    assert feed.next(0).time == 1
    assert feed.next(0) is None
    feed.source.play(Shot(noise(10), 2))
    assert "frozen" in complaint(feed)
    feed.source.play(Shot(noise(10), 12))
    eventually(lambda: feed.source.openings == 2)


def test_33_damaged_frames_are_mentioned_and_only_a_run_of_them_is_a_gap(feed):
    feed.source.play(Shot(noise(0), 0))
    feed.next(0)
    for index in range(1, 17):
        feed.source.play(Shot(noise(index), index / 15) if index % 4 else Unreadable(index / 15))
        assert not (shot := feed.next(0)) or not shot.cut
    assert feed.warning == "Some pictures from Webcam arrive damaged, and are skipped."
    feed.source.play(Unreadable(2))
    assert "The pictures from Webcam arrive damaged" in complaint(feed)
    feed.source.play(*(Shot(noise(index), index / 15) for index in range(31, 80)))
    assert feed.next(0).cut
    assert feed.warning == ""


def test_33_a_stream_that_has_fallen_behind_says_so_and_is_opened_anew(feed):
    feed.source.play(Shot(noise(0), 0), Unreadable(1, Fault.LATE))
    assert "cannot keep up" in complaint(feed)
    feed.source.play(Unreadable(2.1, Fault.LATE))
    eventually(lambda: feed.source.openings == 2)


def test_a_video_file_may_repeat_itself(feed):
    feed.source.live = False
    feed.source.play(Shot(noise(0), 0), Shot(noise(0), 1))
    assert feed.next(0).time == 1


def test_an_error_in_a_driver_is_logged_once_and_survived(feed, caplog):
    feed.source.play(RuntimeError("driver fault"), RuntimeError("driver fault"))
    assert "ran into an error" in complaint(feed)
    feed.source.play(Shot(noise(0), 0))
    assert feed.next(0).cut
    assert len(caplog.records) == 1


def test_a_phone_that_drops_off_the_wifi_comes_back_by_itself(monkeypatch):
    monkeypatch.setattr(feed_module, "STALE_S", PATIENCE_S)
    monkeypatch.setattr(feed_module, "RETRY_S", 0.01)
    with phone() as camera, closing(Feed(NetworkCamera(camera.url))) as feed:
        assert feed.next(PATIENCE_S)
        camera.picture = lambda: None
        assert "sends no picture" in complaint(feed)
        camera.picture = lambda: jpeg(noise())
        assert feed.next(PATIENCE_S).cut

import os
import time
from contextlib import closing
from itertools import islice, pairwise
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorekeeper.vision.cameras import capture, pi
from scorekeeper.vision.cameras.attached import Webcam
from scorekeeper.vision.cameras.backends import Backends, asked_for
from scorekeeper.vision.cameras.capture import on_time
from scorekeeper.vision.cameras.find import find_source, shots
from scorekeeper.vision.cameras.mjpeg import (
    MAX_JPEG_BYTES,
    Decoder,
    decode,
    decode_newest,
    decode_wanted,
    split_jpegs,
)
from scorekeeper.vision.cameras.network import NetworkCamera
from scorekeeper.vision.cameras.pi import PiCamera
from scorekeeper.vision.cameras.source import CameraError, Pacer, Shot
from scorekeeper.vision.cameras.video import VideoFile
from tests.cameras import PATIENCE_S, cut_short, install_rpicam_vid, jpeg, noise, write_video


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("0", Webcam),
        (" 2 ", Webcam),
        ("/dev/video2", Webcam),
        ("pi", PiCamera),
        ("Pi", PiCamera),
        ("http://phone.local:8080/video", NetworkCamera),
        ("RTSP://phone.local/stream", NetworkCamera),
        ("phone.local:8080/video", NetworkCamera),
        ("ann:secret@phone.local", NetworkCamera),
        ("throws.mp4", VideoFile),
    ],
)
def test_a_source_is_known_by_how_it_is_written(text, kind):
    assert isinstance(find_source(text), kind)


@pytest.mark.skipif(not Path("/dev/shm").is_dir(), reason="needs Linux's RAM disk")
def test_a_video_on_the_ram_disk_is_no_webcam():
    with NamedTemporaryFile(dir="/dev/shm", suffix=".mp4") as file:
        assert isinstance(find_source(file.name), VideoFile)


@pytest.mark.parametrize(("rate", "looks"), [(5, 5), (15, 15), (20, 15), (30, 15), (120, 15)])
def test_no_more_than_fifteen_frames_a_second_are_wanted(rate, looks):
    pacer = Pacer()
    wanted = sum(pacer.wants(index / rate) for index in range(20 * rate))
    assert wanted / 20 == pytest.approx(looks, abs=0.1)


def test_a_gap_is_not_made_up_for_with_a_burst():
    pacer = Pacer()
    assert [pacer.wants(time) for time in (0, 5, 5.01, 5.02)] == [True, True, False, False]


def test_only_wanted_frames_are_decoded_and_the_next_stands_in_for_a_damaged_one():
    good = jpeg(noise(0))
    stream = [(cut_short(good) if index % 4 == 0 else good, index / 30) for index in range(300)]
    read = [shot.time for shot in decode_wanted(stream) if isinstance(shot, Shot)]
    assert 140 <= len(read) <= 150
    assert max(later - time for time, later in pairwise(read)) < 0.11


def test_33_a_slow_computer_reads_the_newest_picture_of_a_stream_and_not_its_backlog():
    first_taken, all_sent = Event(), Event()

    def stream():
        yield jpeg(noise(0))
        first_taken.wait(PATIENCE_S)
        yield from map(jpeg, map(noise, range(1, 100)))
        time.sleep(1 / 15)  # so that the last is due
        yield jpeg(noise(100))
        all_sent.set()

    frames = decode_newest(stream())
    next(frames)
    first_taken.set()
    assert all_sent.wait(PATIENCE_S)
    [last] = frames
    assert (last.frame == decode(jpeg(noise(100)))).all()


@pytest.mark.parametrize(
    ("taking_s", "working_s", "late"), [(1, 1, False), (1.5, 1.5, True), (1.5, 0.1, False)]
)
def test_33_video_that_falls_behind_for_want_of_speed_is_not_read(
    monkeypatch, taking_s, working_s, late
):
    """Each second of the stream takes `taking_s` to come in, and `working_s` of that is work."""
    clock = SimpleNamespace(stream=0)
    clock.thread_time = lambda: clock.stream * working_s
    clock.get = lambda _: clock.stream * 1000

    def stream():
        for index in range(300):
            clock.stream = index / 15
            yield Shot(None, 100 + clock.stream * taking_s)

    monkeypatch.setattr(capture, "time", clock)
    read = [shot for shot in on_time(stream(), clock) if isinstance(shot, Shot)]
    assert len(read) == (pytest.approx(30, abs=1) if late else 300)


def test_4k_is_decoded_at_half_its_size():
    assert decode(jpeg(np.zeros((2160, 3840, 3), np.uint8))).shape == (1080, 1920, 3)


def test_33_a_jpeg_that_has_lost_data_is_never_decoded():
    good, decoder = jpeg(noise(0)), Decoder()
    for bad in [cut_short(good), cut_short(good, 0.99), good[:-900], b""]:
        assert all(decoder.decode(bad) is None for _ in range(5))
    assert decoder.decode(good) is not None
    assert decoder.decode(good[:900] + good[2500:]) is None


def test_a_camera_that_pads_every_picture_is_read_but_one_odd_picture_is_not():
    good, decoder = jpeg(noise(0)), Decoder()
    padded = good[:-2] + bytes(200) + good[-2:]
    stream = [good, padded, good, padded, padded, padded, padded]
    read = [decoder.decode(picture) is not None for picture in stream]
    assert read == [True, False, True, False, False, True, True]


def test_a_picture_that_lost_its_end_does_not_take_the_next_with_it():
    torn, whole = jpeg(noise(0))[:2000], jpeg(noise(1))
    assert list(split_jpegs([torn, whole])) == [torn, whole]


@pytest.mark.parametrize(
    ("platform", "machine", "backends"),
    [
        ("win32", "AMD64", Backends("MSMF", "FFMPEG", "FFMPEG")),
        ("linux", "aarch64", Backends("V4L2", "FFMPEG", "FFMPEG")),
        ("darwin", "arm64", Backends("AVFOUNDATION", "FFMPEG", "FFMPEG")),
        ("darwin", "x86_64", Backends("AVFOUNDATION", "AVFOUNDATION", None)),
    ],
)
def test_each_computer_is_asked_for_back_ends_that_its_opencv_has(platform, machine, backends):
    assert asked_for(platform, machine) == backends
    assert capture.backend(backends.camera) and capture.backend(backends.files)


def with_thumbnail(picture):
    exif = b"Exif\0\0" + jpeg(noise(9)[:8, :8])
    return picture[:2] + b"\xff\xe1" + (len(exif) + 2).to_bytes(2) + exif + picture[2:]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 9000), st.sampled_from([b"", b"\r\n--next\r\n\r\n"]))
def test_pictures_are_split_wherever_the_chunks_fall(size, between):
    pictures = [jpeg(noise(0)), with_thumbnail(jpeg(noise(1))), jpeg(noise(2))]
    stream = between + between.join(pictures)
    assert list(split_jpegs(stream[i : i + size] for i in range(0, len(stream), size))) == pictures


def test_a_stream_without_pictures_is_given_up():
    with pytest.raises(CameraError, match="other than JPEG"):
        list(split_jpegs([bytes(MAX_JPEG_BYTES), b"more"]))


def test_a_file_is_read_once_by_its_own_timestamps(tmp_path):
    path = write_video(tmp_path / "plain.avi", map(noise, range(60)), 30)
    times = [shot.time for shot in shots(str(path.rename(tmp_path / "würfel 100%d.avi")))]
    assert times == pytest.approx([index / 15 for index in range(30)], abs=0.002)


@pytest.mark.slow
def test_a_file_served_as_a_camera_loops_and_says_where_it_begins_again(tmp_path):
    path = write_video(tmp_path / "short.avi", map(noise, range(3)), 15)
    seen = list(islice(VideoFile(path).shots(Event()), 7))
    assert [shot.afresh for shot in seen] == [True, False, False, True, False, False, True]
    assert [shot.time for shot in seen] == sorted({shot.time for shot in seen})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "no camera or video file called gone.mp4"),
        ("empty.mp4", b"", "empty.mp4 is not a video"),
        ("notes.txt", b"Ann won again.\n" * 500, "notes.txt is not a video"),
    ],
)
def test_a_file_that_is_no_video_is_named(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CameraError, match=cause):
        next(shots(str(tmp_path / name)))


def test_the_pi_camera_is_read_through_rpicam_vid_which_ends_with_it(tmp_path, monkeypatch):
    install_rpicam_vid(tmp_path, monkeypatch, "send(900)")
    camera = PiCamera().shots(Event())
    assert [shot.frame.shape for shot in islice(camera, 3)] == [(48, 64, 3)] * 3
    camera.close()
    process, options = (tmp_path / "started").read_text().split(" ", 1)
    assert "--codec mjpeg" in options
    assert "--framerate 15" in options
    with pytest.raises(ProcessLookupError):
        os.kill(int(process), 0)


@pytest.mark.parametrize("then", ["sys.exit(255)", "send(1); time.sleep(60)"])
def test_a_pi_camera_that_fails_or_hangs_says_so(tmp_path, monkeypatch, then):
    install_rpicam_vid(tmp_path, monkeypatch, then)
    monkeypatch.setattr(pi, "TIMEOUT_S", 0.3)
    with pytest.raises(CameraError, match="ribbon cable"):
        list(PiCamera().shots(Event()))


def test_without_rpicam_vid_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CameraError, match="apt install rpicam-apps"):
        next(PiCamera().shots(Event()))


MODULE_2 = """0 : imx219 [3280x2464] (/base/imx219@10)
    Modes: 'SRGGB10_CSI2P' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
                             1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
                             1920x1080 [47.57 fps - (680, 692)/1920x1080 crop]
                             3280x2464 [21.19 fps - (0, 0)/3280x2464 crop]
"""
MODULE_3 = """0 : imx708 [4608x2592 10-bit RGGB] (/base/imx708@1a)
    Modes: 'SRGGB10_CSI2P' : 1536x864 [120.13 fps - (768, 432)/3072x1728 crop]
                             2304x1296 [56.03 fps - (0, 0)/4608x2592 crop]
                             4608x2592 [14.35 fps - (0, 0)/4608x2592 crop]
"""


@pytest.mark.parametrize(
    ("listing", "mode"),
    [(MODULE_3, "2304:1296"), (MODULE_2 + MODULE_3.replace("0 :", "1 :"), "1640:1232")],
    ids=["module 3", "module 2, and a second camera"],
)
def test_the_pi_camera_gives_its_whole_view_and_focuses_once(tmp_path, monkeypatch, listing, mode):
    install_rpicam_vid(tmp_path, monkeypatch, "send(900)", listing)
    with closing(PiCamera().shots(Event())) as camera:
        next(camera)
    assert f"--autofocus-mode auto --mode {mode}" in (tmp_path / "started").read_text()
